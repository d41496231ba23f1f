//! Slices of a parser's input that can report their line and column.

use super::text::{is_blank, lines, physical_lines};

/// A slice of a parser's input, together with the whole input. Computing its line or column scans
/// the text before it, so do that only for an error or a note.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span<'a> {
    pub(crate) text: &'a str,
    source: &'a str,
}

impl<'a> Span<'a> {
    pub(crate) const fn whole(source: &'a str) -> Self {
        Self { text: source, source }
    }

    /// The span of `text`, which must be a slice of the same input as this span.
    pub(crate) const fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    /// The span from the start of this span to the end of `last`.
    pub(crate) fn through(self, last: Self) -> Self {
        self.part(&self.source[self.start()..last.start() + last.text.len()])
    }

    /// The lines of this span that are not blank, trimmed.
    pub(crate) fn lines(self) -> impl Iterator<Item = Self> + Clone {
        lines(self.text).map(move |(_, line)| self.part(line))
    }

    /// Parses this line as a setting called `name`, in any letter case, and returns its value,
    /// which may be empty. Returns `None` if the line is anything else.
    ///
    /// The accepted spellings are `size 4x1`, `size=4x1`, `size: 4x1` and `--size=4x1`, with or
    /// without the separators and quotes of a CSV file.
    pub(crate) fn rule(self, name: &str) -> Option<Self> {
        let is_gap = |c| is_blank(c) || matches!(c, ':' | '=' | ',' | ';' | '"' | '\'');
        let text = self.text.trim_start_matches(is_gap);
        let (word, value) = text.strip_prefix("--").unwrap_or(text).split_at_checked(name.len())?;
        let is_whole_word = value.chars().next().is_none_or(is_gap);
        (is_whole_word && word.eq_ignore_ascii_case(name))
            .then(|| self.part(value.trim_matches(is_gap)))
    }

    /// All of the input before this span.
    pub(crate) fn before(self) -> &'a str {
        &self.source[..self.start()]
    }

    /// The line on which the span starts, from 1.
    pub(crate) fn line(self) -> usize {
        let before = self.before();
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        // Each CR after the last LF ends a line by itself, including one right before the span.
        let (ended, open) = before.split_at(line_start);
        physical_lines(ended).count() + open.matches('\r').count()
    }

    /// The column in which the span starts, in characters from 1.
    pub(crate) fn column(self) -> usize {
        let before = self.before().chars().rev();
        1 + before.take_while(|c| !matches!(c, '\n' | '\r' | '\u{feff}')).count()
    }

    /// The span's offset in the input, in bytes.
    fn start(self) -> usize {
        self.text.as_ptr().addr() - self.source.as_ptr().addr()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_has_four_spellings() {
        let size = |line| Span::whole(line).rule("size").map(|value| value.text);
        for line in ["size 4x1", "SIZE=4x1", "Size: 4x1", "--size=4x1", "\"size\",\"4x1\",,"] {
            assert_eq!(size(line), Some("4x1"), "{line}");
        }
        assert_eq!(["size", "sizes 4", "sizé", "a size"].map(size), [Some(""), None, None, None]);
    }

    #[test]
    fn knows_its_place_whatever_ends_the_lines() {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = ["\u{feff}a", "", "\u{a0} b ", "c"].join(end);
            let places = Span::whole(&text).lines().map(|line| (line.line(), line.column()));
            assert_eq!(places.collect::<Vec<_>>(), [(1, 1), (3, 3), (4, 1)], "{end:?}");
        }
    }
}
