//! A game that is played for a margin: `cargo run --release --example othello < endgames.txt`.
//!
//! Each line of the input is 64 cells by rows as `X`, `O` or `-`, a space, and the side to move. Each
//! line of the output is that side's final margin with best play.

mod game;

use std::error::Error;
use std::io;

use game::{Board, Othello};
use gridplay::search::Solver;
use gridplay::{Game, Limits, Outcome, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let mut solver = Solver::new(&Othello).limits(Limits::unlimited());
    for (line, number) in io::stdin().lines().zip(1..) {
        let line = line?;
        if line.trim().is_empty() {
            continue;
        }
        let board: Board = line.parse().map_err(|error| format!("line {number}: {error}"))?;
        let margin = match solver.solve(&board) {
            Outcome::Unsolvable(Status::Won(winner)) => {
                let margin = Othello.margin(&board).map_or(0, i64::from);
                if winner == board.to_move { margin } else { -margin }
            }
            Outcome::Unsolvable(_) => 0,
            outcome => outcome.into_result()?.score().margin().unwrap_or(0),
        };
        println!("{margin}");
    }
    Ok(())
}
