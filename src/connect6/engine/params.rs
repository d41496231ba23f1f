//! The tuned constants of the search. Costs and depths are in sixteenths of a bit.

use super::nnue::BIT;
use crate::connect6::prover::{Prices, Reach};

/// No search goes deeper than this many turns.
pub(super) const MAX_DEPTH: usize = 100;

/// The depth that the likeliest turn spends, and what it spends where both stones must block.
pub(super) const TURN: i32 = 2 * BIT;
pub(super) const FORCED_BLOCK: i32 = 8;
/// How far below depth 0 a reduction may take a turn before the turn is pruned.
const OVERDRAFT: i32 = 44;
/// A turn is reduced by this many eighths of what it costs more than the likeliest.
const REDUCTION_EIGHTHS: i32 = 6;
/// At the last turn of a line: the stones to choose from, and the turns to try while all lose.
pub(super) const STONES: i32 = 10;
pub(super) const LOSING_TRIES: i32 = 16;

/// The root tries as many turns as a position with this much more depth would.
pub(super) const ROOT_EXTRA_WIDTH: i32 = 24;
/// How many turns the first iteration tries while all lose. Later ones try more.
pub(super) const ROOT_LOSING_TRIES: usize = 100;
/// The most that a pass of the threat search at the root spends on a line, and visits.
pub(super) const ROOT_THREAT_BUDGET: u16 = 15;
pub(super) const ROOT_THREAT_NODES: u64 = 500;

pub(super) const PRICES: Prices = Prices { unrelated: 3, free_spares: 1, other_spare: 1000 };
/// The odds of a win by double threats, in points, from which to search for one against all blocks
/// at once, which is cheap and finds most; and from which to try the blocks one by one as well.
const MERGED_ODDS: i32 = -1100;
const EXACT_ODDS: i32 = 0;
/// Each turn of depth that is left counts as this much better odds.
const ODDS_PER_TURN: i32 = 200;
/// The nodes of a pass of the threat search at a leaf. Each turn of depth nearly triples them.
const THREAT_NODES: u64 = 32;

/// The late move reduction of a turn that costs `extra` more than the likeliest.
pub(super) fn reduction(extra: i32) -> i32 {
    extra * REDUCTION_EIGHTHS / 8
}

/// Late move pruning: how much more than the likeliest a turn may cost, where that one leaves `depth`.
pub(super) fn extra_allowed(depth: i32) -> i32 {
    (depth + OVERDRAFT).max(0) * 8 / REDUCTION_EIGHTHS
}

/// The passes of the threat search, each with its nodes, with `turns` of depth left and these `odds`.
pub(super) fn threat_passes(turns: i32, odds: i32) -> impl Iterator<Item = (Reach, u64)> {
    let turns = turns.min(6);
    let (odds, nodes) = (odds + turns * ODDS_PER_TURN, THREAT_NODES << (turns * 3 / 2));
    let merged = (MERGED_ODDS, Reach::merged(7 + turns as u16));
    let exact = (EXACT_ODDS, Reach { budget: 5 + turns as u16, exact_turns: 2 });
    [merged, exact].into_iter().filter(move |pass| odds >= pass.0).map(move |pass| (pass.1, nodes))
}
