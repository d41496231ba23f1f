//! The errors of making rules or a board, and of pressing a button.

use super::bounds::{MAX_BUTTONS, MAX_CELLS, MAX_COLOURS, MAX_OFFSETS, MAX_WIRES};
use crate::{Cell, Size};

/// Why a grid, a set of rules or a board cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The size has no cells, or too many.
    #[error("a board has 1 to {MAX_CELLS} cells, so it cannot be {0}")]
    Size(Size),
    /// The number of colours is not 2 to 10.
    #[error("there can be 2 to {MAX_COLOURS} colours, not {0}")]
    Colours(u8),
    /// A cell lies outside the grid.
    #[error("the cell {cell} is outside the {size} board")]
    Outside {
        /// The cell.
        cell: Cell,
        /// The size of the grid.
        size: Size,
    },
    /// A cell has a colour that does not exist.
    #[error("the cell {cell} has colour {colour}, but there are {colours} colours, from 0")]
    Colour {
        /// The first such cell.
        cell: Cell,
        /// Its colour.
        colour: u8,
        /// How many colours there are.
        colours: u8,
    },
    /// A hole has a colour other than 0.
    #[error("the cell {0} is a hole, so it cannot be lit")]
    LitHole(Cell),
    /// The lights or the goal's pattern have another size than the rules.
    #[error("the pattern is {found}, but the board is {expected}")]
    WrongSize {
        /// The size of the grid.
        found: Size,
        /// The size of the rules.
        expected: Size,
    },
    /// A stencil (the pattern of cells that a press changes) has no offsets, or too many.
    #[error("a stencil has 1 to {MAX_OFFSETS} offsets")]
    Offsets,
    /// There are no buttons, too many buttons, or too many connections from buttons to lights.
    #[error("there can be 1 to {MAX_BUTTONS} buttons, with {MAX_WIRES} wires in all")]
    Buttons,
    /// A button is wired to a light that does not exist.
    #[error("button {button} is wired past the last light; there are {lights} lights, from 0")]
    NoSuchLight {
        /// The button, from 0.
        button: usize,
        /// How many cells there are.
        lights: usize,
    },
    /// A button lists the same light twice, with different amounts by which to advance it.
    #[error("button {button} gives light {light} two different steps; list each light once")]
    TwoSteps {
        /// The button, from 0.
        button: usize,
        /// The light, from 0 in reading order.
        light: usize,
    },
    /// The rules ask for a torus, which needs a stencil, but they list each button's lights
    /// instead.
    #[error("only a stencil can wrap; listed buttons reach just the lights that they name")]
    WrappedButtons,
    /// The rules let only lit cells be pressed, but they do not have one button on each cell.
    #[error("lit-only rules need exactly one button for each cell")]
    LitOnlyButtons,
}

/// Why a press was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PressError {
    /// The cell is outside the board, or a hole.
    #[error("there is no button at {0}")]
    NoButton(Cell),
    /// The rules are lit-only and the cell is off.
    #[error("the cell {0} is off, and only lit cells can be pressed")]
    Unlit(Cell),
}

/// Solutions cannot be counted or listed under lit-only rules, where they are sequences of any
/// length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "under lit-only rules the order of presses matters, so solutions cannot be counted or listed"
)]
#[non_exhaustive]
pub struct OrderMatters;
