//! Reads a record, telling its form by the first character of a line.

use std::str::FromStr;

use super::draft::Draft;
use super::error::{MAX_MEBIBYTES, ParseError, Parsed};
use super::properties::COMMENT;
use super::record::Record;
use super::scanner::Scanner;
use super::{contest, diagram, list, sgf};
use crate::connect6::Board;
use crate::core::span::Span;

type Reader = fn(&mut Scanner, &mut Draft) -> Parsed;

impl Record {
    /// Reads a record onto a board of this size, whatever size the text gives.
    ///
    /// ```
    /// use gridplay::connect6::Record;
    ///
    /// assert_eq!(Record::parse_with_size("e5 e6 f6", 9)?, "size 9 \n e5 e6 f6".parse()?);
    /// # Ok::<(), gridplay::connect6::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no record or its play is illegal, or `size` is not from 6 to 19.
    pub fn parse_with_size(text: &str, size: usize) -> Result<Self, ParseError> {
        read(text, Some(Board::new(size).map_err(ParseError::Size)?.size()))
    }
}

impl FromStr for Record {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        read(text, None)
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

fn read(text: &str, size: Option<usize>) -> Result<Record, ParseError> {
    if text.len() > MAX_MEBIBYTES << 20 {
        return Err(ParseError::TooLong);
    }
    let (mut scanner, mut draft) = (Scanner(Span::whole(text)), Draft::new(size));
    let (mut body, read_body) = find_body(scanner).unwrap_or((scanner, list::read));
    while scanner.peek().is_some() && scanner.rest().len() > body.rest().len() {
        // Before the body, a line that is no size and no comment is a title.
        if !list::read_comment_or_size(&mut scanner, &mut draft)? {
            draft.count_value(scanner)?;
            draft.add_property(COMMENT, scanner.take_line());
        }
    }
    let start = body;
    read_body(&mut body, &mut draft)?;
    body.finish()?;
    draft.finish(start)
}

/// The first line that opens a form other than a list, unless a list has begun before it.
fn find_body(mut scanner: Scanner) -> Option<(Scanner, Reader)> {
    loop {
        let (first, line) = (scanner.peek()?, { scanner }.take_line());
        match first {
            '(' => return Some((scanner, sgf::read)),
            '{' => return Some((scanner, contest::read)),
            _ if diagram::is_heading(line) => return Some((scanner, diagram::read)),
            _ if list::opens_with_stone(scanner.take_line()) => return None,
            _ => {}
        }
    }
}
