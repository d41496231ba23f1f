//! The values that the search compares, always from the view of the side to move.
//!
//! From the top, the bands are proved wins, *likely* wins, which beat every defence that was tried,
//! and estimates. Losses mirror the wins. A win is worth less the more stones the board holds when
//! it is complete. Unlike a distance from the root, that needs no adjusting in the transposition
//! table.

use crate::Score;
use crate::connect6::model::POINTS;

pub(super) const INFINITE: i32 = PROVED + 1;
const PROVED: i32 = LIKELY + 2 * BAND;
const LIKELY: i32 = 1_000_000_000;
/// The number of values in the band of likely wins: more than a board has points.
const BAND: i32 = 2 * POINTS as i32;
const MAX_ESTIMATE: i32 = LIKELY - BAND - 1;
/// The score, in points, that users see for a likely win under the built-in evaluator.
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

/// Turns a proved loss into a likely one, for a node where some turns went untried and might hold.
pub(super) const fn unproved(value: i32) -> i32 {
    if value < -LIKELY { value + (PROVED - LIKELY) } else { value }
}

/// Applies `change` to an estimate, which stays one. Wins and losses pass unchanged.
pub(super) fn map_estimate(value: i32, change: impl Fn(i64) -> i64) -> i32 {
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

    /// The alpha-beta window for the searched value: the search fails low or high in it exactly
    /// when the average would in `(alpha, beta)`.
    pub(super) fn window(self, (alpha, beta): (i32, i32)) -> (i32, i32) {
        let evaluation = i64::from(self.evaluation);
        let weight = i64::from(64 - self.share);
        let least_reaching =
            |bound: i64| evaluation - ((evaluation - bound) * 64).div_euclid(weight);
        (map_estimate(alpha + 1, least_reaching) - 1, map_estimate(beta, least_reaching))
    }
}

/// A user's score plus `noise`, as an estimate: nothing that a scorer says counts as a proof.
pub(super) fn from_score(score: Score, noise: i32) -> i32 {
    let most = i64::from(MAX_ESTIMATE);
    let points = score.points().unwrap_or(if score.is_win() { most } else { -most });
    (points + i64::from(noise)).clamp(-most, most) as i32
}

/// Converts `value` to the score that users see, on a board that holds `stones` stones.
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
