//! The network's loss on one example, and its gradient.

use std::array;

use gridplay::connect6::Point;
use multiversion::multiversion;

use crate::games::Example;
use crate::model::{GUESS_BIAS, HEADS, Model, POINT_BIAS, RECIPES, Row, VALUE, add_scaled};
use crate::patterns::Strip;
use crate::shape::{CHANNELS, FEATURE_ONE, GUESSES, LANES, MAX_FEATURE, POOL_DIVISOR};

/// The loss of each guess counts this many times the policy's.
const GUESS_WEIGHTS: [f32; GUESSES] = [6.0, 2.0, 1.5];
const CEILING: f32 = MAX_FEATURE as f32 / FEATURE_ONE as f32;

/// Cross-entropies in nats; a guess's less that of a perfect one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    pub policy: f32,
    pub guesses: [f32; GUESSES],
}

/// An empty point that sees a stone or may be played.
#[derive(Clone, Debug)]
struct Spot {
    /// The first `row_count` are its rows in [`Gradient::table`], but for those that are zero.
    rows: [u16; 8],
    row_count: usize,
    is_allowed: bool,
    /// The probability that the policy should give it.
    target: f32,
    features: Row,
    logit: f32,
}

/// Sums gradients over a batch.
#[derive(Debug)]
pub struct Gradient {
    /// Each pattern's row twice: as the mover's, then with its halves swapped as the opponent's.
    table: Vec<Row>,
    by_table: Vec<Row>,
    by_model: Vec<Row>,
    spots: Vec<Spot>,
}

impl Gradient {
    pub fn new(model: &Model) -> Self {
        let table: Vec<Row> =
            model.pattern_rows().iter().flat_map(|row| [*row, swapped(row)]).collect();
        Self {
            by_table: vec![[0.0; LANES]; table.len()],
            table,
            by_model: vec![[0.0; LANES]; model.rows.len()],
            spots: Vec::new(),
        }
    }

    pub fn add(&mut self, model: &Model, example: &Example) -> Loss {
        find_spots(example, &mut self.spots);
        propagate(self, &model.rows, example)
    }

    /// The gradient by each of the model's rows.
    pub fn finish(mut self) -> Vec<Row> {
        for (row, parts) in RECIPES.parts.iter().enumerate() {
            let mut sum = self.by_table[2 * row];
            add_scaled(&mut sum, &swapped(&self.by_table[2 * row + 1]), 1.0);
            parts
                .iter()
                .for_each(|&(part, factor)| add_scaled(&mut self.by_model[part], &sum, factor));
        }
        // The engine does not swap the bias with the mover, so its halves must stay equal.
        let bias = &mut self.by_model[POINT_BIAS];
        *bias = array::from_fn(|lane| bias[lane] + bias[(lane + CHANNELS) % LANES]);
        self.by_model
    }
}

fn swapped(row: &Row) -> Row {
    array::from_fn(|lane| row[(lane + CHANNELS) % LANES])
}

fn find_spots(example: &Example, spots: &mut Vec<Spot>) {
    let size = example.size;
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
        let target =
            f32::from(example.chosen.contains(&point)) / example.chosen.len().max(1) as f32;
        let is_open = if example.allowed.is_empty() {
            near[y] >> x & 1 == 1
        } else {
            example.allowed.contains(&point)
        };
        let is_allowed = is_open && !example.chosen.is_empty() || target > 0.0;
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
fn propagate(gradient: &mut Gradient, model: &[Row], example: &Example) -> Loss {
    let Gradient { table, by_table, by_model, spots } = gradient;
    let head = HEADS[usize::from(example.is_second_stone)];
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
    let hidden = layer(model, (head.hidden, head.hidden_bias), &pooled).map(|unit| unit.max(0.0));
    let taste = layer(model, (head.policy, head.policy_bias), &hidden);

    let (policy, by_taste) = policy_loss(spots, &taste);
    let mut loss = Loss { policy, guesses: [0.0; GUESSES] };
    let mut by_hidden =
        layer_backwards(model, by_model, (head.policy, head.policy_bias), &hidden, &by_taste);
    for (index, target) in example.truths.into_iter().enumerate() {
        let Some(target) = target else { continue };
        let weights = &model[VALUE + index];
        let logit = model[GUESS_BIAS][index] + dot(weights, &hidden);
        let guess = 1.0 / (1.0 + (-logit.clamp(-20.0, 20.0)).exp());
        let surprise = |p: f32, q: f32| p * (p.max(1e-9) / q.max(1e-9)).ln();
        loss.guesses[index] = surprise(target, guess) + surprise(1.0 - target, 1.0 - guess);
        let by_logit = GUESS_WEIGHTS[index] * (guess - target);
        by_model[GUESS_BIAS][index] += by_logit;
        add_scaled(&mut by_model[VALUE + index], &hidden, by_logit);
        add_scaled(&mut by_hidden, weights, by_logit);
    }
    let by_hidden = array::from_fn(|unit| if hidden[unit] > 0.0 { by_hidden[unit] } else { 0.0 });
    let by_pooled =
        layer_backwards(model, by_model, (head.hidden, head.hidden_bias), &pooled, &by_hidden);

    for spot in spots.iter() {
        let mut by_sum = [0.0; LANES];
        add_scaled(&mut by_sum, &by_pooled, share);
        add_scaled(&mut by_sum, &taste, spot.logit);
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

/// The loss of a softmax over the allowed spots, and its gradient by `taste`. Each spot's `logit`
/// is left holding the gradient by that logit.
#[inline(always)]
fn policy_loss(spots: &mut [Spot], taste: &Row) -> (f32, Row) {
    let (mut top, mut total, mut loss) = (f32::MIN, 0.0, 0.0);
    for spot in spots.iter_mut().filter(|spot| spot.is_allowed) {
        spot.logit = dot(&spot.features, taste);
        top = top.max(spot.logit);
    }
    for spot in spots.iter_mut().filter(|spot| spot.is_allowed) {
        loss += spot.target * (top - spot.logit);
        // The floor keeps denormal numbers, which are slow, out of the gradients.
        spot.logit = (spot.logit - top).max(-30.0).exp();
        total += spot.logit;
    }
    let mut by_taste = [0.0; LANES];
    for spot in spots.iter_mut().filter(|spot| spot.is_allowed) {
        spot.logit = spot.logit / total - spot.target;
        add_scaled(&mut by_taste, &spot.features, spot.logit);
    }
    (loss + f32::max(total, 1.0).ln(), by_taste)
}

#[inline(always)]
fn layer(model: &[Row], (weights, bias): (usize, usize), input: &Row) -> Row {
    let mut output = model[bias];
    for (unit, weights) in output.iter_mut().zip(&model[weights..]) {
        *unit += dot(weights, input);
    }
    output
}

/// Adds a layer's gradient to `by_model`, and returns the gradient by its input.
#[inline(always)]
fn layer_backwards(
    model: &[Row],
    by_model: &mut [Row],
    (weights, bias): (usize, usize),
    input: &Row,
    by_output: &Row,
) -> Row {
    let mut by_input = [0.0; LANES];
    for (unit, &by_unit) in by_output.iter().enumerate() {
        by_model[bias][unit] += by_unit;
        add_scaled(&mut by_model[weights + unit], input, by_unit);
        add_scaled(&mut by_input, &model[weights + unit], by_unit);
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
    use crate::model::DENSE_ROWS;

    #[test]
    fn agrees_with_finite_differences() {
        let points = |text: &str| text.split(' ').map(|point| point.parse().unwrap()).collect();
        let stones = points("j10 k11 l10 j9 i9 k9 h8");
        let example = Example {
            game: 0,
            size: 19,
            stones,
            allowed: vec![],
            chosen: points("j11 h9"),
            mover: gridplay::connect6::BLACK,
            is_second_stone: false,
            truths: [Some(0.8), Some(0.0), Some(1.0)],
        };
        let model = Model::beginner();
        let mut gradient = Gradient::new(&model);
        gradient.add(&model, &example);
        let gradient = gradient.finish();
        for (row, lane) in [
            (VALUE, 1),
            (GUESS_BIAS, 2),
            (HEADS[0].hidden, 0),
            (HEADS[0].policy, 0),
            (DENSE_ROWS, 0),
            (DENSE_ROWS + 1, 0),
        ] {
            let [above, below] = [1e-3, -1e-3].map(|step| {
                let mut model = model.clone();
                model.rows[row][lane] += step;
                let loss = Gradient::new(&model).add(&model, &example);
                loss.policy
                    + (0..GUESSES).map(|at| GUESS_WEIGHTS[at] * loss.guesses[at]).sum::<f32>()
            });
            let slope = (above - below) / 2e-3;
            assert!(
                slope.abs() > 0.01 && (slope - gradient[row][lane]).abs() < 0.03 * slope.abs(),
                "row {row}"
            );
        }
    }
}
