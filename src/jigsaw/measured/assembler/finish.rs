//! Turns the last draft into the answer: frames it, adds the other blocks, and has the joins judged.

use super::bounds::Bounds;
use super::calibration::NAT;
use super::doubt::{JoinSet, Judge};
use super::draft::Draft;
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use super::{completion, other_blocks};
use crate::jigsaw::measured::assembly::{Assembly, Seam};
use crate::jigsaw::model::{Placement, Side};
use crate::{Cell, Size};

/// The answer of a search whose stages came to this `end`, and what halted it, if anything did.
/// `is_complete` is the caller's word that every piece belongs in the frame.
pub(super) fn finish(
    costs: &mut MeteredCost<'_>,
    draft: Draft<'_>,
    is_complete: bool,
    mut end: Result<(), Halt>,
) -> (Assembly, Result<(), Halt>) {
    let frame = draft.frame(costs);
    let Draft { evidence, rules, block: mut layout } = draft;
    layout.lift(|laid| !frame.allows(laid, costs));
    if is_complete {
        end = end.and_then(|()| completion::force_in(costs, evidence, &mut layout, frame));
    }
    let main: Vec<_> = layout.iter().copied().collect();
    let mut blocks = Vec::new();
    end = end
        .and_then(|()| other_blocks::grow(costs, evidence, &mut layout))
        .map(|grown| blocks = grown);
    costs.report(main.len());

    let (_, size) = frame.rectangle();
    let has_rim = if costs.has_flats() {
        main.iter().all(|laid| {
            laid.open().all(|side| {
                costs.is_flat(laid.facing(side)) || frame.contains(laid.spot.beside(side))
            })
        })
    } else {
        rules.size.is_some() || rules.complete
    };
    let is_whole = has_rim && main.len() == size.area() && main.len() == costs.pieces();
    let judge = Judge::new(costs, evidence, &layout, is_whole);
    let verdict = end.and_then(|()| Ok(judge.sure_joins(costs.meter)?));
    let end = verdict.as_ref().map(drop).map_err(|&halt| halt);
    let sure = verdict.unwrap_or_else(|_| judge.quickly_sure_joins());

    let writer = Writer { layout: &layout, judge, sure };
    let others = blocks.iter().map(|block| writer.block(block, Bounds::around(block), false));
    let others = others.filter(|block| block.joins().any(|seam| !seam.is_doubtful())).collect();
    let is_upright = rules.size.map_or(size.width() >= size.height(), |wanted| wanted == size);
    let assembly = writer.block(&main, frame, rules.turns && !is_upright);
    (assembly.with_rim(has_rim).with_other_groups(others), end)
}

struct Writer<'a> {
    layout: &'a PartialAssembly,
    judge: Judge<'a>,
    sure: JoinSet,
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
            let join = self.layout.join(laid, side)?;
            let other = block.binary_search_by_key(&join.sides[1].piece(), |l| l.piece).ok()?;
            let lead = f64::from(self.judge.lead(join)) / f64::from(NAT);
            let is_doubtful = !self.sure.has(join.sides[0]);
            Some(Seam::new([place(laid), place(&block[other])], join.cost, Some(lead), is_doubtful))
        };
        let seams =
            block.iter().flat_map(|laid| [Side::Right, Side::Bottom].map(|s| seam(laid, s)));
        let size = if must_turn { Size::new(size.height(), size.width()) } else { size };
        let placements = block.iter().map(place).collect();
        Assembly::new(size, self.layout.pieces(), placements, seams.flatten().collect())
    }
}
