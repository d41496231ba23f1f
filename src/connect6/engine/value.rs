//! The values that the search compares, always from the view of the side to move.
//!
//! From the highest down, a value is a proved win, a *likely* win (one that beats every defence
//! that was tried), or an estimate. Losses mirror the wins. A win is worth less the more stones the
//! board holds when it is complete. Unlike a distance from the root, that count needs no adjusting
//! in the transposition table.

use crate::Score;
use crate::connect6::model::POINTS;

pub(super) const INFINITE: i32 = PROVED + 1;
const PROVED: i32 = LIKELY + 2 * BAND;
const LIKELY: i32 = 1_000_000_000;
/// The width of the range of search values that is reserved for likely wins: those that beat every
/// defence that was tried, but are not proved. Such a value encodes the number of stones on the
/// board at the win, so the range must exceed the number of points on the board.
const BAND: i32 = 2 * POINTS as i32;
const MAX_ESTIMATE: i32 = LIKELY - BAND - 1;
/// The score that users see, under the built-in evaluator, for a win that beats every defence that
/// was tried but is not proved.
pub(crate) const LIKELY_POINTS: i32 = 10_000;

/// The value of a proved win that is complete when the board holds `stones` stones.
pub(super) const fn win_by(stones: usize) -> i32 {
    PROVED - stones as i32
}

pub(super) const fn is_proved(value: i32) -> bool {
    value.abs() > LIKELY
}

/// Whether `value` is neither a win nor a loss, proved or likely.
pub(super) const fn is_estimate(value: i32) -> bool {
    value.abs() <= MAX_ESTIMATE
}

/// Whether `value` is a loss, proved or likely.
pub(super) const fn is_lost(value: i32) -> bool {
    value < -MAX_ESTIMATE
}

/// Downgrades a proved loss to an unproved (likely) one, for a node where an untried turn might
/// still defend. Other values pass unchanged.
pub(super) const fn unproved(value: i32) -> i32 {
    if value < -LIKELY { value + (PROVED - LIKELY) } else { value }
}

/// Applies `change` to a heuristic `value`, and clamps the result so that it cannot become a win or
/// a loss. Wins and losses pass unchanged.
fn map_estimate(value: i32, change: impl Fn(i64) -> i64) -> i32 {
    let most = i64::from(MAX_ESTIMATE);
    if is_estimate(value) { change(value.into()).clamp(-most, most) as i32 } else { value }
}

/// A weighted average of a node's searched value with its static evaluation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend {
    pub(super) evaluation: i32,
    /// The weight of the static evaluation, in 64ths. It must be below 64.
    pub(super) share: i32,
}

impl Blend {
    pub(super) fn apply(self, searched: i32) -> i32 {
        let evaluation = i64::from(self.evaluation);
        let weight = i64::from(64 - self.share);
        map_estimate(searched, |value| evaluation + ((value - evaluation) * weight).div_euclid(64))
    }

    /// Maps the window `(alpha, beta)` on the weighted average to a window on the searched value
    /// alone. The search fails low or high in the new window exactly when the average would in the
    /// old.
    pub(super) fn window(self, (alpha, beta): (i32, i32)) -> (i32, i32) {
        let evaluation = i64::from(self.evaluation);
        let weight = i64::from(64 - self.share);
        let least_reaching =
            |bound: i64| evaluation - ((evaluation - bound) * 64).div_euclid(weight);
        (map_estimate(alpha + 1, least_reaching) - 1, map_estimate(beta, least_reaching))
    }
}

/// Converts the `score` of a user's scorer, plus `noise`, to a search value. It is clamped below
/// the values of wins and losses, since nothing that a scorer says counts as a proof.
pub(super) fn from_score(score: Score, noise: i32) -> i32 {
    let most = i64::from(MAX_ESTIMATE);
    let points = score.points().unwrap_or(if score.is_win() { most } else { -most });
    (points + i64::from(noise)).clamp(-most, most) as i32
}

/// Converts the search `value` to the score that users see, on a board that holds `stones` stones.
/// `is_built_in` says that the network was the evaluator, and not a user's scorer.
pub(super) fn to_score(value: i32, stones: usize, is_built_in: bool) -> Score {
    let size = value.abs();
    let score = if is_proved(size) {
        Score::win_in((win_by(stones) - size).max(0) as usize)
    } else if size > MAX_ESTIMATE && is_built_in {
        Score::new(LIKELY_POINTS.into())
    } else {
        Score::new(size.into())
    };
    if value < 0 { -score } else { score }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blended_window_cuts_where_the_blended_value_would() {
        let values = || (-40..40).chain([win_by(9), -win_by(9), unproved(-win_by(9))]);
        for blend in
            [(7, 26), (-13, 48), (5, 0)].map(|(evaluation, share)| Blend { evaluation, share })
        {
            for (alpha, searched) in values().flat_map(|a| values().map(move |v| (a, v))) {
                let (low, high) = blend.window((alpha, alpha + 3));
                assert_eq!(searched <= low, blend.apply(searched) <= alpha);
                assert_eq!(searched >= high, blend.apply(searched) >= alpha + 3);
            }
        }
    }
}
