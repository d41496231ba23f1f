//! The public entry points for parsing a piece list.

use std::str::FromStr;

use super::error::ParseError;
use super::pieces::PieceReader;
use super::preamble::Preamble;
use super::rules::StatedRules;
use crate::Note;
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::jigsaw::model::{Puzzle, PuzzleBuilder};

impl FromStr for Puzzle {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::builder().parse(text)
    }
}

impl Puzzle {
    /// Parses a piece list as `str::parse` does, and also returns warnings: a [`Note`] for each
    /// line that was skipped or may have been misread.
    ///
    /// # Errors
    ///
    /// As for [`PuzzleBuilder::parse`].
    pub fn parse_with_notes(text: &str) -> Result<(Self, Vec<Note>), ParseError> {
        Self::builder().parse_with_notes(text)
    }
}

impl PuzzleBuilder {
    /// Parses a piece list into a puzzle. Rules set on this builder override those in the text, and
    /// the hints of both are combined.
    ///
    /// ```
    /// use gridplay::jigsaw::{Border, Puzzle};
    ///
    /// let puzzle = Puzzle::builder().border(Border::None).parse("border rim\n0 1 0 1")?;
    /// assert_eq!(puzzle.border(), Border::None);
    /// # Ok::<(), gridplay::jigsaw::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a line is not a piece, a hint or a rule, and as for [`build`](Self::build).
    pub fn parse(self, text: &str) -> Result<Puzzle, ParseError> {
        self.parse_with_notes(text).map(|(puzzle, _)| puzzle)
    }

    /// Like [`parse`](Self::parse), and also returns warnings: a [`Note`] for each line that was
    /// skipped or may have been misread.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_notes(self, text: &str) -> Result<(Puzzle, Vec<Note>), ParseError> {
        let text = Span::whole(text);
        let mut notes = Notes::default();
        let mut rules = StatedRules::read(text)?;
        rules.builder.flat = self.flat.clone().or(rules.builder.flat);
        let preamble = Preamble::read(text, &mut rules, &mut notes)?;
        let puzzle = PieceReader::read(&preamble, rules, &mut notes)?.build(self)?;
        Ok((puzzle, notes.finish()))
    }

    /// Sets the number or name that stands for the flat edge in a text that is to be
    /// [parsed](Self::parse). Edges written as 0, normally the flat edge, then become an ordinary
    /// colour, numbered one above the highest other colour.
    ///
    /// ```
    /// use gridplay::jigsaw::{Piece, Puzzle};
    ///
    /// let puzzle = Puzzle::builder().flat(9).parse("9 0 9 9\n9 9 9 0")?;
    /// assert_eq!(puzzle.pieces()[0], Piece::coloured([0, 1, 0, 0]));
    /// # Ok::<(), gridplay::jigsaw::ParseError>(())
    /// ```
    pub fn flat(mut self, edge: impl ToString) -> Self {
        self.flat = Some(edge.to_string());
        self
    }
}
