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

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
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

/// A blank board on which a press of each of so many random buttons is taken back.
fn planted(rules: &Ruleset, presses: u64, seed: u64) -> Board {
    let mut cells: Vec<_> = rules.size().cells().filter(|&cell| !rules.is_hole(cell)).collect();
    cells.sort_by_cached_key(|cell| FixedState::with_seed(seed).hash_one(cell));
    let mut board = Board::blank(rules);
    cells[..presses as usize].iter().for_each(|&cell| board.unpress(cell).unwrap());
    board
}
