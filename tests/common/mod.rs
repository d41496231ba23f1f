//! What all test binaries share. Each includes it as `#[path = "../common/mod.rs"] mod common;`.

// Each binary uses only a part.
#![allow(dead_code)]

#[cfg(feature = "cli")]
pub mod command;

use gridplay::Rules;
use proptest::test_runner::{Config, RngSeed};

/// The same `cases` on every run, and no files of failures: `#![proptest_config(seeded(64))]`.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn legal_moves<R: Rules>(rules: &R, state: &R::State) -> Vec<R::Move> {
    let mut moves = Vec::new();
    rules.moves(state, &mut moves);
    moves
}
