//! `Ruleset`, the fixed part of a puzzle: its size, wiring, colours and goal.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};

use super::builder::RulesetBuilder;
use super::buttons::Buttons;
use super::error::{BoardError, PressError};
use super::grid::Grid;
use super::kernels::wrap_once;
use super::wiring::{Stencil, Wiring};
use crate::{Cell, Size};

/// The size, wiring, colours and goal of a puzzle.
///
/// Clones are cheap, and share a cache of the algebraic solver's set-up, so that every board after
/// the first is solved at a fraction of the cost. With `serde`, rules are stored as the text of
/// their [blank](super::Board::blank) board.
///
/// ```
/// use gridplay::flip::{Goal, Ruleset, Stencil};
///
/// let classic = Ruleset::new((5, 5))?;
/// assert_eq!(classic.lights_of((0, 0)).map(|lights| lights.len()), Some(3));
///
/// let torus = Ruleset::builder()
///     .colours(3)
///     .stencil(Stencil::Knight)
///     .wrap(true)
///     .holes([(2, 2)])
///     .goal(Goal::Uniform)
///     .build((6, 6))?;
/// assert!(torus.is_hole((2, 2)));
/// # Ok::<(), gridplay::flip::BoardError>(())
/// ```
#[derive(Clone)]
pub struct Ruleset(Arc<Shared>);

struct Shared {
    terms: Terms,
    cache: OnceLock<Box<Cache>>,
}

/// The solvers' precomputed data for a ruleset. Its type is erased, so that the model does not
/// depend on the solvers.
pub(crate) type Cache = dyn Any + Send + Sync + UnwindSafe + RefUnwindSafe;

/// The contents of a `Ruleset`, as validated by the builder.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Terms {
    pub(crate) size: Size,
    pub(crate) button_size: Size,
    pub(crate) colours: u8,
    pub(crate) stencil: Option<Stencil>,
    pub(crate) wrap: bool,
    pub(crate) wiring: Wiring,
    /// A grid with 1 at each hole, or `None` if there are no holes.
    pub(crate) holes: Option<Grid>,
    pub(crate) goal: Goal,
    pub(crate) lit_only: bool,
}

impl Ruleset {
    /// Classic Lights Out: two colours, the cross stencil, and all lights off as the goal.
    ///
    /// # Errors
    ///
    /// The size has no cells, or more than 2<sup>30</sup>.
    pub fn new(size: impl Into<Size>) -> Result<Self, BoardError> {
        Self::builder().build(size)
    }

    /// Starts from the classic rules, to change some of them.
    pub fn builder() -> RulesetBuilder {
        RulesetBuilder::default()
    }

    /// The width and height of the board.
    #[inline]
    pub fn size(&self) -> Size {
        self.0.terms.size
    }

    /// The grid in which the buttons lie. It is the board itself, unless the rules
    /// [list](RulesetBuilder::buttons) another number of buttons than there are cells: those lie in
    /// one row, button `i` at `(i, 0)`.
    #[inline]
    pub fn button_size(&self) -> Size {
        self.0.terms.button_size
    }

    /// The number of colours.
    #[inline]
    pub fn colours(&self) -> u8 {
        self.0.terms.colours
    }

    /// The pattern of cells that a press changes, or `None` if each button's lights are listed
    /// instead.
    pub fn stencil(&self) -> Option<&Stencil> {
        self.0.terms.stencil.as_ref()
    }

    /// Whether the board is a torus.
    pub fn wraps(&self) -> bool {
        self.0.terms.wrap
    }

    /// The goal.
    #[inline]
    pub fn goal(&self) -> &Goal {
        &self.0.terms.goal
    }

    /// Whether only lit cells can be pressed.
    #[inline]
    pub fn is_lit_only(&self) -> bool {
        self.0.terms.lit_only
    }

    /// Whether `cell` lies in the board and has no light.
    pub fn is_hole(&self, cell: impl Into<Cell>) -> bool {
        self.holes().and_then(|holes| holes.get(cell)) == Some(1)
    }

    /// The lights that `button` advances, in reading order, or `None` if there is no such button.
    pub fn lights_of(&self, button: impl Into<Cell>) -> Option<Vec<Cell>> {
        Some(self.steps_of(button)?.into_iter().map(|(light, _)| light).collect())
    }

    /// The lights that `button` changes, as in [`lights_of`](Self::lights_of), each with the number
    /// of colours by which a press advances it. That is 1, unless the rules have
    /// [dials](RulesetBuilder::dials). A negative step is given modulo the number of colours, so -1
    /// with four colours is 3.
    pub fn steps_of(&self, button: impl Into<Cell>) -> Option<Vec<(Cell, u8)>> {
        let button = self.button_index(button.into())?;
        let mut steps = Vec::new();
        self.reach(button, |light, step| steps.push((self.size().cell_at(light), step)));
        steps.sort_unstable();
        Some(steps)
    }

    /// The rules of a subproblem: a single row of `lights` lights wired to `buttons`, with the same
    /// colours and the goal of all lights off.
    pub(crate) fn of_part(&self, buttons: Buttons, lights: usize) -> Self {
        Self::from_terms(Terms {
            size: Size::new(lights.max(1), 1),
            button_size: Size::new(buttons.len(), 1),
            stencil: None,
            wrap: false,
            wiring: Wiring::Listed(buttons),
            holes: None,
            goal: Goal::Off,
            ..self.0.terms
        })
    }

    pub(crate) fn from_terms(terms: Terms) -> Self {
        Self(Arc::new(Shared { terms, cache: OnceLock::new() }))
    }

    #[inline]
    pub(crate) fn cache(&self, make: impl FnOnce() -> Box<Cache>) -> &dyn Any {
        &**self.0.cache.get_or_init(make)
    }

    #[inline]
    pub(crate) fn wiring(&self) -> &Wiring {
        &self.0.terms.wiring
    }

    #[inline]
    pub(crate) fn holes(&self) -> Option<&Grid> {
        self.0.terms.holes.as_ref()
    }

    #[inline]
    pub(crate) fn has_light(&self, index: usize) -> bool {
        self.holes().is_none_or(|holes| holes.bits()[index / 64] >> (index % 64) & 1 == 0)
    }

    #[inline]
    pub(crate) fn has_button(&self, index: usize) -> bool {
        self.button_size() != self.size() || self.has_light(index)
    }

    /// The indices of all buttons.
    pub(crate) fn buttons(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.button_size().area()).filter(|&index| self.has_button(index))
    }

    pub(crate) fn button_count(&self) -> u64 {
        let holes = self.holes().filter(|_| self.button_size() == self.size());
        self.button_size().area() as u64 - holes.map_or(0, Grid::total)
    }

    fn button_index(&self, cell: Cell) -> Option<usize> {
        let size = self.button_size();
        size.contains(cell).then(|| size.index_of(cell)).filter(|&index| self.has_button(index))
    }

    /// Whether any button advances a light by more than one. That takes three colours or more.
    #[inline]
    pub(crate) fn has_steps(&self) -> bool {
        matches!(self.wiring(), Wiring::Listed(buttons) if buttons.has_steps())
    }

    /// Calls `visit` once for each light that `button` changes, with the light's index and the
    /// number of colours by which a press advances it.
    #[inline(always)]
    pub(crate) fn reach(&self, button: usize, mut visit: impl FnMut(usize, u8)) {
        let holes = self.holes().map_or(&[][..], Grid::bits);
        self.wiring().reach(
            self.size(),
            button,
            #[inline(always)]
            |cell, step| {
                if holes.get(cell / 64).is_none_or(|word| word >> (cell % 64) & 1 == 0) {
                    visit(cell, step);
                }
            },
        );
    }

    /// An upper bound, at least 1, on the sum over one button's lights of the number of colours by
    /// which a press advances each. If each advances by 1, it bounds the number of lights that a
    /// press changes.
    pub(crate) fn widest_reach(&self) -> usize {
        self.wiring().widest_reach(self.size()).max(1)
    }

    /// The lights of `button` as a bitmask, on a board of at most 64 cells.
    pub(crate) fn reach_word(&self, button: usize) -> u64 {
        let mut word = 0;
        self.reach(button, |light, _| word |= 1 << light);
        word
    }

    /// Applies `times` presses of `button` to `lights`, without checking the lit-only rule. `times`
    /// must be below the number of colours.
    #[inline]
    pub(crate) fn press(&self, lights: &mut Grid, button: usize, times: u8) {
        match (times, self.colours()) {
            (0, _) => {}
            (_, 2) => {
                let bits = lights.bits_mut();
                self.reach(button, |light, _| bits[light / 64] ^= 1 << (light % 64));
            }
            (_, colours) => self.reach(button, |light, step| {
                let advance = if step == 1 { times } else { times * step % colours };
                lights.put(light, wrap_once(lights.at(light) + advance, colours));
            }),
        }
    }

    pub(crate) fn try_press(&self, lights: &mut Grid, cell: Cell) -> Result<(), PressError> {
        let button = self.button_index(cell).ok_or(PressError::NoButton(cell))?;
        if self.is_lit_only() && lights.at(button) == 0 {
            return Err(PressError::Unlit(cell));
        }
        self.press(lights, button, 1);
        Ok(())
    }

    pub(crate) fn try_unpress(&self, lights: &mut Grid, cell: Cell) -> Result<(), PressError> {
        let button = self.button_index(cell).ok_or(PressError::NoButton(cell))?;
        self.press(lights, button, self.colours() - 1);
        if self.is_lit_only() && lights.at(button) == 0 {
            self.press(lights, button, 1);
            return Err(PressError::Unlit(cell));
        }
        Ok(())
    }

    /// Every state that meets the goal.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Cow<'_, Grid>> {
        let has_lights = || (0..self.size().area()).any(|cell| self.has_light(cell));
        let colours = match self.goal() {
            Goal::Uniform if has_lights() => 0..self.colours(),
            Goal::On => 1..2,
            _ => 0..1,
        };
        colours.map(|colour| match self.goal() {
            Goal::Pattern(pattern) => Cow::Borrowed(pattern),
            _ => Cow::Owned(self.all(colour)),
        })
    }

    /// The state in which every light has `colour`.
    pub(crate) fn all(&self, colour: u8) -> Grid {
        let mut grid = Grid::filled(self.size(), colour);
        if let Some(holes) = self.holes() {
            grid.erase(holes);
        }
        grid
    }

    pub(crate) fn is_goal(&self, lights: &Grid) -> bool {
        let colour = match self.goal() {
            Goal::Pattern(pattern) => return lights == pattern,
            Goal::Off => return lights.support().next().is_none(),
            Goal::On => 1,
            Goal::Uniform => lights.support().next().map_or(0, |first| lights.at(first)),
        };
        *lights == self.all(colour)
    }

    /// Checks that `lights` is a valid state: of the right size, within the colours, and with no
    /// lit hole.
    pub(crate) fn check(&self, lights: &Grid) -> Result<(), BoardError> {
        check_colours(lights, self.size(), self.colours())?;
        let lit_hole = self.holes().and_then(|holes| holes.support().find(|&i| lights.at(i) != 0));
        lit_hole.map_or(Ok(()), |index| Err(BoardError::LitHole(self.size().cell_at(index))))
    }
}

/// The lights that count as solved. Holes never count.
///
/// ```
/// use gridplay::flip::{self, Board, Goal, Ruleset};
///
/// let rules = Ruleset::builder().goal(Goal::On).build((3, 3))?;
/// let dark = Board::new(&rules, "000/000/000".parse()?)?;
/// assert_eq!(flip::solve(&dark).into_result()?.presses(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// Every light has colour 0.
    #[default]
    Off,
    /// Every light has colour 1.
    On,
    /// All lights have the same colour, whichever it is.
    Uniform,
    /// Each light has its colour in this grid.
    Pattern(Grid),
}

pub(crate) fn check_colours(grid: &Grid, size: Size, colours: u8) -> Result<(), BoardError> {
    if grid.size() != size {
        return Err(BoardError::WrongSize { found: grid.size(), expected: size });
    }
    grid.first_from(colours).map_or(Ok(()), |index| {
        Err(BoardError::Colour { cell: size.cell_at(index), colour: grid.at(index), colours })
    })
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.terms == other.0.terms
    }
}

impl Eq for Ruleset {}

impl Hash for Ruleset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.size(), self.colours(), self.stencil(), self.wraps()).hash(state);
    }
}

impl fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ruleset").field(&self.0.terms).finish()
    }
}
