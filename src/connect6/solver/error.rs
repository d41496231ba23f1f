//! Why a strategy does not hold.

use super::node::MAX_HEIGHT;
use crate::Stop;
use crate::connect6::model::{PlayError, Turn};

/// Why a [`Strategy`](super::Strategy) cannot be read, checked or played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StrategyError {
    /// The serialised strategy has no node.
    #[error("the strategy has no node")]
    Empty,
    /// A reply in the serialised strategy leads to the node with this index, which does not exist.
    #[error("a reply leads to node {0}, which does not exist")]
    MissingNode(usize),
    /// The nodes of the serialised strategy form a cycle, or a path that is longer than any game.
    #[error("the replies go round in a circle, or on for more than {MAX_HEIGHT} turns")]
    TooDeep,
    /// The game is over already, or one of the turns that were given cannot be played.
    #[error(transparent)]
    Play(#[from] PlayError),
    /// This turn of the strategy is not on empty points, or has too many stones or too few.
    #[error("the strategy's turn {0} cannot be played")]
    Illegal(Turn),
    /// After this turn of the strategy, the defender can make six.
    #[error("after {0} the defender wins first")]
    DefenderWins(Turn),
    /// After this turn of the strategy, fewer than two points are empty.
    #[error("after {0} the board fills up")]
    BoardFull(Turn),
    /// The strategy has no answer to one of the defender's possible turns.
    #[error("after {turn} the defence {defence} has no answer")]
    Unanswered {
        /// The strategy's turn.
        turn: Turn,
        /// The defender's turn that has no answer.
        defence: Turn,
    },
    /// A limit ended the check, so the strategy is neither proved nor refuted.
    #[error("the strategy was not checked to its end: {0}")]
    Stopped(#[from] Stop),
}
