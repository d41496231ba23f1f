//! Reads a board: its options, and then a game ID or its rows.

use std::str::FromStr;

use super::alphabet::Alphabet;
use super::error::{Fault, ParseError};
use super::keywords::{self, Name};
use super::options::{self, Stated};
use super::rows::Cells;
use super::statements::statements;
use super::{table, tatham};
use crate::Note;
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::flip::model::bounds::MAX_COLOURS;
use crate::flip::model::{Board, BoardError, Goal, Grid, RulesetBuilder, check_colour_count};

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        RulesetBuilder::default().parse(text)
    }
}

impl Board {
    /// Reads a board as `str::parse` does, and also returns notes on any ambiguous input.
    ///
    /// ```
    /// let (board, notes) = gridplay::flip::Board::parse_with_notes("01\n11\n\n10\n00")?;
    /// assert_eq!((board.size().height(), notes[0].line()), (4, 4));
    /// # Ok::<(), gridplay::flip::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The text is not a board.
    pub fn parse_with_notes(text: &str) -> Result<(Self, Vec<Note>), ParseError> {
        RulesetBuilder::default().parse_with_notes(text)
    }
}

impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let alphabet = Alphabet::new(MAX_COLOURS, None);
        match table::read(statements(text)?, alphabet, &mut Notes::default())? {
            Cells { lights, holes: None, .. } => Ok(lights),
            Cells { holes: Some(_), .. } => Err(Fault::Hole.into()),
        }
    }
}

impl RulesetBuilder {
    /// Reads a board as `str::parse` does, but the options that are set here override the text's.
    ///
    /// ```
    /// use gridplay::flip::Ruleset;
    ///
    /// let board = Ruleset::builder().colours(3).parse("wrap / 012 / 210")?;
    /// assert!(board.rules().wraps());
    /// # Ok::<(), gridplay::flip::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The text is not a board under these options.
    pub fn parse(self, text: &str) -> Result<Board, ParseError> {
        self.parse_with_notes(text).map(|(board, _)| board)
    }

    /// As [`parse`](Self::parse), with the notes of [`Board::parse_with_notes`].
    ///
    /// # Errors
    ///
    /// The text is not a board under these options.
    pub fn parse_with_notes(mut self, text: &str) -> Result<(Board, Vec<Note>), ParseError> {
        let all = statements(text)?;
        let mut rest = all.clone().peekable();
        let mut stated = Stated::default();
        let mut notes = Notes::default();
        while let Some((name, value)) = rest.peek().copied().and_then(keywords::split) {
            stated.read(name, value, &mut notes)?;
            rest.next();
        }
        let has_own_goal = self.goal.is_some();
        let locate = |fault| locate(fault, all, has_own_goal);
        let goal_holes = self.fall_back_on(stated.options, stated.goal)?;

        let Cells { lights, holes, alphabet } = self.read_cells(rest, &mut notes)?;
        if let Some(given) = stated.size.filter(|&given| given != lights.size()) {
            return Err(locate(Fault::WrongSize { given, found: lights.size() }));
        }
        if goal_holes.is_some() && goal_holes != holes {
            return Err(locate(Fault::GoalHoles));
        }
        if alphabet.is_white_and_black() {
            self.goal.get_or_insert(Goal::Uniform);
        }
        let board = self
            .build_with_holes(lights.size(), holes)
            .and_then(|rules| Board::new(&rules, lights));
        Ok((board.map_err(|error| locate(error.into()))?, notes.finish()))
    }

    /// Fills this builder's unset options from those that the board's text states: `text` holds
    /// them parsed, and `goal` is the value of its `goal` line. If that goal is used and is a
    /// pattern with holes, returns the holes.
    fn fall_back_on(
        &mut self,
        text: Self,
        goal: Option<Span<'_>>,
    ) -> Result<Option<Grid>, ParseError> {
        self.colours = self.colours.or(text.colours);
        self.wrap = self.wrap.or(text.wrap);
        self.lit_only = self.lit_only.or(text.lit_only);
        self.lit = self.lit.or(text.lit);
        self.reach = self.reach.take().or(text.reach);
        let goal = goal.map(|value| options::goal(value, self.lit)).transpose()?;
        let Some((goal, holes)) = goal.filter(|_| self.goal.is_none()) else { return Ok(None) };
        self.goal = Some(goal);
        Ok(holes)
    }

    /// Reads the cells that follow the options: a game ID, or rows. A game ID also sets the wiring,
    /// unless an option has already set it.
    fn read_cells<'a>(
        &mut self,
        lines: impl Iterator<Item = Span<'a>> + Clone,
        notes: &mut Notes,
    ) -> Result<Cells, ParseError> {
        let colours = check_colour_count(self.colours.unwrap_or(2)).map_err(Fault::Board)?;
        let alphabet = Alphabet::new(colours, self.lit);
        let first = lines.clone().next().ok_or(Fault::NoBoard)?;
        let Some(game) = tatham::read(first.text) else {
            return Ok(resolve_dark_cells(table::read(lines, alphabet, notes)?, first, notes));
        };
        let (reach, lights) = game.map_err(|fault| fault.on(first))?;
        lines.clone().nth(1).map_or(Ok(()), |more| Err(Fault::AfterGameId.on(more)))?;
        if self.reach.is_some() {
            notes.add(first, "the wiring of this game ID gives way to the stated one");
        }
        self.reach.get_or_insert(reach);
        Ok(Cells { lights, holes: None, alphabet })
    }
}

/// If the user named the character for lit cells and no character for dark cells occurred, reads
/// `_` as dark rather than as a hole. A note at the `first` row reports this. Another note warns if
/// the lit character never occurs.
fn resolve_dark_cells(mut cells: Cells, first: Span<'_>, notes: &mut Notes) -> Cells {
    if let Alphabet::Stated { lit, dark } = cells.alphabet {
        if dark.is_none() && cells.holes.take().is_some() {
            notes.add(first, "_ is read as a dark cell, since no other character is");
        }
        if cells.lights.support().next().is_none() {
            notes.add(first, format_args!("no cell is the lit {lit:?}, so all are dark"));
        }
    }
    cells
}

/// Locates `fault` on the line of the option that caused it, if the text has such a line.
/// `has_own_goal` says that the caller overrode the goal, so the text's `goal` line is not to
/// blame.
fn locate<'a>(
    fault: Fault,
    statements: impl Iterator<Item = Span<'a>>,
    has_own_goal: bool,
) -> ParseError {
    let (name, nth) = match fault {
        Fault::GoalHoles
        | Fault::Board(BoardError::WrongSize { .. } | BoardError::Colour { .. })
            if !has_own_goal =>
        {
            (Name::Goal, 0)
        }
        Fault::WrongSize { .. } => (Name::Size, 0),
        Fault::Board(
            BoardError::NoSuchLight { button, .. } | BoardError::TwoSteps { button, .. },
        ) => (Name::Button, button),
        Fault::Board(BoardError::WrappedButtons) => (Name::Wrap, 0),
        Fault::Board(BoardError::LitOnlyButtons) => (Name::LitOnly, 0),
        _ => return fault.into(),
    };
    match statements.map_while(keywords::split).filter(|option| option.0 == name).nth(nth) {
        Some((_, value)) => fault.on(value),
        None => fault.into(),
    }
}
