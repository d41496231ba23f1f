//! Sides, turns and states of play as text and as JSON values.

use gridplay::connect6::{Board, Turn};
use gridplay::{Player, Status};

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

pub fn line_text(line: &[Turn]) -> String {
    line.iter().map(Turn::to_string).collect::<Vec<_>>().join(", ")
}

/// The board after as much of `line` as can be played.
pub fn played_out(board: &Board, line: &[Turn]) -> Board {
    let mut board = board.clone();
    let _ = line.iter().try_for_each(|&turn| board.play(turn));
    board
}
