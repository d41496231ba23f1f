//! The generic searches beside `pathfinding` and `minimax`, on the same code for the rules.
//!
//! An argument picks the rows whose names contain it. Memory is the peak resident size of a process
//! that runs one search, and needs Linux.

#[allow(dead_code)]
#[path = "../../examples/connect_four/game.rs"]
mod connect_four;
#[allow(dead_code)]
#[path = "../../examples/fifteen/puzzle.rs"]
mod fifteen;
#[allow(dead_code)]
#[path = "../../examples/hex/game.rs"]
mod hex;
#[path = "../common/memory.rs"]
mod memory;

mod amphipods;
mod caves;
mod cube;
mod games;
mod maps;
mod morris;
mod puzzles;
mod race;
mod rook;

use std::env;

fn main() {
    let races: Vec<_> = puzzles::races()
        .into_iter()
        .chain(maps::races())
        .chain([cube::race()])
        .chain(games::races())
        .collect();
    race::probe_memory(&races);
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let filter = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    for race in races.iter().filter(|race| race.name.contains(&filter)) {
        race.run();
    }
    for (name, report) in games::REPORTS.iter().filter(|(name, _)| name.contains(&filter)) {
        println!("{name}: {}", report());
    }
}
