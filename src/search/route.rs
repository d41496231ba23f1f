//! `Route`, the solution that A\*, Dijkstra's algorithm and IDA\* return.

use super::path::Path;
use super::progress::{Progress, Reporter};
use crate::{Outcome, Rules, Stop};

/// A [`Path`] with its cost.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Route<S, M> {
    path: Path<S, M>,
    cost: u64,
    lower_bound: u64,
    nodes: u64,
}

impl<S, M> Route<S, M> {
    /// The moves, in the order of play.
    pub fn moves(&self) -> &[M] {
        self.path.moves()
    }

    /// The state after the last move.
    pub const fn state(&self) -> &S {
        self.path.state()
    }

    /// The states from `start` to the last one, as [`Path::states`] gives them.
    pub fn states(&self, rules: &impl Rules<State = S, Move = M>, start: &S) -> Vec<S>
    where
        S: Clone,
        M: Copy,
    {
        self.path.states(rules, start)
    }

    /// The sum of the moves' [costs](crate::Rules::cost_of_move).
    pub const fn cost(&self) -> u64 {
        self.cost
    }

    /// A lower bound on the cost of any solution, provided that the heuristic is admissible. It
    /// equals [`cost`](Self::cost) for a route that a search returns as solved.
    pub const fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// The moves that the search applied.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Keeps only the moves and the state.
    pub fn into_path(self) -> Path<S, M> {
        self.path
    }
}

/// The result of a search for the cheapest path: a solution with its cost, `None` if there is no
/// solution, or the limit that stopped the search.
pub(super) type Cheapest<S, M> = Result<Option<(Path<S, M>, u64)>, Stop>;

/// Converts the result of a search into an `Outcome` with a `Route`. `last` is the search's final
/// progress, which supplies the node count.
pub(super) fn conclude<S, M>(
    ending: Cheapest<S, M>,
    last: Progress,
    reporter: Reporter<impl FnMut(&Progress)>,
) -> Outcome<Route<S, M>> {
    let route = |(path, cost)| Route { path, cost, lower_bound: cost, nodes: last.nodes };
    reporter.conclude(ending, last).map(route)
}
