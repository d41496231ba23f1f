//! Lays the pieces that their joins alone cannot place, by using the shape of the frame.

use super::bounds::Bounds;
use super::calibration::Signal;
use super::draft::{Draft, Rules};
use super::evidence::Evidence;
use super::growth::{Growth, Policy};
use super::lns;
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{Join, Laid, PartialAssembly, Spot};
use super::segments::Segments;
use crate::Size;
use crate::jigsaw::measured::assembly::FORCED_COST;
use crate::jigsaw::model::{PieceSide, Side};

/// A frame of more than this many cells takes seconds to reassemble from scratch. Its reassembly is
/// therefore skipped if the costs cannot tell mates from non-mates, or if few pieces are left to
/// lay.
const LARGE_FRAME: usize = 200;

/// Fills each corner of the frame that missing pieces have cut off from the main block, and grows
/// from there. A corner is filled only if exactly one unplaced piece, in one rotation, has the
/// right flat sides for it.
pub(super) fn reach_corners(
    costs: &mut MeteredCost<'_>,
    draft: &mut Draft<'_>,
) -> Result<(), Halt> {
    let frame = draft.frame(costs);
    let block = &mut draft.block;
    for corner in frame.flat_corners().filter(|_| !draft.rules.complete) {
        if block.at(corner).is_some() || block.facing(corner) != [None; 4] {
            continue;
        }
        let ways = block.loose().flat_map(|piece| costs.ways_to_lay(piece, corner));
        let ways: Vec<_> = ways.filter(|laid| frame.allows(laid, costs)).take(2).collect();
        if let [only] = ways[..] {
            let policy = Policy::new(frame, Some(draft.evidence.calibration.good_score()));
            Growth::new(costs, draft.evidence, block, policy).grow_from(only)?;
        }
    }
    Ok(())
}

/// Lays every piece if the user says that none is missing or foreign (`is_complete`), or if some
/// frame has exactly one cell for each piece and one rim edge for each flat side.
///
/// The counts can match by chance, as when whole rows are missing. So without `is_complete`, the
/// filled frame is kept only if its joins fit well enough to connect nearly all of its pieces.
pub(super) fn fill_frame(
    costs: &mut MeteredCost<'_>,
    draft: &mut Draft<'_>,
    is_complete: bool,
) -> Result<(), Halt> {
    let sizes = whole_sizes(costs, draft.rules.size, is_complete);
    let size = Bounds::best_size(&draft.block, costs, sizes);
    let Some(size) = size.filter(|_| !draft.rules.complete) else { return Ok(()) };
    let signal = draft.evidence.calibration.signal;
    let has_frame = draft.frame(costs).rectangle().1.area() == size.area();
    let is_full = has_frame && draft.block.len() == size.area();
    // If few pieces are left, they probably have a side that was wrongly traced as flat, or as not
    // flat. Greedy placement would move good pieces to make room for them, so they are left to
    // `force_in`.
    let lacks_few = has_frame && 10 * draft.block.len() >= 9 * size.area();
    if (is_full && signal != Signal::None) || (is_complete && lacks_few && signal == Signal::Clear)
    {
        draft.rules.complete = is_complete;
        return Ok(());
    }

    let mut full =
        Draft::empty(draft.evidence, Rules { size: Some(size), complete: true, ..draft.rules });
    let window = full.policy(Bounds::closed(&draft.block, costs, Some(size)));
    full.try_regrowing(costs, draft.block.clone(), window)?;
    let is_large = size.area() > LARGE_FRAME;
    let is_hopeless = signal == Signal::None && is_large;
    let is_nearly_done =
        signal == Signal::Clear || (signal == Signal::Weak && lacks_few && is_large);
    if is_complete || !(is_nearly_done || is_hopeless) {
        full.grow_with_restarts(costs)?;
        lns::regrow(costs, &mut full)?;
        lns::patch(costs, &mut full)?;
    }
    if !is_complete && signal == Signal::Clear {
        // Remove the pieces that fit badly: the number of pieces may match the frame only because a
        // piece from another puzzle stands in for a missing one.
        full.block.lift(|laid| draft.evidence.calibration.is_misfit(laid.joins()));
    }
    if is_complete || is_borne_out(costs, &full)? {
        *draft = full;
    }
    Ok(())
}

/// Whether the filled frame holds together, rather than being blocks that were forced side by side.
fn is_borne_out(costs: &mut MeteredCost<'_>, full: &Draft<'_>) -> Result<bool, Halt> {
    let calibration = &full.evidence.calibration;
    let needed = match calibration.signal {
        Signal::None => return Ok(true),
        Signal::Weak => full.block.len() * 9 / 10,
        Signal::Clear => full.block.len().max(costs.pieces() * 9 / 10),
    };
    let mut block = full.block.clone();
    let weight = |join: Join| calibration.lenient_score(join.cost);
    Segments::contract(&block, weight, 0, costs.meter)?.keep_largest(&mut block);
    Ok(block.len() >= needed)
}

/// Greedily fills the holes of `frame` with the pieces that growth could not lay, such as one with
/// a side wrongly traced as flat. A flat side against a neighbour, or a non-flat side on the rim,
/// gets the worst possible score.
pub(super) fn force_in(
    costs: &mut MeteredCost<'_>,
    evidence: &Evidence,
    layout: &mut PartialAssembly,
    frame: Bounds,
) -> Result<(), Halt> {
    let (Spot(left, top), size) = frame.rectangle();
    let mut loose: Vec<_> = layout.loose().collect();
    for spot in size.cells().map(|cell| Spot(left + cell.x() as i32, top + cell.y() as i32)) {
        if loose.is_empty() || layout.at(spot).is_some() {
            continue;
        }
        let facing = layout.facing(spot);
        let mut ways: Vec<_> =
            loose.iter().flat_map(|&piece| costs.ways_to_lay(piece, spot)).collect();
        for laid in &mut ways {
            costs.meter.poll(64)?;
            for side in Side::ALL {
                let Some(other) = facing[side as usize] else { continue };
                let own = laid.facing(side);
                let has_flat = costs.is_flat(own) || costs.is_flat(other);
                let cost = if has_flat { FORCED_COST } else { costs.cost(own, other)? };
                laid.costs[side as usize] = Some(cost);
            }
        }
        let merit = |laid: &Laid| -> i32 {
            let is_open_rim = |&side: &Side| {
                !frame.contains(spot.beside(side)) && !costs.is_flat(laid.facing(side))
            };
            let rim = Side::ALL.into_iter().filter(is_open_rim).map(|_| FORCED_COST);
            laid.joins().chain(rim).map(|cost| evidence.calibration.score(cost)).sum()
        };
        let best =
            ways.into_iter().filter(|laid| laid.joins().all(f64::is_finite)).max_by_key(merit);
        if let Some(laid) = best {
            layout.lay(laid);
            loose.retain(|&piece| piece != laid.piece);
        }
    }
    Ok(())
}

/// The frame sizes that have one cell for each piece and a perimeter equal to the number of flat
/// sides. Without flat sides, only the `given` size qualifies. If none qualifies and the puzzle
/// `is_complete`, the condition on the perimeter is dropped.
fn whole_sizes(costs: &MeteredCost<'_>, given: Option<Size>, is_complete: bool) -> Vec<Size> {
    let pieces = costs.pieces();
    let flats = (0..4 * pieces).filter(|&side| costs.is_flat(PieceSide::at(side))).count();
    let widths = (1..=pieces).filter(|&width| pieces.is_multiple_of(width));
    let all = widths.map(|width| Size::new(width, pieces / width)).filter(|&size| match given {
        Some(given) => size == given,
        None => !costs.allows_turns || size.width() >= size.height(),
    });
    let has_the_rim = |size: &Size| match flats {
        0 => given.is_some(),
        _ => flats == 2 * (size.width() + size.height()),
    };
    let fitting: Vec<_> = all.clone().filter(has_the_rim).collect();
    if fitting.is_empty() && is_complete { all.collect() } else { fitting }
}
