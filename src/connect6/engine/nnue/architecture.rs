//! The sizes and scales of the network, on which the engine and the trainer must agree.
//!
//! The trainer compiles this file too, so it depends on nothing but the patterns.

use super::patterns::{PATTERNS, runs_by_stones};

/// Features of a point, for each side.
pub const CHANNELS: usize = 32;
/// The length of every row of weights: one side's channels, then the other's.
pub const LANES: usize = 2 * CHANNELS;
pub const HIDDEN: usize = LANES;
/// What the network guesses of a position: that the side to move will win; that it has a win by
/// double threats now; and that the other side would have one if it were to move. The engine has no
/// use for the last, but learning it teaches the value what pressure looks like.
pub const GUESSES: usize = 3;

/// The integer that stands for 1 in a feature, and in a pattern's row.
pub const FEATURE_ONE: i32 = 128;
/// Small enough that the changes to all 41 points around a stone sum within 16 bits.
pub const MAX_FEATURE: i16 = 511;
/// The features of all points are summed and divided by this.
pub const POOL_DIVISOR: i32 = 16;
/// The integer that stands for 1 in the weights of the layers.
pub const WEIGHT_ONE: i32 = 512;
/// Small enough that no layer overflows 32 bits.
pub const MAX_WEIGHT: i16 = 1400;
/// The points of score that multiply the odds of winning by e.
pub const POINTS_PER_LOGIT: i32 = 200;

/// For each pattern, the number of its row of weights. Mirror images share a row, and row 0, which
/// is all zero, is for patterns with no stone that could be part of a six.
pub fn row_numbers() -> [u16; PATTERNS] {
    let mut numbers = [0; PATTERNS];
    let mut rows = 0;
    for pattern in 0..PATTERNS {
        let mirrored = pattern % 64 * 64 + pattern / 64;
        if mirrored < pattern {
            numbers[pattern] = numbers[mirrored];
        } else if runs_by_stones(pattern)[1..] != [0; 5] {
            rows += 1;
            numbers[pattern] = rows;
        }
    }
    numbers
}
