//! The solutions that puzzle searches return: a `Path` from one start, a `Route` that adds its
//! cost, and a `Trail` from one of several starts.

use super::walk::after;
use crate::Rules;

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
    pub(super) const fn new(path: Path<S, M>, cost: u64, nodes: u64) -> Self {
        Self { path, cost, lower_bound: cost, nodes }
    }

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

    /// The sum of the moves' [costs](Rules::cost_of_move).
    pub const fn cost(&self) -> u64 {
        self.cost
    }

    /// A lower bound on the cost of any solution, provided that the heuristic is admissible. It
    /// equals [`cost`](Self::cost) in every route that a search returns.
    pub const fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// The number of search nodes (moves applied) that it took to find this route.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Converts the route into its moves and its final state, without the cost.
    pub fn into_path(self) -> Path<S, M> {
        self.path
    }
}

/// A path with its cost, as a sequence of states of type `S` and the moves of type `M` between
/// them.
///
/// Unlike a [`Path`], it holds every state, and so tells which start it leaves from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Trail<S, M>"))]
pub struct Trail<S, M> {
    pub(super) states: Vec<S>,
    pub(super) moves: Vec<M>,
    pub(super) cost: u64,
}

impl<S, M> Trail<S, M> {
    /// The states from the start to the end, both included.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The moves between the states, in the order of play.
    pub fn moves(&self) -> &[M] {
        &self.moves
    }

    /// The sum of the moves' [costs](Rules::cost_of_move).
    pub const fn cost(&self) -> u64 {
        self.cost
    }

    /// Keeps only the states.
    pub fn into_states(self) -> Vec<S> {
        self.states
    }

    /// Returns this trail with its cost recomputed as the sum of its moves' costs under `rules`.
    pub(super) fn priced(self, rules: &impl Rules<State = S, Move = M>) -> Self
    where
        M: Copy,
    {
        let costs =
            self.states.iter().zip(&self.moves).map(|(from, &mv)| rules.cost_of_move(from, mv));
        Self { cost: costs.fold(0, u64::saturating_add), ..self }
    }
}

/// Deserialisation of a `Trail`, which checks that it has one more state than moves.
#[cfg(feature = "serde")]
mod stored {
    #[derive(serde::Deserialize)]
    pub(super) struct Trail<S, M> {
        states: Vec<S>,
        moves: Vec<M>,
        cost: u64,
    }

    impl<S, M> TryFrom<Trail<S, M>> for super::Trail<S, M> {
        type Error = &'static str;

        fn try_from(Trail { states, moves, cost }: Trail<S, M>) -> Result<Self, Self::Error> {
            let fits = states.len() == moves.len() + 1;
            fits.then_some(Self { states, moves, cost })
                .ok_or("a trail has one more state than moves")
        }
    }
}
