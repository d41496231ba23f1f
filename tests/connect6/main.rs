//! The Connect6 board, scorer, prover and engine, from outside.

#![cfg(feature = "connect6")]

mod api;
mod board;
mod book;
mod bot;
#[path = "../common/mod.rs"]
mod common;
mod engine;
mod exhaustive;
mod io;
mod limits;
mod plain;
mod prover;
mod scorer;
mod signature;
mod solver;
#[cfg(feature = "serde")]
mod stored;
mod symmetry;
mod win_in_n;
mod wins;
