//! Plays the engine against itself, and turns every position that it searches into an example.

use std::sync::Arc;

use anyhow::{Context, Result};
use gridplay::Limits;
use gridplay::connect6::lab::{self, Network};
use gridplay::connect6::{Board, Engine, Point, Turn};
use gridplay_lab::{Dice, is_even, random_opening};

use crate::example::{Example, Findings};

/// Longer games are mostly dead draws, which teach little.
const MAX_STONES: usize = 100;
/// A turn this often is one of the likely ones at random, so that the games show mistakes punished.
const STRAY_CHANCE: f64 = 0.05;
/// The search evaluates mostly positions after turns that it will not choose. Side branches are
/// such positions: how many a turn, from among how many likely turns, and the nodes for each.
const BRANCHES: usize = 4;
const LIKELY_TURNS: usize = 20;
const BRANCH_NODES: u64 = 200;
/// Openings are within this many points of a level game.
const EVEN_POINTS: i64 = 150;
/// The λ of TD(λ): how much of a position's value comes from how the game went on, and not from its
/// own search.
const LAMBDA: f32 = 0.7;

pub struct SelfPlay<'a> {
    network: &'a Arc<Network>,
    engine: Engine,
    /// The engine for side branches.
    glance: Engine,
}

impl<'a> SelfPlay<'a> {
    pub fn new(network: &'a Arc<Network>, nodes: u64) -> Self {
        let [engine, glance] = [nodes, BRANCH_NODES]
            .map(|nodes| lab::quiet_engine(network).limits(Limits::new().nodes(nodes)));
        Self { network, engine, glance }
    }

    /// The examples of one game.
    pub fn game(&self, seed: u64) -> Result<Vec<Example>> {
        let mut dice = Dice::new(seed);
        let mut board = self.opening(&mut dice)?;
        let (mut line, mut branches) = (Vec::new(), Vec::new());
        while board.stones().len() < MAX_STONES {
            let (example, chosen) = examine(&self.engine, &board, false)?;
            let Some(chosen) = chosen else {
                line.push((example, false));
                break;
            };
            let likely = lab::likely_turns(self.network, &board).take(LIKELY_TURNS);
            let mut others: Vec<Turn> = likely.filter(|&other| other != chosen).collect();
            let stray = others.get(dice.below(4)).copied();
            let turn = stray.filter(|_| dice.fraction() < STRAY_CHANCE).unwrap_or(chosen);
            for _ in 0..BRANCHES.min(others.len()) {
                let rank = dice.below(others.len()).min(dice.below(others.len()));
                board.play(others.remove(rank))?;
                branches.push(examine(&self.glance, &board, true)?.0);
                board.undo_turn();
            }
            line.push((example, turn == chosen));
            board.play(turn)?;
        }
        back_up(&mut line);
        Ok(line.into_iter().map(|(example, _)| example).chain(branches).collect())
    }

    /// Mostly the centre of the full board; sometimes a smaller one or another start, to learn the edge.
    fn opening(&self, dice: &mut Dice) -> Result<Board> {
        let empty = Board::new([19, 19, 19, 19, 19, 19, 15, 13][dice.below(8)])?;
        let reach = if dice.below(5) == 0 { 4 } else { 0 };
        let stones = [3, 5, 5, 7][dice.below(4)];
        loop {
            let centre = [(); 2].map(|()| empty.size() / 2 - reach + dice.below(2 * reach + 1));
            let opening = random_opening(&empty, centre, stones, dice);
            if is_even(&self.glance, &opening, EVEN_POINTS) || dice.below(16) == 0 {
                return Ok(opening);
            }
        }
    }
}

/// Searches `board`, and gives the turn to go on with unless the game is decided.
fn examine(engine: &Engine, board: &Board, is_branch: bool) -> Result<(Example, Option<Turn>)> {
    let mover = board.status().to_move().context("the game is over")?;
    if lab::has_quick_win(board, mover) {
        return Ok((Example::new(board, None), None));
    }
    let analysis = engine.best(board)?;
    let (value, turn) = (analysis.choices()[0].win_probability() as f32, analysis.turn());
    let is_in_danger = lab::has_quick_win(board, mover.opponent());
    let outlasts = |stone: Point| {
        let mut board = board.clone();
        is_in_danger && board.place(stone).is_ok() && lab::has_quick_win(&board, mover.opponent())
    };
    let pair = <[Point; 2]>::try_from(turn.points()).ok().filter(|_| value > 1e-6);
    let choice = pair.map(|pair| pair.map(|stone| (stone.into(), outlasts(stone))));
    let example = Example::new(board, Some(Findings { value, is_branch, is_in_danger, choice }));
    Ok((example, Some(turn).filter(|_| analysis.score().points().is_some())))
}

/// TD(λ): from the end of a game back, each value takes in the next if its own choice led there.
fn back_up(line: &mut [(Example, bool)]) {
    let mut later = None;
    for (example, was_played) in line.iter_mut().rev() {
        let Some(Findings { value, .. }) = &mut example.findings else {
            later = Some(1.0);
            continue;
        };
        if let Some(later) = later.filter(|_| *was_played) {
            *value += LAMBDA * (1.0 - later - *value);
        }
        later = Some(*value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_takes_in_later_ones_up_to_a_stray_turn() {
        let example = |value: Option<f32>| {
            let findings =
                |value| Findings { value, is_branch: false, is_in_danger: false, choice: None };
            Example::new(&Board::default(), value.map(findings))
        };
        let line = [(Some(0.2), false), (Some(0.6), true), (Some(0.5), true), (None, false)];
        let mut line = line.map(|(value, was_played)| (example(value), was_played));
        back_up(&mut line);
        let before_the_loss = 0.5 * (1.0 - LAMBDA);
        let expected = [0.2, 0.6 + LAMBDA * (0.4 - before_the_loss), before_the_loss];
        for ((example, _), expected) in line.iter().zip(expected) {
            assert!((example.findings.as_ref().unwrap().value - expected).abs() < 1e-6);
        }
    }
}
