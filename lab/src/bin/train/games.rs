//! Turns the games that `selfplay` wrote into examples to learn from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use gridplay::connect6::{BLACK, Board, Engine, Point, Run, Setup, Turn, WHITE};
use gridplay::{Limits, Player};

use crate::shape::{GUESSES, POINTS_PER_LOGIT};

/// How much of a position's value comes from how the game went on, and not from its own search.
const HINDSIGHT: f32 = 0.8;
/// A win by double threats that takes more than this to find counts as none.
const PROOF_LIMITS: Limits = Limits::new().nodes(40);

/// A position, and what is known about it.
#[derive(Clone, Debug)]
pub struct Example {
    pub game: usize,
    pub size: usize,
    pub stones: Vec<Point>,
    pub mover: Player,
    pub is_second_stone: bool,
    /// The stones that may come next, if a threat restricts them.
    pub allowed: Vec<Point>,
    /// The stones that the search chose, each as good as the other, if there was a search.
    pub chosen: Vec<Point>,
    /// What each of the [`GUESSES`] should be, where that is known.
    pub truths: [Option<f32>; GUESSES],
}

impl Example {
    fn blank(game: usize, board: &Board, mover: Player) -> Self {
        Self {
            game,
            size: board.size(),
            stones: board.stones().to_vec(),
            mover,
            is_second_stone: false,
            allowed: Vec::new(),
            chosen: Vec::new(),
            truths: [None; GUESSES],
        }
    }
}

pub fn read(path: &Path) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for (number, line) in (1_usize..).zip(fs::read_to_string(path)?.lines()) {
        read_game(line, number, &mut examples)
            .with_context(|| format!("{}, line {number}", path.display()))?;
    }
    Ok(examples)
}

/// Walks the game backwards, so that each value can take in those after it.
fn read_game(line: &str, game: usize, examples: &mut Vec<Example>) -> Result<()> {
    let mut words = line.split(' ');
    let mut board = Board::new(words.next().unwrap_or_default().parse()?)?;
    let mut searches = Vec::new();
    for word in words {
        let (search, stray) = word.split_once('>').unzip();
        let (turn, score) = search.unwrap_or(word).split_once(':').unzip();
        let turn: Turn = turn.unwrap_or(word).parse()?;
        let played = stray.map_or(Ok(turn), str::parse)?;
        board.play(played)?;
        if let Some(score) = score {
            searches.push((turn, score.parse::<f32>()?, played == turn));
        }
    }
    let mut later: Option<f32> = None;
    for (turn, score, was_played) in searches.into_iter().rev() {
        board.undo_turn();
        let own = 1.0 / (1.0 + (-score / POINTS_PER_LOGIT as f32).exp());
        let value =
            later.filter(|_| was_played).map_or(own, |later| own + HINDSIGHT * (1.0 - later - own));
        let mover = board.status().to_move().context("the game is over")?;
        // The threat search finds these wins, so they are no part of the value.
        if later.is_none() && own > 0.999 {
            examples.push(Example {
                truths: [None, Some(1.0), None],
                ..Example::blank(game, &board, mover)
            });
        } else if turn.points().len() == 2 {
            add_turn(&mut board, mover, turn, value, game, examples)?;
        }
        later = Some(value);
    }
    Ok(())
}

/// Adds the choice of a first stone, and of the second after one of the two. Where the mover was in
/// danger, it also adds whether the first stone alone was defence enough.
fn add_turn(
    board: &mut Board,
    mover: Player,
    turn: Turn,
    value: f32,
    game: usize,
    examples: &mut Vec<Example>,
) -> Result<()> {
    let opponent = mover.opponent();
    let mut allowed: Vec<Point> =
        board.threats(opponent).runs().iter().flat_map(Run::gaps).collect();
    allowed.sort();
    allowed.dedup();
    let is_allowed = |point: &Point| allowed.is_empty() || allowed.contains(point);
    let chosen: Vec<Point> = turn.points().iter().copied().filter(is_allowed).collect();
    let first = chosen[(game + board.stones().len() / 4) % chosen.len()];
    let is_in_danger = would_win(board, opponent)?;
    let truths = [value, 0.0, is_in_danger.into()].map(Some);
    examples.push(Example { allowed, chosen, truths, ..Example::blank(game, board, mover) });

    board.place(first)?;
    if board.threats(opponent).runs().is_empty() {
        let chosen = turn.points().iter().copied().filter(|&point| point != first).collect();
        examples.push(Example {
            chosen,
            is_second_stone: true,
            ..Example::blank(game, board, mover)
        });
        if is_in_danger {
            let truths = [None, Some(would_win(board, opponent)?.into()), None];
            examples.push(Example { truths, ..Example::blank(game, board, opponent) });
        }
    }
    board.undo();
    Ok(())
}

/// Whether `side` would have a win by double threats, were it to place two stones now.
fn would_win(board: &Board, side: Player) -> Result<bool> {
    let stones = |owner: Player| {
        board.stones().iter().copied().filter(move |&point| board.get(point) == Some(owner))
    };
    let setup = Setup::new(board.size()).stones(BLACK, stones(BLACK)).stones(WHITE, stones(WHITE));
    let position = setup.to_move(side).stones_due(2).build()?;
    Ok(Engine::new().limits(PROOF_LIMITS).best(&position)?.score().is_win())
}
