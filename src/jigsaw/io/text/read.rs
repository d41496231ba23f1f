//! Reads a piece list.

use std::str::FromStr;

use super::error::{Fault, ParseError};
use super::link::Link;
use super::pieces::Pieces;
use super::preamble::Preamble;
use super::rules::Rules;
use crate::Note;
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::jigsaw::model::{Layout, Puzzle, PuzzleBuilder};

impl FromStr for Puzzle {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::builder().parse(text)
    }
}

impl Puzzle {
    /// As `parse`, with a [`Note`] on each line that was passed over but may have been meant.
    ///
    /// # Errors
    ///
    /// As for [`PuzzleBuilder::parse`].
    pub fn parse_with_notes(text: &str) -> Result<(Self, Vec<Note>), ParseError> {
        Self::builder().parse_with_notes(text)
    }
}

impl PuzzleBuilder {
    /// The puzzle of a piece list. Rules set here override those in the text, and hints add up.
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

    /// As [`parse`](Self::parse), with a [`Note`] on each line that was passed over but may have
    /// been meant.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_notes(self, text: &str) -> Result<(Puzzle, Vec<Note>), ParseError> {
        let (text, mut notes) = (Span::whole(text), Notes::default());
        let mut rules = Rules::read(text)?;
        rules.builder.flat = self.flat.clone().or(rules.builder.flat);
        let preamble = Preamble::read(text, &mut rules, &mut notes)?;
        let puzzle = Pieces::read(&preamble, rules, &mut notes)?.build(self)?;
        Ok((puzzle, notes.finish()))
    }

    /// Says which number or name is the flat edge in a text that is to be [parsed](Self::parse).
    /// 0 is then an ordinary colour, numbered one above the highest.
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

impl Layout {
    /// The board that a link of the Eternity II viewer shows. Its puzzle is the link read as a piece
    /// list: the pieces as they lie, numbered in reading order.
    ///
    /// ```
    /// let link = "https://e2.bucas.name/#board_w=2&board_h=2&board_edges=abcaaadbceaadaae";
    /// assert_eq!(gridplay::jigsaw::Layout::from_link(link)?.matched(), 4);
    /// # Ok::<(), gridplay::jigsaw::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no such link, its board is empty, or a piece on it breaks the border rule.
    pub fn from_link(link: &str) -> Result<Self, ParseError> {
        let read = || -> Result<Self, Fault> {
            let link = Link::read(link)?;
            let rules = PuzzleBuilder { hints: link.hints, ..Puzzle::builder().size(link.size) };
            let puzzle = rules.build(link.pieces)?;
            let mut layout = Self::new(&puzzle);
            for laid in link.placements.into_iter().filter(|laid| !puzzle.is_hinted(laid.cell())) {
                layout.place(laid)?;
            }
            Ok(layout)
        };
        read().map_err(|fault| fault.on(None))
    }
}
