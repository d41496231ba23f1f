//! The sizes and scales of the network, on which the engine and the trainer must agree.
//!
//! A file of weights is [`HEADER`], then rows of [`LANES`] little-endian 16-bit integers: the bias of
//! a point; the weights of each output, and a row of their biases; the hidden layer and the policy
//! layer for a turn's first stone, and for its second; and the rows of the patterns. A layer is a
//! row for each unit, and a row of their biases.

use std::array;

use super::patterns::{PATTERNS, runs_by_stones};

/// The number changes whenever the meaning of the rows does.
pub const HEADER: &[u8] = b"gridplay connect6 network 1\n";

/// Features of a point, for each side.
pub const CHANNELS: usize = 32;
/// The length of every row of weights: one side's channels, then the other's.
pub const LANES: usize = 2 * CHANNELS;
/// The units of each layer above the accumulator.
pub const HIDDEN: usize = LANES;
/// The odds that the network gives: that the side to move will win; that it has a win by double
/// threats now; and that the other side would have one if it were to move. The engine has no use
/// for the last, but learning it teaches the value what pressure looks like.
pub const OUTPUTS: usize = 3;
/// The rows of a file before those of the patterns.
pub const DENSE_ROWS: usize = 2 + OUTPUTS + 4 * (HIDDEN + 1);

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

/// The rows of a file of weights, unless it is cut short or of another architecture.
pub fn read_rows(file: &[u8]) -> Option<Vec<[i16; LANES]>> {
    let (rows, rest) = file.strip_prefix(HEADER)?.as_chunks::<{ 2 * LANES }>();
    let patterns = usize::from(row_numbers().into_iter().max()?) + 1;
    let read = |row: &[u8; 2 * LANES]| {
        array::from_fn(|at| i16::from_le_bytes([row[2 * at], row[2 * at + 1]]))
    };
    (rest.is_empty() && rows.len() == DENSE_ROWS + patterns)
        .then(|| rows.iter().map(read).collect())
}
