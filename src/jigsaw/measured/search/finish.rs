//! Turns a partial assembly into the answer.

use super::partial_assembly::{Laid, Spot};
use super::placer::Placer;
use crate::jigsaw::measured::assembly::{Assembly, Seam};
use crate::jigsaw::model::{Placement, Side};
use crate::{Cell, Size};

impl Placer<'_> {
    /// Puts the pieces into its frame, turned to the size that is wanted.
    pub(crate) fn finish(mut self) -> Assembly {
        let bounds = self.closed_bounds();
        self.partial.lift(|laid| !bounds.allows(laid, &self.costs));
        let (Spot(left, top), size) = bounds.rectangle();
        let cell = |Spot(x, y)| {
            let cell = Cell::new((x - left).try_into().ok()?, (y - top).try_into().ok()?);
            size.contains(cell).then_some(cell)
        };
        self.costs.report(self.partial.len());

        let must_turn = self.costs.allows_turns
            && self.size.map_or(size.width() < size.height(), |wanted| wanted != size);
        let place = |laid: &Laid| {
            let cell = cell(laid.spot)?;
            let turned = Cell::new(size.height() - 1 - cell.y(), cell.x());
            let cell = if must_turn { turned } else { cell };
            Some(Placement::new(cell, laid.piece, laid.turns + u8::from(must_turn)))
        };
        let seam = |laid: &Laid, side: Side| {
            let (cost, other) =
                (laid.costs[side as usize]?, self.partial.at(laid.spot.beside(side))?);
            Some(Seam::new([place(laid)?, place(other)?], cost, self.is_doubtful(cost)))
        };
        let seams =
            self.partial.iter().flat_map(|laid| [Side::Right, Side::Bottom].map(|s| seam(laid, s)));
        let size = if must_turn { Size::new(size.height(), size.width()) } else { size };
        let placements = self.partial.iter().filter_map(place).collect();
        Assembly::new(size, self.costs.pieces(), placements, seams.flatten().collect())
    }
}
