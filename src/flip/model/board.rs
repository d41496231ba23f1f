//! A puzzle in play.

use super::error::{BoardError, PressError};
use super::grid::Grid;
use super::rules::Ruleset;
use crate::{Cell, Size};

/// A puzzle: its [`Ruleset`] and the present colour of each light.
///
/// A board's text states all of its rules, and is read back by `parse`. The alternate format,
/// `{:#}`, writes the text on one line. With `serde` a board is stored as its text.
///
/// ```
/// use gridplay::flip::Board;
///
/// let mut board: Board = "colours 3 / 020 / 222 / 02_".parse()?;
/// board.press((1, 1))?;
/// assert!(board.is_solved());
/// assert_eq!(format!("{board:#}"), "colours 3/000/000/00_");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rules: Ruleset,
    lights: Grid,
}

impl Board {
    /// A board with these lights.
    ///
    /// # Errors
    ///
    /// The grid has another size than the rules, too high a colour, or a lit hole.
    pub fn new(rules: &Ruleset, lights: Grid) -> Result<Self, BoardError> {
        rules.check(&lights)?;
        Ok(Self::of_state(rules, lights))
    }

    /// A board with every light of colour 0, on which to build a level with [`set`](Self::set) or
    /// [`press`](Self::press).
    pub fn blank(rules: &Ruleset) -> Self {
        Self::of_state(rules, Grid::zeros(rules.size()))
    }

    /// As [`new`](Self::new), without the checks: `lights` must be a valid state of `rules`.
    pub(crate) fn of_state(rules: &Ruleset, lights: Grid) -> Self {
        Self { rules: rules.clone(), lights }
    }

    /// The rules.
    #[inline]
    pub const fn rules(&self) -> &Ruleset {
        &self.rules
    }

    /// The colour of each light, with 0 at holes. This is the state for the generic searches.
    #[inline]
    pub const fn lights(&self) -> &Grid {
        &self.lights
    }

    /// The width and height.
    pub const fn size(&self) -> Size {
        self.lights.size()
    }

    /// The colour of `cell`, or `None` at a hole or outside the board.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<u8> {
        let cell = cell.into();
        self.lights.get(cell).filter(|_| !self.rules.is_hole(cell))
    }

    /// Changes one light alone, as a level editor does.
    ///
    /// # Errors
    ///
    /// The cell is outside the board, there is no such colour, or it would light a hole.
    pub fn set(&mut self, cell: impl Into<Cell>, colour: u8) -> Result<(), BoardError> {
        let cell = cell.into();
        let colours = self.rules.colours();
        if colour >= colours {
            return Err(BoardError::Colour { cell, colour, colours });
        }
        if colour != 0 && self.rules.is_hole(cell) {
            return Err(BoardError::LitHole(cell));
        }
        self.lights.set(cell, colour)
    }

    /// Presses a button once.
    ///
    /// # Errors
    ///
    /// There is no such button, or the rules are lit-only and it is off. The board stays as it was.
    pub fn press(&mut self, button: impl Into<Cell>) -> Result<(), PressError> {
        self.rules.try_press(&mut self.lights, button.into())
    }

    /// Takes back a press of `button`: afterwards, pressing it gives this board again.
    ///
    /// # Errors
    ///
    /// There is no such button, or the rules are lit-only and it would have been off. The board
    /// stays as it was.
    pub fn unpress(&mut self, button: impl Into<Cell>) -> Result<(), PressError> {
        self.rules.try_unpress(&mut self.lights, button.into())
    }

    /// Whether the lights meet the goal.
    pub fn is_solved(&self) -> bool {
        self.rules.is_goal(&self.lights)
    }
}
