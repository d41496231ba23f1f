//! The errors of reading and writing boards as text.

use std::fmt;

use crate::Size;
use crate::core::span::Span;
use crate::core::text::quote;
use crate::flip::model::BoardError;

/// The most cells in a game ID of Simon Tatham's Flip. An ID has a bit for each pair of cells,
/// which makes 64 MiB of text at this size.
pub(super) const MAX_GAME_ID_CELLS: usize = 1 << 14;

/// The most lights that one `button` line of a board's text may list. Together with
/// [`MAX_SCATTERED_WIRES`], it keeps the parsed buttons within a few hundred megabytes.
pub(super) const MAX_WIRES_ON_A_LINE: usize = 1 << 23;
/// The most wires (pairs of a button and a light) in a board's text. A button's wires into one
/// block of 32 lights are stored together, and count as one.
pub(super) const MAX_SCATTERED_WIRES: usize = 1 << 24;

const SAY_LIT: &str = "for other characters, name the lit one with a line `lit O` or with --lit O";

/// Why a board cannot be written as a game ID of Simon Tatham's Flip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TathamError {
    /// The board has rules that a game ID cannot express.
    #[error(
        "a game ID needs two colours, the goal off, and a light and a button at every cell, \
         which can be pressed at any time"
    )]
    Rules,
    /// The board has more than 16,384 cells.
    #[error("a game ID has at most {MAX_GAME_ID_CELLS} cells")]
    TooLarge,
}

/// Text that is not a board, a grid, a stencil or a goal. The message says where and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    line: Option<usize>,
    column: Option<usize>,
    fault: Fault,
}

impl ParseError {
    /// The number of the line with the error, from 1, or `None` if the error concerns the whole
    /// text.
    pub const fn line(&self) -> Option<usize> {
        self.line
    }

    /// The same error on `line`, for a board that was one line of a longer text.
    #[must_use]
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The same error without its line and column, for a value that is parsed on its own, such as a
    /// stencil.
    pub(super) fn without_place(self) -> Self {
        self.fault.into()
    }
}

impl From<Fault> for ParseError {
    fn from(fault: Fault) -> Self {
        Self { line: None, column: None, fault }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, _) => {}
        }
        self.fault.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("there is no board; write rows of cells, such as 010/111/010")]
    NoBoard,
    #[error(
        "{0:?} is not a cell; write digits, w and b, . and #, or - and +, and _ for a hole; {SAY_LIT}"
    )]
    NotACell(char),
    #[error(
        "{0} is not a row or an option (colours, stencil, wrap, goal, lit, lit-only, button); \
         start a title or comment with //; {SAY_LIT}"
    )]
    NotARow(String),
    #[error(
        "{found:?} does not go with the {earlier} before it; write all cells in one alphabet; {SAY_LIT}"
    )]
    MixedAlphabets { found: char, earlier: &'static str },
    #[error("{found:?} is neither the lit {lit:?} nor the dark {dark:?}")]
    ThirdCharacter { found: char, lit: char, dark: char },
    #[error(
        "the cells of this row are split both by ; and otherwise; split rows by / or by lines, and write whole numbers"
    )]
    MixedSeparators,
    #[error("a `button` line lists at most {MAX_WIRES_ON_A_LINE} lights")]
    LongButton,
    #[error(
        "a text lists at most {MAX_SCATTERED_WIRES} wires, where a button's wires to 32 lights in a row count as one"
    )]
    ManyWires,
    #[error("{0} is not one cell; write the cells of a row all together or all apart")]
    MixedSpacing(String),
    #[error("a cell is empty; write 0 for a light that is off, or _ for a hole")]
    EmptyCell,
    #[error("a row is empty; split rows by one /, and put a space before a // comment")]
    EmptyRow,
    #[error("rows are split both by / and by lines; for one board, use just one of them")]
    SlashesAndLines,
    #[error("the brackets must make one list of rows, such as [[0,1],[1,1]]")]
    Brackets,
    #[error("this row has {found} cells, but the first has {expected}")]
    Ragged { found: usize, expected: usize },
    #[error("the size is given as {given}, but the rows after it make {found}")]
    WrongSize { given: Size, found: Size },
    #[error(
        "a cell has colour {colour}, but there are {colours} colours, counted from 0; if yours count \
         from 1, take 1 off each; for more colours, say `colours {}`",
        colour + 1
    )]
    Colour { colour: u8, colours: u8 },
    #[error("only a board has holes; write 0 for _ here")]
    Hole,
    #[error("the goal has other holes than the board")]
    GoalHoles,
    #[error("the option {0} must stand before the board")]
    LateOption(String),
    #[error("{0} is given twice")]
    Repeated(&'static str),
    #[error("{found} is not {expected}")]
    Value { found: String, expected: &'static str },
    #[error("a game ID is WxH:MATRIX,GRID, with both parts in hex")]
    GameId,
    #[error("this is the seed of a game; copy its game ID, which has a colon")]
    GameSeed,
    #[error("the {part} of a {size} game ID has {expected} hex digits, not {found}")]
    GameIdLength { part: &'static str, size: Size, expected: usize, found: usize },
    #[error("a game ID is a whole board, so nothing can follow it")]
    AfterGameId,
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error(transparent)]
    Tatham(#[from] TathamError),
}

impl Fault {
    /// A `ParseError` for this fault, located on the line where `span` starts.
    pub(super) fn on(self, span: Span<'_>) -> ParseError {
        ParseError { line: Some(span.line()), ..self.into() }
    }

    /// A `ParseError` for this fault, located at the line and column where `span` starts.
    pub(super) fn at(self, span: Span<'_>) -> ParseError {
        ParseError { column: Some(span.column()), ..self.on(span) }
    }
}

pub(super) fn is_not(value: Span<'_>, expected: &'static str) -> ParseError {
    Fault::Value { found: quote(value.text), expected }.on(value)
}
