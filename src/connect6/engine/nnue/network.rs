//! The learned weights, and the layers above the features of the points.

use std::array;
use std::sync::{Arc, LazyLock};

use super::architecture::{
    CHANNELS, DENSE_ROWS, FEATURE_ONE, HIDDEN, LANES, MAX_FEATURE, MAX_WEIGHT, OUTPUTS,
    POINTS_PER_LOGIT, POOL_DIVISOR, WEIGHT_ONE, read_rows, row_numbers,
};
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
    /// For each input, its weight in every unit.
    columns: [Row; LANES],
    bias: Row,
}

impl Layer {
    fn new(rows: [Row; HIDDEN], bias: Row) -> Self {
        Self { columns: array::from_fn(|input| Row(rows.map(|row| row.0[input]))), bias }
    }

    /// No input may be negative. Most hidden units are zero, so only the others are multiplied.
    #[inline(always)]
    fn apply(&self, input: &Row, floor: i32) -> Row {
        const { assert!(MAX_SUM <= i32::MAX as i64) };
        let (mut sums, mut active) = ([0; HIDDEN], 0_u64);
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum = i32::from(self.bias.0[lane]) * UNIT_ONE;
            active |= u64::from(input.0[lane] != 0) << lane;
        }
        while active != 0 {
            let lane = active.trailing_zeros() as usize;
            active &= active - 1;
            // The mask changes nothing, but lets the compiler use a 16-bit multiplication.
            let factor = i32::from(input.0[lane]) & 0x7fff;
            for (sum, &weight) in sums.iter_mut().zip(&self.columns[lane].0) {
                *sum = sum.wrapping_add(i32::from(weight) * factor);
            }
        }
        let mut output = Row::ZERO;
        for (unit, sum) in output.0.iter_mut().zip(sums) {
            *unit = (sum >> WEIGHT_ONE.ilog2()).clamp(floor, MAX_UNIT) as i16;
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

/// A set of weights.
#[derive(Debug)]
pub struct Network {
    pub(super) point_bias: Row,
    outputs: [Row; OUTPUTS],
    output_bias: Row,
    heads: [Head; 2],
    /// What a pattern adds to a point: first to the channels of the side whose pattern it is.
    pub(super) patterns: Box<[Row]>,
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
        let mut dense = rows.iter();
        let mut next = || dense.next().copied().map_or(Row::ZERO, Row);
        let (point_bias, outputs, output_bias) = (next(), array::from_fn(|_| next()), next());
        let mut layer = || Layer::new(array::from_fn(|_| next()), next());
        let heads = array::from_fn(|_| Head { hidden: layer(), policy: layer() });
        let patterns =
            row_numbers().iter().map(|&row| Row(rows[DENSE_ROWS + usize::from(row)])).collect();
        Some(Self { point_bias, outputs, output_bias, heads, patterns })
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
        let sums = [hidden.dot(&self.outputs[0]), hidden.dot(&self.outputs[1])];
        let [value, attack] = [0, 1].map(|output| {
            let logit = sums[output] / UNIT_ONE + i32::from(self.output_bias.0[output]);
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
    fn only_a_whole_file_of_this_architecture_is_read() {
        let file = Network::BUILT_IN;
        assert!(Network::read(file).is_some() && file.len() <= 2_000_000);
        for other in [&file[1..], &file[..file.len() - 2 * LANES], &[file, &[0]].concat()] {
            assert!(Network::read(other).is_none());
        }
    }
}
