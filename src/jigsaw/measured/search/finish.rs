//! Turns the pieces on the table into an assembly.

use super::Search;
use super::table::{Laid, Spot};
use crate::jigsaw::measured::assembly::{Assembly, Seam};
use crate::jigsaw::model::{Placement, Side};
use crate::{Cell, Size};

impl Search<'_> {
    /// Puts the table into its frame, turned to the size that is wanted.
    pub(super) fn finish(mut self) -> Assembly {
        let frame = self.closed_frame();
        self.table.lift(|laid| !frame.allows(laid, &self.judge));
        let (Spot(left, top), size) = frame.bounds();
        let cell = |Spot(x, y)| {
            let cell = Cell::new((x - left).try_into().ok()?, (y - top).try_into().ok()?);
            size.contains(cell).then_some(cell)
        };
        self.judge.report(self.table.len());

        let must_turn = self.judge.allows_turns
            && self.size.map_or(size.width() < size.height(), |wanted| wanted != size);
        let place = |laid: &Laid| {
            let cell = cell(laid.spot)?;
            let turned = Cell::new(size.height() - 1 - cell.y(), cell.x());
            let cell = if must_turn { turned } else { cell };
            Some(Placement::new(cell, laid.piece, laid.turns + u8::from(must_turn)))
        };
        let seam = |laid: &Laid, side: Side| {
            let (cost, other) =
                (laid.costs[side as usize]?, self.table.at(laid.spot.beside(side))?);
            Some(Seam::new([place(laid)?, place(other)?], cost, self.is_doubtful(cost)))
        };
        let seams =
            self.table.iter().flat_map(|laid| [Side::Right, Side::Bottom].map(|s| seam(laid, s)));
        let size = if must_turn { Size::new(size.height(), size.width()) } else { size };
        let placements = self.table.iter().filter_map(place).collect();
        Assembly::new(size, self.judge.pieces(), placements, seams.flatten().collect())
    }
}
