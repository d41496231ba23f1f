//! The result of a Monte Carlo tree search.

use crate::Score;

/// The result of [`mcts`](super::mcts) for one state, in a game with moves `M`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound(deserialize = "M: serde::Deserialize<'de>")))]
pub struct MctsAnalysis<M> {
    /// The principal variation, which is never empty.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::core::stored::non_empty"))]
    pub(super) line: Vec<M>,
    pub(super) visits: Vec<(M, u64)>,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::core::stored::finite"))]
    pub(super) value: f64,
    pub(super) proved: Option<Score>,
    pub(super) playouts: u64,
    pub(super) nodes: u64,
}

impl<M: Copy> MctsAnalysis<M> {
    /// The move to play: the most visited move whose result is unproved, unless a move with a
    /// proved result is worth more.
    pub fn best_move(&self) -> M {
        self.line[0]
    }

    /// The expected play of both sides, from the best move on.
    pub fn line(&self) -> &[M] {
        &self.line
    }

    /// Each root move that was considered, with the number of playouts that began with it. The best
    /// move comes first.
    pub fn visits(&self) -> &[(M, u64)] {
        &self.visits
    }

    /// The mean result of the best move for the side to move: 1 for a win, 0.5 for a draw and 0 for
    /// a loss. In a game with margins of victory, a win counts from 0.75 up to 1 for the widest
    /// margin that the search met, and a loss from 0.25 down to 0. The value is an estimate unless
    /// the result is [`proved`](Self::proved).
    pub const fn value(&self) -> f64 {
        self.value
    }

    /// The result for the side to move, if the search has proved it: zero for a draw, or a win or a
    /// loss with its margin of victory. A quicker win may exist. The proof covers every legal move,
    /// even those that are not among a scorer's [`candidates`](crate::Scorer::candidates).
    pub const fn proved(&self) -> Option<Score> {
        self.proved
    }

    /// The playouts that were finished, on all threads.
    pub const fn playouts(&self) -> u64 {
        self.playouts
    }

    /// The number of search nodes (moves applied) so far, on all threads.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }
}
