//! The tuned constants of the solver. They decide only how soon a win is found, never what counts
//! as a win.

use crate::connect6::engine::LIKELY_POINTS;
use crate::connect6::prover::DepthBound;

/// The most iterations of iterative deepening. Each costs about three times the one before, so in
/// practice a limit ends the search first.
pub(super) const PASSES: usize = 16;
/// The number of killer moves kept for each ply. Here a killer is a strategy node that won
/// recently, and is tried again in sibling positions.
pub(super) const KILLERS: usize = 12;
/// The solver may seek a win against a null move or a single stone of the defender, since that win
/// answers many two-stone turns at once. It does so only if at least this many unanswered turns
/// could be answered.
pub(super) const MIN_SHARED: usize = 3;

/// The size in bytes of the threat search's transposition table.
pub(super) const DISPROOF_BYTES: usize = 1 << 19;

/// The engine score that a turn needs for the solver to try to prove it. It applies to the turns
/// from the deepest engine search of each iteration. Scores have 200 units per logit, so this is
/// about a 95% chance of winning.
const PROMISING_SCORE: i32 = 600;
/// The amount by which each iteration lowers the engine score that a turn at the root needs for the
/// solver to try it. Scores have 200 units per logit of the chance of winning.
const SCORE_STEP: i32 = 300;
/// The engine score below which the solver never tries a turn, in any iteration: about a 73% chance
/// of winning.
const LOWEST_SCORE: i32 = 200;

/// The depth limit of iteration `pass`: the most turns of the attacker in a line before its final
/// sequence of double threats.
pub(super) const fn quiet_turns(pass: usize) -> usize {
    4 + 2 * pass
}

/// The settings of one engine search that proposes turns for the attacker.
pub(super) struct Query {
    /// The engine's search depth, in turns.
    pub(super) depth: usize,
    /// How many best turns to ask for (multi-PV), besides those that have already failed.
    pub(super) choices: usize,
    /// The lowest engine score at which the solver tries to prove a proposed turn.
    pub(super) min_score: i32,
}

/// The engine searches that propose turns for the attacker in iteration `pass`, by increasing
/// depth. All but the deepest accept only turns that the engine expects to win by force.
///
/// With `takes_long_shots`, later iterations ask for more turns and accept lower scores. Use it
/// only at the root, since deeper in the tree a failed attempt is repeated under every defence.
pub(super) fn queries(pass: usize, takes_long_shots: bool) -> impl Iterator<Item = Query> {
    let depth = 4 + pass;
    let widening = if takes_long_shots { pass } else { 0 };
    let min_score = (PROMISING_SCORE - SCORE_STEP * widening as i32).max(LOWEST_SCORE);
    let sure = (1..depth).map(|depth| Query { depth, choices: 1, min_score: LIKELY_POINTS });
    sure.chain([Query { depth, choices: 1 + widening, min_score }])
}

/// The searches for a win by double threats in iteration `pass`, in order, each as a depth bound
/// and a node limit. Shallow searches come first, since short wins have small relevance zones and
/// are quick to check.
pub(super) fn threat_searches(pass: usize) -> impl Iterator<Item = (DepthBound, u64)> {
    let bounds = (0..=9).map(DepthBound::merged).chain([DepthBound::exact(5 + pass as u16)]);
    bounds.map(move |bound| (bound, 200 << pass.saturating_sub(2)))
}

/// The size in bytes of the engine's hash tables in iteration `pass`. Most wins are found in the
/// early iterations, which should not pay for clearing large tables.
pub(super) const fn table_bytes(pass: usize) -> usize {
    if pass < 3 { 2 << 20 } else { 32 << 20 }
}
