//! The learned weights, and the layers above the features of the points and segments.

use std::array;
use std::hint::black_box;
use std::sync::{Arc, LazyLock};

use super::architecture::{
    DENSE_ROWS, FEATURE_ONE, HEADS, LANES, MAX_WEIGHT, OUTPUT_BIAS, OUTPUT_WEIGHTS, POINT_BIAS,
    POINTS_PER_LOGIT, POOL_DIVISORS, SEGMENT_BIASES, VALUE_LAYER, WEIGHT_ONE, read_rows,
    row_numbers,
};
use super::patterns::PATTERNS;
use super::row::Row;

/// The fixed-point scale of the dense layers' inputs and outputs: the integer that stands for 1.0.
pub(super) const UNIT_ONE: i32 = 256;
/// The ceiling of a dense layer's activations, in fixed point: the largest round value at which no
/// layer's sums overflow 32 bits.
const MAX_UNIT: i32 = 45 * UNIT_ONE;
/// The cap on the magnitude of the network's outputs, in points of score. It is half the score that
/// is shown for an unproved win, so that users can tell an estimate from such a win.
const MAX_POINTS: i32 = 5000;

/// The network's outputs for a position, as log-odds scaled to points of score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Evaluation {
    /// The log-odds that the side to move will win, given that it has no win by double threats now.
    pub(crate) value: i32,
    /// The log-odds that the side to move has a win by double threats now.
    pub(crate) attack: i32,
    /// The log-odds that the opponent would have a win by double threats, were it to move.
    pub(crate) danger: i32,
}

/// The network's weights, in fixed point.
#[derive(Debug)]
pub struct Network {
    /// The biases and the dense layers, in the order of the file.
    dense: Box<[Row; DENSE_ROWS]>,
    /// The weights of the hidden layer for a turn's first stone and for its second, transposed so
    /// that each unit's incoming weights are contiguous, in two rows.
    hidden: Box<[[[Row; 2]; LANES]; 2]>,
    /// The embeddings of the line patterns, with the channels of the pattern's own side first.
    patterns: Box<[Row]>,
    /// For each line pattern, the index of its embedding in `patterns`. Equivalent patterns share
    /// one, so the table is smaller and caches better.
    row_numbers: [u16; PATTERNS],
}

pub(crate) static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    Arc::new(Network::read(Network::BUILT_IN).expect("the built-in weights fit the architecture"))
});

impl Network {
    /// The file of the weights that the engine plays with.
    pub const BUILT_IN: &[u8] = include_bytes!("weights.bin");

    /// Reads a file of weights. Returns `None` if it is not of this architecture.
    pub fn read(file: &[u8]) -> Option<Self> {
        let mut rows = read_rows(file)?.into_iter().map(Row);
        let dense: Box<[Row; DENSE_ROWS]> =
            rows.by_ref().take(DENSE_ROWS).collect::<Box<_>>().try_into().ok()?;
        let column = |first: usize, unit: usize| Row::from_fn(|input| dense[first + input].0[unit]);
        let hidden = HEADS.map(|head| {
            array::from_fn(|unit| [0, LANES].map(|row| column(head.hidden + row, unit)))
        });
        Some(Self {
            hidden: Box::new(hidden),
            dense,
            patterns: rows.collect(),
            row_numbers: row_numbers(),
        })
    }

    #[inline(always)]
    pub(super) fn pattern_row(&self, pattern: usize) -> &Row {
        &self.patterns[usize::from(self.row_numbers[pattern])]
    }

    pub(super) fn point_bias(&self) -> Row {
        self.dense[POINT_BIAS]
    }

    #[inline(always)]
    pub(super) fn segment_bias(&self, kind: usize) -> &Row {
        &self.dense[SEGMENT_BIASES + kind]
    }

    /// The sum of the embeddings of Black's and White's patterns on one line, Black's channels first.
    #[inline(always)]
    pub(super) fn line_row(&self, [black, white]: [usize; 2]) -> Row {
        self.pattern_row(black).plus(&self.pattern_row(white).for_side(1))
    }

    /// The hidden layer's activations when `stone` (0 or 1) of the turn is next. `pooled` holds the
    /// features summed over all empty points, and those summed over all line segments on which a
    /// side can build threats. `mover` is 0 for Black and 1 for White.
    #[inline(always)]
    pub(super) fn hidden(&self, pooled: [&[i32; LANES]; 2], mover: usize, stone: usize) -> Row {
        let mut inputs = [Row::ZERO; 2];
        for ((input, sums), divisor) in inputs.iter_mut().zip(pooled).zip(POOL_DIVISORS) {
            let shift = (FEATURE_ONE * divisor / UNIT_ONE).ilog2();
            *input =
                Row::from_fn(|lane| (sums[lane] >> shift).min(MAX_UNIT) as i16).for_side(mover);
        }
        const { assert!(2 * LANES as i32 * MAX_UNIT + UNIT_ONE <= i32::MAX / MAX_WEIGHT as i32) };
        // Nearly all of these inputs are positive, so dense dot products beat the sparse `layer`.
        let mut sums = [0; LANES];
        for (sum, weights) in sums.iter_mut().zip(&self.hidden[stone]) {
            let [of_points, of_segments] = black_box(&inputs);
            *sum = of_points.dot(&weights[0]).wrapping_add(of_segments.dot(&weights[1]));
        }
        self.dense[HEADS[stone].hidden + 2 * LANES].add_times(UNIT_ONE as i16, &mut sums);
        activate(&sums, 0)
    }

    /// The evaluation for the side to move, from the `hidden` units computed for the first stone of
    /// its turn.
    #[inline(always)]
    pub(super) fn evaluate(&self, hidden: &Row) -> Evaluation {
        let units = self.layer(VALUE_LAYER, hidden, 0);
        let weights = &self.dense[OUTPUT_WEIGHTS..];
        let sums = [units.dot(&weights[0]), units.dot(&weights[1]), units.dot(&weights[2])];
        let [value, attack, danger] = [0, 1, 2].map(|output| {
            let logit = sums[output] / UNIT_ONE + i32::from(self.dense[OUTPUT_BIAS].0[output]);
            (logit * POINTS_PER_LOGIT / WEIGHT_ONE).clamp(-MAX_POINTS, MAX_POINTS)
        });
        Evaluation { value, attack, danger }
    }

    /// The policy's weights for `stone` (0 or 1) of the turn. Their dot products with features add
    /// up to a stone's logit: the first row is for the features of its point, and the second for
    /// those of each line segment through it. They are computed from the `hidden` units, so that
    /// the whole board decides between attack and defence.
    #[inline(always)]
    pub(super) fn policy_weights(&self, hidden: &Row, mover: usize, stone: usize) -> [Row; 2] {
        let mut weights = [Row::ZERO; 2];
        for (weights, first) in weights.iter_mut().zip(HEADS[stone].policies) {
            *weights = self.layer(first, hidden, -MAX_UNIT).for_side(mover);
        }
        weights
    }

    /// Applies the dense layer whose rows begin at `first`, and clamps its outputs from below at
    /// `floor`. The inputs come from a ReLU and half of them are zero, so only the rest are multiplied.
    #[inline(always)]
    fn layer(&self, first: usize, input: &Row, floor: i32) -> Row {
        let rows = &self.dense[first..=first + LANES];
        let mut sums = [0; LANES];
        rows[LANES].add_times(UNIT_ONE as i16, &mut sums);
        let mut active = 0_u64;
        for lane in 0..LANES {
            active |= u64::from(input.0[lane] != 0) << lane;
        }
        while active != 0 {
            let lane = active.trailing_zeros() as usize;
            active &= active - 1;
            rows[lane].add_times(input.0[lane], &mut sums);
        }
        activate(&sums, floor)
    }
}

/// Rescales a layer's `sums` to the fixed point of activations, and clamps them between `floor` and
/// `MAX_UNIT`.
#[inline(always)]
fn activate(sums: &[i32; LANES], floor: i32) -> Row {
    Row::from_fn(|unit| (sums[unit] >> WEIGHT_ONE.ilog2()).clamp(floor, MAX_UNIT) as i16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_file_of_this_architecture_is_read() {
        let file = Network::BUILT_IN;
        assert!(Network::read(file).is_some() && file.len() <= 2_000_000);
        for other in [&file[1..], &file[..file.len() - 2 * LANES], &[file, &[0]].concat()] {
            assert!(Network::read(other).is_none());
        }
    }
}
