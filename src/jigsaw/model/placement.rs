//! A piece laid in a cell.

use std::fmt;

use super::orientation::Orientation;
use super::side::{PieceSide, Side};
use crate::{Cell, Size};

/// A piece laid in a cell: a move, a hint, or one cell of a [`Layout`](super::Layout).
///
/// ```
/// use gridplay::jigsaw::Placement;
///
/// let placement = Placement::new((2, 0), 17, 1);
/// assert_eq!(placement.to_string(), "piece 17 at (2, 0), turned 1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    cell: Cell,
    piece: usize,
    orientation: Orientation,
}

impl Placement {
    /// Piece number `piece` in `cell`, after `turns` clockwise quarter turns, modulo 4.
    #[inline]
    pub fn new(cell: impl Into<Cell>, piece: usize, turns: u8) -> Self {
        Self::oriented(cell.into(), piece, Orientation::new(turns, false))
    }

    /// As [`new`](Self::new), but the piece is first turned over, which swaps its left and right.
    pub fn turned_over(cell: impl Into<Cell>, piece: usize, turns: u8) -> Self {
        Self::oriented(cell.into(), piece, Orientation::new(turns, true))
    }

    #[inline]
    pub(crate) const fn oriented(cell: Cell, piece: usize, orientation: Orientation) -> Self {
        Self { cell, piece, orientation }
    }

    /// Where the piece lies.
    #[inline]
    pub const fn cell(self) -> Cell {
        self.cell
    }

    /// The piece's place in the puzzle's list, from 0.
    #[inline]
    pub const fn piece(self) -> usize {
        self.piece
    }

    /// Clockwise quarter turns, 0 to 3.
    #[inline]
    pub const fn turns(self) -> u8 {
        self.orientation.turns()
    }

    /// Whether the piece was turned over before its turns.
    #[inline]
    pub const fn is_turned_over(self) -> bool {
        self.orientation.is_over()
    }

    #[inline]
    pub(crate) const fn orientation(self) -> Orientation {
        self.orientation
    }

    /// The side of the piece, as it is listed, that points towards `side` of the cell.
    #[inline]
    pub(crate) const fn facing(self, side: Side) -> PieceSide {
        PieceSide::new(self.piece, self.orientation.source(side))
    }

    /// This placement after its whole board, of `size`, is laid with the orientation `board`.
    pub(crate) fn moved(self, board: Orientation, size: Size) -> Self {
        Self::oriented(board.cell(self.cell, size), self.piece, self.orientation.then(board))
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let over = if self.is_turned_over() { "over and then " } else { "" };
        write!(f, "piece {} at {}, turned {over}{}", self.piece, self.cell, self.turns())
    }
}
