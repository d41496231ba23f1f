//! How an exact search is getting on.

use crate::Count;

/// How a [`Solver`](super::Solver) is getting on, with all its threads together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// How many times a piece has been laid.
    pub nodes: u64,
    /// How many solutions have been counted; 0 in a search for the first.
    pub solutions: Count,
    /// The most pieces that have lain together with every join fitting.
    pub fullest: usize,
    /// About how much of the whole search is done, from 0 to 1.
    pub done: f64,
}
