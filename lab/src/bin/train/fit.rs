//! Fits the model to examples with Adam, each batch split over the cores.

use std::array;
use std::f32::consts::PI;

use gridplay::connect6::lab::architecture::{LANES, OUTPUTS};
use gridplay_lab::Dice;
use rayon::prelude::*;

use crate::examples::Example;
use crate::gradient::Gradient;
use crate::model::{Model, RECIPES, Row, add_scaled};

const BATCH: usize = 2048;
const PASSES: usize = 2;
const LEARNING_RATE: f32 = 0.002;
/// Pulls the rows of single patterns towards those that they share with their kind.
const OWN_ROW_DECAY: f32 = 0.3;
/// Adam's ε: slopes far below this, as of rare patterns, move a weight little.
const EPSILON: f32 = 0.03;
/// One game in this many is held out, to show overfitting.
const HELD_OUT: u32 = 32;

/// Trains `model`, and describes its loss on the held-out games before and after.
pub fn fit<'a>(
    model: &mut Model,
    examples: impl Iterator<Item = &'a Example>,
    seed: u64,
) -> String {
    let (held_out, mut taught): (Vec<_>, Vec<_>) =
        examples.partition(|e| e.game.is_multiple_of(HELD_OUT));
    let before = describe_loss(model, &held_out);
    let (mut dice, mut adam) = (Dice::new(seed), Adam::new(model));
    let mut gradients = vec![Gradient::new(model); rayon::current_num_threads()];
    let (steps, mut step) = (PASSES * (taught.len() / BATCH), 0);
    for _ in 0..PASSES {
        (1..taught.len()).for_each(|last| taught.swap(last, dice.below(last + 1)));
        for batch in taught.chunks_exact(BATCH) {
            let table = model.pattern_table();
            let shards = batch.par_chunks(BATCH.div_ceil(gradients.len()));
            let slopes: Vec<&[Row]> = gradients
                .par_iter_mut()
                .zip(shards)
                .map(|(gradient, shard)| gradient.of(model, &table, shard))
                .collect();
            step += 1;
            let warm_up = (step as f32 / 100.0).min(1.0);
            let decay = 0.51 + 0.49 * (PI * step as f32 / steps as f32).cos();
            adam.descend(model, &slopes, LEARNING_RATE * warm_up * decay);
        }
    }
    let after = describe_loss(model, &held_out);
    format!("{} examples; held-out loss from {before} to {after}", taught.len())
}

/// The running means of each weight's slope, and of its square.
struct Adam(Vec<[Row; 2]>);

impl Adam {
    fn new(model: &Model) -> Self {
        Self(vec![[[0.0; LANES]; 2]; model.rows.len()])
    }

    /// One step against the sum of `slopes`.
    fn descend(&mut self, model: &mut Model, slopes: &[&[Row]], rate: f32) {
        let rows = model.rows.par_iter_mut().zip(&mut self.0).enumerate().with_min_len(64);
        rows.for_each(|(index, (row, [mean, square]))| {
            // The offset keeps the moments of unused weights from decaying into slow denormal numbers.
            let mut slope = [1e-12; LANES];
            slopes.iter().for_each(|shard| add_scaled(&mut slope, &shard[index], 1.0));
            let kept = if index < RECIPES.first_own { 1.0 } else { 1.0 - rate * OWN_ROW_DECAY };
            for lane in 0..LANES {
                mean[lane] += 0.1 * (slope[lane] - mean[lane]);
                square[lane] += 0.01 * (slope[lane] * slope[lane] - square[lane]);
                row[lane] = row[lane] * kept - rate * mean[lane] / (square[lane].sqrt() + EPSILON);
            }
            Model::constrain(index, row);
        });
    }
}

fn describe_loss(model: &Model, examples: &[&Example]) -> String {
    let table = model.pattern_table();
    let losses: Vec<_> = examples
        .par_iter()
        .with_min_len(1000)
        .map_init(|| Gradient::new(model), |gradient, example| gradient.add(model, &table, example))
        .collect();
    let chosen = examples.iter().filter(|example| example.chosen.is_some()).count();
    let policy = losses.iter().map(|loss| loss.policy).sum::<f32>() / chosen as f32;
    let outputs: [f32; OUTPUTS] = array::from_fn(|index| {
        let known = examples.iter().filter(|example| example.targets[index].is_some()).count();
        losses.iter().map(|loss| loss.outputs[index]).sum::<f32>() / known as f32
    });
    format!("policy {policy:.3}, outputs {outputs:.4?}")
}
