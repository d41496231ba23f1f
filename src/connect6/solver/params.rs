//! The tuned constants of the solver. They decide only how soon a win is found, never what counts
//! as a win.

use crate::connect6::engine::LIKELY_POINTS;
use crate::connect6::prover::DepthBound;

/// The most iterations of iterative deepening. Each costs about three times the one before, so in
/// practice a limit ends the search first.
pub(super) const PASSES: usize = 16;
/// The number of killer nodes kept for each ply: recent wins that are tried again in sibling
/// positions.
pub(super) const KILLERS: usize = 12;
/// The solver searches a null move or a single stone of the defender, in place of its two-stone
/// turns, only if a win against that could settle at least this many unanswered turns.
pub(super) const MIN_SHARED: usize = 3;

/// The size in bytes of the threat search's transposition table.
pub(super) const DISPROOF_BYTES: usize = 1 << 19;

/// The lowest engine score at which the solver tries to prove a turn that an iteration's deepest
/// engine search proposes. At 200 per logit, it is about a 95% chance of winning.
const PROMISING_SCORE: i32 = 600;
/// At the root, the engine score that a turn needs for the solver to try it falls by this much with
/// each iteration. Scores have 200 units per logit of the chance of winning.
const SCORE_STEP: i32 = 300;
/// The floor on the engine score that a turn needs for the solver to try it: about a 73% chance of
/// winning.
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

/// The engine searches of iteration `pass`, by increasing depth. All but the deepest accept only
/// turns that the engine expects to win by force.
///
/// With `takes_long_shots`, later iterations try more turns, and with lower scores. That is only
/// for the root, since deeper in the tree a failed attempt is repeated under every defence.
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
