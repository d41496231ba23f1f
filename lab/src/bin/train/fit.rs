//! Fits the model to examples with Adam, each batch split over the cores.

use anyhow::Result;
use gridplay::connect6::lab::architecture::LANES;
use gridplay_lab::Dice;
use rayon::prelude::*;

use crate::backprop::Loss;
use crate::example::Example;
use crate::gradient::Gradient;
use crate::model::{Model, RECIPES};
use crate::row::{Row, ZERO, add_scaled};

pub const BATCH: usize = 1024;
/// The learning rate rises for this many steps, while Adam's means settle.
const WARM_UP: f32 = 40.0;
/// Weight decay. That of single patterns' rows pulls them towards those that they share with their kind.
const DECAY: f32 = 0.01;
const OWN_ROW_DECAY: f32 = 0.1;
/// Adam's ε: slopes far below this, as of rare patterns, move a weight little.
const EPSILON: f32 = 0.02;

/// Trains `model` on `steps` batches of `examples`, at a learning rate that falls from `rate` to nothing.
pub fn fit(
    model: &mut Model,
    examples: &mut [&Example],
    (steps, rate): (usize, f32),
    dice: &mut Dice,
) -> Result<()> {
    let (mut adam, mut unseen) = (Adam::new(), 0);
    let mut gradients = vec![Gradient::new(); rayon::current_num_threads()];
    for step in 0..steps {
        // A Fisher-Yates shuffle, a batch at a time.
        let end = if unseen < BATCH { examples.len() } else { unseen };
        unseen = end.saturating_sub(BATCH);
        (unseen..end).rev().for_each(|last| examples.swap(last, dice.below(last + 1)));

        let table = model.pattern_table();
        let shards = examples[unseen..end].par_chunks(BATCH.div_ceil(gradients.len()));
        let slopes = gradients.par_iter_mut().zip(shards);
        let slopes = slopes.map(|(gradient, shard)| gradient.of(model, &table, shard));
        let slopes = slopes.collect::<Result<Vec<_>>>()?;
        let (warmth, left) = ((step + 1) as f32 / WARM_UP, 1.0 - step as f32 / steps as f32);
        adam.descend(model, &slopes, rate * warmth.min(1.0) * left);
    }
    Ok(())
}

/// The running means of each weight's slope, and of its square.
struct Adam(Vec<[Row; 2]>);

impl Adam {
    fn new() -> Self {
        Self(vec![[ZERO; 2]; RECIPES.rows])
    }

    /// One step against the sum of `slopes`.
    fn descend(&mut self, model: &mut Model, slopes: &[&[Row]], rate: f32) {
        let rows = model.rows.par_iter_mut().zip(&mut self.0).enumerate().with_min_len(256);
        rows.for_each(|(index, (row, [mean, square]))| {
            // The offset keeps the moments of unused weights from decaying into slow denormal numbers.
            let mut slope = [1e-12; LANES];
            slopes.iter().for_each(|shard| add_scaled(&mut slope, &shard[index], 1.0));
            let kept = 1.0 - rate * if index < RECIPES.first_own { DECAY } else { OWN_ROW_DECAY };
            for lane in 0..LANES {
                mean[lane] += 0.1 * (slope[lane] - mean[lane]);
                square[lane] += 0.01 * (slope[lane] * slope[lane] - square[lane]);
                row[lane] = row[lane] * kept - rate * mean[lane] / (square[lane].sqrt() + EPSILON);
            }
            Model::constrain(index, row);
        });
    }
}

/// The mean losses of `model` on `examples`.
pub fn describe_loss(model: &Model, examples: &[Example]) -> Result<String> {
    let table = model.pattern_table();
    let losses = examples.par_iter().with_min_len(1000);
    let losses = losses.map_init(Gradient::new, |sum, example| sum.add(model, &table, example));
    let losses = losses.collect::<Result<Vec<_>>>()?;
    let mean = |part: &dyn Fn(&[Loss; 2]) -> Option<f32>| {
        losses.iter().filter_map(part).sum::<f32>() / losses.iter().filter_map(part).count() as f32
    };
    let stones = [0, 1].map(|stone| mean(&|loss| loss[stone].policy));
    let outputs = [0, 1, 2].map(|output| mean(&|loss| loss[0].outputs[output]));
    Ok(format!("policy {stones:.3?}, outputs {outputs:.4?}"))
}
