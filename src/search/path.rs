//! `Path`, the solution that a puzzle search returns.

use super::walk::after;
use crate::{Outcome, Rules};

/// Moves `M` from the starting state, and the state `S` that they lead to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Path<S, M> {
    pub(super) moves: Vec<M>,
    pub(super) state: S,
}

impl<S, M> Path<S, M> {
    /// The moves, in the order of play.
    pub fn moves(&self) -> &[M] {
        &self.moves
    }

    /// The state after the last move.
    pub const fn state(&self) -> &S {
        &self.state
    }

    /// The states from `start` to the last one, both included. It plays the moves again, so pass
    /// the rules and the start that the search had.
    ///
    /// ```
    #[doc = include_str!("doc_games/fare.txt")]
    /// let path = gridplay::search::bfs(&Fare, &14).solved().unwrap();
    /// assert_eq!(path.states(&Fare, &14), [14, 7, 0]);
    /// ```
    pub fn states(&self, rules: &impl Rules<State = S, Move = M>, start: &S) -> Vec<S>
    where
        S: Clone,
        M: Copy,
    {
        let mut moves = self.moves.iter();
        let step = |state: &S| moves.next().map(|&mv| after(rules, state, mv));
        std::iter::successors(Some(start.clone()), step).collect()
    }

    /// Keeps only the moves.
    pub fn into_moves(self) -> Vec<M> {
        self.moves
    }

    /// Keeps only the state after the last move.
    pub fn into_state(self) -> S {
        self.state
    }
}

/// A solution under the rules `R`, or none.
pub(super) type Found<R> = Option<Path<<R as Rules>::State, <R as Rules>::Move>>;

/// The outcome of an exhaustive search: `Solved` if it `found` a solution, and otherwise
/// `Unsolvable`.
pub(super) fn outcome_of<T>(found: Option<T>) -> Outcome<T> {
    found.map_or(Outcome::Unsolvable(()), Outcome::Solved)
}
