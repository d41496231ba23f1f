//! Progress reports, and the outcome with which a search ends.

use crate::{Outcome, Score, Stop};

/// The nodes searched between two calls of a progress callback. The figure is a round one.
pub(super) const NODES_BETWEEN_REPORTS: u64 = 1 << 14;

/// How far a search has come. It is reported every few thousand nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The number of search nodes (moves applied) so far.
    pub nodes: u64,
    /// How many moves from the start the search now is. Best-first searches and retrograde
    /// analysis leave it at 0.
    pub depth: usize,
    /// The solutions found so far, when backtracking.
    pub solutions: u64,
    /// The highest score seen so far, in a beam search.
    pub best: Option<Score>,
    /// The lower bound on the cost of a solution that A\* or IDA\* has proved, or the distance that
    /// [`distances`](super::distances) has reached.
    pub lower_bound: u64,
}

impl Progress {
    pub(super) const fn at(nodes: u64, depth: usize) -> Self {
        Self { nodes, depth, solutions: 0, best: None, lower_bound: 0 }
    }
}

/// Throttles a progress callback to one call per [`NODES_BETWEEN_REPORTS`] nodes.
pub(super) struct Reporter<F> {
    callback: F,
    due: u64,
}

impl<F: FnMut(&Progress)> Reporter<F> {
    pub(super) const fn new(callback: F) -> Self {
        Self { callback, due: NODES_BETWEEN_REPORTS }
    }

    #[inline]
    pub(super) fn offer(&mut self, progress: Progress) {
        if progress.nodes >= self.due {
            self.due = progress.nodes + NODES_BETWEEN_REPORTS;
            (self.callback)(&progress);
        }
    }

    /// Converts the result of a search into an `Outcome`. If a limit stopped the search, the
    /// progress callback first gets `last` as a final report.
    pub(super) fn conclude<T>(
        mut self,
        ending: Result<Option<T>, Stop>,
        last: Progress,
    ) -> Outcome<T> {
        outcome_of(ending.inspect_err(|_| (self.callback)(&last)))
    }
}

/// The outcome of an exhaustive search, for which finding no solution is a proof that there is none.
pub(super) fn outcome_of<T>(ending: Result<Option<T>, Stop>) -> Outcome<T> {
    match ending {
        Ok(found) => found.map_or(Outcome::Unsolvable(()), Outcome::Solved),
        Err(stop) => stop.into(),
    }
}
