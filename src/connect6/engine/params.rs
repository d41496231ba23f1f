//! The tuned constants of the search. Costs and depths are in sixteenths of a bit, odds in
//! points, and slopes in 64ths.

use super::move_picker::Width;
use super::nnue::{BIT, Evaluation};
use crate::connect6::prover::{Prices, Reach};

/// No search goes deeper than this many turns.
pub(super) const MAX_DEPTH: usize = 100;
/// The depth that the likeliest turn spends, and that each iteration adds.
pub(super) const TURN: i32 = 2 * BIT;
/// How many turns the root's first iteration tries while all lose. Later ones try more.
pub(super) const ROOT_LOSING_TRIES: usize = 100;
/// A greater lead over the window, in points, reduces a search no further.
const MAX_LEAD: i32 = 600;

/// Declares each constant with its value, and the range in which the lab's tuner may move it.
macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $range:expr,)*) => {
        /// The constants of one engine.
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
    /// The depth that the likeliest turn spends where both stones must block.
    double_block = 5 in -4..=20,
    /// The slope by which a turn is reduced for what it costs more than the likeliest.
    reduction = 60 in 32..=104,
    /// How far below depth 0 a reduction may take a turn before the turn is pruned.
    overdraft = 67 in 24..=104,
    /// The root, and the other positions of the principal variation, try as many turns as a position
    /// with this much more depth would.
    root_width = 16 in -16..=64,
    pv_width = 14 in -16..=48,
    /// At the last turn of a line: the stones to choose from, how far they may fall behind the
    /// likeliest, and the turns to try while all lose.
    stones = 7 in 2..=16,
    spread = 66 in 24..=120,
    losing_tries = 18 in 2..=40,
    /// The least that a second stone is expected to cost.
    second_cost = 17 in 0..=56,
    /// The slopes by which a position is reduced for the points that it is above the window, or below.
    ahead = 5 in 0..=20,
    behind = 5 in 0..=20,
    /// The reductions where either side seems to have a win by double threats, with the least odds.
    danger_reduction = 15 in -8..=48,
    danger_odds = -66 in -600..=600,
    attack_reduction = 7 in -8..=40,
    attack_odds = -226 in -900..=300,
    /// The odds of a win by double threats from which to search for one against all blocks at once,
    /// which is cheap and finds most; and from which to try the blocks one by one as well.
    merged_odds = -1258 in -1800..=-200,
    exact_odds = 467 in -400..=1200,
    /// Each turn of depth that is left counts as this much better odds.
    odds_per_turn = 258 in 0..=560,
    /// The nodes and the budget of a pass of the threat search at a leaf. Both grow with the depth.
    threat_nodes = 43 in 8..=88,
    threat_budget = 9 in 3..=15,
    /// What an attack costs extra if it uses no stone of the one before.
    unrelated = 4 in 1..=8,
}

impl Params {
    /// No position gets less depth for its evaluation.
    pub(super) const UNPRUNED: Self =
        Self { ahead: 0, behind: 0, danger_reduction: 0, attack_reduction: 0, ..Self::TUNED };

    /// The late move reduction of a turn that costs `extra` more than the likeliest.
    pub(super) const fn reduction(&self, extra: i32) -> i32 {
        extra * self.reduction / 64
    }

    /// Late move pruning: how much more than the likeliest a turn may cost, where that one leaves
    /// `depth`.
    pub(super) fn extra_allowed(&self, depth: i32) -> i32 {
        (depth + self.overdraft).max(0) * 64 / self.reduction
    }

    /// A gradual razoring: the further a position's `lead` over the window is from 0, the less likely
    /// it is that a search will change the verdict.
    pub(super) fn lead_reduction(&self, lead: i32) -> i32 {
        lead.abs().min(MAX_LEAD) * if lead > 0 { self.ahead } else { self.behind } / 64
    }

    /// Turns are dear to search where most of them need the threat search.
    pub(super) fn threat_reduction(&self, evaluation: Evaluation) -> i32 {
        i32::from(evaluation.danger > self.danger_odds) * self.danger_reduction
            + i32::from(evaluation.attack > self.attack_odds) * self.attack_reduction
    }

    pub(super) const fn width(&self, depth: i32) -> Width {
        let (stones, spread) = ((self.stones + depth / BIT) as usize, self.spread + depth / 2);
        Width { stones, spread, second_cost: self.second_cost }
    }

    pub(super) const fn prices(&self) -> Prices {
        Prices { unrelated: self.unrelated as u16, ..Prices::CHAINS }
    }

    /// The passes of the threat search, each with its nodes, with `depth` left and these `odds`.
    pub(super) fn threat_passes(
        &self,
        depth: i32,
        odds: i32,
    ) -> impl Iterator<Item = (Reach, u64)> {
        let turns = (depth / TURN).min(6);
        let (odds, budget) =
            (odds + turns * self.odds_per_turn, (self.threat_budget + turns) as u16);
        let nodes = (self.threat_nodes as u64) << (turns * 3 / 2);
        let merged = (self.merged_odds, Reach::merged(budget));
        let exact = (self.exact_odds, Reach { budget: budget - 2, exact_turns: 2 });
        [merged, exact]
            .into_iter()
            .filter(move |pass| odds >= pass.0)
            .map(move |pass| (pass.1, nodes))
    }
}
