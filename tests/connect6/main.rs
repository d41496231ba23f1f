//! The Connect6 board, scorer, prover and engine, from outside.

#![cfg(feature = "connect6")]

mod api;
mod board;
mod bot;
#[path = "../common/mod.rs"]
mod common;
mod engine;
mod exhaustive;
mod io;
mod plain;
mod prover;
mod scorer;
mod signature;
#[cfg(feature = "serde")]
mod stored;
mod symmetry;
mod wins;
