//! The search for the best layout.

mod api;
pub mod brute_force;
mod large;
