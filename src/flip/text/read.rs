//! Reads a board: its options, an optional size, and its rows.

use std::str::FromStr;

use super::error::{Fault, ParseError};
use super::options::{self, Name, Stated};
use super::pieces::{Piece, pieces};
use super::rows::{self, Cells, fields, is_padding};
use super::tatham;
use crate::Size;
use crate::core::text::quote;
use crate::flip::board::Board;
use crate::flip::builder::{RulesetBuilder, check_colour_count};
use crate::flip::error::BoardError;
use crate::flip::goal::Goal;
use crate::flip::grid::{Grid, MAX_COLOURS};

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        RulesetBuilder::default().parse(text)
    }
}

impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match read_rows(pieces(text)?, MAX_COLOURS)? {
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
        let mut pieces = pieces(text)?.peekable();
        let mut stated = Stated::default();
        while let Some((name, value)) = pieces.peek().copied().and_then(options::split) {
            stated.read(name, value)?;
            pieces.next();
        }
        self.fall_back_on(&mut stated);
        let colours = check_colour_count(self.colours.unwrap_or(2)).map_err(Fault::Board)?;

        let cells = match pieces.next_if(|piece| tatham::is_game_id(piece.text)) {
            Some(id) => {
                let (reach, lights) = tatham::read(id)?;
                pieces.next().map_or(Ok(()), |more| Err(more.error(Fault::AfterGameId)))?;
                self.reach.get_or_insert(reach);
                Cells { lights, holes: None, is_white_and_black: false }
            }
            None => read_rows(pieces, colours)?,
        };
        if stated.goal_holes.is_some() && stated.goal_holes != cells.holes {
            return Err(ParseError::on_line(stated.line(Name::Goal, 0), Fault::GoalHoles));
        }
        if cells.is_white_and_black {
            self.goal.get_or_insert(Goal::Uniform);
        }
        self.build_around(cells.lights.size(), cells.holes)
            .and_then(|rules| Board::new(&rules, cells.lights))
            .map_err(|error| ParseError::on_line(line_to_blame(&stated, &error), error.into()))
    }

    /// Takes the options that are not set here from a text.
    fn fall_back_on(&mut self, stated: &mut Stated) {
        if self.goal.is_some() {
            stated.goal_holes = None;
            stated.lines.retain(|&(name, _)| name != Name::Goal);
        }
        let text = &mut stated.options;
        self.colours = self.colours.or(text.colours);
        self.wrap = self.wrap.or(text.wrap);
        self.lit_only = self.lit_only.or(text.lit_only);
        self.reach = self.reach.take().or(text.reach.take());
        self.goal = self.goal.take().or(text.goal.take());
    }
}

fn line_to_blame(stated: &Stated, error: &BoardError) -> Option<usize> {
    match *error {
        BoardError::WrongSize { .. } | BoardError::Colour { .. } => stated.line(Name::Goal, 0),
        BoardError::NoSuchLight { button, .. } => stated.line(Name::Button, button),
        BoardError::WrappedButtons => stated.line(Name::Wrap, 0),
        BoardError::LitOnlyButtons => stated.line(Name::LitOnly, 0),
        _ => None,
    }
}

/// Reads the rows, after a first line that is their size if it fits them.
fn read_rows<'a>(
    pieces: impl Iterator<Item = Piece<'a>> + Clone,
    colours: u8,
) -> Result<Cells, ParseError> {
    let read_all = || rows::read(pieces.clone(), colours).map_err(|e| explain(pieces.clone(), e));
    let Some((first, given)) = pieces.clone().next().and_then(|p| Some((p, size_line(p)?))) else {
        return read_all();
    };
    let rest = pieces.clone().skip(1);
    match rows::read(rest.clone(), colours) {
        Ok(cells) => {
            let found = cells.lights.size();
            if found == given || found == Size::new(given.height(), given.width()) {
                return Ok(cells);
            }
            read_all().map_err(|_| first.error(Fault::WrongSize { given, found }))
        }
        Err(error) => read_all().map_err(|_| explain(rest, error)),
    }
}

/// The size that `piece` may be. Within brackets it is always a row.
fn size_line(piece: Piece<'_>) -> Option<Size> {
    const LONGEST: usize = 256;
    let text = piece.text.trim_matches(is_padding);
    if text.len() > LONGEST || piece.follows('[') || text.matches([',', ';']).count() > 1 {
        return None;
    }
    match fields(text).map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(width), Ok(height)] => Some(Size::new(width, height)),
        _ => text.parse().ok(),
    }
}

/// A better message than `error`, if the line at fault holds something other than a row.
fn explain<'a>(pieces: impl Iterator<Item = Piece<'a>>, error: ParseError) -> ParseError {
    let mut on_line = pieces.filter(|piece| Some(piece.line) == error.line());
    let better = on_line.find_map(|piece| {
        let fault = match piece.text {
            "" => Fault::EmptyRow,
            text if options::split(piece).is_some() => Fault::LateOption(quote(text)),
            text if rows::is_prose(text) => Fault::NotARow(quote(text)),
            _ => return None,
        };
        Some(piece.error(fault))
    });
    better.unwrap_or(error)
}
