//! Connect6 for the page. A game is its stones as text, such as `j10 k11 l10`, so the page and its
//! worker share no state.

mod puzzles;

use std::time::Duration;

use gridplay::connect6::{Board, Engine, Level, Point};
use gridplay::{Limits, Player, Status};
use wasm_bindgen::prelude::*;

fn within(millis: u32) -> Limits {
    Limits::new().time(Duration::from_millis(millis.into()))
}

fn colour(player: Player) -> String {
    ["black", "white"][player.index()].to_owned()
}

fn names(points: &[Point]) -> Vec<String> {
    points.iter().map(Point::to_string).collect()
}

/// Only a list of stones is read: a record could also name another size or set stones up, which the
/// page cannot show.
fn replay(game: &str) -> Result<Board, JsError> {
    let mut board = Board::default();
    for stone in game.split_whitespace() {
        board.place(stone.parse()?)?;
    }
    Ok(board)
}

/// What the page shows of a game.
#[wasm_bindgen(getter_with_clone)]
pub struct Position {
    /// The stones in the order of play, and the colour of each.
    pub stones: Vec<String>,
    pub colours: Vec<String>,
    pub to_move: Option<String>,
    pub stones_due: usize,
    pub last_turn: Vec<String>,
    pub winner: Option<String>,
    pub six: Vec<String>,
}

#[wasm_bindgen]
pub fn position(game: &str) -> Result<Position, JsError> {
    let board = replay(game)?;
    Ok(Position {
        stones: names(board.stones()),
        colours: board.stones().iter().filter_map(|&stone| board.get(stone)).map(colour).collect(),
        to_move: board.status().to_move().map(colour),
        stones_due: board.stones_due(),
        last_turn: board.turns().last().map_or(Vec::new(), |(_, turn)| names(turn.points())),
        winner: if let Status::Won(winner) = board.status() { Some(colour(winner)) } else { None },
        six: board.winning_run().map_or(Vec::new(), |run| names(&run.points())),
    })
}

/// The engine's turn at a level from 0 to 4. It blocks its thread, so call it in a worker.
#[wasm_bindgen]
pub fn choose(game: &str, level: usize, millis: u32, seed: u32) -> Result<Vec<String>, JsError> {
    let level = *Level::ALL.get(level).ok_or_else(|| JsError::new("levels run from 0 to 4"))?;
    let engine = Engine::new().limits(within(millis)).level(level).seed(seed.into());
    Ok(names(engine.best(&replay(game)?)?.turn().points()))
}
