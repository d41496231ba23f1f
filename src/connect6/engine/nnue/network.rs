//! The learned weights, and the layers above the features of the points and segments.

use std::array;
use std::sync::{Arc, LazyLock};

use super::architecture::{
    DENSE_ROWS, FEATURE_ONE, HEADS, LANES, OUTPUT_BIAS, OUTPUT_WEIGHTS, OUTPUTS, POINT_BIAS,
    POINTS_PER_LOGIT, POOL_DIVISORS, SEGMENT_BIASES, VALUE_LAYER, WEIGHT_ONE, read_rows,
    row_numbers,
};
use super::layer::{Layer, MAX_UNIT, UNIT_ONE};
use super::patterns::PATTERNS;
use super::row::Row;
use super::segments::SEGMENT_KINDS;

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
    point_bias: Row,
    segment_biases: [Row; SEGMENT_KINDS],
    /// The hidden layers for a turn's first stone and for its second.
    hidden: [Layer<2>; 2],
    /// For each stone of a turn, the layers that give the policy's weights.
    policies: [[Layer<1>; 2]; 2],
    value: Layer<1>,
    output_weights: [Row; OUTPUTS],
    output_bias: Row,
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
        let rows: Vec<Row> = read_rows(file)?.into_iter().map(Row).collect();
        Some(Self {
            point_bias: rows[POINT_BIAS],
            segment_biases: array::from_fn(|kind| rows[SEGMENT_BIASES + kind]),
            hidden: HEADS.map(|head| Layer::new(&rows[head.hidden..])),
            policies: HEADS.map(|head| head.policies.map(|first| Layer::new(&rows[first..]))),
            value: Layer::new(&rows[VALUE_LAYER..]),
            output_weights: array::from_fn(|output| rows[OUTPUT_WEIGHTS + output]),
            output_bias: rows[OUTPUT_BIAS],
            patterns: rows[DENSE_ROWS..].into(),
            row_numbers: row_numbers(),
        })
    }

    #[inline(always)]
    pub(super) fn pattern_row(&self, pattern: usize) -> &Row {
        &self.patterns[usize::from(self.row_numbers[pattern])]
    }

    pub(super) const fn point_bias(&self) -> Row {
        self.point_bias
    }

    #[inline(always)]
    pub(super) fn segment_bias(&self, kind: usize) -> &Row {
        &self.segment_biases[kind]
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
        self.hidden[stone].apply(&inputs, 0)
    }

    /// The evaluation for the side to move, from the `hidden` units computed for the first stone of
    /// its turn.
    #[inline(always)]
    pub(super) fn evaluate(&self, hidden: &Row) -> Evaluation {
        let units = self.value.apply(&[*hidden], 0);
        let weights = &self.output_weights;
        let sums = [units.dot(&weights[0]), units.dot(&weights[1]), units.dot(&weights[2])];
        let [value, attack, danger] = [0, 1, 2].map(|output| {
            let logit = sums[output] / UNIT_ONE + i32::from(self.output_bias.0[output]);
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
        for (weights, layer) in weights.iter_mut().zip(&self.policies[stone]) {
            *weights = layer.apply(&[*hidden], -MAX_UNIT).for_side(mover);
        }
        weights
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
