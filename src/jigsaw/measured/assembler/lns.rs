//! Large neighbourhood search: lifts doubtful pieces, grows again, and keeps what scores more.

use super::bounds::Bounds;
use super::calibration::{NAT, Signal};
use super::draft::Draft;
use super::growth::Policy;
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{PartialAssembly, Spot};
use super::segments::Segments;
use crate::core::random::Random;
use crate::jigsaw::model::Side;

/// Growth is deterministic, so each regrowth that fails is followed by one with the next of these.
const NEIGHBOUR_BONUSES: [i32; 3] = [3 * NAT / 2, 3 * NAT, NAT / 2];
const MAX_RADIUS: usize = 6;
const MAX_PATCHES: usize = 400;
/// The nodes that each kind of repair may take: so many, and so many more for each piece. Pieces
/// that may be turned get three times as much.
const REGROWTH_NODES: (u64, u64) = (600_000, 200);
const PATCH_NODES: (u64, u64) = (100_000, 100);

/// Whether any layout is better than another, which takes a signal or a frame to fill.
fn has_aim(draft: &Draft<'_>) -> bool {
    draft.rules.complete || draft.evidence.calibration.signal != Signal::None
}

fn last_node(costs: &MeteredCost<'_>, (fixed, each): (u64, u64)) -> u64 {
    let ways = if costs.allows_turns { 3 } else { 1 };
    costs.meter.nodes() + ways * (fixed + each * costs.pieces() as u64)
}

/// Keeps only the largest sure segment, which drops any block that lies in the wrong place, and
/// grows again.
pub(super) fn regrow<'a>(
    costs: &mut MeteredCost<'_>,
    draft: &Draft<'a>,
) -> Result<Draft<'a>, Halt> {
    let last_node = last_node(costs, REGROWTH_NODES);
    let mut best = draft.clone();
    let mut failures = 0;
    'improved: while has_aim(&best) {
        let mut core = best.block.clone();
        Segments::sure(&core, best.evidence, costs.meter)?.keep_largest(&mut core);
        if core.len() == best.block.len() {
            break;
        }
        let others = other_frames(costs, &best, &core);
        // Only the choice between frames is worth several tries.
        let tries = if others.is_empty() { 1 } else { NEIGHBOUR_BONUSES.len() };
        let frames: Vec<_> = others.into_iter().chain([best.bounds(costs)]).collect();
        for &neighbour_bonus in &NEIGHBOUR_BONUSES[failures.min(tries)..tries] {
            for &bounds in &frames {
                if costs.meter.nodes() > last_node {
                    break 'improved;
                }
                let policy = Policy { neighbour_bonus, ..best.policy(bounds) };
                if let Some(better) = best.regrown(costs, core.clone(), policy)? {
                    best = better;
                    continue 'improved;
                }
            }
            failures += 1;
        }
        break;
    }
    Ok(best)
}

/// A frame with no flat rim may have settled in the wrong place. These are the frames that hold
/// `core` too: one line further each way, and the one that is a quarter turn off.
fn other_frames(costs: &MeteredCost<'_>, draft: &Draft<'_>, core: &PartialAssembly) -> Vec<Bounds> {
    if draft.rules.size.is_none() || costs.has_flats() {
        return Vec::new();
    }
    let frame = draft.frame(costs);
    let mut frames = Side::ALL.map(|side| frame.shifted(side)).to_vec();
    frames.extend(draft.rules.turns.then(|| frame.floating_turned()));
    frames.retain_mut(|frame| {
        core.iter().for_each(|laid| frame.enclose(laid.spot));
        core.iter().all(|laid| frame.contains(laid.spot))
    });
    frames
}

/// Lays the doubtful pieces again round two places at a time, so that those can trade pieces.
pub(super) fn patch<'a>(costs: &mut MeteredCost<'_>, draft: &Draft<'a>) -> Result<Draft<'a>, Halt> {
    let last_node = last_node(costs, PATCH_NODES);
    let policy = draft.policy(draft.bounds(costs));
    let mut best = draft.clone();
    let mut doubtful = if has_aim(draft) { doubtful_spots(costs, draft)? } else { Vec::new() };
    let mut failures = 0;
    let mut random = Random::new(0);
    for _ in 0..MAX_PATCHES {
        if failures >= 8 * doubtful.len() || costs.meter.nodes() > last_node {
            break;
        }
        let centres = [0; 2].map(|_| doubtful[random.below(doubtful.len())]);
        let radius = 1 + random.below(MAX_RADIUS) as i32;
        let is_near = |spot| centres.iter().any(|centre| centre.distance(spot) <= radius);
        let mut partial = best.block.clone();
        // A few stay, so that the same patch does not always grow the same way.
        let lifted = doubtful.iter().filter(|&&spot| is_near(spot) && random.below(8) > 0);
        lifted.for_each(|&spot| partial.remove(spot));
        let neighbour_bonus = NEIGHBOUR_BONUSES[random.below(NEIGHBOUR_BONUSES.len())];
        failures += 1;
        if let Some(better) = best.regrown(costs, partial, Policy { neighbour_bonus, ..policy })? {
            best = better;
            doubtful = doubtful_spots(costs, &best)?;
            failures = 0;
        }
    }
    Ok(best)
}

/// Lifts all the pieces whose joins are on the whole likelier false than true, so that they can
/// trade places. One lucky join can tie such a piece to a sure segment, where no other stage lifts it.
pub(super) fn swap_misfits<'a>(
    costs: &mut MeteredCost<'_>,
    draft: &Draft<'a>,
) -> Result<Draft<'a>, Halt> {
    let calibration = &draft.evidence.calibration;
    let mut core = draft.block.clone();
    core.lift(|laid| laid.joins().map(|cost| calibration.score(cost)).sum::<i32>() < 0);
    if !has_aim(draft) || core.len() == draft.block.len() {
        return Ok(draft.clone());
    }
    let better = draft.regrown(costs, core, draft.policy(draft.bounds(costs)))?;
    Ok(better.unwrap_or_else(|| draft.clone()))
}

/// Where the pieces with a doubtful join lie.
fn doubtful_spots(costs: &mut MeteredCost<'_>, draft: &Draft<'_>) -> Result<Vec<Spot>, Halt> {
    let segments = Segments::sure(&draft.block, draft.evidence, costs.meter)?;
    let doubtful = draft.block.joins().filter(|&join| !segments.holds(join));
    let mut spots: Vec<_> = doubtful.flat_map(|join| join.spots).collect();
    spots.sort_unstable();
    spots.dedup();
    Ok(spots)
}
