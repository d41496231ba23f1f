//! Splits a text into its records, so that one malformed record does not prevent reading the
//! others.

use std::iter::FusedIterator;

use super::error::ParseError;
use super::list;
use super::read::RecordReader;
use super::record::Record;
use super::scanner::{Scanner, is_line_end};
use crate::Note;
use crate::core::span::Span;

impl Record {
    /// Reads every record in `text`. An SGF game or a record of the Chinese computer games contests
    /// may span lines or share a line. Any other line is a record of its own.
    ///
    /// ```
    /// use gridplay::connect6::Record;
    ///
    /// let games: Vec<_> = Record::parse_all("(;B[JJ]\n;W[KK])(;B[TU])\nj10").collect();
    /// assert_eq!(games[0], "j10 k11".parse());
    /// assert_eq!(games[1].as_ref().unwrap_err().line(), Some(2));
    /// assert_eq!(games.len(), 3);
    /// ```
    pub fn parse_all(text: &str) -> Records<'_> {
        RecordReader::new().parse_all(text)
    }
}

impl RecordReader {
    /// As [`Record::parse_all`].
    pub fn parse_all(self, text: &str) -> Records<'_> {
        Records {
            reader: self,
            text,
            length: 0,
            place: (1, 1),
            notes: Vec::new(),
            is_damaged: false,
        }
    }
}

/// An iterator over the records of a text, from [`Record::parse_all`]. It continues after a
/// malformed record.
#[derive(Clone, Debug)]
pub struct Records<'a> {
    reader: RecordReader,
    /// The input from the start of the most recently returned record.
    text: &'a str,
    /// The length of the most recently returned record, in bytes.
    length: usize,
    /// The line and column at which the most recently returned record starts, from 1.
    place: (usize, usize),
    notes: Vec<Note>,
    /// Whether some record lacked its closing bracket. After that, records are split by lines
    /// instead of by matching brackets, which could rescan the rest of the text for each record and
    /// take quadratic time.
    is_damaged: bool,
}

impl Records<'_> {
    /// The line on which the most recently returned record starts, from 1.
    pub const fn line(&self) -> usize {
        self.place.0
    }

    /// The notes on what the parser skipped in the most recently returned record.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Moves to the start of the next record, or returns `None` at the end of the text. The line
    /// and column are updated incrementally, so the text is scanned only once.
    fn advance(&mut self) -> Option<()> {
        let mut scanner = Scanner(Span::whole(self.text));
        scanner.take(self.length);
        scanner.peek()?;
        let (line, column) = self.place;
        self.place = match (scanner.line(), scanner.0.column()) {
            (1, columns) => (line, column + columns - 1),
            (lines, column) => (line + lines - 1, column),
        };
        self.text = scanner.rest();
        Some(())
    }

    fn record_length(&mut self) -> usize {
        let mut scanner = Scanner(Span::whole(self.text));
        if !self.text.starts_with(['(', '{']) {
            return scanner.take_line().len();
        }
        self.is_damaged = self.is_damaged || skip_record(&mut scanner).is_none();
        if self.is_damaged {
            scanner = Scanner(Span::whole(self.text));
            skip_by_lines(&mut scanner);
        } else {
            skip_rest_of_line(&mut scanner);
        }
        scanner.0.before().len()
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance()?;
        self.length = self.record_length();
        self.notes.clear();
        let (line, column) = self.place;
        Some(match self.reader.parse_with_notes(&self.text[..self.length]) {
            Ok((record, notes)) => {
                self.notes.extend(notes.into_iter().map(|note| note.moved_down(line - 1)));
                Ok(record)
            }
            Err(error) => Err(error.starting_at(line, column)),
        })
    }
}

impl FusedIterator for Records<'_> {}

/// Moves past the bracket that closes the record at `scanner`. Returns `None` if the record is
/// never closed.
fn skip_record(scanner: &mut Scanner) -> Option<()> {
    let (open, close, escape) =
        if scanner.peek()? == '(' { ("(", ")", Some('\\')) } else { ("{", "}", None) };
    let mut depth = 0_usize;
    loop {
        if scanner.eat(open) {
            depth += 1;
        } else if scanner.eat(close) {
            depth -= 1;
        } else {
            // If a line inside the value starts a new record, the value's own `]` must be missing.
            let value = scanner.bracketed(escape).ok()??;
            let mut later_lines = value.split(is_line_end).skip(1);
            later_lines
                .all(|line| !line.starts_with("(;") && !line.starts_with("{["))
                .then_some(())?;
        }
        if depth == 0 {
            return Some(());
        }
        scanner.take_while(|c| c != '[' && !open.contains(c) && !close.contains(c));
    }
}

/// Skips the text after a record, up to the next record or the end of the line. Some programs put a
/// comment there in square brackets, which may span lines.
fn skip_rest_of_line(scanner: &mut Scanner) {
    let mut is_in_brackets = false;
    while let Some(c) = scanner.rest().chars().next() {
        if scanner.opens_record() || is_line_end(c) && !is_in_brackets {
            return;
        }
        is_in_brackets = c == '[' || is_in_brackets && c != ']';
        scanner.take(c.len_utf8());
    }
}

/// Skips whole lines, up to the next line that can start a record.
fn skip_by_lines(scanner: &mut Scanner) {
    loop {
        scanner.take_line();
        let mut next = *scanner;
        if matches!(next.peek(), None | Some('(' | '{')) || list::opens(next) {
            return;
        }
        *scanner = next;
    }
}
