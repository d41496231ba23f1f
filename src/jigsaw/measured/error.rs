//! The errors of the assembler, and the limits on its input.

use crate::Size;
use crate::jigsaw::model::{PieceSide, Puzzle};

pub(super) const MAX_PIECES: usize = 200_000;
pub(super) const MAX_DESCRIPTOR: usize = 1024;

/// Why pieces cannot be assembled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AssemblyError {
    /// There are no pieces.
    #[error("there are no pieces")]
    NoPieces,
    /// There are more pieces than [`Assembler::MAX_PIECES`](super::Assembler::MAX_PIECES).
    #[error("there are more measured pieces than the limit of {MAX_PIECES}")]
    TooManyPieces,
    /// The size asked for has no cells, or more cells than [`Puzzle::MAX_PIECES`].
    #[error("a frame has 1 to {} cells, so it cannot be {size}", Puzzle::MAX_PIECES)]
    BadSize {
        /// The size asked for.
        size: Size,
    },
    /// A cost is NaN or minus infinity.
    #[error("the cost of joining {} and {} is NaN or minus infinity", sides[0], sides[1])]
    BadCost {
        /// The sides compared.
        sides: [PieceSide; 2],
    },
    /// A descriptor holds NaN or an infinity.
    #[error("a descriptor of {side} holds a number that is not finite")]
    BadDescriptor {
        /// The side described.
        side: PieceSide,
    },
    /// A side's descriptor differs in length from the first side's, or is longer than
    /// [`Assembler::MAX_DESCRIPTOR`](super::Assembler::MAX_DESCRIPTOR).
    #[error(
        "a descriptor of {side} has {length} numbers; all must have equally many, and at most {MAX_DESCRIPTOR}"
    )]
    DescriptorLength {
        /// The side described.
        side: PieceSide,
        /// The length of its descriptor.
        length: usize,
    },
}
