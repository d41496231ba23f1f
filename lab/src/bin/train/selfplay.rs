//! Plays the engine against itself, and appends the games to a file.
//!
//! A game is one line: the board's size, then a word for each turn.
//!
//! | Word | Meaning |
//! | --- | --- |
//! | `TURN` | Played without a search |
//! | `TURN:SCORE` | Chosen with that score, and played |
//! | `!TURN:SCORE` | Chosen, but the next word was played instead |
//! | `?TURN:SCORE` | A side branch: had this been played, the opponent would have that score |

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use gridplay::connect6::lab::{self, Network, Params};
use gridplay::connect6::{Board, Engine, Turn};
use gridplay::{Limits, Score};
use gridplay_lab::{Dice, is_even, random_opening};
use rayon::prelude::*;

/// The games between two writes, which an interruption may lose.
const GAMES_AT_A_TIME: usize = 2000;
/// Longer games are mostly dead draws, which teach little.
const MAX_STONES: usize = 100;
/// A turn this often is one of the likely ones at random, so that the games show mistakes punished.
const STRAY_CHANCE: f64 = 0.05;
/// The search evaluates mostly positions after turns that it will not choose. Side branches are
/// such positions: how many a turn, from among how many likely turns, and the nodes for each.
const BRANCHES: usize = 2;
const LIKELY_TURNS: usize = 16;
const BRANCH_NODES: u64 = 200;
/// Openings are within this many points of a level game.
const EVEN_POINTS: i64 = 150;
/// The score written for a proved win.
const WON: i64 = 10_000;

/// Plays until the file at `path` holds `games` games.
pub fn play(
    path: &Path,
    network: &Arc<Network>,
    generation: usize,
    games: usize,
    nodes: u64,
) -> Result<()> {
    let mut file = File::options().create(true).append(true).open(path)?;
    // An interrupted run may have left half a line.
    let text = fs::read_to_string(path)?;
    file.set_len(text.rfind('\n').map_or(0, |end| end + 1) as u64)?;
    for first in (text.matches('\n').count()..games).step_by(GAMES_AT_A_TIME) {
        let numbers = (first..games.min(first + GAMES_AT_A_TIME)).into_par_iter().with_max_len(1);
        let lines =
            numbers.map(|number| game(network, (generation as u64) << 32 | number as u64, nodes));
        file.write_all(lines.collect::<Result<String>>()?.as_bytes())?;
    }
    Ok(())
}

fn game(network: &Arc<Network>, seed: u64, nodes: u64) -> Result<String> {
    let mut dice = Dice::new(seed);
    let [engine, glance] = [nodes, BRANCH_NODES]
        .map(|nodes| lab::engine(network, Params::TUNED).limits(Limits::new().nodes(nodes)));
    let mut board = opening(&glance, &mut dice)?;
    let mut line = board.size().to_string();
    for (_, turn) in board.turns() {
        write!(line, " {}", compact(turn))?;
    }
    while !board.status().is_over() && board.stones().len() < MAX_STONES {
        let analysis = engine.best(&board)?;
        let (mut turn, score) = (analysis.turn(), analysis.score());
        let choice = format!("{}:{}", compact(turn), points(score));
        if score.points().is_none() {
            write!(line, " {choice}")?;
            break;
        }
        let mut others: Vec<_> = lab::likely_turns(network, &board)
            .take(LIKELY_TURNS)
            .filter(|&other| other != turn)
            .collect();
        let stray = others.get(dice.below(4)).copied().filter(|_| dice.fraction() < STRAY_CHANCE);
        for _ in 0..BRANCHES.min(others.len()) {
            let branch = others.remove(dice.below(others.len()).min(dice.below(others.len())));
            write!(line, " ?{}:{}", compact(branch), score_after(&glance, &board, branch)?)?;
        }
        match stray {
            Some(stray) => write!(line, " !{choice} {}", compact(stray))?,
            None => write!(line, " {choice}")?,
        }
        turn = stray.unwrap_or(turn);
        board.play(turn)?;
    }
    Ok(line + "\n")
}

fn score_after(engine: &Engine, board: &Board, turn: Turn) -> Result<i64> {
    let mut board = board.clone();
    board.play(turn)?;
    if board.status().to_move().is_some_and(|side| lab::has_quick_win(&board, side)) {
        return Ok(WON);
    }
    Ok(points(engine.best(&board)?.score()))
}

/// Mostly the centre of the full board; sometimes a smaller one or another start, to learn the edge.
fn opening(engine: &Engine, dice: &mut Dice) -> Result<Board> {
    let empty = Board::new([19, 19, 19, 19, 19, 19, 15, 13][dice.below(8)])?;
    let reach = if dice.below(5) == 0 { 4 } else { 0 };
    let stones = [3, 5, 5, 7][dice.below(4)];
    loop {
        let centre = [(); 2].map(|()| empty.size() / 2 - reach + dice.below(2 * reach + 1));
        let opening = random_opening(&empty, centre, stones, dice);
        if is_even(engine, &opening, EVEN_POINTS) || dice.below(16) == 0 {
            return Ok(opening);
        }
    }
}

fn points(score: Score) -> i64 {
    score.points().unwrap_or(if score.is_win() { WON } else { -WON })
}

fn compact(turn: Turn) -> String {
    turn.to_string().replace(' ', "")
}
