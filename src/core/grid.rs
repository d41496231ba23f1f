//! Cells and sizes of rectangular grids.

use std::fmt;
use std::str::FromStr;

use crate::core::text::quote;

/// A cell of a grid: column `x` and row `y`, from 0 at the top left.
///
/// ```
/// use gridplay::Cell;
///
/// let cell = Cell::from((3, 1));
/// assert_eq!((cell.x(), cell.y()), (3, 1));
/// assert_eq!(format!("{cell:?}"), "Cell { x: 3, y: 1 }");
/// assert!(cell < Cell::new(0, 2), "cells sort in reading order");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "(usize, usize)", into = "(usize, usize)"))]
pub struct Cell {
    // The row comes first, so that cells sort in reading order.
    y: usize,
    x: usize,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    #[inline]
    pub const fn new(x: usize, y: usize) -> Self {
        Self { y, x }
    }

    /// The column, from 0 at the left.
    #[inline]
    pub const fn x(self) -> usize {
        self.x
    }

    /// The row, from 0 at the top.
    #[inline]
    pub const fn y(self) -> usize {
        self.y
    }
}

impl From<(usize, usize)> for Cell {
    #[inline]
    fn from((x, y): (usize, usize)) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for (usize, usize) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cell").field("x", &self.x).field("y", &self.y).finish()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// The width and height of a grid, written `WxH`. Each game checks a size against its own limits.
///
/// ```
/// use gridplay::{Cell, Size};
///
/// let size: Size = "3x2".parse()?;
/// assert_eq!(size.area(), 6);
/// assert_eq!(size.cells().nth(4), Some(Cell::new(1, 1)));
/// # Ok::<(), gridplay::ParseSizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Size {
    width: usize,
    height: usize,
}

impl Size {
    /// A grid of `width` columns and `height` rows.
    #[inline]
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> usize {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> usize {
        self.height
    }

    /// The number of cells, or `usize::MAX` if there are more.
    #[inline]
    pub const fn area(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// Whether `cell` lies in the grid.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.area()).map(move |index| self.cell_at(index))
    }

    /// The row-major index of `cell`, which must lie in the grid.
    #[inline]
    pub(crate) const fn index_of(self, cell: Cell) -> usize {
        cell.y * self.width + cell.x
    }

    /// The cell with this row-major index: the inverse of [`index_of`](Self::index_of).
    #[inline]
    pub(crate) const fn cell_at(self, index: usize) -> Cell {
        Cell::new(index % self.width, index / self.width)
    }
}

impl From<(usize, usize)> for Size {
    fn from((width, height): (usize, usize)) -> Self {
        Self::new(width, height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = ParseSizeError;

    fn from_str(text: &str) -> Result<Self, ParseSizeError> {
        text.split_once(['x', 'X', '×'])
            .and_then(|(w, h)| Some(Self::new(w.trim().parse().ok()?, h.trim().parse().ok()?)))
            .ok_or_else(|| ParseSizeError(quote(text)))
    }
}

/// Text that is not a [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a size; write the width and height as in 6x4")]
pub struct ParseSizeError(String);
