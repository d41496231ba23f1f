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

/// At its last depth, the engine's turns with this estimate are tried too. For the first turn the bar
/// falls with each pass, to a floor.
const PROMISING: i32 = 600;
const FALL: i32 = 300;
const FLOOR: i32 = 200;

/// The most turns that are not double threats in a line.
pub(super) const fn quiet_turns(pass: usize) -> usize {
    4 + 2 * pass
}

/// One search of the engine for turns to try.
pub(super) struct Query {
    pub(super) depth: usize,
    /// How many turns to weigh, beyond those that have failed already.
    pub(super) choices: usize,
    /// The least score worth a try.
    pub(super) least: i32,
}

/// The engine's searches to run in turn. Long shots are for a first turn that the book does not have,
/// since one further down would be paid for under every defence.
pub(super) fn queries(pass: usize, takes_long_shots: bool) -> impl Iterator<Item = Query> {
    let depth = 4 + pass;
    let daring = if takes_long_shots { pass } else { 0 };
    let least = (PROMISING - FALL * daring as i32).max(FLOOR);
    let sure = (1..depth).map(|depth| Query { depth, choices: 1, least: LIKELY_POINTS });
    sure.chain([Query { depth, choices: 1 + daring, least }])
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
