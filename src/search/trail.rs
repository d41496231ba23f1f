//! `Trail`, the solution that a search from several start states returns.

use crate::Rules;

/// A path through states `S` by moves `M`, with its cost.
///
/// Unlike a [`Path`](super::Path), it holds every state, and so tells which start it leaves from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
