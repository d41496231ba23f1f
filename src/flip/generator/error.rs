//! Why no board was made.

use crate::Stop;

/// Why a [`Generator`](super::Generator) made no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No board of the rules needs as many presses as were asked for.
    #[error("no board of these rules needs more than {bound} presses")]
    TooManyPresses {
        /// No board needs more presses than this, though perhaps none needs as many.
        bound: u64,
    },
    /// A limit was reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
}
