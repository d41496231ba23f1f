//! The cells that a puzzle fills, and where their rim is.

use super::orientation::{Orientation, Orientations};
use super::side::Side;
use super::sides::{BySides, Sides};
use crate::{Cell, Size};

/// The cells that a puzzle fills. A side that faces no cell is on the rim.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Frame {
    size: Size,
}

impl Frame {
    pub(crate) const fn rectangle(size: Size) -> Self {
        Self { size }
    }

    #[inline]
    pub(crate) const fn size(&self) -> Size {
        self.size
    }

    /// The number of cells.
    pub(crate) const fn area(&self) -> usize {
        self.size.area()
    }

    #[inline]
    pub(crate) const fn contains(&self, cell: Cell) -> bool {
        self.size.contains(cell)
    }

    /// The cells in reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        // `Size::cells` would pay for a division at each.
        let row = |y| (0..self.size.width()).map(move |x| Cell::new(x, y));
        (0..self.size.height()).flat_map(row)
    }

    /// The cell on `side` of `cell`, or `None` at the rim.
    #[inline]
    pub(crate) fn neighbour(&self, cell: Cell, side: Side) -> Option<Cell> {
        side.neighbour(cell, self.size)
    }

    /// As [`neighbour`](Self::neighbour), by index in reading order. The neighbour must exist.
    #[inline]
    pub(crate) const fn neighbour_index(&self, cell: usize, side: Side) -> usize {
        let width = self.size.width();
        cell.wrapping_add([width.wrapping_neg(), 1, width, usize::MAX][side as usize])
    }

    /// The sides of `cell` that lie on the rim.
    #[inline]
    pub(crate) fn rim(&self, cell: Cell) -> Sides {
        let (x, y) = cell.into();
        let on_rim = [y == 0, x + 1 == self.size.width(), y + 1 == self.size.height(), x == 0];
        Sides::from_fn(|side| on_rim[side as usize])
    }

    /// The corners, clockwise from the top left.
    pub(crate) fn corners(&self) -> [Cell; 4] {
        let (right, bottom) = (self.size.width() - 1, self.size.height() - 1);
        [(0, 0), (right, 0), (right, bottom), (0, bottom)].map(Cell::from)
    }

    /// How many cells have each set of sides on the rim.
    pub(crate) fn cells_by_rim(&self) -> BySides<usize> {
        // The first line, those in the middle and the last: where each band starts, and its breadth.
        let bands = |len: usize| [(0, 1), (1, len.saturating_sub(2)), (len - 1, len.min(2) - 1)];
        let mut counts = [0; 16];
        for (y, rows) in bands(self.size.height()) {
            for (x, columns) in bands(self.size.width()) {
                counts[self.rim(Cell::new(x, y)).index()] += rows * columns;
            }
        }
        counts
    }

    /// How many edges lie on the rim and face towards one of `sides`.
    pub(crate) fn rim_length(&self, sides: Sides) -> usize {
        let counts = Sides::every_set().zip(self.cells_by_rim());
        counts.map(|(rim, cells)| rim.and(sides).len() * cells).sum()
    }

    /// How many pairs of cells lie side by side.
    pub(crate) fn joins(&self) -> usize {
        2 * self.area() - self.rim_length(Sides::ALL) / 2
    }

    /// The frame after the whole board is laid as `board`.
    pub(crate) fn oriented(&self, board: Orientation) -> Self {
        Self { size: board.size(self.size) }
    }

    /// The ways to lay the whole frame onto itself.
    pub(crate) fn symmetries(&self) -> Orientations {
        Orientations::ALL.filter(|orientation| orientation.size(self.size) == self.size)
    }
}
