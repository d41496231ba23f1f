//! Turns the games that `selfplay` wrote into examples to learn from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use gridplay::Player;
use gridplay::connect6::lab::architecture::OUTPUTS;
use gridplay::connect6::lab::has_quick_win;
use gridplay::connect6::{Board, Point, Run, Turn};
use gridplay_lab::win_chance;
use rayon::prelude::*;

/// The λ of TD(λ): how much of a position's value comes from how the game went on, and not from its
/// own search.
const LAMBDA: f32 = 0.8;

/// A position, and what is known about it.
#[derive(Clone, Debug)]
pub struct Example {
    pub game: u32,
    pub size: u8,
    pub stones: Box<[Point]>,
    pub mover: Player,
    pub is_second_stone: bool,
    /// Whether its value comes from a short search alone.
    pub is_branch: bool,
    /// The stones that may come next, if a threat restricts them.
    pub allowed: Box<[Point]>,
    /// The stones that the search chose, each as good as the other.
    pub chosen: Option<Turn>,
    /// What each of the [`OUTPUTS`] should be, where that is known.
    pub targets: [Option<f32>; OUTPUTS],
}

impl Example {
    pub fn blank(game: u32, board: &Board, mover: Player) -> Self {
        Self {
            game,
            size: board.size() as u8,
            stones: board.stones().into(),
            mover,
            is_second_stone: false,
            is_branch: false,
            allowed: Box::default(),
            chosen: None,
            targets: [None; OUTPUTS],
        }
    }

    /// The position with its targets. A win that the threat search finds is no part of the value.
    fn valued(game: u32, board: &Board, value: f32) -> Result<Self> {
        let mover = board.status().to_move().context("the game is over")?;
        let targets = if value > 0.99 && has_quick_win(board, mover) {
            [None, Some(1.0), None]
        } else {
            [value, 0.0, has_quick_win(board, mover.opponent()).into()].map(Some)
        };
        Ok(Self { targets, ..Self::blank(game, board, mover) })
    }
}

pub fn read(path: &Path) -> Result<Vec<Example>> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let games: Vec<_> = (1..).zip(text.lines()).collect();
    let games = games.into_par_iter().map(|(number, line)| {
        read_game(line, number).with_context(|| format!("{}, line {number}", path.display()))
    });
    Ok(games.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn read_game(line: &str, game: u32) -> Result<Vec<Example>> {
    let mut words = line.split(' ');
    let mut board = Board::new(words.next().unwrap_or_default().parse()?)?;
    let (mut examples, mut searches) = (Vec::new(), Vec::new());
    for word in words {
        let Some((turn, score)) = word.trim_start_matches(['!', '?']).split_once(':') else {
            board.play(word.parse()?)?;
            continue;
        };
        let (turn, value) = (turn.parse()?, win_chance(score.parse()?));
        if word.starts_with('?') {
            board.play(turn)?;
            examples.push(Example { is_branch: true, ..Example::valued(game, &board, value)? });
            board.undo_turn();
        } else {
            let was_played = !word.starts_with('!');
            searches.push((turn, value, was_played));
            if was_played {
                board.play(turn)?;
            }
        }
    }
    // Backwards, so that each value can take in those after it.
    let mut later: Option<f32> = None;
    for (turn, own, was_played) in searches.into_iter().rev() {
        board.undo_turn();
        let value =
            later.filter(|_| was_played).map_or(own, |later| own + LAMBDA * (1.0 - later - own));
        add_turn(Example::valued(game, &board, value)?, &mut board, turn, &mut examples)?;
        later = Some(value);
    }
    Ok(examples)
}

/// Adds `example` with the choice of a first stone, and then that of the second after one of the two.
/// Where the mover was in danger, it also adds whether the first stone alone was defence enough.
fn add_turn(
    example: Example,
    board: &mut Board,
    turn: Turn,
    examples: &mut Vec<Example>,
) -> Result<()> {
    let (Example { game, mover, targets: [Some(value), _, danger], .. }, &[a, b]) =
        (&example, turn.points())
    else {
        examples.push(example);
        return Ok(());
    };
    let (game, mover, opponent) = (*game, *mover, mover.opponent());
    let mut allowed: Vec<Point> =
        board.threats(opponent).runs().iter().flat_map(Run::gaps).collect();
    allowed.sort();
    allowed.dedup();
    let is_allowed = |point: &Point| allowed.is_empty() || allowed.contains(point);
    let mut order =
        if (game as usize + board.stones().len() / 4).is_multiple_of(2) { [a, b] } else { [b, a] };
    order.sort_by_key(|point| !is_allowed(point));
    let [first, second] = order;
    let chosen = Turn::pair(first, if is_allowed(&second) { second } else { first });
    // Where every turn loses, the choice says nothing.
    let (is_choice, was_in_danger) = (*value > 1e-6, *danger == Some(1.0));
    examples.push(Example {
        allowed: allowed.into(),
        chosen: is_choice.then_some(chosen),
        ..example
    });

    board.place(first)?;
    if is_choice && board.threats(opponent).runs().is_empty() {
        let chosen = Some(second.into());
        examples.push(Example {
            chosen,
            is_second_stone: true,
            ..Example::blank(game, board, mover)
        });
        if was_in_danger {
            let targets = [None, Some(has_quick_win(board, opponent).into()), None];
            examples.push(Example { targets, ..Example::blank(game, board, opponent) });
        }
    }
    board.undo();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_takes_in_later_ones_up_to_a_stray_turn() {
        let line = "19 j10 a1s1 !k11l9:-400 j12a19 ?i9i8:200 k10c3:0 q3q17:-10000";
        let examples = read_game(line, 1).unwrap();
        let values: Vec<_> = examples
            .iter()
            .filter_map(|example| Some((example.stones.len(), example.targets[0]?)))
            .collect();
        let expected =
            [(7, win_chance(200)), (7, 0.0), (5, 0.5 + LAMBDA / 2.0), (3, win_chance(-400))];
        assert_eq!(values.len(), expected.len());
        for (found, expected) in values.iter().zip(expected) {
            assert!(found.0 == expected.0 && (found.1 - expected.1).abs() < 1e-6, "{values:?}");
        }
    }
}
