//! The errors of the piece list parser, and its limits on the length of a line.

use crate::core::span::Span;
use crate::jigsaw::model::{FrameError, PlaceError, PuzzleError};

/// The maximum number of values on one line. It is far above what a piece needs, and keeps a huge
/// line from filling the memory.
pub(super) const MAX_FIELDS: usize = 256;
/// The maximum length in bytes of a table row, or of any line that contains a letter, except a
/// `frame` rule. It keeps an unclosed quote from swallowing a huge file.
pub(super) const MAX_ROW_BYTES: usize = 1 << 20;

/// The error for a text that is not a valid piece list. The message names the cause and, if one
/// line is at fault, that line.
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

const NAMED_EDGES: &str = "for edges by name, add the line `mates same` or `mates head tail`";

/// The cause of a [`ParseError`], without its line number. Each `String` is an excerpt of the
/// input, already quoted for the message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("expected 4 numbers for a piece, found {0}")]
    TooFewEdges(usize),
    #[error(
        "expected 4 numbers for a piece, found {0}; name the columns in a heading such as \
         `id top right bottom left`, or put # before a comment"
    )]
    TooManyEdges(usize),
    #[error("the heading has {expected} columns, but this row has only {found}; one is missing")]
    ShortRow { expected: usize, found: usize },
    #[error("expected {expected} columns as in the heading, found {found}")]
    LongRow { expected: usize, found: usize },
    #[error("there are more than the limit of {0} {1}")]
    Limit(usize, &'static str),
    #[error("there are no pieces, only words; write each as four whole numbers or, {NAMED_EDGES}")]
    OnlyWords,
    #[error("a value is missing: the cell of an edge is empty; write 0 for a flat edge")]
    EmptyField,
    #[error("{0} is not a whole number")]
    NotANumber(String),
    #[error("{0} is not a whole number; {NAMED_EDGES}")]
    Name(String),
    #[error(
        "{0} has none of the halves that `mates` names; if it is the flat edge, say so with `flat`"
    )]
    NoHalf(String),
    #[error("{0} is beyond 32 signed bits")]
    OutOfRange(String),
    #[error("TetraVex tiles, with four digits together, cannot be mixed with other pieces")]
    MixedForms,
    #[error("a link is a whole list of pieces, so no other pieces can stand beside it")]
    BesideLink,
    #[error("the link's board_edges must be four letters from a to z for each cell of its board")]
    BadLink,
    #[error(
        "the link's hints must be cells that hold a piece, counted from 0, as in hints=4.0-8.1"
    )]
    BadLinkHints,
    #[error("this is not a link of the Eternity II viewer, which has board_edges")]
    NoLink,
    #[error(
        "a lone {0} is not the number of pieces; if it counts hints, remove it and write each as \
         `hint X Y PIECE TURNS`"
    )]
    LoneNumber(usize),
    #[error(
        "write a hint as `hint X Y PIECE TURNS`, all from 0 and with at most 3 turns; a further 1 turns it over"
    )]
    BadHint,
    #[error("write a size as `WIDTH HEIGHT` or `size WIDTHxHEIGHT`")]
    BadSize,
    #[error(
        "{0} is not a rule; the rules are `size WxH`, `border flat|none|rim`, `no-turns`, `typed`, \
         `frame 110/111`, `two-sided`, `mirror EDGE EDGE`, \
         `flat EDGE`, `mates same` and `mates HALF HALF`; put # before a title"
    )]
    BadRule(String),
    #[error("an earlier line gives another {0}")]
    Contradiction(&'static str),
    #[error("the flat edge is given as {0}, but no piece has such an edge")]
    NoSuchFlat(String),
    #[error("the heading must name each of top, right, bottom and left once")]
    BadHeading,
    #[error("this row is the sum of the others; label it Total or, if it is a piece, move it up")]
    Totals,
    #[error("this is JSON, not a list of four numbers a piece")]
    Json,
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    #[error(transparent)]
    Frame(FrameError),
    #[error(transparent)]
    Place(#[from] PlaceError),
}

impl Fault {
    pub(super) const LONG_ROW: Self = Self::Limit(MAX_ROW_BYTES, "bytes in a row");

    /// Makes a [`ParseError`] from this cause and the `line` at fault. Pass `None` if no single
    /// line is at fault.
    pub(super) fn on<'a>(self, line: impl Into<Option<Span<'a>>>) -> ParseError {
        ParseError { line: line.into().map(Span::line), fault: self }
    }
}
