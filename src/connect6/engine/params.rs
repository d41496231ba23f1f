//! The tuned constants of the engine's search, and the formulas that use them.
//!
//! The values come from self-play matches and from SPSA (`tune` in `lab/`). They have three units:
//! - A turn's *cost* is its negative log-probability under the policy, in sixteenths of a bit.
//!   Depths and reductions are in the same unit, and the likeliest turn spends a depth of 32.
//! - Scores and odds are log-odds in *points*, of which 200 make one logit.
//! - Slopes and shares are in 64ths.

use super::move_picker::Width;
use super::nnue::{BIT, Evaluation};
use crate::connect6::prover::{DepthBound, Prices};

/// The most iterations of iterative deepening, each of which adds one turn of depth.
pub(super) const MAX_DEPTH: usize = 100;
/// One turn of search depth. Depth is a budget of log-probability, in sixteenths of a bit. Each
/// iteration adds this much depth, and playing a position's likeliest turn uses this much up.
pub(super) const TURN: i32 = 2 * BIT;
/// The most turns that the root's first iteration tries while every turn so far loses. Later
/// iterations try more.
pub(super) const ROOT_LOSING_TRIES: usize = 100;
/// A node is reduced in proportion to the distance of its static evaluation from the alpha-beta
/// window. This caps that distance, in points of score.
const MAX_LEAD: i32 = 600;
/// The remaining depth, in turns, beyond which the threat search gets no more effort.
const MAX_THREAT_TURNS: i32 = 6;

/// Declares each constant with its value, and the range in which the lab's tuner may move it.
macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $range:expr,)*) => {
        /// The search constants of one engine.
        #[derive(Clone, Debug)]
        pub struct Params {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Params {
            /// The constants that the engine plays with.
            pub const TUNED: Self = Self { $($name: $value,)* };

            /// Each constant, with its name and range.
            #[cfg(feature = "lab")]
            pub fn each_mut(&mut self) -> Vec<(&'static str, &mut i32, std::ops::RangeInclusive<i32>)> {
                vec![$((stringify!($name), &mut self.$name, $range),)*]
            }
        }
    };
}

params! {
    /// Forced-reply extension: a turn whose two stones must both block threats uses up only this
    /// much depth, where a normal turn uses up 32.
    double_block = 4 in -4..=20,
    /// Late move reductions: a turn's depth is reduced by this many 64ths of the amount by which
    /// its negative log-probability exceeds the likeliest turn's.
    reduction = 72 in 32..=104,
    /// Late move pruning: a turn is skipped if its reduced depth would be more than this far
    /// below 0. One turn of depth is 32.
    overdraft = 58 in 24..=104,
    /// Late move pruning at the root is applied as if this much more depth were left, so it keeps
    /// more turns.
    root_width = 8 in -16..=64,
    /// Late move pruning at PV nodes below the root is applied as if this much more depth were
    /// left, so it keeps more turns.
    pv_width = 14 in -16..=48,
    /// The number of candidates for a turn's first stone at depth 0. More depth adds more.
    first_stones = 8 in 2..=16,
    /// The number of candidates for the second stone after each first one, at depth 0.
    second_stones = 6 in 2..=16,
    /// At depth 0, a stone is a candidate only if its log-probability is within this many
    /// sixteenths of a bit of the likeliest stone's.
    spread = 66 in 24..=120,
    /// At depth 0, a node counts as a likely loss once this many of its turns have been tried and
    /// all lose. More depth allows more tries.
    losing_tries = 18 in 2..=40,
    /// The assumed minimum negative log-probability of a turn's second stone, in sixteenths of a
    /// bit. The higher it is, the longer move generation defers running the network for second
    /// stones.
    second_cost = 17 in 0..=56,
    /// Near the leaves, a node's searched value is averaged with its static evaluation, which gets
    /// this weight, in 64ths. The maximum over noisy leaves is itself noisy, and a second estimate
    /// lowers the error.
    static_share = 26 in 0..=48,
    /// A node's searched value is averaged with its static evaluation (see `static_share`) only if
    /// its remaining depth is at most this. One turn of depth is 32.
    static_depth = 48 in 16..=80,
    /// The depth that a node loses for every 64 points by which its static evaluation lies above
    /// the alpha-beta window.
    ahead = 5 in 0..=20,
    /// The depth that a node loses for every 64 points by which its static evaluation lies below
    /// the alpha-beta window.
    behind = 8 in 0..=20,
    /// The depth that a node loses if the opponent seems to threaten a win by double threats.
    danger_reduction = 16 in -8..=48,
    /// `danger_reduction` applies if the network's log-odds that the opponent threatens a win by
    /// double threats exceed this many points of score.
    danger_odds = -100 in -600..=600,
    /// The depth that a node loses if the side to move seems close to a win by double threats.
    attack_reduction = 9 in -8..=40,
    /// `attack_reduction` applies if the network's log-odds that the side to move has a win by
    /// double threats exceed this many points of score.
    attack_odds = -226 in -900..=300,
    /// The first pass of the threat search runs if the log-odds of a win by double threats are at
    /// least this many points of score. That pass lets the defender play all possible blocks at
    /// once instead of branching on them, which is cheap and finds most wins.
    merged_odds = -1100 in -1800..=-200,
    /// The second pass of the threat search, which tries the defender's blocks one by one, runs if
    /// the log-odds of a win by double threats are at least this many points of score.
    exact_odds = 467 in -400..=1600,
    /// Each remaining turn of depth adds this many points to the log-odds that are compared with
    /// `merged_odds` and `exact_odds`, so deeper nodes run the threat search more often.
    odds_per_turn = 258 in 0..=560,
    /// The node limit of one pass of the threat search at depth 0. It grows eightfold with every
    /// two turns of remaining depth.
    threat_nodes = 52 in 8..=120,
    /// The threat search's depth budget when the main search is at depth 0. Each attacking turn
    /// uses up at least 1.
    threat_budget = 11 in 4..=20,
    /// Each turn of depth left in the main search adds this much to the threat search's depth
    /// budget.
    budget_per_turn = 2 in 0..=6,
    /// In the threat search, the extra depth budget used up by an attacking turn whose threats
    /// include no stone of the attacker's previous turn.
    unrelated = 2 in 1..=8,
    /// In the threat search, the extra depth budget that an attacking turn uses up for each
    /// doubling of its rank in the move ordering. A value of 4 is one unit of that budget.
    late_attack = 14 in 0..=24,
}

impl Params {
    /// The constants for the searches that propose turns to the solver. The static evaluation
    /// neither reduces a node's depth nor is averaged into its value, and unlikely turns and attacks
    /// are pruned less than in play. These values proved a sample of wins and openings soonest.
    pub(super) const FOR_SOLVER: Self = Self {
        reduction: 60,
        overdraft: 67,
        root_width: 16,
        second_stones: 8,
        late_attack: 4,
        static_share: 0,
        ahead: 0,
        behind: 0,
        danger_reduction: 0,
        attack_reduction: 0,
        ..Self::TUNED
    };

    /// The late move reduction of a turn whose negative log-probability exceeds the likeliest
    /// turn's by `extra`.
    pub(super) const fn reduction(&self, extra: i32) -> i32 {
        extra * self.reduction / 64
    }

    /// Late move pruning: the most by which a turn's negative log-probability may exceed the
    /// likeliest turn's, if the likeliest is searched to `depth`.
    pub(super) fn extra_allowed(&self, depth: i32) -> i32 {
        (depth + self.overdraft).max(0) * 64 / self.reduction
    }

    /// Gradual razoring and reverse futility pruning: the reduction of a node whose static
    /// evaluation is `lead` points above the window, or below it if negative. The further away the
    /// evaluation is, the less likely a search is to change the result.
    pub(super) fn lead_reduction(&self, lead: i32) -> i32 {
        lead.abs().min(MAX_LEAD) * if lead > 0 { self.ahead } else { self.behind } / 64
    }

    /// The reduction of a node where either side seems close to a win by double threats. Most
    /// children of such a node need the threat search, which makes them slow.
    pub(super) fn threat_reduction(&self, evaluation: Evaluation) -> i32 {
        i32::from(evaluation.danger > self.danger_odds) * self.danger_reduction
            + i32::from(evaluation.attack > self.attack_odds) * self.attack_reduction
    }

    /// The limits on the candidate stones of a node with `depth` left.
    pub(super) const fn width(&self, depth: i32) -> Width {
        Width {
            first_stones: (self.first_stones + depth / BIT) as usize,
            second_stones: (self.second_stones + depth / BIT) as usize,
            spread: self.spread + depth / 2,
            second_cost: self.second_cost,
        }
    }

    pub(super) const fn prices(&self) -> Prices {
        Prices { unrelated: self.unrelated as u16, late: self.late_attack as u16, ..Prices::CHAINS }
    }

    /// The passes of the threat search, each as a depth bound and a node limit, for a node with
    /// `depth` left and these `odds` of a win by double threats.
    pub(super) fn threat_passes(
        &self,
        depth: i32,
        odds: i32,
    ) -> impl Iterator<Item = (DepthBound, u64)> {
        let turns = (depth / TURN).min(MAX_THREAT_TURNS);
        let odds = odds + turns * self.odds_per_turn;
        let budget = (self.threat_budget + turns * self.budget_per_turn) as u16;
        let nodes = (self.threat_nodes as u64) << (turns * 3 / 2);
        let merged = (odds >= self.merged_odds).then_some(DepthBound::merged(budget));
        let exact = DepthBound { budget: budget - 3, exact_turns: 3 };
        let exact = (odds >= self.exact_odds).then_some(exact);
        merged.into_iter().chain(exact).map(move |bound| (bound, nodes))
    }
}
