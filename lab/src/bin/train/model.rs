//! The network in floating point, as it is trained.
//!
//! Most patterns are rare, so a pattern's row is not learned alone. It is the sum of a row of its
//! own, one for all patterns with the same counts of runs, and one for each kind of run.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use gridplay_lab::Dice;

use crate::patterns::{PATTERNS, runs_by_stones};
use crate::shape::{self, CHANNELS, GUESSES, HIDDEN, LANES, row_numbers};

pub type Row = [f32; LANES];

/// The layers for one number of stones due, each a run of rows.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// A row for each hidden unit: its weights from the pooled features.
    pub hidden: usize,
    pub hidden_bias: usize,
    /// A row for each feature: its weight in the policy, from the hidden units.
    pub policy: usize,
    pub policy_bias: usize,
}

const HEAD_ROWS: usize = HIDDEN + 1 + LANES + 1;

/// Where each layer lies among the rows of a model, in the order of the engine's file.
pub const POINT_BIAS: usize = 0;
/// A row for each of the [`GUESSES`], the value first.
pub const VALUE: usize = 1;
/// A lane for each of them.
pub const GUESS_BIAS: usize = VALUE + GUESSES;
pub const HEADS: [Head; 2] = [head(GUESS_BIAS + 1), head(GUESS_BIAS + 1 + HEAD_ROWS)];
/// The rows from here on are the parts of the patterns' rows.
pub const DENSE_ROWS: usize = GUESS_BIAS + 1 + 2 * HEAD_ROWS;
const RUN_KINDS: usize = 5;

const fn head(start: usize) -> Head {
    Head {
        hidden: start,
        hidden_bias: start + HIDDEN,
        policy: start + HIDDEN + 1,
        policy_bias: start + HEAD_ROWS - 1,
    }
}

/// How the rows of the patterns are put together.
#[derive(Debug)]
pub struct Recipes {
    /// For each pattern, its row in the engine's table. Row 0 is all zero.
    pub row_of: [u16; PATTERNS],
    /// For each row of that table, the model's rows that add up to it, with their factors.
    pub parts: Vec<Vec<(usize, f32)>>,
    /// The model's rows from here on belong to one pattern each.
    pub first_own: usize,
    pub rows: usize,
}

pub static RECIPES: LazyLock<Recipes> = LazyLock::new(|| {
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
        parts.push((first_own + usize::from(row), 0.5));
        parts.retain(|&(_, factor)| row != 0 && factor != 0.0);
        parts
    };
    Recipes {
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
    /// Small random weights, and one channel that likes long runs, so that the first games have a
    /// point. Nothing else is put in by design.
    pub fn beginner() -> Self {
        let mut dice = Dice::new(0);
        let mut rows = vec![[0.0; LANES]; RECIPES.rows];
        let mut scatter = |rows: &mut [Row], reach: f32| {
            rows.as_flattened_mut()
                .iter_mut()
                .for_each(|w| *w = (2.0 * dice.fraction() as f32 - 1.0) * reach);
        };
        scatter(&mut rows[DENSE_ROWS..DENSE_ROWS + RUN_KINDS], 0.25);
        scatter(&mut rows[VALUE..GUESS_BIAS], 0.02);
        for head in HEADS {
            scatter(&mut rows[head.hidden..head.hidden_bias], 0.15);
            scatter(&mut rows[head.policy..head.policy_bias], 0.01);
        }
        for (kind, worth) in [0.05, 0.25, 0.7, 0.8, 0.8].into_iter().enumerate() {
            (rows[DENSE_ROWS + kind][0], rows[DENSE_ROWS + kind][CHANNELS]) = (worth, 0.0);
        }
        for head in HEADS {
            (rows[head.policy_bias][0], rows[head.policy_bias][CHANNELS]) = (3.0, 2.5);
            (rows[head.hidden][0], rows[head.hidden + 1][CHANNELS]) = (1.0, 1.0);
        }
        (rows[VALUE][0], rows[VALUE][1]) = (1.0, -0.8);
        Self { rows }
    }

    /// The engine's table of rows.
    pub fn pattern_rows(&self) -> Vec<Row> {
        let sum = |parts: &Vec<(usize, f32)>| {
            let mut row = [0.0; LANES];
            parts.iter().for_each(|&(part, factor)| add_scaled(&mut row, &self.rows[part], factor));
            row
        };
        RECIPES.parts.iter().map(sum).collect()
    }

    /// Keeps the weights where the engine's integers can follow.
    pub fn constrain(&mut self) {
        let most = f32::from(shape::MAX_WEIGHT) / shape::WEIGHT_ONE as f32;
        self.rows.as_flattened_mut().iter_mut().for_each(|w| *w = w.clamp(-most, most));
        // A point that sees no stone must have no features, so that it can be skipped.
        self.rows[POINT_BIAS].iter_mut().for_each(|bias| *bias = bias.min(0.0));
    }

    /// The file that the engine reads; `network.rs` there has the layout.
    pub fn to_engine_bytes(&self) -> Vec<u8> {
        let scale_of =
            |row: usize| if row == POINT_BIAS { shape::FEATURE_ONE } else { shape::WEIGHT_ONE };
        let dense =
            self.rows[..DENSE_ROWS].iter().enumerate().map(|(index, &row)| (row, scale_of(index)));
        let patterns = self.pattern_rows().into_iter().map(|row| (row, shape::FEATURE_ONE));
        let rounded = dense
            .chain(patterns)
            .flat_map(|(row, one)| row.map(|w| (w * one as f32).round() as i16));
        rounded.flat_map(i16::to_le_bytes).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.rows.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() == RECIPES.rows * size_of::<Row>(),
            "the checkpoint is of another network"
        );
        let weights: Vec<f32> =
            bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
        Ok(Self { rows: weights.as_chunks().0.to_vec() })
    }
}

#[inline(always)]
pub fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    for lane in 0..LANES {
        sum[lane] += row[lane] * factor;
    }
}
