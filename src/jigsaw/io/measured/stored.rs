//! The `serde` forms of an outline, a scan and an assembly.
//!
//! Compact formats such as bincode have no field names, so a new field would keep them from opening
//! what version 0.1 stored. The fields added since are therefore kept in text formats only.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::jigsaw::measured::{Assembler, Assembly, Outline, Scan, Seam};
use crate::jigsaw::model::{Placement, Puzzle, Side};
use crate::{Cell, Size};

fn text_only<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    if deserializer.is_human_readable() { T::deserialize(deserializer) } else { Ok(T::default()) }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Outline")]
struct StoredOutline<'a> {
    flat: bool,
    points: Cow<'a, [[f64; 2]]>,
    #[serde(default, deserialize_with = "text_only", skip_serializing_if = "<[_]>::is_empty")]
    colours: Cow<'a, [[u8; 3]]>,
}

impl Serialize for Outline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let colours = if serializer.is_human_readable() { self.colours() } else { &[] };
        let (flat, points) = (self.is_flat(), self.points().into());
        StoredOutline { flat, points, colours: colours.into() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredOutline { flat, points, colours } = Deserialize::deserialize(deserializer)?;
        let outline = Self::checked(flat, points.into()).map_err(D::Error::custom)?;
        Ok(outline.with_colours(colours.iter().copied()))
    }
}

/// One piece of a scan.
#[derive(Serialize, Deserialize)]
pub(super) struct Piece<S> {
    pub(super) sides: S,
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
    cells: Cells,
    joins: Vec<StoredSeam>,
    #[serde(default, deserialize_with = "text_only", skip_serializing_if = "std::ops::Not::not")]
    solved: bool,
    #[serde(default, deserialize_with = "text_only", skip_serializing_if = "Vec::is_empty")]
    other_groups: Vec<Group>,
}

/// By rows: a piece and its turns.
type Cells = Vec<Option<(usize, u8)>>;

#[derive(Serialize, Deserialize)]
struct Group {
    width: usize,
    height: usize,
    cells: Cells,
    joins: Vec<StoredSeam>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Seam")]
struct StoredSeam {
    cells: [Cell; 2],
    cost: f64,
    doubtful: bool,
    #[serde(default, deserialize_with = "text_only", skip_serializing_if = "Option::is_none")]
    lead: Option<f64>,
}

impl Serialize for Assembly {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_text = serializer.is_human_readable();
        let Group { width, height, cells, joins } = Group::of(self, is_text);
        let others = self.other_groups().iter().filter(|_| is_text);
        let other_groups = others.map(|group| Group::of(group, is_text)).collect();
        let (pieces, solved) = (self.pieces(), is_text && self.is_solved());
        Stored { width, height, pieces, cells, joins, solved, other_groups }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Assembly {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.check().map_err(D::Error::custom)
    }
}

impl Stored {
    fn check(self) -> Result<Assembly, String> {
        let Self { width, height, pieces, cells, joins, solved, other_groups } = self;
        if !(1..=Assembler::MAX_PIECES).contains(&pieces) {
            return Err(format!("an assembly has 1 to {} pieces", Assembler::MAX_PIECES));
        }
        let mut is_laid = vec![false; pieces];
        let main = Group { width, height, cells, joins }.check(&mut is_laid)?;
        if solved && !main.is_full() {
            return Err("a frame with holes is not solved".into());
        }
        let others = other_groups.into_iter().map(|group| group.check(&mut is_laid));
        Ok(main.with_rim(solved).with_other_groups(others.collect::<Result<_, _>>()?))
    }
}

impl Group {
    fn of(block: &Assembly, with_leads: bool) -> Self {
        let laid = |cell| block.get(cell).map(|placement| (placement.piece(), placement.turns()));
        let store = |seam: Seam| StoredSeam {
            cells: seam.placements().map(Placement::cell),
            cost: seam.cost(),
            doubtful: seam.is_doubtful(),
            lead: seam.lead().filter(|_| with_leads),
        };
        let (width, height) = (block.size().width(), block.size().height());
        let cells = block.size().cells().map(laid).collect();
        Self { width, height, cells, joins: block.joins().map(store).collect() }
    }

    /// `is_laid` says which pieces earlier groups have, and gains those of this one.
    fn check(self, is_laid: &mut [bool]) -> Result<Assembly, String> {
        let size = Size::new(self.width, self.height);
        if !(1..=Puzzle::MAX_PIECES).contains(&size.area()) || size.area() != self.cells.len() {
            return Err(format!("{} cells do not make a {size} frame", self.cells.len()));
        }
        let placements = self.placements(size, is_laid)?;
        let unjoined = Assembly::new(size, is_laid.len(), placements.clone(), Vec::new());
        let beside = |laid: Placement, side: Side| {
            Some([laid, unjoined.get(side.neighbour(laid.cell(), size)?)?])
        };
        let pairs = |&laid: &Placement| [Side::Right, Side::Bottom].map(|side| beside(laid, side));
        let pairs: Vec<_> = placements.iter().flat_map(pairs).flatten().collect();
        let cells = pairs.iter().map(|pair| pair.map(Placement::cell));
        if !cells.eq(self.joins.iter().map(|seam| seam.cells)) {
            return Err("the joins must be those of the cells, in reading order".into());
        }
        let is_finite =
            |seam: &StoredSeam| seam.cost.is_finite() && seam.lead.is_none_or(f64::is_finite);
        if let Some(seam) = self.joins.iter().find(|seam| !is_finite(seam)) {
            return Err(format!("the cost or lead of a join at {} is not finite", seam.cells[0]));
        }
        let seam = |(pair, s): (_, StoredSeam)| Seam::new(pair, s.cost, s.lead, s.doubtful);
        let seams = pairs.into_iter().zip(self.joins).map(seam).collect();
        Ok(Assembly::new(size, is_laid.len(), placements, seams))
    }

    fn placements(&self, size: Size, is_laid: &mut [bool]) -> Result<Vec<Placement>, String> {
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
