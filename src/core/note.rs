//! Warnings that a parser gives about a text that it accepted.

use std::fmt;

use super::span::Span;

/// The most parser warnings that are kept for one text. A round number of lines that fits on a
/// screen.
const MAX_NOTES: usize = 20;

/// A parser's warning that it skipped a part of the text, such as a title, which the writer may
/// have meant as input.
///
/// Each game's `parse_with_notes` returns the notes, at most 20 for a text.
///
/// ```
/// # #[cfg(feature = "jigsaw")] {
/// let text = "From the attic\n0 1 0 0\n0 0 0 -1";
/// let (_, notes) = gridplay::jigsaw::Puzzle::parse_with_notes(text).unwrap();
/// assert_eq!(notes[0].line(), 1);
/// assert_eq!(notes[0].to_string(), "line 1: \"From the attic\" is passed over as a title");
/// # }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    line: usize,
    message: String,
}

impl Note {
    /// The line that the note is about, from 1.
    pub const fn line(&self) -> usize {
        self.line
    }

    /// The same note with `lines` added to its line number. Use it when the parsed text came after
    /// that many lines of a longer file.
    pub(crate) const fn moved_down(mut self, lines: usize) -> Self {
        self.line += lines;
        self
    }

    /// The same note with its line number set to `line`. Use it when the parsed text was one line
    /// of a longer file.
    #[must_use]
    pub fn at_line(self, line: usize) -> Self {
        Self { line, ..self }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// A parser's warnings about one text. Their number is bounded, so a huge text cannot flood the
/// user.
#[derive(Debug, Default)]
pub(crate) struct Notes(Vec<Note>);

impl Notes {
    /// Adds a note on the line where `place` starts, unless [`MAX_NOTES`] are stored already. The
    /// last note that fits says that further notes are left out.
    pub(crate) fn add(&mut self, place: Span<'_>, message: impl fmt::Display) {
        if self.0.len() < MAX_NOTES {
            let is_last = self.0.len() + 1 == MAX_NOTES;
            let ending = if is_last { "; any further notes are left out" } else { "" };
            self.0.push(Note { line: place.line(), message: format!("{message}{ending}") });
        }
    }

    pub(crate) fn finish(self) -> Vec<Note> {
        self.0
    }
}
