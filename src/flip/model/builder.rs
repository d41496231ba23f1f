//! The builder that validates options and makes a `Ruleset`.

use super::bounds::{MAX_COLOURS, MAX_OFFSETS};
use super::buttons::Buttons;
use super::error::BoardError;
use super::grid::{Grid, check_size};
use super::rules::{Goal, Ruleset, Terms, check_colours};
use super::wiring::{Stencil, Wiring};
use crate::{Cell, Size};

/// The options of a [`Ruleset`]. An option that is not set is as in classic Lights Out.
///
/// ```
/// use gridplay::flip::{self, Board, Ruleset};
///
/// // Three lamps on two switches.
/// let rules = Ruleset::builder().buttons([[0, 1], [1, 2]]).build((3, 1))?;
/// let board = Board::new(&rules, "101".parse()?)?;
/// assert_eq!(flip::solve(&board).solved().map(|solution| solution.presses()), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RulesetBuilder {
    pub(crate) colours: Option<u8>,
    pub(crate) reach: Option<Reach>,
    pub(crate) wrap: Option<bool>,
    pub(crate) goal: Option<Goal>,
    pub(crate) lit_only: Option<bool>,
    pub(crate) lit: Option<char>,
    holes: Vec<Cell>,
}

/// What a press changes, as the user stated it. `build` checks it and turns it into a `Wiring`.
#[derive(Clone, Debug)]
pub(crate) enum Reach {
    Stencil(Stencil),
    Listed(Buttons),
}

impl RulesetBuilder {
    /// A press advances each of its lights by one, modulo `colours`, which is 2 to 10.
    pub fn colours(mut self, colours: u8) -> Self {
        self.colours = Some(colours);
        self
    }

    /// What a press changes. This replaces any [`buttons`](Self::buttons).
    pub fn stencil(mut self, stencil: Stencil) -> Self {
        self.reach = Some(Reach::Stencil(stencil));
        self
    }

    /// Any wiring, in place of a stencil: for each button, its lights, numbered from 0 in reading
    /// order. A graph of `n` lights is a board of `n` by 1.
    ///
    /// With one button for each cell, button `i` lies on cell `i`. Otherwise it lies at `(i, 0)`,
    /// in a row apart from the board.
    pub fn buttons(
        self,
        buttons: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
    ) -> Self {
        self.dials(buttons.into_iter().map(|lights| lights.into_iter().map(|light| (light, 1))))
    }

    /// As [`buttons`](Self::buttons), with a step for each light: a press advances the light by so
    /// many colours, or turns it back if the step is negative.
    ///
    /// ```
    /// use gridplay::flip::{Board, Ruleset};
    ///
    /// let rules = Ruleset::builder().colours(5).dials([[(0, 2), (1, -1)]]).build((2, 1))?;
    /// let mut board = Board::blank(&rules);
    /// board.press((0, 0))?;
    /// assert_eq!(board.lights().to_string(), "24");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dials(
        mut self,
        buttons: impl IntoIterator<Item = impl IntoIterator<Item = (usize, i32)>>,
    ) -> Self {
        let mut listed = Buttons::default();
        for wires in buttons {
            listed.push(wires);
            if listed.is_too_large() {
                break;
            }
        }
        self.reach = Some(Reach::Listed(listed));
        self
    }

    /// Whether the board is a torus, so that a stencil reaches over its edges.
    pub fn wrap(mut self, wrap: bool) -> Self {
        self.wrap = Some(wrap);
        self
    }

    /// Adds cells that have no light and no button.
    pub fn holes(mut self, holes: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.holes.extend(holes.into_iter().map(Into::into));
        self
    }

    /// The goal: which states of the lights count as solved.
    pub fn goal(mut self, goal: Goal) -> Self {
        self.goal = Some(goal);
        self
    }

    /// Whether only cells of a colour other than 0 can be pressed. The order of presses then
    /// matters.
    pub fn lit_only(mut self, lit_only: bool) -> Self {
        self.lit_only = Some(lit_only);
        self
    }

    /// Sets the character that [`parse`](Self::parse) reads as a lit cell. The one other character
    /// that the board uses for cells is read as a dark cell.
    ///
    /// ```
    /// let board = gridplay::flip::Ruleset::builder().lit('o').parse("xox/ooo")?;
    /// assert_eq!(board.to_string(), "010\n111");
    /// # Ok::<(), gridplay::flip::ParseError>(())
    /// ```
    pub fn lit(mut self, lit: char) -> Self {
        self.lit = Some(lit);
        self
    }

    /// The rules for a board of `size`.
    ///
    /// # Errors
    ///
    /// An option is out of range, or does not fit the size or another option.
    pub fn build(self, size: impl Into<Size>) -> Result<Ruleset, BoardError> {
        self.build_with_holes(check_size(size.into())?, None)
    }

    /// As [`build`](Self::build) for a size that is already checked, with further holes at the
    /// cells that are 1 in `holes`.
    pub(crate) fn build_with_holes(
        self,
        size: Size,
        mut holes: Option<Grid>,
    ) -> Result<Ruleset, BoardError> {
        let colours = check_colour_count(self.colours.unwrap_or(2))?;
        for &hole in &self.holes {
            holes.get_or_insert_with(|| Grid::zeros(size)).set(hole, 1)?;
        }
        let mut goal = self.goal.unwrap_or_default();
        if let Goal::Pattern(pattern) = &mut goal {
            check_colours(pattern, size, colours)?;
            if let Some(holes) = &holes {
                pattern.erase(holes);
            }
        }
        let wrap = self.wrap == Some(true);
        let lit_only = self.lit_only == Some(true);
        let (wiring, stencil) =
            self.reach.unwrap_or(Reach::Stencil(Stencil::Cross)).wire(size, wrap, colours)?;
        let button_size = match &wiring {
            Wiring::Listed(buttons) if buttons.len() != size.area() => Size::new(buttons.len(), 1),
            _ => size,
        };
        if lit_only && button_size != size {
            return Err(BoardError::LitOnlyButtons);
        }
        let terms =
            Terms { size, button_size, colours, stencil, wrap, wiring, holes, goal, lit_only };
        Ok(Ruleset::from_terms(terms))
    }
}

impl Reach {
    fn wire(
        self,
        size: Size,
        wrap: bool,
        colours: u8,
    ) -> Result<(Wiring, Option<Stencil>), BoardError> {
        match self {
            Self::Stencil(Stencil::Offsets(offsets))
                if !(1..=MAX_OFFSETS).contains(&offsets.len()) =>
            {
                Err(BoardError::Offsets)
            }
            Self::Stencil(stencil) => Ok((Wiring::of_stencil(&stencil, size, wrap), Some(stencil))),
            Self::Listed(_) if wrap => Err(BoardError::WrappedButtons),
            Self::Listed(buttons) if buttons.len() == 0 || buttons.is_too_large() => {
                Err(BoardError::Buttons)
            }
            Self::Listed(buttons) => {
                let lights = size.area();
                match (0..buttons.len()).find(|&b| buttons.last_light(b) >= Some(lights)) {
                    Some(button) => Err(BoardError::NoSuchLight { button, lights }),
                    None => Ok((Wiring::Listed(buttons.modulo(colours)?), None)),
                }
            }
        }
    }
}

pub(crate) fn check_colour_count(colours: u8) -> Result<u8, BoardError> {
    (2..=MAX_COLOURS).contains(&colours).then_some(colours).ok_or(BoardError::Colours(colours))
}
