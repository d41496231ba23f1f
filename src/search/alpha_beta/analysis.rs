//! The result of a depth-limited alpha-beta search.

use crate::Score;

/// The result of [`alpha_beta`](super::alpha_beta) for one state, in a game with moves `M`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Analysis<M> {
    /// The principal variation, which is never empty.
    pub(super) line: Vec<M>,
    pub(super) score: Score,
    pub(super) depth: u16,
    pub(super) nodes: u64,
    pub(super) is_exact: bool,
}

impl<M: Copy> Analysis<M> {
    /// The move to play.
    pub fn best_move(&self) -> M {
        self.line[0]
    }

    /// The principal variation: the best play of both sides, from the best move to the search depth
    /// or the end of the game.
    pub fn line(&self) -> &[M] {
        &self.line
    }

    /// The score for the side to move.
    pub const fn score(&self) -> Score {
        self.score
    }

    /// Whether the score is the game's true value: a win or a loss with its margin and distance, or
    /// zero for a draw. A score is inexact if it depends on the scorer's estimates, or if the
    /// scorer left legal moves out of its [`candidates`](crate::Scorer::candidates).
    ///
    /// ```
    #[doc = include_str!("../doc_games/matches.txt")]
    /// use gridplay::{Score, search};
    ///
    /// let to = |depth| search::alpha_beta(&Matches, &(10, Player::First), |_: &_| Score::ZERO, depth);
    /// assert!(!to(4).best().unwrap().is_exact());
    /// assert!(to(5).best().unwrap().is_exact());
    /// ```
    pub const fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// How many moves ahead the search looked.
    pub const fn depth(&self) -> usize {
        self.depth as usize
    }

    /// The number of search nodes (moves applied), over all iterations so far.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// Serialises an `Analysis`. Human-readable formats mark an exact score with the field `exact`. In
/// binary formats an added field would break values already stored, so there the top bit of `depth`
/// marks an exact score.
#[cfg(feature = "serde")]
mod stored {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Score;

    const EXACT_BIT: u16 = 1 << 15;

    /// The stored fields. `E` is the type of `exact`: `bool`, or `()` when reading a binary format,
    /// which lacks that field.
    #[derive(Serialize, Deserialize)]
    #[serde(bound(deserialize = "M: Deserialize<'de>, E: Deserialize<'de>"))]
    struct Analysis<M, E: Default + PartialEq> {
        #[serde(deserialize_with = "crate::core::stored::non_empty")]
        line: Vec<M>,
        score: Score,
        depth: u16,
        nodes: u64,
        #[serde(default, skip_serializing_if = "is_default")]
        exact: E,
    }

    fn is_default<E: Default + PartialEq>(value: &E) -> bool {
        *value == E::default()
    }

    impl<M, E: Default + PartialEq> Analysis<M, E> {
        fn open(self) -> super::Analysis<M> {
            let Self { line, score, depth, nodes, exact } = self;
            let is_exact = !is_default(&exact) || depth & EXACT_BIT != 0;
            super::Analysis { line, score, depth: depth & !EXACT_BIT, nodes, is_exact }
        }
    }

    impl<M: Serialize> Serialize for super::Analysis<M> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self { score, depth, nodes, is_exact, .. } = *self;
            let exact = is_exact && serializer.is_human_readable();
            let depth = if is_exact && !exact { depth | EXACT_BIT } else { depth };
            let line = self.line.iter().collect();
            Analysis { line, score, depth, nodes, exact }.serialize(serializer)
        }
    }

    impl<'de, M: Deserialize<'de>> Deserialize<'de> for super::Analysis<M> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            if deserializer.is_human_readable() {
                Analysis::<M, bool>::deserialize(deserializer).map(Analysis::open)
            } else {
                Analysis::<M, ()>::deserialize(deserializer).map(Analysis::open)
            }
        }
    }
}
