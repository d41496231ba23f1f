//! Finds by counting why a puzzle has no solution.

use super::labels::{Label, Labels};
use super::{Setback, pace};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{
    Border, Edge, EdgeKind, Impossible, Layout, Piece, PieceKind, Puzzle, Side, Sides,
    cells_by_pattern, cells_by_rim,
};

/// The labels of `puzzle`, unless counting shows that it is unsolvable.
pub(super) fn check(puzzle: &Puzzle, meter: &mut Meter) -> Result<Labels, Setback> {
    meter.check()?;
    let (pieces, size) = (puzzle.pieces().len(), puzzle.size());
    if pieces != size.area() {
        return Err(Impossible::PieceCount { pieces, size }.into());
    }
    check_hints(puzzle, meter)?;
    let labels = Labels::new(puzzle, meter)?;
    let mut census = Census { puzzle, labels: &labels, meter };
    match puzzle.border() {
        Border::Flat => {
            let rim_pieces = census.check_kinds()?;
            census.check_pairs()?;
            census.check_pairs_along_rim(&rim_pieces)?;
        }
        Border::Rim => {
            census.check_flats()?;
            census.check_pairs()?;
        }
        Border::None => census.check_room_on_rim()?,
    }
    Ok(labels)
}

fn check_hints(puzzle: &Puzzle, meter: &mut Meter) -> Result<(), Setback> {
    if puzzle.hints().is_empty() {
        return Ok(());
    }
    let layout = Layout::new(puzzle);
    for (number, &hint) in puzzle.hints().iter().enumerate() {
        pace(meter, number)?;
        if !puzzle.keeps_border(hint) || !layout.joins_around(hint).all(|fits| fits) {
            return Err(Impossible::Hint { hint }.into());
        }
    }
    Ok(())
}

struct Census<'a> {
    puzzle: &'a Puzzle,
    labels: &'a Labels,
    meter: &'a mut Meter,
}

impl Census<'_> {
    /// Each pattern of flat edges must be as common among pieces as among cells. Returns the
    /// pieces that have a flat edge.
    fn check_kinds(&mut self) -> Result<Vec<u32>, Setback> {
        let mut rim_pieces = Vec::new();
        let mut found = [0; 3];
        for (number, piece) in self.puzzle.pieces().iter().enumerate() {
            pace(self.meter, number)?;
            found[piece.kind() as usize] += 1;
            if piece.kind() != PieceKind::Interior {
                rim_pieces.push(number as u32);
            }
        }
        let (size, turns) = (self.puzzle.size(), self.puzzle.allows_turns());
        let mut needed = [0; 3];
        for (rim, cells) in cells_by_rim(size) {
            let piece = Piece::coloured(std::array::from_fn(|side| u32::from(!rim.has(side))));
            needed[piece.kind() as usize] += cells;
        }
        for kind in [PieceKind::Corner, PieceKind::Border, PieceKind::Interior] {
            let (found, needed) = (found[kind as usize], needed[kind as usize]);
            if found != needed {
                return Err(Impossible::KindCount { kind, found, needed }.into());
            }
        }
        let mut room = cells_by_pattern(size, turns);
        for (number, &piece) in rim_pieces.iter().enumerate() {
            pace(self.meter, number)?;
            let piece = piece as usize;
            let left = &mut room[Sides::flat(&self.puzzle.pieces()[piece]).pattern(turns)];
            *left = left.checked_sub(1).ok_or(Impossible::NoCell { piece })?;
        }
        Ok(rim_pieces)
    }

    /// There must be flat edges enough for the rim.
    fn check_flats(&self) -> Result<(), Impossible> {
        let (size, flat) = (self.puzzle.size(), self.labels.flat);
        let lengths = [size.width(), size.height(), size.width(), size.height()];
        flat.into_iter().try_for_each(|label| {
            let found = self.labels.count(label);
            let needed = (0..4).filter(|&side| flat[side] == label).map(|side| lengths[side]).sum();
            if found < needed { Err(Impossible::FlatCount { found, needed }) } else { Ok(()) }
        })
    }

    /// How many edges with `label` are left when as many as possible are paired off.
    fn surplus(&self, label: Label) -> usize {
        let (count, mate) = (self.labels.count(label), self.labels.mate(label));
        if mate == label { count % 2 } else { count.saturating_sub(self.labels.count(mate)) }
    }

    /// Every edge that is not flat lies inside, and so needs a mate.
    fn check_pairs(&mut self) -> Result<(), Setback> {
        for label in 0..self.labels.len() as Label {
            pace(self.meter, label as usize)?;
            if self.surplus(label) > 0 && !self.labels.is_flat(label) {
                return Err(self.unpaired(label)?.into());
            }
        }
        Ok(())
    }

    fn unpaired(&mut self, label: Label) -> Result<Impossible, Stop> {
        let edge = self.edge_of(label)?;
        let (count, mates) = (self.labels.count(label), self.labels.count(self.labels.mate(label)));
        Ok(match edge.kind() {
            _ if !self.puzzle.allows_turns() => Impossible::Unopposed { edge },
            EdgeKind::Inner => {
                Impossible::Unpaired { edge: edge.mate(), count: mates, mates: count }
            }
            _ => Impossible::Unpaired { edge, count, mates },
        })
    }

    /// The edge that `label`, which occurs, stands for.
    fn edge_of(&mut self, label: Label) -> Result<Edge, Stop> {
        let labels = self.labels.pieces.as_flattened();
        let mut place = 0;
        while labels[place] != label {
            pace(self.meter, place)?;
            place += 1;
        }
        Ok(self.puzzle.pieces()[place / 4].edge(Side::ALL[place % 4]))
    }

    /// Going round the rim, each edge that follows a flat one meets an edge that precedes one.
    fn check_pairs_along_rim(&mut self, rim_pieces: &[u32]) -> Result<(), Setback> {
        let mut balance = vec![0_i32; self.labels.len()];
        for (number, &piece) in rim_pieces.iter().enumerate() {
            pace(self.meter, number)?;
            let labels = self.labels.pieces[piece as usize];
            let flats = Sides::flat(&self.puzzle.pieces()[piece as usize]);
            for side in Sides::ALL.without(flats).iter() {
                balance[labels[side] as usize] += i32::from(flats.has(side + 3));
                balance[self.labels.mate(labels[side]) as usize] -= i32::from(flats.has(side + 1));
            }
        }
        for (number, &piece) in rim_pieces.iter().enumerate() {
            pace(self.meter, number)?;
            let labels = self.labels.pieces[piece as usize];
            if let Some(&label) = labels.iter().find(|&&label| balance[label as usize] > 0) {
                return Err(Impossible::UnpairedOnRim { edge: self.edge_of(label)? }.into());
            }
        }
        Ok(())
    }

    /// Every edge without a mate must lie on the rim.
    fn check_room_on_rim(&mut self) -> Result<(), Setback> {
        let size = self.puzzle.size();
        let mut unpaired = 0;
        for label in 0..self.labels.len() {
            pace(self.meter, label)?;
            unpaired += self.surplus(label as Label);
        }
        let room = 2 * (size.width() + size.height());
        if unpaired > room {
            Err(Impossible::RimTooShort { unpaired, room }.into())
        } else {
            Ok(())
        }
    }
}
