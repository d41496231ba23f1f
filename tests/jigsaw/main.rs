//! The jigsaw model, its exact solver and its generator.

#![cfg(feature = "jigsaw")]

#[path = "../common/mod.rs"]
mod common;

mod api;
mod assembly;
mod counts;
mod generator;
mod layout;
mod limits;
mod node_counts;
mod pictures;
mod plain;
mod reasons;
mod stored;
mod text;
