//! A game of your own. `cargo run --release --example connect_four` lets two searches play.
//!
//! With the argument `solve`, each line of the input is a position, as the columns played from 1 to
//! 7, and each line of the output its exact score. A draw is 0. A win for the side to move is 22
//! less the winner's discs when the game ends, and a loss is the negative of that.

mod game;

use std::error::Error;
use std::{env, io};

use game::{ConnectFour, Rack, judge};
use gridplay::search::{self, Solver};
use gridplay::{Game, Limits, Outcome, Player, Rules, Score, Status};

fn main() -> Result<(), Box<dyn Error>> {
    match env::args().nth(1).as_deref() {
        None => play(),
        Some("solve") => solve()?,
        Some(word) => return Err(format!("expected `solve` or nothing, not `{word}`").into()),
    }
    Ok(())
}

fn play() {
    let mut rack = Rack::EMPTY;
    loop {
        let (name, depth) = if rack.to_move == Player::First { ('X', 12) } else { ('O', 4) };
        let Some(analysis) = search::alpha_beta(&ConnectFour, &rack, judge, depth).best() else {
            break;
        };
        let column = analysis.best_move();
        let score = analysis.score();
        println!("{name} plays {column}, scores it {score} and expects {:?}", analysis.line());
        ConnectFour.apply(&mut rack, column);
    }
    println!("\n{rack}\n{:?}", ConnectFour.status(&rack));
}

fn solve() -> Result<(), Box<dyn Error>> {
    for (line, number) in io::stdin().lines().zip(1..) {
        let line = line?;
        let columns = line.trim();
        if columns.is_empty() {
            continue;
        }
        let rack: Rack = columns.parse().map_err(|error| format!("line {number}: {error}"))?;
        // The positions may be unrelated, so each gets a table of its own, which stays in the cache.
        let mut solver = Solver::new(&ConnectFour).limits(Limits::unlimited());
        let score = match solver.solve(&rack) {
            Outcome::Unsolvable(Status::Draw) => Score::ZERO,
            Outcome::Unsolvable(_) => Score::LOSS,
            outcome => outcome.into_result()?.score(),
        };
        // The winner drops the last disc, and so has half of them, rounded up.
        let points =
            score.moves_to_end().map_or(0, |moves| 22 - (columns.len() + moves).div_ceil(2));
        println!("{}{points}", if score.is_loss() { "-" } else { "" });
    }
    Ok(())
}
