//! Turns the final draft into the answer: fits a frame round the main block, assembles the
//! remaining pieces into separate blocks, and marks each join as sure or doubtful.

use std::collections::BTreeMap;

use super::bounds::Bounds;
use super::calibration::Signal;
use super::completion;
use super::doubt::Judge;
use super::draft::Draft;
use super::evidence::Evidence;
use super::growth::{Growth, Policy};
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use super::segments::Segments;
use crate::core::sort::SortByNumber;
use crate::jigsaw::measured::assembly::Assembly;
use crate::jigsaw::model::{Orientation, Placement};

/// The distance in cells between the starting pieces of separately grown blocks, which all share
/// one grid. It is over twice the largest number of pieces allowed, so no two blocks can touch.
const SPACING: i32 = 1 << 19;
/// The first pieces of the separate blocks are set out on the grid in rows of this many, which
/// keeps their coordinates within `i32`.
const COLUMNS: i32 = 1 << 10;

/// Builds the [`Assembly`] from the final `draft`. `end` is an error if a limit or a failure halted
/// an earlier stage, and the slow steps are then skipped. That error, or a new one from this stage,
/// is returned with the assembly. `is_complete` is the user's promise that every piece belongs in
/// the frame.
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
        .and_then(|()| grow_other_blocks(costs, evidence, &mut layout))
        .map(|grown| blocks = grown);
    costs.report(main.len());

    let (_, size) = frame.rectangle();
    let has_rim = if costs.has_flats {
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

    let to_assembly = |block: &[Laid], frame: Bounds, turn: Orientation| {
        let (Spot(left, top), size) = frame.rectangle();
        let place = |laid: &Laid| {
            let cell = ((laid.spot.0 - left) as usize, (laid.spot.1 - top) as usize);
            Placement::new(cell, laid.piece, laid.turns).moved(turn, size)
        };
        let placements = block.iter().map(place).collect();
        let mut assembly = Assembly::new(turn.size(size), layout.pieces(), placements);
        assembly.joins_mut().iter_mut().for_each(|seam| judge.rate(seam, &sure));
        assembly
    };
    let others =
        blocks.iter().map(|block| to_assembly(block, Bounds::around(block), Orientation::UPRIGHT));
    let others = others.filter(|block| block.joins().any(|seam| !seam.is_doubtful())).collect();
    let is_upright = rules.size.map_or(size.width() >= size.height(), |wanted| wanted == size);
    let turn = Orientation::new(u8::from(rules.turns && !is_upright), false);
    let assembly = to_assembly(&main, frame, turn);
    (assembly.with_rim(has_rim).with_other_groups(others), end)
}

/// Grows separate blocks from the loose pieces, and adds them to `partial` far from the main block.
/// Returns the pieces of each new block, the largest block first.
fn grow_other_blocks(
    costs: &mut MeteredCost<'_>,
    evidence: &Evidence,
    partial: &mut PartialAssembly,
) -> Result<Vec<Vec<Laid>>, Halt> {
    if partial.loose_count() < 2 || evidence.calibration.signal == Signal::None {
        return Ok(Vec::new());
    }
    let bounds = Bounds::right_of(SPACING / 2);
    // The first round accepts only good joins, so that no block takes a piece that clearly belongs
    // to another.
    let good = Policy::new(bounds, Some(evidence.calibration.good_score()));
    for (place, &seed) in (0..).zip(&evidence.seeds) {
        if partial.is_loose(seed) {
            let origin = Spot((1 + place % COLUMNS) * SPACING, place / COLUMNS * SPACING);
            let before = partial.len();
            Growth::new(costs, evidence, partial, good).grow_from(Laid::new(origin, seed, 0))?;
            if partial.len() == before + 1 {
                partial.remove(origin);
            }
        }
    }
    Growth::new(costs, evidence, partial, Policy::new(bounds, Some(0))).fill()?;

    let segments = Segments::blocks(partial, evidence, costs.meter)?;
    let mut blocks = BTreeMap::<_, Vec<_>>::new();
    for &laid in partial.iter().filter(|laid| bounds.contains(laid.spot)) {
        blocks.entry(segments.of(laid.piece)).or_default().push(laid);
    }
    let mut blocks: Vec<_> = blocks.into_values().collect();
    blocks.sort_by_number(|block| -(block.len() as f64));
    Ok(blocks)
}
