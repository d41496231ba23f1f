//! The `serde` forms of a scan and an assembly.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::assembly::{Assembly, Seam};
use super::error::MAX_PIECES;
use super::outlines::Scan;
use crate::jigsaw::model::{Placement, Puzzle, Side};
use crate::{Cell, Size};

/// One piece of a scan.
#[derive(Serialize, Deserialize)]
pub(crate) struct Piece<S> {
    pub(crate) sides: S,
}

impl Serialize for Scan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.outlines().iter().map(|sides| Piece { sides }))
    }
}

impl<'de> Deserialize<'de> for Scan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pieces = Vec::<Piece<_>>::deserialize(deserializer)?;
        Self::new(pieces.into_iter().map(|piece| piece.sides)).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Assembly")]
struct Stored {
    width: usize,
    height: usize,
    pieces: usize,
    /// By rows: a piece and its turns.
    cells: Vec<Option<(usize, u8)>>,
    joins: Vec<StoredSeam>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Seam")]
struct StoredSeam {
    cells: [Cell; 2],
    cost: f64,
    doubtful: bool,
}

impl Serialize for Assembly {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let laid = |cell| self.get(cell).map(|placement| (placement.piece(), placement.turns()));
        let store = |seam: Seam| StoredSeam {
            cells: seam.placements().map(Placement::cell),
            cost: seam.cost(),
            doubtful: seam.is_doubtful(),
        };
        let stored = Stored {
            width: self.size().width(),
            height: self.size().height(),
            pieces: self.pieces(),
            cells: self.size().cells().map(laid).collect(),
            joins: self.joins().map(store).collect(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Assembly {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.check().map_err(D::Error::custom)
    }
}

impl Stored {
    fn check(self) -> Result<Assembly, String> {
        let size = Size::new(self.width, self.height);
        if !(1..=Puzzle::MAX_PIECES).contains(&size.area()) || size.area() != self.cells.len() {
            return Err(format!("{} cells do not make a {size} frame", self.cells.len()));
        }
        if !(1..=MAX_PIECES).contains(&self.pieces) {
            return Err(format!("an assembly has 1 to {MAX_PIECES} pieces"));
        }
        let placements = self.placements(size)?;
        let unjoined = Assembly::new(size, self.pieces, placements.clone(), Vec::new());
        let beside = |laid: Placement, side: Side| {
            Some([laid, unjoined.get(side.neighbour(laid.cell(), size)?)?])
        };
        let pairs = placements
            .iter()
            .flat_map(|&laid| [Side::Right, Side::Bottom].map(|s| beside(laid, s)));
        let pairs: Vec<_> = pairs.flatten().collect();
        let cells = pairs.iter().map(|pair| pair.map(Placement::cell));
        if !cells.eq(self.joins.iter().map(|seam| seam.cells)) {
            return Err("the joins must be those of the cells, in reading order".into());
        }
        if let Some(seam) = self.joins.iter().find(|seam| !seam.cost.is_finite()) {
            return Err(format!("the cost of a join at {} is not finite", seam.cells[0]));
        }
        let seams =
            pairs.into_iter().zip(self.joins).map(|(pair, s)| Seam::new(pair, s.cost, s.doubtful));
        Ok(Assembly::new(size, self.pieces, placements, seams.collect()))
    }

    fn placements(&self, size: Size) -> Result<Vec<Placement>, String> {
        let mut is_laid = vec![false; self.pieces];
        let filled = size.cells().zip(&self.cells).filter_map(|(cell, &laid)| Some((cell, laid?)));
        let place = |(cell, (piece, turns)): (Cell, (usize, u8))| match is_laid.get_mut(piece) {
            None => Err(format!("there is no piece {piece}")),
            Some(true) => Err(format!("piece {piece} is laid twice")),
            Some(_) if turns > 3 => Err(format!("piece {piece} has {turns} turns; 3 is the most")),
            Some(is_laid) => {
                *is_laid = true;
                Ok(Placement::new(cell, piece, turns))
            }
        };
        filled.map(place).collect()
    }
}
