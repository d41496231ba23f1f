//! A cursor over the text of a record.

use super::error::{ParseError, Parsed};
use crate::core::span::Span;
use crate::core::text::{is_blank, quote};

pub(super) const UNCLOSED: &str = "this [ is never closed; the record is cut short";

/// A cursor that holds the text still to be parsed. Copy it to look ahead, or to remember a
/// position for a later error message.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a>(pub(super) Span<'a>);

impl<'a> Scanner<'a> {
    pub(super) const fn rest(&self) -> &'a str {
        self.0.text
    }

    pub(super) fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest().split_at(bytes);
        self.0 = self.0.part(rest);
        taken
    }

    pub(super) fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(|c| !accepts(c)).unwrap_or(self.rest().len()))
    }

    pub(super) fn take_line(&mut self) -> &'a str {
        self.take_while(|c| !is_line_end(c))
    }

    /// Skips white space, and returns the next character without consuming it.
    pub(super) fn peek(&mut self) -> Option<char> {
        self.take_while(is_blank);
        self.rest().chars().next()
    }

    /// Skips white space, and consumes the next character if it is one of the characters of `any`.
    /// Returns whether it did.
    pub(super) fn eat(&mut self, any: &str) -> bool {
        let found = self.peek().filter(|&c| any.contains(c));
        found.map(|c| self.take(c.len_utf8())).is_some()
    }

    /// Consumes one of the characters of `any`, or fails with an error that says `what` was
    /// expected.
    pub(super) fn require(&mut self, any: &str, what: &str) -> Parsed {
        if self.eat(any) { Ok(()) } else { Err(self.expected(what)) }
    }

    /// Consumes a value in square brackets, if one comes next, and returns the text inside. A `]`
    /// after the character `escape` does not close the value. Some programs do not escape a `]` at
    /// the end of a player's name, so in `]]` only the last bracket closes it.
    pub(super) fn bracketed(&mut self, escape: Option<char>) -> Parsed<Option<&'a str>> {
        if self.peek() != Some('[') {
            return Ok(None);
        }
        let mut chars = self.rest().char_indices().peekable();
        while let Some((at, c)) = chars.next() {
            if Some(c) == escape {
                chars.next();
            } else if c == ']' && !matches!(chars.peek(), Some((_, ']'))) {
                return Ok(Some(&self.take(at + 1)[1..at]));
            }
        }
        Err(self.error(UNCLOSED))
    }

    pub(super) fn line(&self) -> usize {
        self.0.line()
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> ParseError {
        ParseError::Syntax { line: self.line(), column: self.0.column(), problem: problem.into() }
    }

    pub(super) fn expected(mut self, what: &str) -> ParseError {
        if self.peek().is_none() {
            let read = self.0.before().trim_end_matches(is_blank);
            let end = Self(self.0.part(&read[read.len()..]));
            return end.error(format!("expected {what}, but the record is cut short"));
        }
        self.error(format!("expected {what}, but found {}", quote({ self }.take_line())))
    }

    /// Whether an SGF or contest record starts exactly at the cursor, as opposed to a remark in
    /// parentheses.
    pub(super) fn opens_record(mut self) -> bool {
        self.rest().starts_with(['(', '{']) && self.eat("({") && self.eat(";[")
    }
}

/// Whether `text` contains a move in the syntax of SGF (`;B[`) or of a contest record (`;B(`).
pub(super) fn holds_move(text: &str) -> bool {
    let is_move = |node: &str| {
        matches!(node.trim_start().as_bytes(), [b'B' | b'W' | b'b' | b'w', b'[' | b'(', ..])
    };
    text.split(';').skip(1).any(is_move)
}

pub(super) const fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}
