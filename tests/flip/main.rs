//! The flip game, through its public API.

#![cfg(feature = "flip")]

#[path = "../common/mod.rs"]
mod common;

mod api;
mod generator;
mod io;
mod model;
mod plain;
mod solve;
mod stored;

use gridplay::flip::{self, Board, Generator, Grid, Ruleset};

#[track_caller]
fn read(text: &str) -> Board {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

/// The proved fewest presses, or `None` for an impossible board.
#[track_caller]
fn fewest(board: &Board) -> Option<u64> {
    let outcome = flip::solve(board);
    assert_eq!(outcome.stopped(), None);
    outcome.solved().map(|solution| {
        assert!(solution.is_optimal() && solution.solves(board), "{board}");
        solution.presses()
    })
}

fn all_on(rules: &Ruleset) -> Board {
    let lights = Grid::from_fn(rules.size(), |cell| u8::from(!rules.is_hole(cell))).unwrap();
    Board::new(rules, lights).unwrap()
}

fn scrambled(rules: &Ruleset, seed: u64) -> Board {
    Generator::new(rules).seed(seed).generate().unwrap()
}
