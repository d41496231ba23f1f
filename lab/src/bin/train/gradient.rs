//! Turns examples into training targets, and sums their gradients over a batch.

use anyhow::{Context, Result};
use gridplay::connect6::lab::architecture::POINT_BIAS;

use crate::backprop::{self, Lesson, Pass, Tape, Weights};
use crate::example::Example;
use crate::graph::Graph;
use crate::model::{FACTORS, Model};
use crate::row::{Row, ZERO, add_scaled, swapped};

/// The weight of the value loss, relative to 1 for the policy loss. Unweighted, the value loss is
/// some 50 times smaller than the policy loss.
const VALUE_WEIGHT: f32 = 16.0;
/// The weight of the loss on whether the side to move has a win by double threats.
const ATTACK_WEIGHT: f32 = 1.0;
/// The weight of the loss on whether the opponent threatens a win by double threats.
const DANGER_WEIGHT: f32 = 0.6;
/// The factor on the value and policy losses of a position off the game's main line, whose labels
/// come from just one short search.
const BRANCH_WEIGHT: f32 = 0.45;

/// One thread's sum of gradients, with its buffers. The alignment prevents false sharing.
#[derive(Clone, Debug)]
#[repr(align(128))]
pub struct Gradient {
    by_table: Vec<[Row; 2]>,
    by_model: Vec<Row>,
    graph: Graph,
    tape: Tape,
}

impl Gradient {
    pub fn new() -> Self {
        Self {
            by_table: vec![[ZERO; 2]; FACTORS.parts.len()],
            by_model: vec![ZERO; FACTORS.rows],
            graph: Graph::default(),
            tape: Tape::default(),
        }
    }

    /// Adds the gradient of one example. Returns the forward pass for the turn's first stone, and
    /// that for its second if the example trains it too. `table` is the model's
    /// [`Model::pattern_table`].
    pub fn add(
        &mut self,
        model: &Model,
        table: &[[Row; 2]],
        example: &Example,
    ) -> Result<Vec<Pass>> {
        let Self { by_table, by_model, graph, tape } = self;
        let table = (table.as_flattened(), by_table.as_flattened_mut());
        let weights = &mut Weights { model: (&model.rows, by_model), table };
        let mut board = example.board()?;
        let mover = board.status().to_move().context("the game is over")?;
        graph.set(&board, mover);
        let Some(findings) = &example.findings else {
            let outputs = [None, Some((1.0, ATTACK_WEIGHT)), None];
            let lesson = &mut Lesson { outputs, ..Lesson::default() };
            return Ok(vec![backprop::learn(weights, tape, graph, lesson)]);
        };

        let trust = if findings.is_branch { BRANCH_WEIGHT } else { 1.0 };
        let danger = |is_there: bool| Some((is_there.into(), DANGER_WEIGHT));
        let value = Some((findings.value, trust * VALUE_WEIGHT));
        let choice =
            findings.choice.iter().flatten().map(|(stone, last)| Ok((stone.point()?, *last)));
        let mut choice = choice.collect::<Result<Vec<_>>>()?;
        let mut lesson = Lesson {
            stone: 0,
            outputs: [value, Some((0.0, ATTACK_WEIGHT)), danger(findings.is_in_danger)],
            chosen: choice.iter().filter_map(|&(stone, _)| graph.open_spot(stone)).collect(),
            policy_weight: trust,
        };
        let mut passes = vec![backprop::learn(weights, tape, graph, &mut lesson)];

        let Some(&likeliest) = lesson.chosen.first() else { return Ok(passes) };
        choice.sort_by_key(|&(stone, _)| graph.open_spot(stone) != Some(likeliest));
        let (first, danger_lasts) = choice[0];
        board.place(first)?;
        graph.set(&board, mover);
        if !graph.must_block {
            let outputs = [None, None, danger(danger_lasts)];
            let chosen = graph.open_spot(choice[1].0);
            let lesson =
                &mut Lesson { stone: 1, outputs, chosen: Vec::from_iter(chosen), ..lesson };
            passes.push(backprop::learn(weights, tape, graph, lesson));
        }
        Ok(passes)
    }

    /// The gradient of the total loss on `examples`, laid out like the model's rows of weights.
    pub fn of(
        &mut self,
        model: &Model,
        table: &[[Row; 2]],
        examples: &[&Example],
    ) -> Result<&[Row]> {
        self.by_table.fill([ZERO; 2]);
        self.by_model.fill(ZERO);
        for example in examples {
            self.add(model, table, example)?;
        }
        for ([as_mover, as_opponent], parts) in self.by_table.iter_mut().zip(&FACTORS.parts) {
            add_scaled(as_mover, &swapped(as_opponent), 1.0);
            for &(part, factor) in parts {
                add_scaled(&mut self.by_model[part], as_mover, factor);
            }
        }
        // The bias row that all points share has two halves. They are for the mover and the
        // opponent here, but for Black and White in the engine. So they must stay equal, and get
        // the same gradient.
        let mirrored = swapped(&self.by_model[POINT_BIAS]);
        add_scaled(&mut self.by_model[POINT_BIAS], &mirrored, 1.0);
        Ok(&self.by_model)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::example::Findings;
    use gridplay::connect6::lab::Network;
    use gridplay::connect6::lab::architecture::{
        DENSE_ROWS, HEADS, LANES, OUTPUT_WEIGHTS, SEGMENT_BIASES, VALUE_LAYER,
    };
    use gridplay::connect6::{Board, Evaluator, Point};

    fn board() -> Board {
        "j10 k11 l10 j9 i9 k9 h8".parse().unwrap()
    }

    fn example(stones: [Point; 2]) -> Example {
        let choice = Some(stones.map(|stone| (stone.into(), true)));
        let findings = Findings { value: 0.1, is_branch: false, is_in_danger: true, choice };
        Example::new(&board(), Some(findings))
    }

    fn passes(model: &Model, example: &Example) -> Vec<Pass> {
        Gradient::new().add(model, &model.pattern_table(), example).unwrap()
    }

    #[test]
    fn the_model_rates_stones_as_the_engine_does() {
        let likely = Evaluator::new().stone_probabilities(&board());
        let model = Model::read(Network::BUILT_IN).unwrap();
        for &(stone, probability) in &likely[..4] {
            let loss = passes(&model, &example([stone, likely[20].0]))[0].policy_loss.unwrap();
            assert!((f64::from(loss) + probability.ln()).abs() < 0.15, "{loss} {probability}");
        }
    }

    #[test]
    fn agrees_with_finite_differences() {
        let example = example(["j11", "h9"].map(|stone| stone.parse().unwrap()));
        let model = Model::read(Network::BUILT_IN).unwrap();
        let gradient =
            Gradient::new().of(&model, &model.pattern_table(), &[&example]).unwrap().to_vec();
        let total = |pass: Pass| {
            let outputs =
                pass.output_losses.into_iter().zip([VALUE_WEIGHT, ATTACK_WEIGHT, DANGER_WEIGHT]);
            pass.policy_loss.unwrap()
                + outputs.map(|(loss, by)| loss.unwrap_or(0.0) * by).sum::<f32>()
        };
        let mut firsts = vec![SEGMENT_BIASES];
        firsts.extend(
            HEADS.iter().flat_map(|head| [head.hidden, head.policies[0], head.policies[1]]),
        );
        firsts.extend([VALUE_LAYER, OUTPUT_WEIGHTS, DENSE_ROWS, FACTORS.first_own, FACTORS.rows]);
        for part in firsts.windows(2) {
            let weights =
                (part[0]..part[1]).flat_map(|row| (0..LANES).map(move |lane| (row, lane)));
            let (row, lane) =
                weights.max_by_key(|&(row, lane)| gradient[row][lane].abs().to_bits()).unwrap();
            let [above, below] = [2e-4, -2e-4].map(|step| {
                let mut model = model.clone();
                model.rows[row][lane] += step;
                passes(&model, &example).into_iter().map(total).sum::<f32>()
            });
            let (slope, claimed) = ((above - below) / 4e-4, gradient[row][lane]);
            assert!((slope - claimed).abs() < 0.05 * slope.abs(), "row {row}: {slope} {claimed}");
        }
    }
}
