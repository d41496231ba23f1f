//! The network's loss on one example, and its gradient.

use std::array;

use gridplay::connect6::Point;
use gridplay::connect6::lab::architecture::{
    FEATURE_ONE, HIDDEN, LANES, MAX_FEATURE, OUTPUTS, POOL_DIVISOR,
};
use gridplay::connect6::lab::patterns::Strip;
use multiversion::multiversion;

use crate::examples::Example;
use crate::model::{
    HEADS, Model, OUTPUT_BIAS, OUTPUT_WEIGHTS, POINT_BIAS, RECIPES, Row, add_scaled, swapped,
};

/// The loss of each output counts this many times the policy's.
const LOSS_WEIGHTS: [f32; OUTPUTS] = [6.0, 1.0, 0.7];
/// A side branch's value rests on one short search, so it counts for less.
const BRANCH_WEIGHT: f32 = 0.4;
const CEILING: f32 = MAX_FEATURE as f32 / FEATURE_ONE as f32;

/// Cross-entropies in nats; an output's less that of a perfect one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    pub policy: f32,
    pub outputs: [f32; OUTPUTS],
}

/// An empty point that sees a stone or may be played.
#[derive(Clone, Debug)]
struct Spot {
    /// The first `row_count` are its rows in [`Model::pattern_table`], but for those that are zero.
    rows: [u16; 8],
    row_count: usize,
    is_allowed: bool,
    /// The probability that the policy should give it.
    target: f32,
    features: Row,
    logit: f32,
}

/// Sums gradients over a batch.
#[derive(Clone, Debug)]
pub struct Gradient {
    by_table: Vec<[Row; 2]>,
    by_model: Vec<Row>,
    spots: Vec<Spot>,
}

impl Gradient {
    pub fn new(model: &Model) -> Self {
        let by_table = vec![[[0.0; LANES]; 2]; RECIPES.parts.len()];
        Self { by_table, by_model: vec![[0.0; LANES]; model.rows.len()], spots: Vec::new() }
    }

    /// Adds the gradient of one example. `table` is the model's [`Model::pattern_table`].
    pub fn add(&mut self, model: &Model, table: &[[Row; 2]], example: &Example) -> Loss {
        find_spots(example, &mut self.spots);
        propagate(self, &model.rows, table.as_flattened(), example)
    }

    /// The gradient of the loss on `examples`, by each of the model's rows.
    pub fn of(&mut self, model: &Model, table: &[[Row; 2]], examples: &[&Example]) -> &[Row] {
        self.by_table.fill([[0.0; LANES]; 2]);
        self.by_model.fill([0.0; LANES]);
        for example in examples {
            self.add(model, table, example);
        }
        for ([as_mover, as_opponent], parts) in self.by_table.iter_mut().zip(&RECIPES.parts) {
            add_scaled(as_mover, &swapped(as_opponent), 1.0);
            parts
                .iter()
                .for_each(|&(part, factor)| add_scaled(&mut self.by_model[part], as_mover, factor));
        }
        // The engine does not swap the bias with the mover, so its halves must stay equal.
        let mirrored = swapped(&self.by_model[POINT_BIAS]);
        add_scaled(&mut self.by_model[POINT_BIAS], &mirrored, 1.0);
        &self.by_model
    }
}

fn find_spots(example: &Example, spots: &mut Vec<Spot>) {
    let size = usize::from(example.size);
    let chosen = example.chosen.as_ref().map_or(&[][..], |turn| turn.points());
    let lines = |x: usize, y: usize| {
        [(y, x), (x, y), (x + size - y, x), (x + y, x)].into_iter().enumerate()
    };
    let mut strips = [[Strip::WALL; 40]; 4];
    for (direction, (line, place)) in (0..size * size).flat_map(|at| lines(at % size, at / size)) {
        strips[direction][line] = strips[direction][line].cleared(place);
    }
    let (mut taken, mut near) = ([0_u32; 19], [0_u32; 22]);
    for (number, stone) in example.stones.iter().enumerate() {
        for (direction, (line, place)) in lines(stone.x(), stone.y()) {
            strips[direction][line] =
                strips[direction][line].with_stone(place, number.div_ceil(2) % 2);
        }
        taken[stone.y()] |= 1 << stone.x();
        near[stone.y().saturating_sub(3)..=stone.y() + 3]
            .iter_mut()
            .for_each(|row| *row |= 0x7f << stone.x() >> 3);
    }
    let mover = example.mover.index();
    let row_of = &RECIPES.row_of;
    spots.clear();
    for point in (0..size).flat_map(|y| (0..size).filter_map(move |x| Point::new(x, y))) {
        let (x, y) = (point.x(), point.y());
        if taken[y] >> x & 1 == 1 {
            continue;
        }
        let (mut rows, mut row_count) = ([0; 8], 0);
        for (direction, (line, place)) in lines(x, y) {
            let patterns = strips[direction][line].patterns(place);
            for is_opponent in 0..2 {
                let row = row_of[patterns[mover ^ is_opponent]];
                rows[row_count] = 2 * row + is_opponent as u16;
                row_count += usize::from(row != 0);
            }
        }
        let target = f32::from(chosen.contains(&point)) / chosen.len().max(1) as f32;
        let is_open = if example.allowed.is_empty() {
            near[y] >> x & 1 == 1
        } else {
            example.allowed.contains(&point)
        };
        let is_allowed = is_open && !chosen.is_empty() || target > 0.0;
        if is_allowed || row_count > 0 {
            spots.push(Spot {
                rows,
                row_count,
                is_allowed,
                target,
                features: [0.0; LANES],
                logit: 0.0,
            });
        }
    }
}

/// Runs the network forwards over the spots, then the loss backwards into `gradient`.
#[multiversion(targets("x86_64+avx2+fma"))]
fn propagate(gradient: &mut Gradient, model: &[Row], table: &[Row], example: &Example) -> Loss {
    let Gradient { by_table, by_model, spots } = gradient;
    let by_table = by_table.as_flattened_mut();
    let [hidden_layer, policy_layer] = HEADS[usize::from(example.is_second_stone)];
    let share = 1.0 / POOL_DIVISOR as f32;

    let mut pooled = [0.0; LANES];
    for spot in spots.iter_mut() {
        let mut sum = model[POINT_BIAS];
        for &row in &spot.rows[..spot.row_count] {
            add_scaled(&mut sum, &table[usize::from(row)], 1.0);
        }
        for (feature, sum) in spot.features.iter_mut().zip(&sum) {
            *feature = sum.clamp(0.0, CEILING);
        }
        add_scaled(&mut pooled, &spot.features, share);
    }
    let hidden = layer(model, hidden_layer, &pooled).map(|sum| sum.max(0.0));
    let (mut loss, mut policy_weights, mut by_hidden) =
        (Loss::default(), [0.0; LANES], [0.0; LANES]);
    if example.chosen.is_some() {
        policy_weights = layer(model, policy_layer, &hidden);
        let by_weights;
        (loss.policy, by_weights) = policy_loss(spots, &policy_weights);
        by_hidden = layer_backwards(model, by_model, policy_layer, &hidden, &by_weights);
    }
    loss.outputs = output_loss(model, by_model, (&hidden, &mut by_hidden), example);
    let by_hidden = array::from_fn(|unit| if hidden[unit] > 0.0 { by_hidden[unit] } else { 0.0 });
    let by_pooled = layer_backwards(model, by_model, hidden_layer, &pooled, &by_hidden);

    for spot in spots.iter() {
        let mut by_sum = [0.0; LANES];
        add_scaled(&mut by_sum, &by_pooled, share);
        add_scaled(&mut by_sum, &policy_weights, spot.logit);
        for (slope, &feature) in by_sum.iter_mut().zip(&spot.features) {
            *slope *= f32::from((feature > 0.0) & (feature < CEILING));
        }
        add_scaled(&mut by_model[POINT_BIAS], &by_sum, 1.0);
        for &row in &spot.rows[..spot.row_count] {
            add_scaled(&mut by_table[usize::from(row)], &by_sum, 1.0);
        }
    }
    loss
}

/// The loss of each output that has a target. It adds to the gradient by the `hidden` units.
#[inline(always)]
fn output_loss(
    model: &[Row],
    by_model: &mut [Row],
    (hidden, by_hidden): (&Row, &mut Row),
    example: &Example,
) -> [f32; OUTPUTS] {
    let mut losses = [0.0; OUTPUTS];
    for (index, target) in example.targets.into_iter().enumerate() {
        let Some(target) = target else { continue };
        let weights = &model[OUTPUT_WEIGHTS + index];
        let logit = model[OUTPUT_BIAS][index] + dot(weights, hidden);
        let guess = 1.0 / (1.0 + (-logit.clamp(-20.0, 20.0)).exp());
        let surprise = |p: f32, q: f32| p * (p.max(1e-9) / q.max(1e-9)).ln();
        losses[index] = surprise(target, guess) + surprise(1.0 - target, 1.0 - guess);
        let trust = if index == 0 && example.is_branch { BRANCH_WEIGHT } else { 1.0 };
        let by_logit = trust * LOSS_WEIGHTS[index] * (guess - target);
        by_model[OUTPUT_BIAS][index] += by_logit;
        add_scaled(&mut by_model[OUTPUT_WEIGHTS + index], hidden, by_logit);
        add_scaled(by_hidden, weights, by_logit);
    }
    losses
}

/// The loss of a softmax over the allowed spots, and its gradient by `policy_weights`. Each spot's `logit`
/// is left holding the gradient by that logit.
#[inline(always)]
fn policy_loss(spots: &mut [Spot], policy_weights: &Row) -> (f32, Row) {
    let (mut top, mut total, mut loss) = (f32::MIN, 0.0, 0.0);
    for spot in spots.iter_mut().filter(|spot| spot.is_allowed) {
        spot.logit = dot(&spot.features, policy_weights);
        top = top.max(spot.logit);
    }
    for spot in spots.iter_mut().filter(|spot| spot.is_allowed) {
        loss += spot.target * (top - spot.logit);
        // The floor keeps denormal numbers, which are slow, out of the gradients.
        spot.logit = (spot.logit - top).max(-30.0).exp();
        total += spot.logit;
    }
    let mut by_policy_weights = [0.0; LANES];
    for spot in spots.iter_mut().filter(|spot| spot.is_allowed) {
        spot.logit = spot.logit / total - spot.target;
        add_scaled(&mut by_policy_weights, &spot.features, spot.logit);
    }
    (loss + f32::max(total, 1.0).ln(), by_policy_weights)
}

#[inline(always)]
fn layer(model: &[Row], first: usize, input: &Row) -> Row {
    let mut output = model[first + HIDDEN];
    for (unit, weights) in output.iter_mut().zip(&model[first..]) {
        *unit += dot(weights, input);
    }
    output
}

/// Adds a layer's gradient to `by_model`, and returns the gradient by its input.
#[inline(always)]
fn layer_backwards(
    model: &[Row],
    by_model: &mut [Row],
    first: usize,
    input: &Row,
    by_output: &Row,
) -> Row {
    let mut by_input = [0.0; LANES];
    for (unit, &by_unit) in by_output.iter().enumerate().filter(|(_, by_unit)| **by_unit != 0.0) {
        by_model[first + HIDDEN][unit] += by_unit;
        add_scaled(&mut by_model[first + unit], input, by_unit);
        add_scaled(&mut by_input, &model[first + unit], by_unit);
    }
    by_input
}

/// Summed in eight lanes, which floating point does not allow the compiler to do by itself.
#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.chunks_exact(8).zip(b.chunks_exact(8)) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use gridplay::connect6::BLACK;
    use gridplay::connect6::lab::Network;
    use gridplay::connect6::lab::architecture::DENSE_ROWS;

    #[test]
    fn agrees_with_finite_differences() {
        let board = "j10 k11 l10 j9 i9 k9 h8".parse().unwrap();
        let (chosen, targets) = ("j11 h9".parse().ok(), [Some(0.1), Some(1.0), Some(1.0)]);
        let example = Example { chosen, targets, ..Example::blank(0, &board, BLACK) };
        let model = Model::read(Network::BUILT_IN).unwrap();
        let gradient =
            Gradient::new(&model).of(&model, &model.pattern_table(), &[&example]).to_vec();
        let [hidden, policy] = HEADS[0];
        for first in [OUTPUT_WEIGHTS, hidden, policy, DENSE_ROWS, RECIPES.first_own] {
            let weights =
                (first..first + HIDDEN).flat_map(|row| (0..LANES).map(move |lane| (row, lane)));
            let (row, lane) =
                weights.max_by_key(|&(row, lane)| gradient[row][lane].abs().to_bits()).unwrap();
            let [above, below] = [2e-4, -2e-4].map(|step| {
                let mut model = model.clone();
                model.rows[row][lane] += step;
                let loss = Gradient::new(&model).add(&model, &model.pattern_table(), &example);
                loss.policy
                    + (0..OUTPUTS).map(|at| LOSS_WEIGHTS[at] * loss.outputs[at]).sum::<f32>()
            });
            let (slope, claimed) = ((above - below) / 4e-4, gradient[row][lane]);
            assert!((slope - claimed).abs() < 0.05 * slope.abs(), "row {row}: {slope} {claimed}");
        }
    }
}
