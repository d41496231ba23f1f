//! Parts of a text that know their line and column.

use super::text::{lines, physical_lines};

/// A part of a reader's input. Its place costs a pass over all that stands before it, so ask for
/// that only to report something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span<'a> {
    pub(crate) text: &'a str,
    source: &'a str,
}

impl<'a> Span<'a> {
    pub(crate) const fn whole(source: &'a str) -> Self {
        Self { text: source, source }
    }

    /// `text` must be a slice of the same input.
    pub(crate) const fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn through(self, last: Self) -> Self {
        self.part(&self.source[self.start()..last.start() + last.text.len()])
    }

    /// The lines that are not blank, trimmed.
    pub(crate) fn lines(self) -> impl Iterator<Item = Self> + Clone {
        lines(self.text).map(move |(_, line)| self.part(line))
    }

    /// All of the input before this span.
    pub(crate) fn before(self) -> &'a str {
        &self.source[..self.start()]
    }

    /// The line on which the span starts, from 1.
    pub(crate) fn line(self) -> usize {
        let before = self.before();
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        // A CR right before the span ends a line, although no LF follows it.
        let (ended, open) = before.split_at(line_start);
        physical_lines(ended).count() + open.matches('\r').count()
    }

    /// The column in which the span starts, in characters from 1.
    pub(crate) fn column(self) -> usize {
        let before = self.before().chars().rev();
        1 + before.take_while(|c| !matches!(c, '\n' | '\r' | '\u{feff}')).count()
    }

    fn start(self) -> usize {
        self.text.as_ptr().addr() - self.source.as_ptr().addr()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_its_place_whatever_ends_the_lines() {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = ["\u{feff}a", "", "\u{a0} b ", "c"].join(end);
            let places = Span::whole(&text).lines().map(|line| (line.line(), line.column()));
            assert_eq!(places.collect::<Vec<_>>(), [(1, 1), (3, 3), (4, 1)], "{end:?}");
        }
    }
}
