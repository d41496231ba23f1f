//! Time management: how much of a game's time one turn gets.
//!
//! A turn has a soft limit, after which no new iteration begins, and a hard one, at which the search
//! is cut off. The soft limit stretches while the search changes its mind or its score falls.

use std::time::Duration;

use super::analysis::Analysis;
use crate::Score;
use crate::connect6::model::Turn;

/// A turn's share is this fraction of the time left. Games are mostly decided in their first dozen
/// turns, so those get the most; the clock then runs down geometrically, and never to zero.
const HORIZON: u32 = 8;
/// The hard limit, in shares.
const MAX_SHARES: u32 = 3;
/// The bounds on the eighth of the total that is kept back for delays outside the search. With five
/// processes to a core, Linux kept the bot waiting for up to 29 ms in a turn, however short the game.
const MIN_RESERVE: Duration = Duration::from_millis(50);
const MAX_RESERVE: Duration = Duration::from_secs(2);
/// A turn with a shorter hard limit runs on one thread. On that machine, starting a second thread and
/// waiting for its end took 7 ms, even in a turn that needed no search.
const MIN_TIME_FOR_THREADS: Duration = Duration::from_millis(20);
/// The soft limit in shares, by how many iterations in a row have agreed on the turn.
const SOFT_SHARES: [f64; 4] = [1.0, 0.7, 0.5, 0.4];
/// A score that falls by more points than this counts as a change of mind.
const ALARM: i64 = 30;

/// A Fischer clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub(super) left: Duration,
    pub(super) increment: Duration,
    reserve: Duration,
}

impl Clock {
    pub(super) fn new(total: Duration, increment: Duration) -> Self {
        // The shortest clocks keep a third of their time for thinking.
        let reserve = (total / 8).clamp(MIN_RESERVE, MAX_RESERVE).min(total / 3 * 2);
        Self { left: total, increment, reserve }
    }

    pub(super) fn budget(&self) -> Budget {
        let usable = self.left.saturating_sub(self.reserve);
        let share = (usable / HORIZON).saturating_add(self.increment);
        // The increment comes only after the turn.
        let hard = share.saturating_mul(MAX_SHARES).min(usable / 2);
        Budget { share, hard, last: None, agreements: 0 }
    }
}

/// The time for one turn.
#[derive(Debug)]
pub(super) struct Budget {
    share: Duration,
    pub(super) hard: Duration,
    last: Option<(Turn, Score)>,
    agreements: usize,
}

impl Budget {
    pub(super) fn allows_threads(&self) -> bool {
        self.hard >= MIN_TIME_FOR_THREADS
    }

    /// Takes in an iteration that ended after `elapsed`, and says whether to begin another.
    pub(super) fn allows_more(&mut self, analysis: &Analysis, elapsed: Duration) -> bool {
        let turn = analysis.turn();
        let score = analysis.score();
        let agrees = self.last.replace((turn, score)).is_some_and(|(last_turn, last_score)| {
            let fall = last_score.points().zip(score.points()).map(|(old, new)| old - new);
            last_turn == turn && fall.is_none_or(|fall| fall <= ALARM)
        });
        self.agreements = if agrees { self.agreements + 1 } else { 0 };
        let shares = SOFT_SHARES[self.agreements.min(SOFT_SHARES.len() - 1)];
        elapsed.as_secs_f64() < shares * self.share.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_clock_outlasts_four_time_slices_of_other_processes() {
        for total in [30, 100, 500].map(Duration::from_millis) {
            let mut clock = Clock::new(total, Duration::ZERO);
            assert!(clock.budget().hard >= total / 10);
            (0..91).for_each(|_| clock.left -= clock.budget().hard);
            assert!(clock.left > 4 * Duration::from_millis(4), "{clock:?}");
        }
    }

    #[test]
    fn the_longest_game_at_the_hard_limit_leaves_the_reserve() {
        for (total, increment) in [(2000, 20), (100, 0), (0, 50), (1, 1000), (900_000, 0)] {
            let mut clock =
                Clock::new(Duration::from_millis(total), Duration::from_millis(increment));
            for _ in 0..91 {
                clock.left -= clock.budget().hard;
                assert!(clock.left >= clock.reserve, "{clock:?}");
                clock.left += clock.increment;
            }
        }
        assert!(
            Clock::new(Duration::MAX, Duration::MAX).budget().hard > Duration::from_secs(1 << 40)
        );
    }
}
