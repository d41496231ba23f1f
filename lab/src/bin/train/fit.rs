//! Fits the model to examples with Adam.

use std::array;
use std::f32::consts::PI;

use gridplay_lab::Dice;

use crate::games::Example;
use crate::gradient::Gradient;
use crate::model::{Model, RECIPES};
use crate::shape::{GUESSES, LANES};

const BATCH: usize = 256;
const PASSES: usize = 2;
const LEARNING_RATE: f32 = 0.003;
/// Pulls the rows of single patterns towards those that they share with their kind.
const OWN_ROW_DECAY: f32 = 0.3;
/// One game in this many is held out, to show overfitting.
const HELD_OUT: usize = 32;

/// Trains `model`, and describes its loss on the held-out games before and after.
pub fn fit<'a>(
    model: &mut Model,
    examples: impl Iterator<Item = &'a Example>,
    seed: u64,
) -> String {
    let (held_out, taught): (Vec<_>, Vec<_>) = examples.partition(|e| e.game % HELD_OUT == 0);
    let before = describe_loss(model, &held_out);
    let mut dice = Dice::new(seed);
    let mut moments = vec![(0.0, 0.0); model.rows.len() * LANES];
    let steps = PASSES * taught.len() / BATCH;
    for step in 0..steps {
        let mut gradient = Gradient::new(model);
        for _ in 0..BATCH {
            gradient.add(model, taught[dice.below(taught.len())]);
        }
        let warm_up = (step as f32 / 200.0).min(1.0);
        let rate =
            LEARNING_RATE * warm_up * (0.51 + 0.49 * (PI * step as f32 / steps as f32).cos());
        descend(model, gradient.finish().as_flattened(), &mut moments, rate);
    }
    let after = describe_loss(model, &held_out);
    format!("{} examples; held-out loss from {before} to {after}", taught.len())
}

fn descend(model: &mut Model, gradient: &[f32], moments: &mut [(f32, f32)], rate: f32) {
    let weights = model.rows.as_flattened_mut();
    for ((weight, &slope), (mean, square)) in weights.iter_mut().zip(gradient).zip(moments) {
        // The offset keeps the moments of unused weights from decaying into slow denormal numbers.
        let slope = slope + 1e-12;
        *mean += 0.1 * (slope - *mean);
        *square += 0.005 * (slope * slope - *square);
        *weight -= rate * *mean / (square.sqrt() + 1e-2);
    }
    weights[RECIPES.first_own * LANES..]
        .iter_mut()
        .for_each(|weight| *weight *= 1.0 - rate * OWN_ROW_DECAY);
    model.constrain();
}

fn describe_loss(model: &Model, examples: &[&Example]) -> String {
    let mut gradient = Gradient::new(model);
    let losses: Vec<_> = examples.iter().map(|example| gradient.add(model, example)).collect();
    let chosen = examples.iter().filter(|example| !example.chosen.is_empty()).count();
    let policy = losses.iter().map(|loss| loss.policy).sum::<f32>() / chosen as f32;
    let guesses: [f32; GUESSES] = array::from_fn(|index| {
        let known = examples.iter().filter(|example| example.truths[index].is_some()).count();
        losses.iter().map(|loss| loss.guesses[index]).sum::<f32>() / known as f32
    });
    format!("policy {policy:.3}, guesses {guesses:.4?}")
}
