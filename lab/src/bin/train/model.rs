//! The network in floating point, as it is trained.
//!
//! Most line patterns are rare, so their embeddings are factorised, as in Stockfish's trainer. Each
//! is a sum of rows of weights: a row of the pattern's own; for each six-point window in the
//! pattern, a row chosen by the window's number of stones; and a row shared by all patterns that
//! have the same histogram of those numbers.

use std::array;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use gridplay::connect6::lab::architecture::{
    self, DENSE_ROWS, FEATURE_ONE, HEADS, LANES, MAX_WEIGHT, POINT_BIAS, SEGMENT_BIASES,
    VALUE_LAYER, WEIGHT_ONE, row_numbers,
};
use gridplay::connect6::lab::patterns::{PATTERNS, runs_by_stones};
use gridplay_lab::Dice;

use crate::row::{Row, add_scaled, swapped};

/// The number of embedding rows that stand for a six-point window: one row for each count of stones
/// in the window, from 1 to 5. A line pattern's embedding includes such a row for each of its
/// windows that holds a stone.
const RUN_KINDS: usize = 5;
/// A line pattern's embedding is a sum of shared rows, plus a row of its own times this factor. It
/// is below 1, so that the pattern's own row learns more slowly than the shared ones.
const OWN_SHARE: f32 = 0.5;
/// The largest magnitude of a value in an embedding. Each point sums eight embeddings, and that sum
/// must fit the engine's 16-bit fixed point.
const MAX_PATTERN_WEIGHT: f32 = 30.0;

/// The index of the model's row at which the dense layers begin. The rows before it are the biases
/// of points and segments, and the layers end at [`DENSE_ROWS`].
const FIRST_LAYER: usize = HEADS[0].hidden;

/// The factorisation: which of the model's rows add up to each line pattern's embedding.
#[derive(Debug)]
pub struct Factors {
    /// For each line pattern, its row in the engine's table of embeddings. Row 0 is all zero.
    pub row_of: [u16; PATTERNS],
    /// For each row of the engine's table of embeddings, the terms that sum to it: each is the
    /// index of a row of the model, and its coefficient.
    pub parts: Vec<Vec<(usize, f32)>>,
    /// The index of the model's row at which the per-pattern parts of the embeddings begin. All
    /// earlier rows are shared.
    pub first_own: usize,
    pub rows: usize,
}

pub static FACTORS: LazyLock<Factors> = LazyLock::new(|| {
    let row_of = row_numbers();
    let runs_of: BTreeMap<u16, [u8; 6]> =
        (0..PATTERNS).map(|p| (row_of[p], runs_by_stones(p))).collect();
    let mut kinds: Vec<[u8; 6]> = runs_of.values().copied().collect();
    kinds.sort_unstable();
    kinds.dedup();
    let first_own = DENSE_ROWS + RUN_KINDS + kinds.len();
    let parts_of = |(&row, runs): (&u16, &[u8; 6])| {
        let mut parts: Vec<_> =
            (1..=RUN_KINDS).map(|k| (DENSE_ROWS + k - 1, f32::from(runs[k]) / 2.0)).collect();
        parts.push((DENSE_ROWS + RUN_KINDS + kinds.partition_point(|kind| kind < runs), 1.0));
        parts.push((first_own + usize::from(row), OWN_SHARE));
        parts.retain(|&(_, factor)| row != 0 && factor != 0.0);
        parts
    };
    Factors {
        parts: runs_of.iter().map(parts_of).collect(),
        row_of,
        first_own,
        rows: first_own + runs_of.len(),
    }
});

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub rows: Vec<Row>,
}

impl Model {
    /// A randomly initialised model, with weights scaled so that activations neither grow nor vanish.
    pub fn random(dice: &mut Dice) -> Self {
        let spread = |index: usize| match index {
            POINT_BIAS => 0.0,
            _ if HEADS.iter().any(|head| (head.policies[0]..head.end()).contains(&index)) => 0.04,
            _ if index < VALUE_LAYER => 0.1,
            _ if index < DENSE_ROWS + RUN_KINDS => 0.2,
            _ if index < FACTORS.first_own => 0.05,
            _ => 0.0,
        };
        let row = |index| array::from_fn(|_| dice.within(spread(index)));
        let mut rows: Vec<Row> = (0..FACTORS.rows).map(row).collect();
        rows[SEGMENT_BIASES..FIRST_LAYER].as_flattened_mut().iter_mut().for_each(|b| *b -= 0.3);
        Self { rows }
    }

    /// Converts the engine's `file` of weights to a model with the same outputs. The file's
    /// embeddings are not factorised, so the row that a group of similar patterns shares starts as
    /// the mean of their embeddings, and each pattern's own row holds the remainder.
    pub fn read(file: &[u8]) -> Option<Self> {
        let scaled =
            |(index, row): (usize, [i16; LANES])| row.map(|w| f32::from(w) / scale_of(index));
        let mut rows: Vec<Row> =
            architecture::read_rows(file)?.into_iter().enumerate().map(scaled).collect();
        let table = rows.split_off(DENSE_ROWS);
        rows.resize(FACTORS.rows, [0.0; LANES]);
        let mut kinds = BTreeMap::<usize, Vec<(usize, &Row)>>::new();
        for (parts, row) in FACTORS.parts.iter().zip(&table) {
            if let [.., (kind, _), (own, _)] = parts[..] {
                kinds.entry(kind).or_default().push((own, row));
            }
        }
        for (kind, patterns) in kinds {
            patterns
                .iter()
                .for_each(|(_, row)| add_scaled(&mut rows[kind], row, 1.0 / patterns.len() as f32));
            for (own, row) in patterns {
                rows[own] = array::from_fn(|lane| (row[lane] - rows[kind][lane]) / OWN_SHARE);
            }
        }
        Some(Self { rows })
    }

    /// Quantises the model into the engine's file of weights.
    pub fn to_file(&self) -> Vec<u8> {
        let patterns = self
            .pattern_table()
            .into_iter()
            .map(|[row, _]| row.map(|w| w.clamp(-MAX_PATTERN_WEIGHT, MAX_PATTERN_WEIGHT)));
        let rows = self.rows[..DENSE_ROWS].iter().copied().chain(patterns).enumerate();
        let rounded =
            rows.flat_map(|(index, row)| row.map(|w| (w * scale_of(index)).round() as i16));
        architecture::HEADER.iter().copied().chain(rounded.flat_map(i16::to_le_bytes)).collect()
    }

    /// Every line pattern's embedding in two forms. The first is for a pattern of the side to move.
    /// The second, with the row's halves swapped, is for a pattern of the opponent.
    pub fn pattern_table(&self) -> Vec<[Row; 2]> {
        let sum = |parts: &Vec<(usize, f32)>| {
            let mut row = [0.0; LANES];
            parts.iter().for_each(|&(part, factor)| add_scaled(&mut row, &self.rows[part], factor));
            [row, swapped(&row)]
        };
        FACTORS.parts.iter().map(sum).collect()
    }

    /// Clamps the model's row at `index` to the range that the engine's fixed point can hold.
    pub fn constrain(index: usize, row: &mut Row) {
        let most = f32::from(MAX_WEIGHT) / WEIGHT_ONE as f32;
        match index {
            // The points' bias stays at or below 0, so that a point with no stone in its line
            // patterns has all-zero features after the ReLU, and can be skipped.
            POINT_BIAS => *row = row.map(|bias| bias.clamp(-most, 0.0)),
            FIRST_LAYER..DENSE_ROWS => *row = row.map(|weight| weight.clamp(-most, most)),
            _ => {}
        }
    }
}

/// The integer that stands for 1 in the row at `index` of the engine's file.
const fn scale_of(index: usize) -> f32 {
    (if matches!(index, FIRST_LAYER..DENSE_ROWS) { WEIGHT_ONE } else { FEATURE_ONE }) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use gridplay::connect6::lab::Network;

    #[test]
    fn the_engines_file_comes_back_unchanged() {
        assert!(Model::read(Network::BUILT_IN).unwrap().to_file() == Network::BUILT_IN);
    }
}
