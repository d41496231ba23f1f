//! The jigsaw, module by module.

#![cfg(feature = "jigsaw")]

#[path = "../common/mod.rs"]
mod common;

mod api;
mod exact;
mod families;
mod game;
mod generator;
mod io;
mod measured;
mod model;
mod node_counts;
mod optimise;
mod plain;
mod stored;
