//! The tuned constants of the solver. They decide only how soon a win is found, never what counts as one.

use crate::connect6::engine::LIKELY_POINTS;
use crate::connect6::prover::Reach;

/// Each pass costs about three times the one before, so later ones would never be reached.
pub(super) const PASSES: usize = 16;
/// How many nodes that won lately are kept for each ply.
pub(super) const KILLERS: usize = 12;
/// A block with a free stone is worth a try while it stands for at least this many defences.
pub(super) const MIN_SHARED: usize = 3;

pub(super) const DISPROOF_BYTES: usize = 1 << 19;

/// At its last depth, a turn with this estimate is tried too.
const PROMISING: i32 = 600;

/// The most turns that are not double threats in a line.
pub(super) const fn quiet_turns(pass: usize) -> usize {
    4 + 2 * pass
}

/// The depths to which the engine is asked in turn, each with the least score worth a try.
pub(super) fn engine_depths(pass: usize) -> impl Iterator<Item = (usize, i32)> {
    let last = 3 + pass;
    (1..=last).map(move |depth| (depth, if depth == last { PROMISING } else { LIKELY_POINTS }))
}

/// The threat searches to try in turn, each with its nodes. Short wins come first, since their zones
/// are small and they are quick to check.
pub(super) fn threat_searches(pass: usize) -> impl Iterator<Item = (Reach, u64)> {
    let reaches = (0..=9).map(Reach::merged).chain([Reach::exact(5 + pass as u16)]);
    reaches.map(move |reach| (reach, 200 << pass.saturating_sub(2)))
}

/// The size of the engine's tables. Most wins come early, and should not pay for clearing large ones.
pub(super) const fn table_bytes(pass: usize) -> usize {
    if pass < 3 { 2 << 20 } else { 32 << 20 }
}
