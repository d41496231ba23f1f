//! The generic searches, and the harness for the laws of the traits.

#[path = "../common/mod.rs"]
mod common;

mod games;
mod graph;
mod plain;
mod puzzles;
