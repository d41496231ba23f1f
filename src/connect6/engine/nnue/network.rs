//! The learned weights, and the layers above the features of the points.
//!
//! `weights.bin` is rows of [`LANES`] little-endian 16-bit integers: the bias of a point; the
//! weights of each guess, and a row of their biases; a [`Head`] for a turn's first stone, and one for its second; and
//! the rows of the patterns. The trainer in `lab/` writes it.

use std::array;
use std::sync::LazyLock;

use super::architecture::{
    CHANNELS, FEATURE_ONE, GUESSES, HIDDEN, LANES, MAX_FEATURE, MAX_WEIGHT, POINTS_PER_LOGIT,
    POOL_DIVISOR, WEIGHT_ONE, row_numbers,
};
use super::patterns::PATTERNS;
use crate::connect6::model::POINTS;

/// The integer that stands for 1 in the inputs and outputs of the layers.
pub(super) const UNIT_ONE: i32 = 256;
const MAX_UNIT: i32 = 64 * UNIT_ONE - 1;
/// Estimates stay well below a likely win.
const MAX_POINTS: i32 = 5000;
/// The most that the weighted inputs of a unit can sum to, with its bias.
const MAX_SUM: i64 = {
    let pooled = POINTS as i64 * MAX_FEATURE as i64;
    let input = pooled * UNIT_ONE as i64 / (FEATURE_ONE * POOL_DIVISOR) as i64;
    (LANES as i64 * input + UNIT_ONE as i64) * MAX_WEIGHT as i64
};

/// Black's channels, then White's; or in the layers, the mover's and then the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Row(pub(super) [i16; LANES]);

impl Row {
    pub(super) const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub(super) fn swapped(&self) -> Self {
        let mut swapped = Self::ZERO;
        swapped.0[..CHANNELS].copy_from_slice(&self.0[CHANNELS..]);
        swapped.0[CHANNELS..].copy_from_slice(&self.0[..CHANNELS]);
        swapped
    }

    #[inline(always)]
    pub(super) fn dot(&self, other: &Self) -> i32 {
        let mut sum = 0_i32;
        for lane in 0..LANES {
            sum = sum.wrapping_add(i32::from(self.0[lane]) * i32::from(other.0[lane]));
        }
        sum
    }
}

/// What the network makes of a position, as odds in points for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Evaluation {
    /// That it will win, if it has no win by double threats now.
    pub(crate) value: i32,
    /// That it has such a win.
    pub(crate) attack: i32,
}

#[derive(Debug)]
struct Layer {
    weights: [Row; HIDDEN],
    bias: Row,
}

impl Layer {
    #[inline(always)]
    fn apply(&self, input: &Row, floor: i32) -> Row {
        const { assert!(MAX_SUM <= i32::MAX as i64) };
        let mut sums = [0; HIDDEN];
        for (sum, weights) in sums.iter_mut().zip(&self.weights) {
            *sum = weights.dot(input);
        }
        let mut output = Row::ZERO;
        for (unit, sum) in sums.iter().enumerate() {
            let sum = sum + i32::from(self.bias.0[unit]) * UNIT_ONE;
            output.0[unit] = (sum >> WEIGHT_ONE.ilog2()).clamp(floor, MAX_UNIT) as i16;
        }
        output
    }
}

/// The layers for one stone of a turn.
#[derive(Debug)]
struct Head {
    hidden: Layer,
    policy: Layer,
}

#[derive(Debug)]
pub(super) struct Network {
    pub(super) point_bias: Row,
    guesses: [Row; GUESSES],
    guess_bias: Row,
    heads: [Head; 2],
    /// What a pattern adds to a point: first to the channels of the side whose pattern it is.
    pub(super) patterns: Box<[Row]>,
}

pub(super) static NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::read(include_bytes!("weights.bin")));

impl Network {
    fn read(bytes: &[u8]) -> Self {
        let rows = bytes.as_chunks::<{ 2 * LANES }>().0.iter();
        let mut rows = rows.map(|row| {
            Row(array::from_fn(|at| i16::from_le_bytes([row[2 * at], row[2 * at + 1]])))
        });
        let mut next = || rows.next().unwrap_or(Row::ZERO);
        let (point_bias, guesses, guess_bias) = (next(), array::from_fn(|_| next()), next());
        let mut layer = || Layer { weights: array::from_fn(|_| next()), bias: next() };
        let heads = array::from_fn(|_| Head { hidden: layer(), policy: layer() });
        let numbers = row_numbers();
        let table: Vec<Row> =
            (0..=numbers.iter().copied().max().unwrap_or(0)).map(|_| next()).collect();
        let patterns = (0..PATTERNS).map(|pattern| table[usize::from(numbers[pattern])]).collect();
        Self { point_bias, guesses, guess_bias, heads, patterns }
    }

    /// The hidden units, from the summed features of all points.
    #[inline(always)]
    fn hidden(&self, pooled: &[i32; LANES], mover: usize, stone: usize) -> Row {
        const SHIFT: u32 = (FEATURE_ONE * POOL_DIVISOR / UNIT_ONE).ilog2();
        let mut input = Row::ZERO;
        for (input, sum) in input.0.iter_mut().zip(pooled) {
            *input = (sum >> SHIFT) as i16;
        }
        self.heads[stone].hidden.apply(&if mover == 0 { input } else { input.swapped() }, 0)
    }

    /// The evaluation for `mover`, who is to place two stones.
    #[inline(always)]
    pub(super) fn evaluate(&self, pooled: &[i32; LANES], mover: usize) -> Evaluation {
        let hidden = self.hidden(pooled, mover, 0);
        let sums = [hidden.dot(&self.guesses[0]), hidden.dot(&self.guesses[1])];
        let [value, attack] = [0, 1].map(|guess| {
            let logit = sums[guess] / UNIT_ONE + i32::from(self.guess_bias.0[guess]);
            (logit * POINTS_PER_LOGIT / WEIGHT_ONE).clamp(-MAX_POINTS, MAX_POINTS)
        });
        Evaluation { value, attack }
    }

    /// What each feature of a point, Black's first, adds to the logit of placing `stone` (0 or 1)
    /// of the turn there. It depends on the whole board, so that attack and defence are weighed.
    #[inline(always)]
    pub(super) fn policy_weights(&self, pooled: &[i32; LANES], mover: usize, stone: usize) -> Row {
        let policy_weights =
            self.heads[stone].policy.apply(&self.hidden(pooled, mover, stone), -MAX_UNIT);
        if mover == 0 { policy_weights } else { policy_weights.swapped() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_exactly_the_rows_of_this_shape() {
        let patterns = usize::from(*row_numbers().iter().max().unwrap()) + 1;
        let rows = 2 + GUESSES + 4 * (HIDDEN + 1) + patterns;
        assert_eq!(include_bytes!("weights.bin").len(), rows * size_of::<Row>());
        assert!(rows * size_of::<Row>() <= 1 << 20);
    }
}
