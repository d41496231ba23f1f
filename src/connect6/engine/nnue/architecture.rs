//! The sizes and scales of the network, on which the engine and the trainer must agree.
//!
//! A file of weights is [`HEADER`], then rows of [`LANES`] little-endian 16-bit integers, in the order
//! of the constants below. A layer is a row of weights for each of its inputs, and a row of biases.

use std::array;

use super::patterns::{PATTERNS, runs_by_stones};
use super::segments::SEGMENT_KINDS;

/// The first line of a file of weights. Its version number changes whenever the layout does.
pub const HEADER: &[u8] = b"gridplay connect6 network 2\n";

/// The number of features that a point or a segment has for each side.
pub const CHANNELS: usize = 32;
/// The length of every row: one side's channels and then the other's, or the units of a layer.
pub const LANES: usize = 2 * CHANNELS;
/// The number of the network's outputs. They are the odds that the side to move will win; that it
/// has a win by double threats now; and that the other side would have one if it were to move.
pub const OUTPUTS: usize = 3;

/// The index of the row of biases that every point's sum starts from.
pub const POINT_BIAS: usize = 0;
/// The first row of the biases for each kind of segment, with its owner's channels first.
pub const SEGMENT_BIASES: usize = 1;
/// The layers for a turn's first stone, and for its second.
pub const HEADS: [Head; 2] = {
    let first = Head::at(SEGMENT_BIASES + SEGMENT_KINDS);
    [first, Head::at(first.end())]
};
/// The first row of the layer between a head's hidden units and the outputs.
pub const VALUE_LAYER: usize = HEADS[1].end();
/// The first row of the output layer, which has a row of weights for each of the [`OUTPUTS`].
pub const OUTPUT_WEIGHTS: usize = VALUE_LAYER + LANES + 1;
/// The row whose first lanes are the outputs' biases.
pub const OUTPUT_BIAS: usize = OUTPUT_WEIGHTS + OUTPUTS;
/// The number of rows in a file before the embeddings of the line patterns.
pub const DENSE_ROWS: usize = OUTPUT_BIAS + 1;

/// The first rows of the layers for one stone of a turn.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// The layer from the sum-pooled features of the points and of the segments to the hidden units.
    pub hidden: usize,
    /// The two layers from the hidden units to the policy's dynamic weights: those for a point's own
    /// features, and those for the features of the segments through it.
    pub policies: [usize; 2],
}

impl Head {
    const fn at(hidden: usize) -> Self {
        let policy = hidden + 2 * LANES + 1;
        Self { hidden, policies: [policy, policy + LANES + 1] }
    }

    /// The index of the first row after this head's layers.
    pub const fn end(self) -> usize {
        self.policies[1] + LANES + 1
    }
}

/// The integer that stands for 1 in a feature, and in the rows that add up to one.
pub const FEATURE_ONE: i32 = 128;
/// The ceiling of a point's features, in fixed point. It is low enough that the changes to all 41
/// points around a stone sum within 16 bits, and so do the messages to a segment.
pub const MAX_FEATURE: i16 = 511;
/// The ceiling of the clipped ReLU on a segment's features, in fixed point.
pub const MAX_SEGMENT_FEATURE: i16 = 1023;
/// A message between a segment and an empty point is weighted by the number of the segment's
/// six-point windows that hold the point, divided by this.
pub const RUN_DIVISOR: i16 = 4;
/// The features of all points, and those of all segments, are summed and divided by these.
pub const POOL_DIVISORS: [i32; 2] = [16, 4];
/// The integer that stands for 1 in the weights of the layers.
pub const WEIGHT_ONE: i32 = 512;
/// The largest size of a weight in a dense layer, in fixed point, so that no sum overflows 32 bits.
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
