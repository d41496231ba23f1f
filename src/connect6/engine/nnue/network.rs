//! The learned weights, and the layers above the features of the points and segments.

use std::array;
use std::sync::{Arc, LazyLock};

use super::architecture::{
    DENSE_ROWS, FEATURE_ONE, HEADS, LANES, MAX_WEIGHT, OUTPUT_BIAS, OUTPUT_WEIGHTS, POINT_BIAS,
    POINTS_PER_LOGIT, POOL_DIVISORS, SEGMENT_BIASES, VALUE_LAYER, WEIGHT_ONE, read_rows,
    row_numbers,
};
use super::patterns::PATTERNS;
use super::row::Row;

/// The integer that stands for 1 in the inputs and outputs of the layers.
pub(super) const UNIT_ONE: i32 = 256;
const MAX_UNIT: i32 = 45 * UNIT_ONE;
/// Estimates stay well below a likely win.
const MAX_POINTS: i32 = 5000;

/// What the network makes of a position, as odds in points for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Evaluation {
    /// That it will win, if it has no win by double threats now.
    pub(crate) value: i32,
    /// That it has such a win.
    pub(crate) attack: i32,
    /// That the other side would have one, were it to move.
    pub(crate) danger: i32,
}

/// A set of weights.
#[derive(Debug)]
pub struct Network {
    /// The rows before those of the patterns, as the file has them.
    dense: Box<[Row; DENSE_ROWS]>,
    /// What a pattern adds to a point: first to the channels of the side whose pattern it is.
    pub(super) patterns: Box<[Row; PATTERNS]>,
}

pub(crate) static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    Arc::new(Network::read(Network::BUILT_IN).expect("the built-in weights fit the architecture"))
});

impl Network {
    /// The file of the weights that the engine plays with.
    pub const BUILT_IN: &[u8] = include_bytes!("weights.bin");

    /// `None` if `file` is not of this architecture.
    pub fn read(file: &[u8]) -> Option<Self> {
        let rows = read_rows(file)?;
        let row = |index: usize| Row(rows[index]);
        let patterns = row_numbers().into_iter().map(|at| row(DENSE_ROWS + usize::from(at)));
        Some(Self {
            dense: (0..DENSE_ROWS).map(row).collect::<Box<_>>().try_into().ok()?,
            patterns: patterns.collect::<Box<_>>().try_into().ok()?,
        })
    }

    pub(super) fn point_bias(&self) -> Row {
        self.dense[POINT_BIAS]
    }

    #[inline(always)]
    pub(super) fn segment_bias(&self, kind: usize) -> &Row {
        &self.dense[SEGMENT_BIASES + kind]
    }

    /// What the patterns of Black and White on one line add to a point.
    #[inline(always)]
    pub(super) fn line_row(&self, [black, white]: [usize; 2]) -> Row {
        self.patterns[black].plus(&self.patterns[white].for_side(1))
    }

    /// The hidden units for `stone` (0 or 1) of the turn, from the summed features of all points and
    /// of all segments.
    #[inline(always)]
    pub(super) fn hidden(&self, pooled: [&[i32; LANES]; 2], mover: usize, stone: usize) -> Row {
        let mut inputs = [Row::ZERO; 2];
        for ((input, sums), divisor) in inputs.iter_mut().zip(pooled).zip(POOL_DIVISORS) {
            let shift = (FEATURE_ONE * divisor / UNIT_ONE).ilog2();
            *input =
                Row::from_fn(|lane| (sums[lane] >> shift).min(MAX_UNIT) as i16).for_side(mover);
        }
        self.layer(HEADS[stone].hidden, &inputs, 0)
    }

    /// The evaluation for the mover, from the `hidden` units for its first stone.
    #[inline(always)]
    pub(super) fn evaluate(&self, hidden: &Row) -> Evaluation {
        let units = self.layer(VALUE_LAYER, array::from_ref(hidden), 0);
        let weights = &self.dense[OUTPUT_WEIGHTS..];
        let sums = [units.dot(&weights[0]), units.dot(&weights[1]), units.dot(&weights[2])];
        let [value, attack, danger] = [0, 1, 2].map(|output| {
            let logit = sums[output] / UNIT_ONE + i32::from(self.dense[OUTPUT_BIAS].0[output]);
            (logit * POINTS_PER_LOGIT / WEIGHT_ONE).clamp(-MAX_POINTS, MAX_POINTS)
        });
        Evaluation { value, attack, danger }
    }

    /// What each feature of a point and of a segment, Black's first, adds to the logit of `stone`
    /// there. It depends on the whole board, so that attack and defence are weighed.
    #[inline(always)]
    pub(super) fn policy_weights(&self, hidden: &Row, mover: usize, stone: usize) -> [Row; 2] {
        let mut weights = [Row::ZERO; 2];
        for (weights, first) in weights.iter_mut().zip(HEADS[stone].policies) {
            *weights = self.layer(first, array::from_ref(hidden), -MAX_UNIT).for_side(mover);
        }
        weights
    }

    /// The layer whose rows begin at `first`. No input may be negative. Many are zero, so only the
    /// others are multiplied.
    #[inline(always)]
    fn layer<const N: usize>(&self, first: usize, inputs: &[Row; N], floor: i32) -> Row {
        const { assert!((N * LANES) as i32 * MAX_UNIT + UNIT_ONE <= i32::MAX / MAX_WEIGHT as i32) };
        let (rows, mut sums) = (&self.dense[first..=first + N * LANES], [0; LANES]);
        rows[N * LANES].add_times(UNIT_ONE as i16, &mut sums);
        for (input, weights) in inputs.iter().zip(rows.as_chunks::<LANES>().0) {
            let mut active = 0_u64;
            for lane in 0..LANES {
                active |= u64::from(input.0[lane] != 0) << lane;
            }
            while active != 0 {
                let lane = active.trailing_zeros() as usize;
                active &= active - 1;
                weights[lane].add_times(input.0[lane], &mut sums);
            }
        }
        Row::from_fn(|unit| (sums[unit] >> WEIGHT_ONE.ilog2()).clamp(floor, MAX_UNIT) as i16)
    }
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
