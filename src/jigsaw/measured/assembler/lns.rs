//! Large neighbourhood search: lifts doubtful pieces, grows again, and keeps what scores more.

use super::bounds::Bounds;
use super::calibration::{NAT, Signal};
use super::growth::Policy;
use super::metered_cost::Halt;
use super::partial_assembly::{PartialAssembly, Spot};
use super::placer::Placer;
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

pub(super) fn improve(placer: &mut Placer<'_, '_>) -> Result<(), Halt> {
    // With neither a signal nor a frame to fill, no layout is better than another.
    let has_aim = placer.rules.complete || placer.evidence.calibration.signal != Signal::None;
    if has_aim && regrow(placer)? { patch(placer) } else { Ok(()) }
}

fn last_node(placer: &Placer<'_, '_>, (fixed, each): (u64, u64)) -> u64 {
    let ways = if placer.rules.turns { 3 } else { 1 };
    placer.costs.meter.nodes() + ways * (fixed + each * placer.costs.pieces() as u64)
}

fn sure_segments(placer: &mut Placer<'_, '_>) -> Result<Segments, Halt> {
    Ok(Segments::sure(&placer.best, placer.evidence, &mut placer.costs.meter)?)
}

/// Keeps only the largest sure segment, which drops any block that lies in the wrong place, and
/// grows again. Says whether any join is still doubtful.
fn regrow(placer: &mut Placer<'_, '_>) -> Result<bool, Halt> {
    let (last_node, mut failures) = (last_node(placer, REGROWTH_NODES), 0);
    'improved: loop {
        let mut core = placer.best.clone();
        sure_segments(placer)?.keep_largest(&mut core);
        if core.len() == placer.best.len() {
            return Ok(false);
        }
        let others = other_frames(placer, &core);
        // Only the choice between frames is worth several tries.
        let tries = if others.is_empty() { 1 } else { NEIGHBOUR_BONUSES.len() };
        let frames: Vec<_> = others.into_iter().chain([placer.bounds()]).collect();
        for &neighbour_bonus in &NEIGHBOUR_BONUSES[failures.min(tries)..tries] {
            for &bounds in &frames {
                if placer.costs.meter.nodes() > last_node {
                    return Ok(true);
                }
                if placer
                    .attempt(core.clone(), Policy { neighbour_bonus, ..placer.policy(bounds) })?
                {
                    continue 'improved;
                }
            }
            failures += 1;
        }
        return Ok(true);
    }
}

/// A frame with no flat rim may have settled in the wrong place. These are the frames that hold
/// `core` too: one line further each way, and the one that is a quarter turn off.
fn other_frames(placer: &Placer<'_, '_>, core: &PartialAssembly) -> Vec<Bounds> {
    if placer.rules.size.is_none() || placer.costs.has_flats() {
        return Vec::new();
    }
    let frame = placer.frame();
    let mut frames = Side::ALL.map(|side| frame.shifted(side)).to_vec();
    frames.extend(placer.rules.turns.then(|| frame.floating_turned()));
    frames.retain_mut(|frame| {
        core.iter().for_each(|laid| frame.enclose(laid.spot));
        core.iter().all(|laid| frame.contains(laid.spot))
    });
    frames
}

/// Lays the doubtful pieces again round two places at a time, so that those can trade pieces.
fn patch(placer: &mut Placer<'_, '_>) -> Result<(), Halt> {
    let (last_node, mut random) = (last_node(placer, PATCH_NODES), Random::new(0));
    let policy = placer.policy(placer.bounds());
    let (mut doubtful, mut failures) = (doubtful_spots(placer)?, 0);
    for _ in 0..MAX_PATCHES {
        if failures >= 8 * doubtful.len() || placer.costs.meter.nodes() > last_node {
            break;
        }
        let centres = [0; 2].map(|_| doubtful[random.below(doubtful.len())]);
        let radius = 1 + random.below(MAX_RADIUS) as i32;
        let is_near = |spot| centres.iter().any(|centre| centre.distance(spot) <= radius);
        let mut partial = placer.best.clone();
        // A few stay, so that the same patch does not always grow the same way.
        let lifted = doubtful.iter().filter(|&&spot| is_near(spot) && random.below(8) > 0);
        lifted.for_each(|&spot| partial.remove(spot));
        let neighbour_bonus = NEIGHBOUR_BONUSES[random.below(NEIGHBOUR_BONUSES.len())];
        failures += 1;
        if placer.attempt(partial, Policy { neighbour_bonus, ..policy })? {
            (doubtful, failures) = (doubtful_spots(placer)?, 0);
        }
    }
    Ok(())
}

/// Where the pieces with a doubtful join lie.
fn doubtful_spots(placer: &mut Placer<'_, '_>) -> Result<Vec<Spot>, Halt> {
    let segments = sure_segments(placer)?;
    let doubtful = placer.best.joins().filter(|&join| !segments.holds(join));
    let mut spots: Vec<_> = doubtful.flat_map(|join| join.spots).collect();
    spots.sort_unstable();
    spots.dedup();
    Ok(spots)
}
