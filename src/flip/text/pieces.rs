//! Cuts a text into its options and rows.

use std::iter;

use super::error::{Fault, ParseError};
use super::options::{self, GOALS, Name};
use super::rows::{fields, is_padding};
use crate::core::text::{is_blank, lines, quote, trim};

const BRACKETS: [char; 2] = ['[', ']'];

/// A part of the text, which knows where it stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    pub(super) line: usize,
    /// All the text that `text` is a part of.
    pub(super) source: &'a str,
}

impl<'a> Piece<'a> {
    pub(super) fn whole(source: &'a str) -> Self {
        Self { text: trim(source), line: 1, source }
    }

    /// `text` must be a part of this piece.
    pub(super) const fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    fn start(self) -> usize {
        self.text.as_ptr().addr() - self.source.as_ptr().addr()
    }

    /// Whether `mark` is the last thing before this piece.
    pub(super) fn follows(self, mark: char) -> bool {
        self.source[..self.start()].trim_end_matches(is_padding).ends_with(mark)
    }

    pub(super) fn error(self, fault: impl Into<Fault>) -> ParseError {
        ParseError::on_line(Some(self.line), fault.into())
    }

    /// An error that names the place of the first character, since a list can span lines.
    pub(super) fn error_here(self, fault: Fault) -> ParseError {
        let before = self.source[..self.start()].chars().rev();
        let column = 1 + before.take_while(|c| !matches!(c, '\n' | '\r' | '\u{feff}')).count();
        let end = self.start() + self.text.chars().next().map_or(0, char::len_utf8);
        let line = lines(&self.source[..end]).last().map_or(0, |(line, _)| line);
        ParseError::at(line.max(self.line), column, fault)
    }

    pub(super) fn is_not(self, expected: &'static str) -> ParseError {
        self.error(Fault::Value { found: quote(self.text), expected })
    }
}

/// The lines of `source` without comments, split at `/` and into the rows of a nested list.
pub(super) fn pieces(source: &str) -> Result<impl Iterator<Item = Piece<'_>> + Clone, ParseError> {
    let lines = lines(source)
        .map(move |(line, text)| Piece { text: without_comment(text), line, source })
        .filter(|piece| !piece.text.chars().all(is_padding) && !is_spreadsheet_header(piece.text));
    let is_list = source.contains('[') && check_brackets(lines.clone())?;

    let mut lines = lines.peekable();
    let statements = iter::from_fn(move || {
        let mut line = lines.next()?;
        let mut is_open = is_list && ends_in_list(line.text) == Some(true);
        while is_open && let Some(next) = lines.next_if(|next| !next.text.starts_with('[')) {
            line.text = &source[line.start()..next.start() + next.text.len()];
            is_open = ends_in_list(next.text).unwrap_or(true);
        }
        // A pattern that has a line to itself may split its rows as a board does.
        let is_whole = lines.peek().is_some() && is_goal_pattern(line);
        Some((line, if is_whole { 1 } else { usize::MAX }))
    });
    Ok(statements.flat_map(move |(line, most)| {
        let parts = line.text.splitn(most, '/');
        parts.flat_map(move |part| rows_in(part, is_list)).map(move |row| line.part(row))
    }))
}

fn without_comment(line: &str) -> &str {
    let is_comment = |&start: &usize| line[..start].chars().next_back().is_none_or(is_padding);
    let slashes = line.match_indices('/').map(|(start, _)| start);
    let comment = slashes.filter(|&start| line[start..].starts_with("//")).find(is_comment);
    line[..comment.unwrap_or(line.len())].trim_end_matches(is_blank).trim_end_matches('/')
}

fn is_spreadsheet_header(line: &str) -> bool {
    line.len() <= 5 && line.starts_with("sep=")
}

fn is_goal_pattern(line: Piece<'_>) -> bool {
    let Some((Name::Goal, value)) = options::split(line) else { return false };
    let first = trim(value.text.split('/').next().unwrap_or_default());
    !first.contains('|') && options::look_up(&GOALS, first).is_none()
}

/// Tells whether there are brackets, and refuses a list that is cut short or nested too deep.
fn check_brackets<'a>(lines: impl Iterator<Item = Piece<'a>>) -> Result<bool, ParseError> {
    let (mut depth, mut last) = (0, None);
    for bracket in lines.flat_map(|line| line.text.matches(BRACKETS).map(move |b| line.part(b))) {
        depth += if bracket.text == "[" { 1 } else { -1 };
        if !(0..=2).contains(&depth) {
            return Err(bracket.error_here(Fault::Brackets));
        }
        last = Some(bracket);
    }
    match last {
        Some(last) if depth != 0 => Err(last.error(Fault::Brackets)),
        last => Ok(last.is_some()),
    }
}

/// Whether the last bracket of `line` opens a list, if it has any.
fn ends_in_list(line: &str) -> Option<bool> {
    line.rmatches(BRACKETS).next().map(|bracket| bracket == "[")
}

/// The rows in a part of a line: the part itself, or else its lists or their quoted strings.
fn rows_in(part: &str, is_list: bool) -> impl Iterator<Item = &str> + Clone {
    let rows = is_list.then(|| {
        part.split(BRACKETS).flat_map(|list| {
            let is_strings =
                list.contains(['"', '\'']) && fields(list).any(|field| field.len() > 1);
            let rows = list.splitn(if is_strings { usize::MAX } else { 1 }, ',');
            rows.map(|row| row.trim_matches(is_padding)).filter(|row| !row.is_empty())
        })
    });
    rows.into_iter().flatten().chain((!is_list).then(|| trim(part)))
}
