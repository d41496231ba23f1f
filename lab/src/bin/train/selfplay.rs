//! Plays the engine against itself, and turns every position that it searches into an example.

use std::sync::Arc;

use anyhow::{Context, Result};
use gridplay::Limits;
use gridplay::connect6::lab::{self, Network};
use gridplay::connect6::{Board, Engine, Point, Turn};
use gridplay_lab::{Dice, is_even, random_opening};

use crate::example::{Example, Findings};

/// A game is cut off at this many stones. Longer games are mostly dead draws, which teach little.
const MAX_STONES: usize = 100;
/// Exploration: the chance that a random likely turn is played in place of the best one, so that the
/// games show mistakes being punished.
const STRAY_CHANCE: f64 = 0.05;
/// The number of side branches for each turn of a game: positions after turns that were not chosen.
/// A search evaluates mostly such positions, so the network must know them too.
const BRANCHES: usize = 4;
/// Turns other than the best, for exploration and for extra training positions, are drawn from this
/// many of the policy's likeliest turns.
const LIKELY_TURNS: usize = 20;
/// The node limit of the search that labels a side branch: a position after a turn that was not
/// chosen.
const BRANCH_NODES: u64 = 200;
/// A random self-play opening counts as balanced if its score is within this many points of 0,
/// which is a winning chance of 32 to 68%. Most unbalanced openings are drawn again.
const EVEN_POINTS: i64 = 150;
/// The λ of TD(λ): how much of a position's value comes from how the game went on, and not from its
/// own search.
const LAMBDA: f32 = 0.7;

pub struct SelfPlay<'a> {
    network: &'a Arc<Network>,
    engine: Engine,
    /// The engine with the smaller node limit. It labels the positions after turns that were not
    /// chosen, and tests openings for balance.
    branch_engine: Engine,
}

impl<'a> SelfPlay<'a> {
    pub fn new(network: &'a Arc<Network>, nodes: u64) -> Self {
        let [engine, branch_engine] = [nodes, BRANCH_NODES]
            .map(|nodes| lab::quiet_engine(network).limits(Limits::new().nodes(nodes)));
        Self { network, engine, branch_engine }
    }

    /// Plays the game that `seed` stands for, and returns its examples.
    pub fn game(&self, seed: u64) -> Result<Vec<Example>> {
        let mut dice = Dice::new(seed);
        let mut board = self.opening(&mut dice)?;
        let mut line = Vec::new();
        let mut branches = Vec::new();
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
                branches.push(examine(&self.branch_engine, &board, true)?.0);
                board.undo_turn();
            }
            line.push((example, turn == chosen));
            board.play(turn)?;
        }
        back_up(&mut line);
        Ok(line.into_iter().map(|(example, _)| example).chain(branches).collect())
    }

    /// A random opening, mostly at the centre of the full board. Some are on a smaller board or off
    /// centre, so that the network learns about the edge.
    fn opening(&self, dice: &mut Dice) -> Result<Board> {
        let empty = Board::new([19, 19, 19, 19, 19, 19, 15, 13][dice.below(8)])?;
        let reach = if dice.below(5) == 0 { 4 } else { 0 };
        let stones = [3, 5, 5, 7][dice.below(4)];
        loop {
            let centre = [(); 2].map(|()| empty.size() / 2 - reach + dice.below(2 * reach + 1));
            let opening = random_opening(&empty, centre, stones, dice);
            if is_even(&self.branch_engine, &opening, EVEN_POINTS) || dice.below(16) == 0 {
                return Ok(opening);
            }
        }
    }
}

/// Searches `board`, and returns it as a labelled example, with the best turn unless the game is
/// decided.
fn examine(engine: &Engine, board: &Board, is_branch: bool) -> Result<(Example, Option<Turn>)> {
    let mover = board.status().to_move().context("the game is over")?;
    if lab::has_quick_win(board, mover) {
        return Ok((Example::new(board, None), None));
    }
    let analysis = engine.best(board)?;
    let value = analysis.choices()[0].win_probability() as f32;
    let turn = analysis.turn();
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

/// Replaces the search values of a game by TD(λ) returns, from the last position back. Each
/// position's flag says whether its best turn was played. If not, the position keeps its search
/// value.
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
