//! A place in the text of a record, which moves only forwards.

use super::ParseError;
use crate::core::text::{is_blank, quote};

/// Copy it to come back to a place, or to blame one later.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub(super) const fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    pub(super) const fn rest(&self) -> &'a str {
        self.rest
    }

    pub(super) fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    pub(super) fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()))
    }

    pub(super) fn take_line(&mut self) -> &'a str {
        self.take_while(|c| !is_line_end(c))
    }

    /// Skips blanks, and shows the character after them.
    pub(super) fn peek(&mut self) -> Option<char> {
        self.take_while(is_blank);
        self.rest.chars().next()
    }

    /// Skips blanks, and takes the next character if it is one of `any`.
    pub(super) fn eat(&mut self, any: &str) -> bool {
        let found = self.peek().filter(|&c| any.contains(c));
        found.map(|c| self.take(c.len_utf8())).is_some()
    }

    /// Takes one of `any`, which must come next.
    pub(super) fn require(&mut self, any: &str, what: &str) -> Result<(), ParseError> {
        if self.eat(any) { Ok(()) } else { Err(self.expected(what)) }
    }

    /// Takes what stands in square brackets, if those come next. Some writers do not protect a `]`
    /// that ends a name, so only the last of several in a row closes it.
    pub(super) fn bracketed(
        &mut self,
        escape: Option<char>,
    ) -> Result<Option<&'a str>, ParseError> {
        if self.peek() != Some('[') {
            return Ok(None);
        }
        let mut chars = self.rest.char_indices().peekable();
        while let Some((at, c)) = chars.next() {
            if Some(c) == escape {
                chars.next();
            } else if c == ']' && !matches!(chars.peek(), Some((_, ']'))) {
                return Ok(Some(&self.take(at + 1)[1..at]));
            }
        }
        Err(self.error("this [ is never closed; the record is cut short"))
    }

    fn read_so_far(&self) -> &'a str {
        &self.text[..self.text.len() - self.rest.len()]
    }

    /// The number of this line, counted as [`crate::core::text::lines`] does. It reads all the text so
    /// far, so it is for errors only.
    pub(super) fn line(&self) -> usize {
        let before = self.read_so_far();
        let (ended, open) = before.rsplit_once('\n').unwrap_or(("", before));
        let lone_returns = ended.split('\n').map(|line| line.trim_end_matches('\r')).chain([open]);
        let lone_returns: usize = lone_returns.map(|line| line.matches('\r').count()).sum();
        1 + before.matches('\n').count() + lone_returns
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> ParseError {
        let before = self.read_so_far().trim_start_matches('\u{feff}');
        let column = 1 + before.chars().rev().take_while(|&c| !is_line_end(c)).count();
        ParseError::Syntax { line: self.line(), column, problem: problem.into() }
    }

    pub(super) fn expected(mut self, what: &str) -> ParseError {
        if self.peek().is_none() {
            let end = Self { text: self.text.trim_end_matches(is_blank), rest: "" };
            return end.error(format!("expected {what}, but the record is cut short"));
        }
        self.error(format!("expected {what}, but found {}", quote({ self }.take_line())))
    }

    /// Fails unless only blanks are left.
    pub(super) fn finish(mut self) -> Result<(), ParseError> {
        match self.peek() {
            None => Ok(()),
            Some('(' | '{') => Err(self.error("a second record starts here; read one at a time")),
            Some(_) => Err(self.expected("nothing after the end of the record")),
        }
    }
}

pub(super) const fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}
