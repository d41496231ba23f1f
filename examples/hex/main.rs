//! A game with no good scorer, played by Monte Carlo tree search:
//! `cargo run --release --example hex`.

mod game;

use game::{Board, Hex};
use gridplay::{Game, Player, Rules, Status, search};

fn main() {
    let mut board = Board::EMPTY;
    while let Status::Turn(player) = Hex.status(&board) {
        let (name, playouts) = if player == Player::First { ('X', 50_000) } else { ('O', 1000) };
        let analysis = search::mcts(&Hex, &board, playouts).best().expect("the game is not over");
        let (cell, visits) = analysis.visits()[0];
        match analysis.proved() {
            Some(result) => println!("{name} plays {cell}, and has proved a {result}"),
            None => {
                let chance = 100.0 * analysis.value();
                println!("{name} plays {cell}, which won {chance:.0}% of {visits} playouts");
            }
        }
        Hex.apply(&mut board, cell);
    }
    println!("\n{board}\n{:?}", Hex.status(&board));
}
