//! Turns examples into lessons, and sums their gradients over a batch.

use anyhow::{Context, Result};
use gridplay::connect6::lab::architecture::POINT_BIAS;

use crate::backprop::{self, Lesson, Loss, Tape, Weights};
use crate::example::Example;
use crate::graph::Graph;
use crate::model::{Model, RECIPES};
use crate::row::{Row, ZERO, add_scaled, swapped};

/// The loss of each output counts this many times the policy's.
const VALUE_WEIGHT: f32 = 8.0;
const ATTACK_WEIGHT: f32 = 1.0;
const DANGER_WEIGHT: f32 = 0.6;
/// A side branch's value and choice rest on one short search, so they count for less.
const BRANCH_WEIGHT: f32 = 0.45;

#[derive(Clone, Debug)]
pub struct Gradient {
    by_table: Vec<[Row; 2]>,
    by_model: Vec<Row>,
    graph: Graph,
    tape: Tape,
}

impl Gradient {
    pub fn new() -> Self {
        Self {
            by_table: vec![[ZERO; 2]; RECIPES.parts.len()],
            by_model: vec![ZERO; RECIPES.rows],
            graph: Graph::default(),
            tape: Tape::default(),
        }
    }

    /// Adds the gradient of one example, and gives the loss at each stone of its turn. `table` is the
    /// model's [`Model::pattern_table`].
    pub fn add(
        &mut self,
        model: &Model,
        table: &[[Row; 2]],
        example: &Example,
    ) -> Result<[Loss; 2]> {
        let Self { by_table, by_model, graph, tape } = self;
        let table = (table.as_flattened(), by_table.as_flattened_mut());
        let weights = &mut Weights { model: (&model.rows, by_model), table };
        let mut board = example.board()?;
        let mover = board.status().to_move().context("the game is over")?;
        graph.set(&board, mover);
        let Some(findings) = &example.findings else {
            let outputs = [None, Some((1.0, ATTACK_WEIGHT)), None];
            let lesson = &mut Lesson { outputs, ..Lesson::default() };
            return Ok([backprop::learn(weights, tape, graph, lesson), Loss::default()]);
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
        let mut losses = [backprop::learn(weights, tape, graph, &mut lesson), Loss::default()];

        let Some(&likeliest) = lesson.chosen.first() else { return Ok(losses) };
        choice.sort_by_key(|&(stone, _)| graph.open_spot(stone) != Some(likeliest));
        let (first, danger_lasts) = choice[0];
        board.place(first)?;
        graph.set(&board, mover);
        if !graph.must_block {
            let (outputs, chosen) =
                ([None, None, danger(danger_lasts)], graph.open_spot(choice[1].0));
            let lesson =
                &mut Lesson { stone: 1, outputs, chosen: Vec::from_iter(chosen), ..lesson };
            losses[1] = backprop::learn(weights, tape, graph, lesson);
        }
        Ok(losses)
    }

    /// The gradient of the loss on `examples`, by each of the model's rows.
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
        for ([as_mover, as_opponent], parts) in self.by_table.iter_mut().zip(&RECIPES.parts) {
            add_scaled(as_mover, &swapped(as_opponent), 1.0);
            for &(part, factor) in parts {
                add_scaled(&mut self.by_model[part], as_mover, factor);
            }
        }
        // The engine does not swap the bias with the mover, so its halves must stay equal.
        let mirrored = swapped(&self.by_model[POINT_BIAS]);
        add_scaled(&mut self.by_model[POINT_BIAS], &mirrored, 1.0);
        Ok(&self.by_model)
    }
}
