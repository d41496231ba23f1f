//! Large neighbourhood search: removes the pieces with doubtful joins, lays them again greedily,
//! and keeps the result if it scores higher.

use super::bounds::Bounds;
use super::calibration::{NAT, Signal};
use super::draft::Draft;
use super::growth::Policy;
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{PartialAssembly, Spot};
use super::segments::Segments;
use crate::core::random::Random;
use crate::jigsaw::model::Side;

/// The values to try for [`Policy::neighbour_bonus`], the priority that an empty spot gains from
/// each placed neighbour. Greedy placement is deterministic, so a retry needs another value to give
/// another result.
const NEIGHBOUR_BONUSES: [i32; 3] = [3 * NAT / 2, 3 * NAT, NAT / 2];
/// [`patch`] removes pieces round randomly chosen cells, within a random Chebyshev radius of at
/// most this many cells.
const MAX_RADIUS: usize = 6;
/// The most destroy-and-repair iterations of [`patch`].
const MAX_PATCHES: usize = 400;
/// The budget of [`regrow`], in calls of the cost function: a fixed part, and a part for each
/// piece. It is tripled if pieces may be turned.
const REGROWTH_NODES: (u64, u64) = (600_000, 200);
/// The budget of [`patch`], in calls of the cost function: a fixed part, and a part for each piece.
/// It is tripled if pieces may be turned.
const PATCH_NODES: (u64, u64) = (100_000, 100);

/// Whether layouts can be meaningfully compared: either the costs tell mates from non-mates, or the
/// frame must be filled.
fn can_compare(draft: &Draft<'_>) -> bool {
    draft.rules.complete || draft.evidence.calibration.signal != Signal::None
}

fn node_limit(costs: &MeteredCost<'_>, (fixed, each): (u64, u64)) -> u64 {
    let ways = if costs.allows_turns { 3 } else { 1 };
    costs.meter.nodes() + ways * (fixed + each * costs.pieces() as u64)
}

/// Keeps only the largest cluster of surely joined pieces, which drops any misplaced block, and
/// lays the other pieces again. Repeats while that improves the draft.
pub(super) fn regrow(costs: &mut MeteredCost<'_>, draft: &mut Draft<'_>) -> Result<(), Halt> {
    let node_limit = node_limit(costs, REGROWTH_NODES);
    let mut failures = 0;
    'improved: while can_compare(draft) {
        let mut core = draft.block.clone();
        Segments::sure(&core, draft.evidence, costs.meter)?.keep_largest(&mut core);
        if core.len() == draft.block.len() {
            break;
        }
        let others = other_frames(costs, draft, &core);
        // Several neighbour bonuses are tried only if there are alternative frames to choose
        // between.
        let tries = if others.is_empty() { 1 } else { NEIGHBOUR_BONUSES.len() };
        let frames: Vec<_> = others.into_iter().chain([draft.bounds(costs)]).collect();
        for &neighbour_bonus in &NEIGHBOUR_BONUSES[failures.min(tries)..tries] {
            for &bounds in &frames {
                if costs.meter.nodes() > node_limit {
                    break 'improved;
                }
                let policy = Policy { neighbour_bonus, ..draft.policy(bounds) };
                if draft.try_regrowing(costs, core.clone(), policy)? {
                    continue 'improved;
                }
            }
            failures += 1;
        }
        break;
    }
    Ok(())
}

/// Alternative frames for a puzzle of known size without flat sides, whose frame may be misplaced:
/// the present frame shifted by one cell in each direction and, if pieces may be turned, the
/// transposed frame. Only those that contain all of `core` are returned.
fn other_frames(costs: &MeteredCost<'_>, draft: &Draft<'_>, core: &PartialAssembly) -> Vec<Bounds> {
    if draft.rules.size.is_none() || costs.has_flats {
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

/// Destroy and repair: removes the doubtfully joined pieces near two random cells, lays pieces
/// again greedily, and keeps the result if it is better. This is repeated. Clearing two areas at
/// once lets pieces move from one to the other.
pub(super) fn patch(costs: &mut MeteredCost<'_>, draft: &mut Draft<'_>) -> Result<(), Halt> {
    let node_limit = node_limit(costs, PATCH_NODES);
    let policy = draft.policy(draft.bounds(costs));
    let mut doubtful = if can_compare(draft) { doubtful_spots(costs, draft)? } else { Vec::new() };
    let mut failures = 0;
    let mut random = Random::new(0);
    for _ in 0..MAX_PATCHES {
        if failures >= 8 * doubtful.len() || costs.meter.nodes() > node_limit {
            break;
        }
        let centres = [0; 2].map(|_| doubtful[random.below(doubtful.len())]);
        let radius = 1 + random.below(MAX_RADIUS) as i32;
        let is_near = |spot| centres.iter().any(|centre| centre.distance(spot) <= radius);
        let mut partial = draft.block.clone();
        // Each piece has a chance of one in eight to stay in place, so that the same area does not
        // always regrow the same way.
        let lifted = doubtful.iter().filter(|&&spot| is_near(spot) && random.below(8) > 0);
        lifted.for_each(|&spot| partial.remove(spot));
        let neighbour_bonus = NEIGHBOUR_BONUSES[random.below(NEIGHBOUR_BONUSES.len())];
        failures += 1;
        if draft.try_regrowing(costs, partial, Policy { neighbour_bonus, ..policy })? {
            doubtful = doubtful_spots(costs, draft)?;
            failures = 0;
        }
    }
    Ok(())
}

/// Removes all pieces whose joins have a negative total score and lays them again, so that they can
/// trade places. One lucky join can tie such a piece to a cluster of surely joined pieces, and no
/// other stage would then remove it.
pub(super) fn swap_misfits(costs: &mut MeteredCost<'_>, draft: &mut Draft<'_>) -> Result<(), Halt> {
    let calibration = &draft.evidence.calibration;
    let mut core = draft.block.clone();
    core.lift(|laid| laid.joins().map(|cost| calibration.score(cost)).sum::<i32>() < 0);
    if can_compare(draft) && core.len() < draft.block.len() {
        draft.try_regrowing(costs, core, draft.policy(draft.bounds(costs)))?;
    }
    Ok(())
}

/// The positions, sorted, of the pieces that have a doubtful join: one that runs between two
/// clusters of surely joined pieces.
fn doubtful_spots(costs: &mut MeteredCost<'_>, draft: &Draft<'_>) -> Result<Vec<Spot>, Halt> {
    let segments = Segments::sure(&draft.block, draft.evidence, costs.meter)?;
    let doubtful = draft.block.joins().filter(|&join| !segments.holds(join));
    let mut spots: Vec<_> = doubtful.flat_map(|join| join.spots).collect();
    spots.sort_unstable();
    spots.dedup();
    Ok(spots)
}
