//! The values that the search compares, always for the side to move.
//!
//! From the top: proved wins; *likely* wins, which beat every defence that was tried; estimates.
//! A win is worth less the more stones the board holds when it comes, which is the same wherever in
//! the tree a position is met.

use crate::Score;
use crate::connect6::model::POINTS;

pub(super) const INFINITE: i32 = PROVED + 1;
const PROVED: i32 = LIKELY + 2 * BAND;
const LIKELY: i32 = 1_000_000_000;
/// The width of each band of wins.
const BAND: i32 = 2 * POINTS as i32;
const MAX_ESTIMATE: i32 = LIKELY - BAND - 1;
/// A likely win as the built-in evaluator reports it, in points.
pub(crate) const LIKELY_POINTS: i32 = 10_000;

/// A proved win, by the time that the board holds `stones`.
pub(super) const fn win_by(stones: usize) -> i32 {
    PROVED - stones as i32
}

pub(super) const fn is_proved(value: i32) -> bool {
    value.abs() > LIKELY
}

/// Whether `value` is a loss, proved or likely.
pub(super) const fn is_lost(value: i32) -> bool {
    value < -MAX_ESTIMATE
}

/// The value of a turn in a position where others went untried: its loss is only likely there.
pub(super) const fn unproved(value: i32) -> i32 {
    if value < -LIKELY { value + (PROVED - LIKELY) } else { value }
}

/// A user's score as an estimate: nothing that a scorer says counts as a proof.
pub(super) fn from_score(score: Score, noise: i32) -> i32 {
    let most = i64::from(MAX_ESTIMATE);
    let points = score.points().unwrap_or(if score.is_win() { most } else { -most });
    (points + i64::from(noise)).clamp(-most, most) as i32
}

/// `value` as users see it on a board that holds `stones`.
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
