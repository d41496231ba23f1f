//! Time management: how much of a game's time one turn gets.
//!
//! A turn has a soft limit, after which no new iteration begins, and a hard limit, at which the
//! search is aborted. The soft limit shrinks while the best turn stays the same from one iteration
//! to the next and its score does not drop.

use std::time::Duration;

use super::analysis::Analysis;
use crate::Score;
use crate::connect6::model::Turn;

/// A turn's base time, its *share*, is the increment plus 1/`HORIZON` of the time left above the
/// safety reserve. So the early turns get the most time, which suits games that are mostly decided
/// in their first dozen turns. The clock runs down geometrically, and never to zero.
const HORIZON: u32 = 8;
/// The hard limit on a turn's time, as a multiple of the base time that the clock allots to it.
const MAX_SHARES: u32 = 3;
/// The least time that is kept in reserve for delays outside the search. Measured: with five
/// processes to a core, Linux delayed the bot by up to 29 ms in a turn, however short the clock.
const MIN_RESERVE: Duration = Duration::from_millis(50);
/// The most time that is kept in reserve for delays outside the search. A round figure.
const MAX_RESERVE: Duration = Duration::from_secs(2);
/// A turn whose hard time limit is below this runs on one thread. Measured: with five processes to
/// a core, starting and joining a second thread took 7 ms, even in a turn that needed no search.
const MIN_TIME_FOR_THREADS: Duration = Duration::from_millis(20);
/// The time after which no new iteration begins (the soft limit), as a multiple of the base time
/// that the clock allots to the turn. The index is the number of consecutive iterations that kept
/// the same best turn.
const SOFT_SHARES: [f64; 4] = [1.0, 0.7, 0.5, 0.4];
/// If the score drops by more than this many points between iterations, the best turn counts as
/// unstable, as if it had changed.
const MAX_SCORE_DROP: i64 = 30;

/// A Fischer clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub(super) left: Duration,
    pub(super) increment: Duration,
    reserve: Duration,
}

impl Clock {
    pub(super) fn new(total: Duration, increment: Duration) -> Self {
        // The reserve is capped at two thirds of the total, so that even a very short clock leaves
        // time to think.
        let reserve = (total / 8).clamp(MIN_RESERVE, MAX_RESERVE).min(total / 3 * 2);
        Self { left: total, increment, reserve }
    }

    pub(super) fn budget(&self) -> Budget {
        let usable = self.left.saturating_sub(self.reserve);
        let share = (usable / HORIZON).saturating_add(self.increment);
        // The increment is added only after the turn, so the hard limit must fit in the time that
        // is on the clock now.
        let hard = share.saturating_mul(MAX_SHARES).min(usable / 2);
        Budget { share, hard, last: None, stability: 0 }
    }
}

/// The time limits of one turn, and the best-move stability that scales its soft limit.
#[derive(Debug)]
pub(super) struct Budget {
    share: Duration,
    pub(super) hard: Duration,
    last: Option<(Turn, Score)>,
    stability: usize,
}

impl Budget {
    pub(super) fn allows_threads(&self) -> bool {
        self.hard >= MIN_TIME_FOR_THREADS
    }

    /// Records the result of an iteration that ended `elapsed` into the turn, and returns whether
    /// the soft limit allows another iteration.
    pub(super) fn allows_more(&mut self, analysis: &Analysis, elapsed: Duration) -> bool {
        let turn = analysis.turn();
        let score = analysis.score();
        let agrees = self.last.replace((turn, score)).is_some_and(|(last_turn, last_score)| {
            let fall = last_score.points().zip(score.points()).map(|(old, new)| old - new);
            last_turn == turn && fall.is_none_or(|fall| fall <= MAX_SCORE_DROP)
        });
        self.stability = if agrees { self.stability + 1 } else { 0 };
        let shares = SOFT_SHARES[self.stability.min(SOFT_SHARES.len() - 1)];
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
