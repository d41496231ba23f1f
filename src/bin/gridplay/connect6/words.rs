//! Formats sides, turns, scores and game states as text and as JSON, for all Connect6 subcommands.

use gridplay::connect6::{Analysis, Board, Choice, Turn};
use gridplay::{Player, Status};
use serde_json::{Value, json};

pub const fn side(player: Player) -> &'static str {
    ["Black", "White"][player.index()]
}

pub fn state_of_play(board: &Board) -> String {
    match board.status() {
        Status::Turn(player) if board.stones_due() == 1 => {
            format!("{} to place one stone", side(player))
        }
        status => status_text(status),
    }
}

pub fn game_over(board: &Board) -> String {
    format!("The game is over: {}", status_text(board.status()))
}

pub fn status_text(status: Status) -> String {
    match status {
        Status::Turn(player) => format!("{} to move", side(player)),
        Status::Won(player) => format!("{} wins", side(player)),
        Status::Draw => "Drawn".to_owned(),
    }
}

pub fn status_json(status: Status) -> String {
    match status {
        Status::Turn(_) => "ongoing".to_owned(),
        Status::Won(player) => side(player).to_lowercase(),
        Status::Draw => "draw".to_owned(),
    }
}

pub fn choice_json(choice: &Choice) -> Value {
    let score = choice.score();
    let (key, value) = match score.moves_to_end() {
        Some(stones) => (if score.is_win() { "win_in" } else { "loss_in" }, json!(stones)),
        None => ("score", json!(score.points())),
    };
    let chance = (1000.0 * choice.win_probability()).round() / 1000.0;
    let line = choice.line();
    let mut json = json!({"move": line[0], key: value, "win_probability": chance, "line": line});
    if choice.is_from_book() {
        json["book"] = true.into();
    }
    json
}

/// The phrase "a score of N" for the best turn, with a mention of the opening book if the score
/// came from it.
pub fn score_text(analysis: &Analysis) -> String {
    let source = if analysis.is_from_book() { ", by the opening book" } else { "" };
    format!("a score of {}{source}", analysis.score())
}

pub fn line_text(line: &[Turn]) -> String {
    line.iter().map(Turn::to_string).collect::<Vec<_>>().join(", ")
}

/// A copy of `board` with the turns of `line` played, up to the first that is illegal.
pub fn played_out(board: &Board, line: &[Turn]) -> Board {
    let mut board = board.clone();
    let _ = line.iter().try_for_each(|&turn| board.play(turn));
    board
}
