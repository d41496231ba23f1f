//! The search for the best layout.

mod api;
mod brute_force;
mod large;
