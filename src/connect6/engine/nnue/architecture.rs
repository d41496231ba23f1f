//! The sizes and scales of the network, on which the engine and the trainer must agree.
//!
//! A file of weights is [`HEADER`], then rows of [`LANES`] little-endian 16-bit integers, in the order
//! of the constants below. A layer is a row of weights for each of its inputs, and a row of biases.

use std::array;

use super::patterns::{PATTERNS, runs_by_stones};
use super::segments::SEGMENT_KINDS;

/// The first line of a file of weights. Its version number changes whenever the layout does.
pub const HEADER: &[u8] = b"gridplay connect6 network 2\n";

/// The number of features that the network computes, for each side, at a point or a segment (a
/// stretch of a line on which one side can build threats).
pub const CHANNELS: usize = 32;
/// The length of every vector in the network. It holds one side's features and then the other's, or
/// the units of a dense layer.
pub const LANES: usize = 2 * CHANNELS;
/// The number of the network's outputs. They are the odds that the side to move will win; that it
/// has a win by double threats now; and that the other side would have one if it were to move.
pub const OUTPUTS: usize = 3;

/// The index, in a file of weights, of the row of biases to which every point adds the embeddings
/// of its line patterns.
pub const POINT_BIAS: usize = 0;
/// The index, in a file of weights, of the first row of biases for segments (stretches of a line on
/// which one side can build threats). Each kind of segment has one row, whose first half is for the
/// side that has the stones in the segment.
pub const SEGMENT_BIASES: usize = 1;
/// Where the network's two heads lie in a file of weights: one head for a turn's first stone, and
/// one for its second.
pub const HEADS: [Head; 2] = {
    let first = Head::at(SEGMENT_BIASES + SEGMENT_KINDS);
    [first, Head::at(first.end())]
};
/// The index, in a file of weights, of the first row of the dense layer between the hidden units
/// and the output layer.
pub const VALUE_LAYER: usize = HEADS[1].end();
/// The first row of the output layer, which has a row of weights for each of the [`OUTPUTS`].
pub const OUTPUT_WEIGHTS: usize = VALUE_LAYER + LANES + 1;
/// The index, in a file of weights, of the row that begins with the biases of the network's
/// outputs.
pub const OUTPUT_BIAS: usize = OUTPUT_WEIGHTS + OUTPUTS;
/// The number of rows in a file before the embeddings of the line patterns.
pub const DENSE_ROWS: usize = OUTPUT_BIAS + 1;

/// The layers that the network uses for one of a turn's two stones, each given as the index of its
/// first row in a file of weights.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// The layer from the sum-pooled features of the points and of the segments to the hidden units.
    pub hidden: usize,
    /// The first rows of the two layers that compute the policy's weights from the hidden units.
    /// One gives the weights for a point's own features, and the other those for the features of
    /// the segments through it.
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

/// The fixed-point scale of features: the integer that stands for 1.0 in a feature, and in the
/// embeddings and biases that are summed to make it.
pub const FEATURE_ONE: i32 = 128;
/// The ceiling of the clipped ReLU on a point's features, in fixed point. It keeps two sums of
/// features within 16 bits. One is the total change over the 41 points that a stone affects. The
/// other is the weighted sum over the empty points of a line segment.
pub const MAX_FEATURE: i16 = 511;
/// The ceiling, in fixed point, of the clipped ReLU on the features of a segment (a stretch of a
/// line on which one side can build threats).
pub const MAX_SEGMENT_FEATURE: i16 = 1023;
/// In message passing between a line segment and one of its empty points, the edge's weight is the
/// number of the segment's six-point windows that hold the point, divided by this.
pub const RUN_DIVISOR: i16 = 4;
/// The divisors that scale the hidden layer's two inputs. The first is for the features summed over
/// all empty points. The second is for those summed over all segments (stretches of a line on which
/// one side can build threats).
pub const POOL_DIVISORS: [i32; 2] = [16, 4];
/// The fixed-point scale of the dense layers' weights: the integer that stands for 1.0.
pub const WEIGHT_ONE: i32 = 512;
/// The largest magnitude of a dense layer's weight, in fixed point. It keeps the layer's sums
/// within 32 bits.
pub const MAX_WEIGHT: i16 = 1400;
/// The scale of scores: a gain of this many points multiplies the odds of winning by e.
pub const POINTS_PER_LOGIT: i32 = 200;

/// For each line pattern, the index of its row in the table of embeddings. Mirror images share a
/// row, and row 0, which is all zero, is for patterns with no stone that could be part of a six.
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
