//! Reads a board: its options, an optional size, and its rows.

use std::str::FromStr;

use super::error::{Fault, ParseError};
use super::fields::{fields, is_padding};
use super::keywords::{self, Name};
use super::options::Stated;
use super::rows::{self, Cells};
use super::statements::statements;
use super::tatham;
use crate::Size;
use crate::core::span::Span;
use crate::flip::model::bounds::MAX_COLOURS;
use crate::flip::model::{Board, BoardError, Goal, Grid, RulesetBuilder, check_colour_count};

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        RulesetBuilder::default().parse(text)
    }
}

impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match read_rows(statements(text)?, MAX_COLOURS)? {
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
    pub fn parse(mut self, text: &str) -> Result<Board, ParseError> {
        let mut statements = statements(text)?.peekable();
        let (all, mut stated) = (statements.clone(), Stated::default());
        while let Some((name, value)) = statements.peek().copied().and_then(keywords::split) {
            stated.read(name, value)?;
            statements.next();
        }
        let has_own_goal = self.goal.is_some();
        let blame = |fault| blame(fault, all, has_own_goal);
        self.fall_back_on(&mut stated);
        let colours = check_colour_count(self.colours.unwrap_or(2)).map_err(Fault::Board)?;

        let cells = match statements.next_if(|statement| tatham::is_game_id(statement.text)) {
            Some(id) => {
                let (reach, lights) = tatham::read(id.text).map_err(|fault| fault.on(id))?;
                statements.next().map_or(Ok(()), |more| Err(Fault::AfterGameId.on(more)))?;
                self.reach.get_or_insert(reach);
                Cells { lights, holes: None, is_white_and_black: false }
            }
            None => read_rows(statements, colours)?,
        };
        if stated.goal_holes.is_some() && stated.goal_holes != cells.holes {
            return Err(blame(Fault::GoalHoles));
        }
        if cells.is_white_and_black {
            self.goal.get_or_insert(Goal::Uniform);
        }
        self.build_around(cells.lights.size(), cells.holes)
            .and_then(|rules| Board::new(&rules, cells.lights))
            .map_err(|error| blame(error.into()))
    }

    /// Takes the options that are not set here from a text.
    fn fall_back_on(&mut self, stated: &mut Stated) {
        if self.goal.is_some() {
            stated.goal_holes = None;
        }
        let text = &mut stated.options;
        self.colours = self.colours.or(text.colours);
        self.wrap = self.wrap.or(text.wrap);
        self.lit_only = self.lit_only.or(text.lit_only);
        self.reach = self.reach.take().or(text.reach.take());
        self.goal = self.goal.take().or(text.goal.take());
    }
}

/// Puts `fault` on the line of the option that caused it, if the text has that.
fn blame<'a>(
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
        Fault::Board(BoardError::NoSuchLight { button, .. }) => (Name::Button, button),
        Fault::Board(BoardError::WrappedButtons) => (Name::Wrap, 0),
        Fault::Board(BoardError::LitOnlyButtons) => (Name::LitOnly, 0),
        _ => return fault.into(),
    };
    match statements.map_while(keywords::split).filter(|option| option.0 == name).nth(nth) {
        Some((_, value)) => fault.on(value),
        None => fault.into(),
    }
}

/// Reads the rows, after a first line that is their size if it fits them.
fn read_rows<'a>(
    statements: impl Iterator<Item = Span<'a>> + Clone,
    colours: u8,
) -> Result<Cells, ParseError> {
    let read_all = || rows::read(statements.clone(), colours);
    let Some((first, given)) = statements.clone().next().and_then(|p| Some((p, size_line(p)?)))
    else {
        return read_all();
    };
    match rows::read(statements.clone().skip(1), colours) {
        Ok(cells) => {
            let found = cells.lights.size();
            if found == given || found == Size::new(given.height(), given.width()) {
                return Ok(cells);
            }
            read_all().map_err(|_| Fault::WrongSize { given, found }.on(first))
        }
        Err(error) => read_all().map_err(|_| error),
    }
}

/// The size that `statement` may be. Within brackets it is always a row.
fn size_line(statement: Span<'_>) -> Option<Size> {
    const LONGEST: usize = 256;
    let text = statement.text.trim_matches(is_padding);
    let is_in_list = statement.before().trim_end_matches(is_padding).ends_with('[');
    if text.len() > LONGEST || is_in_list || text.matches([',', ';']).count() > 1 {
        return None;
    }
    match fields(text).map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(width), Ok(height)] => Some(Size::new(width, height)),
        _ => text.parse().ok(),
    }
}
