//! Measured jigsaw pieces, and the best layout where no perfect one is in reach.

#![cfg(feature = "jigsaw")]

#[path = "../common/mod.rs"]
mod common;

mod api;
mod best;
mod brute_force;
#[cfg(feature = "cli")]
mod command;
mod cut;
mod outlines;
mod own_cost;
#[cfg(feature = "serde")]
mod stored;
