//! Breadth-first search: forwards from a board to find its shortest solution, or backwards from the
//! goal to count the boards at each distance.
//!
//! `word` keeps a visited bit for every state of a small two-colour board, and `wide` hashes the
//! states of any other. Where presses commute, both try each set of presses in only one order.

mod search;
mod wide;
mod word;

pub(crate) use search::{count_by_depth, shortest, states};
