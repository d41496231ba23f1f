//! A dense layer of the network.
//!
//! The weights are stored by diagonals, as in Halevi and Shoup's matrix-vector product. Each step
//! multiplies one diagonal by a rotation of the inputs, so every unit's sum stays in its own SIMD
//! lane, and no sum across lanes is needed.

use std::array;

use super::architecture::{LANES, MAX_WEIGHT, WEIGHT_ONE};
use super::row::{PAIRS, Row};

/// The fixed-point scale of the dense layers' inputs and outputs: the integer that stands for 1.0.
pub(super) const UNIT_ONE: i32 = 256;
/// The ceiling of a dense layer's activations, in fixed point: the largest round value at which no
/// layer's sums overflow 32 bits.
pub(super) const MAX_UNIT: i32 = 45 * UNIT_ONE;

/// A layer from `ROWS` rows of inputs to one row of units.
#[derive(Debug)]
pub(super) struct Layer<const ROWS: usize> {
    /// The weights by row of inputs, by rotation and by half of the units. Lanes `2u` and `2u + 1`
    /// hold the weights into unit `u` of that half, from the two inputs that the rotation brings
    /// to those lanes.
    diagonals: Box<[[[Row; 2]; PAIRS]; ROWS]>,
    biases: Row,
}

impl<const ROWS: usize> Layer<ROWS> {
    /// The layer at the start of `rows`, which hold the weights from each input and then the biases.
    pub(super) fn new(rows: &[Row]) -> Self {
        let diagonal = |row: usize, rotation: usize, half: usize| {
            Row::from_fn(|lane| {
                rows[row * LANES + (2 * rotation + lane) % LANES].0[half * PAIRS + lane / 2]
            })
        };
        let diagonals = array::from_fn(|row| {
            array::from_fn(|rotation| [0, 1].map(|half| diagonal(row, rotation, half)))
        });
        Self { diagonals: Box::new(diagonals), biases: rows[ROWS * LANES] }
    }

    /// The units' activations, which are clamped between `floor` and [`MAX_UNIT`].
    #[inline(always)]
    pub(super) fn apply(&self, inputs: &[Row; ROWS], floor: i32) -> Row {
        const { assert!((ROWS * LANES) as i32 * MAX_UNIT + UNIT_ONE <= i32::MAX / MAX_WEIGHT as i32) };
        let mut sums = [[0; PAIRS]; 2];
        for (input, diagonals) in inputs.iter().zip(&*self.diagonals) {
            let twice = [input.0; 2];
            for (rotation, halves) in diagonals.iter().enumerate() {
                let rotated = Row::from_fn(|lane| twice.as_flattened()[2 * rotation + lane]);
                for (sums, weights) in sums.iter_mut().zip(halves) {
                    weights.multiply_add(&rotated, sums);
                }
            }
        }
        Row::from_fn(|unit| {
            let sum =
                sums.as_flattened()[unit].wrapping_add(i32::from(self.biases.0[unit]) * UNIT_ONE);
            (sum >> WEIGHT_ONE.ilog2()).clamp(floor, MAX_UNIT) as i16
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    #[test]
    fn diagonals_give_the_plain_matrix_product() {
        let mut random = Random::new(1);
        let mut row = || Row(array::from_fn(|_| random.below(801) as i16 - 400));
        let rows: Vec<Row> = (0..=2 * LANES).map(|_| row()).collect();
        let inputs = [row(), row()];
        let plain = Row::from_fn(|unit| {
            let inputs = inputs.iter().flat_map(|row| row.0).map(i32::from).chain([UNIT_ONE]);
            let sum: i32 = inputs.zip(&rows).map(|(x, row)| x * i32::from(row.0[unit])).sum();
            sum.div_euclid(WEIGHT_ONE).max(-1000) as i16
        });
        assert_eq!(Layer::new(&rows).apply(&inputs, -1000), plain);
    }
}
