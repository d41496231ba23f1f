//! Fits the model to examples with AdamW, each batch split over the cores.

use anyhow::Result;
use gridplay::connect6::lab::architecture::LANES;
use gridplay_lab::Dice;
use rayon::prelude::*;

use crate::example::Example;
use crate::gradient::Gradient;
use crate::model::{FACTORS, Model};
use crate::row::{Row, ZERO, add_scaled};
use crate::sample::Sample;
use crate::whitening::Whitening;

/// The number of examples in a mini-batch.
const BATCH: usize = 1024;
/// The learning rate rises for this many steps, while Adam's moments settle.
const WARM_UP: f32 = 40.0;
/// The weight decay of the shared weights: the dense layers, the biases, and the parts of
/// embeddings that many line patterns have in common.
const DECAY: f32 = 0.01;
/// The stronger weight decay of the part of an embedding that belongs to one line pattern alone. It
/// pulls the embedding towards the part that similar patterns share.
const OWN_ROW_DECAY: f32 = 0.1;
/// Adam's ε: a gradient far below this, such as a rare pattern's, moves its weight little.
const EPSILON: f32 = 0.02;

/// How long and how fast to train.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// The number of examples to train on, counting repeats.
    pub examples: usize,
    /// The learning rate after the warm-up. It falls linearly to 0.
    pub rate: f32,
}

/// Trains `model` on `examples`, in random order.
pub fn fit(
    model: &mut Model,
    examples: &[Example],
    schedule: Schedule,
    dice: &mut Dice,
) -> Result<()> {
    let layers = Whitening::of_layers(&Sample::new(model, examples)?)?;
    let mut adam = Adam::new();
    let mut gradients = vec![Gradient::new(); rayon::current_num_threads()];
    let mut examples: Vec<_> = examples.iter().collect();
    let mut unseen = 0;
    let steps = schedule.examples.div_ceil(BATCH);
    for step in 0..steps {
        // A Fisher-Yates shuffle, a batch at a time.
        let end = if unseen < BATCH { examples.len() } else { unseen };
        unseen = end.saturating_sub(BATCH);
        (unseen..end).rev().for_each(|last| examples.swap(last, dice.below(last + 1)));

        let mut update = batch_gradient(model, &examples[unseen..end], &mut gradients)?;
        layers.iter().for_each(|layer| layer.apply_to_gradient(&mut update));
        adam.normalise(&mut update);
        layers.iter().for_each(|layer| layer.apply_to_step(&mut update));

        let warmth = ((step + 1) as f32 / WARM_UP).min(1.0);
        let rate = schedule.rate * warmth * (1.0 - step as f32 / steps as f32);
        for (index, (row, update)) in model.rows.iter_mut().zip(&mut update).enumerate() {
            add_scaled(update, row, if index < FACTORS.first_own { DECAY } else { OWN_ROW_DECAY });
            add_scaled(row, update, -rate);
            Model::constrain(index, row);
        }
    }
    Ok(())
}

/// The gradient of the loss on `batch`. The batch is split among threads, each of which works in
/// one of `gradients`.
fn batch_gradient(
    model: &Model,
    batch: &[&Example],
    gradients: &mut [Gradient],
) -> Result<Vec<Row>> {
    let table = model.pattern_table();
    let shards = batch.par_chunks(BATCH.div_ceil(gradients.len()));
    let parts = gradients.par_iter_mut().zip(shards);
    let parts = parts.map(|(gradient, shard)| gradient.of(model, &table, shard));
    // The sum starts at 1e-12 instead of 0, so that Adam's moments for unused weights do not decay
    // into denormal numbers, which are slow.
    let mut sum = vec![[1e-12; LANES]; FACTORS.rows];
    for part in parts.collect::<Result<Vec<_>>>()? {
        sum.iter_mut().zip(part).for_each(|(sum, row)| add_scaled(sum, row, 1.0));
    }
    Ok(sum)
}

/// Adam's running means of each weight's gradient, and of its square.
struct Adam(Vec<[Row; 2]>);

impl Adam {
    fn new() -> Self {
        Self(vec![[ZERO; 2]; FACTORS.rows])
    }

    /// Updates the running means with `gradient`, and overwrites `gradient` with Adam's step for a
    /// learning rate of 1.
    fn normalise(&mut self, gradient: &mut [Row]) {
        for (slope, [mean, square]) in gradient.iter_mut().zip(&mut self.0) {
            for lane in 0..LANES {
                mean[lane] += 0.1 * (slope[lane] - mean[lane]);
                square[lane] += 0.01 * (slope[lane] * slope[lane] - square[lane]);
                slope[lane] = mean[lane] / (square[lane].sqrt() + EPSILON);
            }
        }
    }
}
