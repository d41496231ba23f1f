//! Reports from the searches of puzzles.

use super::path::verdict;
use crate::{Outcome, Score, Stop};

pub(super) const NODES_BETWEEN_REPORTS: u64 = 1 << 14;

/// How far the search of a puzzle has come. It is reported every few thousand nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The moves applied so far.
    pub nodes: u64,
    /// How many moves from the start the search now is. Best-first searches leave it at 0.
    pub depth: usize,
    /// The solutions that a count has met.
    pub solutions: u64,
    /// The highest score that a beam has met.
    pub best: Option<Score>,
    /// The cost that A\* or IDA\* has proved every solution to have at least, or the distance that
    /// [`distances`](super::distances) has come to.
    pub lower_bound: u64,
}

impl Progress {
    pub(super) const fn at(nodes: u64, depth: usize) -> Self {
        Self { nodes, depth, solutions: 0, best: None, lower_bound: 0 }
    }
}

/// Passes on a report now and then.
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

    /// The outcome of a search that ended so. If a limit stopped it, `last` is reported first.
    pub(super) fn conclude<T>(
        mut self,
        ending: Result<Option<T>, Stop>,
        last: Progress,
    ) -> Outcome<T> {
        ending.inspect_err(|_| (self.callback)(&last)).map_or_else(Outcome::from, verdict)
    }
}
