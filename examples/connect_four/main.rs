//! A game of your own: `cargo run --release --example connect_four`.

mod game;

use game::{ConnectFour, Rack, judge};
use gridplay::{Game, Player, Rules, search};

fn main() {
    let mut rack = Rack::EMPTY;
    loop {
        let (name, depth) = if rack.to_move == Player::First { ('X', 12) } else { ('O', 4) };
        let Some(analysis) = search::alpha_beta(&ConnectFour, &rack, judge, depth).best() else {
            break;
        };
        let (column, score) = (analysis.best_move(), analysis.score());
        println!("{name} plays {column}, scores it {score} and expects {:?}", analysis.line());
        ConnectFour.apply(&mut rack, column);
    }
    println!("\n{rack}\n{:?}", ConnectFour.status(&rack));
}
