//! Turns a partial assembly into the answer, and says which of its joins to doubt.

use super::bounds::Bounds;
use super::calibration::{NAT, Signal};
use super::evidence::Evidence;
use super::metered_cost::Halt;
use super::other_blocks;
use super::partial_assembly::{Join, Laid, PartialAssembly, Spot};
use super::placer::Placer;
use super::segments::{SURE_LEAD, Segments};
use crate::jigsaw::measured::assembly::{Assembly, Seam};
use crate::jigsaw::model::{Placement, Side};
use crate::{Cell, Size};

/// The answer of a search that ended with `result`, and what stopped it, if anything did.
pub(super) fn finish(
    mut placer: Placer<'_, '_>,
    result: Result<(), Halt>,
) -> (Assembly, Result<(), Halt>) {
    let frame = placer.frame();
    placer.best.lift(|laid| !frame.allows(laid, placer.costs));
    let Placer { costs, evidence, rules, best: mut partial, .. } = placer;
    let main: Vec<_> = partial.iter().copied().collect();
    let rest = result.and_then(|()| {
        let blocks = other_blocks::grow(costs, evidence, &mut partial)?;
        Ok((blocks, Segments::sure(&partial, evidence, &mut costs.meter)?))
    });
    costs.report(main.len());

    let (blocks, sure) = rest.as_ref().map_or((&[][..], None), |(b, sure)| (b, Some(sure)));
    let writer = Writer { partial: &partial, evidence, sure };
    let others = blocks.iter().map(|block| writer.block(block, Bounds::around(block), false));
    let others = others.filter(|block| block.joins().any(|seam| !seam.is_doubtful())).collect();

    let (_, size) = frame.rectangle();
    let is_upright = rules.size.map_or(size.width() >= size.height(), |wanted| wanted == size);
    let has_rim = if costs.has_flats() {
        main.iter().all(|laid| {
            laid.open().all(|side| {
                costs.is_flat(laid.facing(side)) || frame.contains(laid.spot.beside(side))
            })
        })
    } else {
        rules.size.is_some() || rules.complete
    };
    let assembly = writer.block(&main, frame, rules.turns && !is_upright);
    (assembly.with_rim(has_rim).with_other_groups(others), rest.map(drop))
}

struct Writer<'a> {
    partial: &'a PartialAssembly,
    evidence: &'a Evidence,
    /// `None` if the search was stopped. Each join is then judged by itself.
    sure: Option<&'a Segments>,
}

impl Writer<'_> {
    /// The assembly of `block` in `frame`, given a quarter turn if it `must_turn`.
    fn block(&self, block: &[Laid], frame: Bounds, must_turn: bool) -> Assembly {
        let (Spot(left, top), size) = frame.rectangle();
        let place = |laid: &Laid| {
            let (x, y) = ((laid.spot.0 - left) as usize, (laid.spot.1 - top) as usize);
            let cell =
                if must_turn { Cell::new(size.height() - 1 - y, x) } else { Cell::new(x, y) };
            Placement::new(cell, laid.piece, laid.turns + u8::from(must_turn))
        };
        let seam = |laid: &Laid, side: Side| {
            let join = self.partial.join(laid, side)?;
            let other = block.binary_search_by_key(&join.sides[1].piece(), |l| l.piece).ok()?;
            Some(self.seam([place(laid), place(&block[other])], join))
        };
        let seams =
            block.iter().flat_map(|laid| [Side::Right, Side::Bottom].map(|s| seam(laid, s)));
        let size = if must_turn { Size::new(size.height(), size.width()) } else { size };
        let placements = block.iter().map(place).collect();
        Assembly::new(size, self.partial.pieces(), placements, seams.flatten().collect())
    }

    fn seam(&self, placements: [Placement; 2], join: Join) -> Seam {
        let calibration = &self.evidence.calibration;
        let lead = self.evidence.lead(join.sides, join.cost, |_| true);
        let is_sure = self.sure.map_or(lead > SURE_LEAD, |sure| sure.holds(join));
        // A piece that fits nowhere else may still happen to fit on one side.
        let mut pieces = join.spots.into_iter().filter_map(|spot| self.partial.at(spot));
        let is_misfit = calibration.is_misfit([join.cost])
            || pieces.any(|laid| calibration.is_misfit(laid.joins()));
        let is_doubtful = !is_sure || is_misfit || calibration.signal == Signal::None;
        Seam::new(placements, join.cost, Some(f64::from(lead) / f64::from(NAT)), is_doubtful)
    }
}
