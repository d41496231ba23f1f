//! The generic searches, and the harness for the laws of the traits.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../examples/connect_four/game.rs"]
mod connect_four;
#[path = "../../examples/fifteen/puzzle.rs"]
mod fifteen;
#[path = "../../examples/hex/game.rs"]
mod hex;
#[path = "../../benches/search/morris.rs"]
mod morris;
#[path = "../../examples/fifteen/patterns.rs"]
mod patterns;

mod api;
mod cheapest;
mod closures;
mod examples;
mod games;
mod graph;
mod harness;
#[cfg(target_os = "linux")]
mod heap;
mod limits;
mod mcts;
mod paths;
mod plain;
mod puzzles;
#[cfg(feature = "serde")]
mod stored;
mod users_code;

// `patterns` knows it by this name.
use fifteen as puzzle;
