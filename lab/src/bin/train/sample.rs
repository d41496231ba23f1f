//! The model's losses and activations on a sample of the examples.

use std::fmt;

use anyhow::Result;
use gridplay::connect6::lab::architecture::{HEADS, LANES, OUTPUT_WEIGHTS, OUTPUTS, VALUE_LAYER};
use gridplay_lab::Dice;

use crate::backprop::Pass;
use crate::example::Example;
use crate::gradient::Gradient;
use crate::model::Model;
use crate::row::{Row, ZERO};

/// The most examples in a sample. With this many, the mean losses are accurate to about 1%.
const SIZE: usize = 20_000;
/// A ReLU unit that is active on a smaller share of the sample than this counts as dead.
const MIN_ACTIVE_SHARE: f32 = 0.005;
/// A revived unit's incoming weights are drawn uniformly within this distance of 0, as in a new model.
const REVIVED_SPREAD: f32 = 0.1;

/// The forward passes for the first stones of the sampled turns, and those for the second stones.
#[derive(Debug)]
pub struct Sample(pub [Vec<Pass>; 2]);

impl Sample {
    /// Runs `model` on evenly spaced `examples`.
    pub fn new(model: &Model, examples: &[Example]) -> Result<Self> {
        let table = model.pattern_table();
        let mut gradient = Gradient::new();
        let mut passes = [Vec::new(), Vec::new()];
        for example in examples.iter().step_by(examples.len() / SIZE + 1) {
            for (passes, pass) in passes.iter_mut().zip(gradient.add(model, &table, example)?) {
                passes.push(pass);
            }
        }
        Ok(Self(passes))
    }

    /// Revives the dead ReLU units of `model`, which get no gradient, and returns their number.
    ///
    /// As in ReDo (Sokar et al., 2023), a dead unit gets random incoming weights and zero outgoing
    /// ones, so the model's outputs stay as they were.
    pub fn revive_dead_units(&self, model: &mut Model, dice: &mut Dice) -> usize {
        let mut revived = 0;
        for (stone, (head, passes)) in HEADS.iter().zip(&self.0).enumerate() {
            for unit in dead_units(passes, |pass| &pass.hidden) {
                let inputs = passes.iter().map(|pass| pass.pooled.as_flattened());
                redraw(&mut model.rows[head.hidden..=head.hidden + 2 * LANES], unit, inputs, dice);
                head.policies.iter().for_each(|first| model.rows[first + unit] = ZERO);
                // The value layer's weights are shared by the heads for both stones of a turn, but
                // the engine reads the value only from the first stone's head. So only a dead unit
                // of that head has its weights into the value layer zeroed.
                if stone == 0 {
                    model.rows[VALUE_LAYER + unit] = ZERO;
                }
                revived += 1;
            }
        }
        for unit in dead_units(&self.0[0], |pass| &pass.units) {
            let inputs = self.0[0].iter().map(|pass| &pass.hidden[..]);
            redraw(&mut model.rows[VALUE_LAYER..OUTPUT_WEIGHTS], unit, inputs, dice);
            model.rows[OUTPUT_WEIGHTS..][..OUTPUTS].iter_mut().for_each(|row| row[unit] = 0.0);
            revived += 1;
        }
        revived
    }
}

fn dead_units(passes: &[Pass], layer: fn(&Pass) -> &Row) -> impl Iterator<Item = usize> {
    let active = move |unit: usize| passes.iter().filter(|pass| layer(pass)[unit] > 0.0).count();
    (0..LANES).filter(move |&unit| (active(unit) as f32) < MIN_ACTIVE_SHARE * passes.len() as f32)
}

/// Gives `unit` of `layer` random weights, and the bias at which it is active on half of `inputs`.
fn redraw<'a>(
    layer: &mut [Row],
    unit: usize,
    inputs: impl Iterator<Item = &'a [f32]>,
    dice: &mut Dice,
) {
    layer.iter_mut().for_each(|row| row[unit] = dice.within(REVIVED_SPREAD));
    let weighted_sum =
        |input: &[f32]| input.iter().zip(&*layer).map(|(x, row)| x * row[unit]).sum();
    let mut sums: Vec<f32> = inputs.map(weighted_sum).collect();
    sums.sort_by(f32::total_cmp);
    layer[layer.len() - 1][unit] = -sums[sums.len() / 2];
}

impl fmt::Display for Sample {
    /// The mean losses of the policy for each stone, and of each output.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mean = |passes: &[Pass], loss: &dyn Fn(&Pass) -> Option<f32>| {
            let losses = || passes.iter().filter_map(loss);
            losses().sum::<f32>() / losses().count() as f32
        };
        let stones = self.0.each_ref().map(|passes| mean(passes, &|pass| pass.policy_loss));
        let outputs = [0, 1, 2].map(|output| mean(&self.0[0], &|pass| pass.output_losses[output]));
        write!(f, "policy {stones:.3?}, outputs {outputs:.4?}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::{self, Schedule};
    use crate::selfplay::SelfPlay;
    use gridplay::connect6::lab::Network;

    fn examples() -> Vec<Example> {
        let network = Network::read(Network::BUILT_IN).unwrap().into();
        (0..4).flat_map(|seed| SelfPlay::new(&network, 200).game(seed).unwrap()).collect()
    }

    #[test]
    fn a_revived_unit_fires_and_changes_no_output() {
        let examples = examples();
        let mut model = Model::read(Network::BUILT_IN).unwrap();
        model.rows[HEADS[1].hidden..=HEADS[1].hidden + 2 * LANES]
            .iter_mut()
            .for_each(|row| row[5] = -0.1);
        let before = Sample::new(&model, &examples).unwrap();
        assert!(dead_units(&before.0[1], |pass| &pass.hidden).any(|unit| unit == 5));
        assert!(before.revive_dead_units(&mut model, &mut Dice::new(1)) >= 1);
        let after = Sample::new(&model, &examples).unwrap();
        assert_eq!(dead_units(&after.0[1], |pass| &pass.hidden).count(), 0);
        let loss =
            |sample: &Sample| sample.0[1].iter().filter_map(|pass| pass.policy_loss).sum::<f32>();
        assert!((loss(&after) / loss(&before) - 1.0).abs() < 0.01);
    }

    #[test]
    fn training_goes_on_from_the_built_in_weights() {
        let examples = examples();
        let mut model = Model::read(Network::BUILT_IN).unwrap();
        let loss = |model: &Model| {
            let [firsts, _] = Sample::new(model, &examples).unwrap().0;
            firsts.iter().filter_map(|pass| pass.policy_loss).sum::<f32>()
        };
        let before = loss(&model);
        fit::fit(
            &mut model,
            &examples,
            Schedule { examples: 8000, rate: 0.004 },
            &mut Dice::new(1),
        )
        .unwrap();
        assert!(loss(&model) < 0.98 * before);
    }
}
