//! Why a record cannot be read or written.

use crate::Player;
use crate::connect6::{NotationError, PlayError, Point, SetupError};

pub(super) const MAX_MEBIBYTES: usize = 64;
pub(super) const MAX_VALUES: usize = 1_000_000;
/// The names of the sides, by index.
pub(super) const SIDES: [&str; 2] = ["Black", "White"];

pub(super) type Parsed<T = ()> = Result<T, ParseError>;

/// Why text is not a [`Record`](super::Record). Lines, columns and stones count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The text breaks the rules of its form.
    #[error("line {line}, column {column}: {problem}")]
    Syntax {
        /// The line.
        line: usize,
        /// The column, in characters.
        column: usize,
        /// What is wrong there, for a person.
        problem: String,
    },
    /// What stands in place of a stone is not a point.
    #[error("line {line}: stone {number}: {cause}")]
    Notation {
        /// The line.
        line: usize,
        /// Which stone of the game.
        number: usize,
        /// What is wrong with it.
        cause: NotationError,
    },
    /// A stone cannot be placed.
    #[error("line {line}: stone {number} ({point}) cannot be played: {cause}")]
    Illegal {
        /// The line.
        line: usize,
        /// Which stone of the game.
        number: usize,
        /// Where it is to go.
        point: Point,
        /// Why it cannot.
        cause: PlayError,
    },
    /// A stone has the colour of the side that is not to move.
    #[error(
        "line {line}: stone {number} ({point}) is {}'s, but it is {}'s turn",
        SIDES[player.index()],
        SIDES[player.opponent().index()]
    )]
    OutOfTurn {
        /// The line.
        line: usize,
        /// Which stone of the game.
        number: usize,
        /// Where it is to go.
        point: Point,
        /// Whose the record says it is.
        player: Player,
    },
    /// No board has the size or the starting position that the text gives.
    #[error("line {line}: {cause}")]
    Setup {
        /// The line.
        line: usize,
        /// Why not.
        cause: SetupError,
    },
    /// No board has the size that the caller gave.
    #[error(transparent)]
    Size(SetupError),
    /// The text is longer than 64 MiB.
    #[error("the record is longer than the limit of {MAX_MEBIBYTES} MiB")]
    TooLong,
    /// The record has more than 1,000,000 nodes, properties, header fields, marks and comments.
    #[error("line {line}: the record has more than {MAX_VALUES} nodes, properties and comments")]
    TooManyNotes {
        /// The line of the first one too many.
        line: usize,
    },
}

impl ParseError {
    /// The line at fault, if the fault is on one.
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

    /// The same error for a record that starts at this line and column of a longer text.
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
    /// The game does not start with Black's one stone on an empty board.
    #[error("the game starts from a position that was set up, which only SGF can hold")]
    SetUp,
}
