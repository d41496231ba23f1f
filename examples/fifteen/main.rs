//! A puzzle of your own: `cargo run --release --example fifteen`.

mod patterns;
mod puzzle;

use gridplay::Outcome;
use gridplay::search::{self, Backtrack, Path, Route};
use patterns::PatternDatabase;
use puzzle::{Fifteen, KORF_2, KORF_12, Manhattan, Nearness, Slide, Tray};

fn main() {
    let near = Tray::new([5, 1, 7, 3, 9, 2, 11, 4, 13, 6, 15, 8, 0, 10, 14, 12]);
    println!("{near}");
    show("Breadth first, the fewest", search::bfs(&Fifteen, &near));
    // Slides can go round in circles, so backtracking needs a depth.
    show("Depth first, at most 15", Backtrack::new().depth(15).solve(&Fifteen, &near));

    let patterns = PatternDatabase::build();
    for (number, tray) in [(12, KORF_12), (2, KORF_2)] {
        println!("\nKorf's instance {number}\n{tray}");
        show("A beam, not always the fewest", search::beam(&Fifteen, &tray, Nearness::default()));
        show_route("A* by Manhattan distance", search::astar(&Fifteen, &tray, Manhattan));
        show_route("IDA* by a pattern database", search::ida_star(&Fifteen, &tray, &patterns));
    }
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

fn show_route(method: &str, outcome: Outcome<Route<Tray, Slide>>) {
    match outcome {
        Outcome::Solved(route) => {
            let method = format!("{method}, in {} nodes", route.nodes());
            show(&method, Outcome::Solved(route.into_path()));
        }
        other => show(method, other.map(Route::into_path)),
    }
}
