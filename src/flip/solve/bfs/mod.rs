//! Breadth-first search: from a board for its fewest presses, or back from the goal to count boards.
//!
//! `word` keeps a visited bit for every state of a small two-colour board, and `wide` hashes the
//! states of any other. Where presses commute, both try each set of them in only one order.

mod search;
mod wide;
mod word;

pub(crate) use search::{census, shortest, states};
