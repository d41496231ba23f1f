//! What can be wrong with a piece list.

use crate::core::span::Span;
use crate::jigsaw::model::PuzzleError;

/// No line needs more values, and a huge one must not fill the memory.
pub(super) const MAX_FIELDS: usize = 256;

/// Text that is not a piece list. The message names the cause and, where there is one, the line.
///
/// ```
/// let error = "0 1 0 0\n0 0 -1".parse::<gridplay::jigsaw::Puzzle>().unwrap_err();
/// assert_eq!(error.line(), Some(2));
/// assert_eq!(error.to_string(), "line 2: expected 4 numbers for a piece, found 3");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{fault}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ParseError {
    line: Option<usize>,
    fault: Fault,
}

impl ParseError {
    /// The line at fault, from 1; `None` if no single line is.
    pub const fn line(&self) -> Option<usize> {
        self.line
    }
}

/// The strings are quoted parts of the user's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("expected 4 numbers for a piece, found {0}")]
    EdgeCount(usize),
    #[error("expected {expected} columns as in the heading, found {found}")]
    ColumnCount { expected: usize, found: usize },
    #[error("there are more than the limit of {MAX_FIELDS} values on a line")]
    LongLine,
    #[error("there are no pieces, only words; write each piece as four whole numbers")]
    OnlyWords,
    #[error("a value is missing between two separators")]
    EmptyField,
    #[error("{0} is not a whole number")]
    NotANumber(String),
    #[error("{0} is beyond 32 signed bits")]
    OutOfRange(String),
    #[error("TetraVex tiles, with four digits together, cannot be mixed with other pieces")]
    MixedForms,
    #[error("write a hint as `hint X Y PIECE TURNS`, all from 0 and with at most 3 turns")]
    BadHint,
    #[error("write a size as `WIDTH HEIGHT` or `size WIDTHxHEIGHT`")]
    BadSize,
    #[error("{0} is not a rule; the rules are `size WxH`, `border flat|none|rim` and `no-turns`")]
    BadRule(String),
    #[error("an earlier line gives another {0}")]
    Contradiction(&'static str),
    #[error("the heading must name each of top, right, bottom and left once")]
    BadHeading,
    #[error("this is JSON, not a list of four numbers a piece")]
    Json,
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
}

impl Fault {
    /// The error of this fault on `line`, or in the text as a whole.
    pub(super) fn on<'a>(self, line: impl Into<Option<Span<'a>>>) -> ParseError {
        ParseError { line: line.into().map(Span::line), fault: self }
    }
}
