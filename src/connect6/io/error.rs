//! Why a record cannot be read or written.

use crate::Player;
use crate::connect6::{NotationError, PlayError, Point, SetupError};

/// The most text that one record may have, in MiB. The figure is arbitrary, and far above any real
/// record.
pub(super) const MAX_MEBIBYTES: usize = 64;
/// The most nodes and property values in one record, which bounds the parser's memory. The figure
/// is arbitrary, and far above any real record.
pub(super) const MAX_VALUES: usize = 1_000_000;
/// The names of the sides, indexed by [`Player::index`].
pub(super) const SIDES: [&str; 2] = ["Black", "White"];

pub(super) type Parsed<T = ()> = Result<T, ParseError>;

/// Why text is not a [`Record`](super::Record). Lines, columns and stones count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The text violates the syntax of its format.
    #[error("line {line}, column {column}: {problem}")]
    Syntax {
        /// The line of the text, from 1.
        line: usize,
        /// The column, in characters.
        column: usize,
        /// A human-readable description of the fault.
        problem: String,
    },
    /// The text where a stone is expected does not name a point.
    #[error("line {line}: stone {number}: {cause}")]
    Notation {
        /// The line of the text, from 1.
        line: usize,
        /// The stone's number in the game, from 1.
        number: usize,
        /// Why the text is not a point.
        cause: NotationError,
    },
    /// A stone cannot be placed.
    #[error("line {line}: stone {number} ({point}) cannot be played: {cause}")]
    Illegal {
        /// The line of the text, from 1.
        line: usize,
        /// The stone's number in the game, from 1.
        number: usize,
        /// The point that the record gives for the stone.
        point: Point,
        /// Why the stone is illegal.
        cause: PlayError,
    },
    /// A stone has the colour of the side that is not to move.
    #[error(
        "line {line}: stone {number} ({point}) is {}'s, but it is {}'s turn",
        SIDES[player.index()],
        SIDES[player.opponent().index()]
    )]
    OutOfTurn {
        /// The line of the text, from 1.
        line: usize,
        /// The stone's number in the game, from 1.
        number: usize,
        /// The point that the record gives for the stone.
        point: Point,
        /// The colour that the record gives the stone.
        player: Player,
    },
    /// The board size or the starting position in the text is invalid.
    #[error("line {line}: {cause}")]
    Setup {
        /// The line of the text, from 1.
        line: usize,
        /// What is wrong with the size or the position.
        cause: SetupError,
    },
    /// The board size that the caller passed is invalid.
    #[error(transparent)]
    Size(SetupError),
    /// The text is longer than 64 MiB.
    #[error("the record is longer than the limit of {MAX_MEBIBYTES} MiB")]
    TooLong,
    /// The record has more than 1,000,000 nodes, properties, header fields, marks and comments.
    #[error("line {line}: the record has more than {MAX_VALUES} nodes, properties and comments")]
    TooManyNotes {
        /// The line on which the limit was exceeded.
        line: usize,
    },
}

impl ParseError {
    /// The line of the error, from 1, or `None` for an error that has no place in the text.
    pub const fn line(&self) -> Option<usize> {
        match *self {
            Self::Syntax { line, .. }
            | Self::Notation { line, .. }
            | Self::Illegal { line, .. }
            | Self::OutOfTurn { line, .. }
            | Self::Setup { line, .. }
            | Self::TooManyNotes { line } => Some(line),
            Self::Size(_) | Self::TooLong => None,
        }
    }

    /// The same error with its position translated into a longer text, in which the record starts
    /// at this line and column.
    pub(super) fn starting_at(mut self, first_line: usize, first_column: usize) -> Self {
        if let Self::Syntax { line: 1, column, .. } = &mut self {
            *column += first_column - 1;
        }
        match &mut self {
            Self::Syntax { line, .. }
            | Self::Notation { line, .. }
            | Self::Illegal { line, .. }
            | Self::OutOfTurn { line, .. }
            | Self::Setup { line, .. }
            | Self::TooManyNotes { line } => *line += first_line - 1,
            Self::Size(_) | Self::TooLong => {}
        }
        self
    }
}

/// Why a [`Record`](super::Record) cannot be written in a [`Form`](super::Form).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The game starts from a set-up position, which only SGF can hold.
    #[error("the game starts from a position that was set up, which only SGF can hold")]
    SetUp,
}
