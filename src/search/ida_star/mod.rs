//! Iterative-deepening A\* (Korf, 1985), on an explicit stack.
//!
//! Each iteration is a depth-first search of the paths whose cost plus estimate stays within a
//! bound. The next bound is the least sum that went beyond it, so no solution is cheaper than the
//! current bound. `search` has the iterations, and `path_set` finds cycles.

mod path_set;
mod search;

use std::hash::Hash;

use self::search::Search;
use super::defaults::{DEFAULT_NODES, start_meter};
use super::path::Route;
use super::progress::{Progress, Reporter};
use crate::{Heuristic, Limits, Outcome, Puzzle};

/// Finds the cheapest solution by IDA\*, in next to no memory, within ten million nodes.
///
/// [`IdaStar`] has the details, and takes other limits.
///
/// ```
#[doc = include_str!("../doc_games/fare.txt")]
/// // The tickets of `astar`'s example: a day costs 3, and a week 14.
/// let route = gridplay::search::ida_star(&Fare, &16, |left: &u64| 2 * left).solved().unwrap();
/// assert_eq!(route.cost(), 34);
/// ```
pub fn ida_star<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    start: &P::State,
    heuristic: impl Heuristic<P>,
) -> Outcome<Route<P::State, P::Move>> {
    IdaStar::new().solve(puzzle, start, heuristic)
}

/// Iterative-deepening A\* with options.
///
/// It tries all legal moves, in their order. The solution is the cheapest if the [`Heuristic`] is
/// admissible, consistent or not. It remembers only the path that it is on, and never returns to a
/// state of that path. It beats [`AStar`](super::AStar) where few paths lead to the same state and
/// costs take few values, as in sliding and twisting puzzles; on a map it is far slower.
///
/// ```
#[doc = include_str!("../doc_games/fare.txt")]
/// use gridplay::{Limits, search::IdaStar};
///
/// let hasty = IdaStar::new().limits(Limits::new().nodes(20));
/// let mut at_least = 0;
/// let outcome =
///     hasty.solve_with_progress(&Fare, &20, |left: &u64| 2 * left, |at| at_least = at.lower_bound);
/// assert_eq!(outcome.best(), None);
/// assert!((40..=46).contains(&at_least));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct IdaStar {
    limits: Limits,
}

impl IdaStar {
    /// A search within ten million nodes and 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new() }
    }

    /// Bounds each call. The defaults are ten million nodes and 1 GiB.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Finds the cheapest solution. A stopped search gives no partial answer.
    pub fn solve<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        heuristic: impl Heuristic<P>,
    ) -> Outcome<Route<P::State, P::Move>> {
        self.solve_with_progress(puzzle, start, heuristic, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far it has come. A search that is
    /// stopped reports once more, with the [`lower_bound`](Progress::lower_bound) that it proved.
    pub fn solve_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        heuristic: impl Heuristic<P>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Route<P::State, P::Move>> {
        let mut search =
            Search::new(puzzle, heuristic, start_meter(&self.limits.or_nodes(DEFAULT_NODES)));
        let mut reporter = Reporter::new(progress);
        let ending = search.deepen(start, &mut reporter);
        reporter.conclude(ending, search.progress(0))
    }
}
