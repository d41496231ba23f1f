//! Parses a record in any format, which it detects from the first characters of the lines.

use std::str::FromStr;

use super::draft::Draft;
use super::error::{MAX_MEBIBYTES, ParseError, Parsed};
use super::properties::COMMENT;
use super::record::Record;
use super::scanner::{Scanner, holds_move};
use super::{contest, diagram, list, sgf};
use crate::Note;
use crate::connect6::Board;
use crate::core::span::Span;
use crate::core::text::quote;

type Grammar = fn(&mut Scanner, &mut Draft) -> Parsed;

impl Record {
    /// As `parse`, and also returns a note on each part of the text that was skipped, such as a
    /// title.
    ///
    /// ```
    /// use gridplay::connect6::Record;
    ///
    /// let (record, notes) = Record::parse_with_notes("(;B[JJ])\nSent from my phone")?;
    /// assert_eq!((record.board().stones().len(), notes[0].line()), (1, 2));
    /// # Ok::<(), gridplay::connect6::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no record or its play is illegal.
    pub fn parse_with_notes(text: &str) -> Result<(Self, Vec<Note>), ParseError> {
        RecordReader::new().parse_with_notes(text)
    }
}

impl FromStr for Record {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(Self::parse_with_notes(text)?.0)
    }
}

impl FromStr for Board {
    type Err = ParseError;

    /// Reads any [`Record`], such as `j10 k11 l10`.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse().map(Record::into_board)
    }
}

#[cfg(feature = "serde")]
crate::core::text::serde_as_text!(Record);

/// [`Record::parse_with_notes`] and [`Record::parse_all`] with options.
///
/// ```
/// use gridplay::connect6::RecordReader;
///
/// let games = RecordReader::new().size(15).parse_all("h8 i9 j8\nh8 g7 g9");
/// assert_eq!(games.flatten().map(|game| game.board().size()).collect::<Vec<_>>(), [15, 15]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct RecordReader {
    size: Option<usize>,
}

impl RecordReader {
    /// A reader that takes the board size from the text.
    pub const fn new() -> Self {
        Self { size: None }
    }

    /// Reads onto a board of this size, whatever size the text gives.
    pub const fn size(mut self, size: usize) -> Self {
        self.size = Some(size);
        self
    }

    /// As [`Record::parse_with_notes`].
    ///
    /// # Errors
    ///
    /// If the text is no record or its play is illegal, or the size is not from 6 to 19.
    pub fn parse_with_notes(self, text: &str) -> Result<(Record, Vec<Note>), ParseError> {
        self.size.map(Board::new).transpose().map_err(ParseError::Size)?;
        if text.len() > MAX_MEBIBYTES << 20 {
            return Err(ParseError::TooLong);
        }
        let start = Scanner(Span::whole(text));
        let mut draft = Draft::new(self.size);
        let (body, read_body) = find_body(start).unwrap_or((start, list::read));
        read_heading(Scanner(start.0.part(body.0.before())), &mut draft)?;
        let mut rest = body;
        read_body(&mut rest, &mut draft)?;
        skip_trailing_text(rest, &mut draft)?;
        draft.finish(body)
    }
}

/// Parses the lines before the body of a record. Each is a board size or a comment as in the list
/// format, or else is taken as a title.
fn read_heading(mut scanner: Scanner, draft: &mut Draft) -> Parsed {
    while scanner.peek().is_some() {
        let at = scanner;
        if !list::read_comment_or_size(&mut scanner, draft)? {
            let title = scanner.take_line();
            draft.count_value(at)?;
            draft.add_property(COMMENT, title);
            draft.notes.add(at.0, format_args!("{} is taken as a title", quote(title)));
        }
    }
    Ok(())
}

/// Skips any text after the end of a record, with a warning. It is an error if that text holds
/// moves or a second record, which would be lost.
fn skip_trailing_text(mut scanner: Scanner, draft: &mut Draft) -> Parsed {
    let (Some(_), at) = (scanner.peek(), scanner) else { return Ok(()) };
    let first_line = { at }.take_line();
    while !scanner.rest().is_empty() {
        if scanner.opens_record() {
            let advice = "read a collection with --batch, or with Record::parse_all";
            return Err(scanner.error(format!("a second record starts here; {advice}")));
        }
        scanner.eat("({");
        scanner.take_while(|c| !matches!(c, '(' | '{'));
    }
    if holds_move(at.rest()) || list::opens_with_stone(first_line) {
        return Err(at.expected("no stone after the end of the record"));
    }
    draft.notes.add(at.0, format_args!("{} after the end is passed over", quote(first_line)));
    Ok(())
}

/// Finds the first line that starts SGF, a contest record or a diagram, and returns its position
/// and its parser. Returns `None` if there is no such line, or if a list of stones starts before
/// it.
fn find_body(mut scanner: Scanner) -> Option<(Scanner, Grammar)> {
    loop {
        let first = scanner.peek()?;
        let line = { scanner }.take_line();
        match first {
            '(' => return Some((scanner, sgf::read)),
            '{' => return Some((scanner, contest::read)),
            _ if sgf::opens_bare(scanner) => return Some((scanner, sgf::read)),
            _ if diagram::is_heading(line) => return Some((scanner, diagram::read)),
            _ if list::opens_with_stone(scanner.take_line()) => return None,
            _ => {}
        }
    }
}
