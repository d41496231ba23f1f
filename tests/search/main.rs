//! The generic searches, and the harness for the laws of the traits.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../examples/connect_four/game.rs"]
mod connect_four;
#[path = "../../examples/fifteen/puzzle.rs"]
mod fifteen;

mod api;
mod examples;
mod games;
mod graph;
mod harness;
mod limits;
mod plain;
mod puzzles;
