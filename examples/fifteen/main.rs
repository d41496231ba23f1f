//! A puzzle of your own: `cargo run --release --example fifteen`.

mod puzzle;

use gridplay::Outcome;
use gridplay::search::{self, Backtrack, Path};
use puzzle::{Fifteen, Nearness, Slide, Tray};

fn main() {
    let near = Tray::new([5, 1, 7, 3, 9, 2, 11, 4, 13, 6, 15, 8, 0, 10, 14, 12]);
    println!("{near}");
    show("Breadth first, the fewest", search::bfs(&Fifteen, &near));
    // Slides can go round in circles, so backtracking needs a depth.
    show("Depth first, at most 15", Backtrack::new().depth(15).solve(&Fifteen, &near));

    let shuffled = Tray::new([0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 6, 1]);
    println!("\n{shuffled}");
    show("Breadth first", search::bfs(&Fifteen, &shuffled));
    show("A beam", search::beam(&Fifteen, &shuffled, Nearness::default()));
}

fn show(method: &str, outcome: Outcome<Path<Tray, Slide>>) {
    match outcome {
        Outcome::Solved(path) => {
            let arrows: String = path.moves().iter().map(Slide::to_string).collect();
            println!("{method}: {} slides, {arrows}", path.moves().len());
        }
        Outcome::Unsolvable(()) => println!("{method}: there is no solution"),
        Outcome::Stopped { reason, .. } => println!("{method}: {reason}"),
    }
}
