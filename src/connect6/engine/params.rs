//! How hard the threat search looks at each position of the main search.
//!
//! Most wins hold against all blocks at once, which is by far the cheapest way to find them. The
//! evaluator knows well where there is none, so those positions are not searched at all.

use crate::connect6::prover::{Prices, Reach};

pub(super) const PRICES: Prices = Prices { unrelated: 3, free_spares: 1, other_spare: 1000 };
/// The odds of a win, in points, from which to look at all, and to try blocks one by one as well.
const WORTH_A_LOOK: i32 = -1100;
const WORTH_CARE: i32 = 0;
/// Each turn of depth that is left counts as this much better odds.
const ODDS_PER_TURN: i32 = 200;
/// The positions that a pass may visit at the end of a line. It grows with the depth.
const ALLOWANCE: i32 = 32;
const GROWTH: i32 = 3;

/// The passes to make, each with its allowance, with `turns` of depth left and these `odds`.
pub(super) fn efforts(turns: i32, odds: i32) -> impl Iterator<Item = (Reach, u64)> {
    let turns = turns.min(6);
    let odds = odds + turns * ODDS_PER_TURN;
    let allowance = (ALLOWANCE as u64) << (turns * GROWTH / 2);
    let hasty = Reach::hasty(7 + turns as u16);
    let careful = Reach { budget: 5 + turns as u16, exact_turns: 2 };
    let passes = [(WORTH_A_LOOK, hasty), (WORTH_CARE, careful)].into_iter();
    passes.filter(move |&(least, _)| odds >= least).map(move |(_, reach)| (reach, allowance))
}
