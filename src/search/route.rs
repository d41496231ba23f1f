//! What the searches for the cheapest path find.

use super::path::Path;
use crate::{Outcome, Stop};

/// A [`Path`] with its cost, and what is proved about the cost of any solution.
///
/// A search that was stopped gives a route of no moves, for the sake of its
/// [`lower_bound`](Self::lower_bound).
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

    /// The sum of the moves' [costs](crate::Rules::cost_of_move).
    pub const fn cost(&self) -> u64 {
        self.cost
    }

    /// No solution costs less, provided that the heuristic is admissible. For a solution it equals
    /// the cost.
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

/// A solution and its cost, none, or the limit that came first.
pub(super) type Cheapest<S, M> = Result<Option<(Path<S, M>, u64)>, Stop>;

/// The outcome of a search from `start` that ended so, and had by then proved `lower_bound`.
pub(super) fn conclude<S: Clone, M>(
    ending: Cheapest<S, M>,
    start: &S,
    lower_bound: u64,
    nodes: u64,
) -> Outcome<Route<S, M>> {
    match ending {
        Ok(Some((path, cost))) => Outcome::Solved(Route { path, cost, lower_bound: cost, nodes }),
        Ok(None) => Outcome::Unsolvable(()),
        Err(reason) => {
            let path = Path { moves: Vec::new(), state: start.clone() };
            Outcome::Stopped { reason, best: Some(Route { path, cost: 0, lower_bound, nodes }) }
        }
    }
}
