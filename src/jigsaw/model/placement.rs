//! A piece placed in a cell, and the text form of a grid of such placements.

use std::fmt;

use super::frame::Frame;
use super::orientation::Orientation;
use super::side::{PieceSide, Side};
use crate::{Cell, Size};

/// A piece in a cell, with its orientation. It serves as a move, as a hint (a pre-placed piece),
/// and as the content of one cell of a [`Layout`](super::Layout).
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

    /// Like [`new`](Self::new), but the piece is flipped face down before it is rotated. Flipping
    /// swaps its left and right edges.
    pub fn turned_over(cell: impl Into<Cell>, piece: usize, turns: u8) -> Self {
        Self::oriented(cell.into(), piece, Orientation::new(turns, true))
    }

    #[inline]
    pub(crate) const fn oriented(cell: Cell, piece: usize, orientation: Orientation) -> Self {
        Self { cell, piece, orientation }
    }

    /// The cell in which the piece lies.
    #[inline]
    pub const fn cell(self) -> Cell {
        self.cell
    }

    /// The index of the piece in the puzzle's list, from 0.
    #[inline]
    pub const fn piece(self) -> usize {
        self.piece
    }

    /// The piece's rotation in clockwise quarter turns, 0 to 3.
    #[inline]
    pub const fn turns(self) -> u8 {
        self.orientation.turns()
    }

    /// Whether the piece is flipped face down. The flip is applied before the rotation.
    #[inline]
    pub const fn is_turned_over(self) -> bool {
        self.orientation.is_over()
    }

    #[inline]
    pub(crate) const fn orientation(self) -> Orientation {
        self.orientation
    }

    /// The side of the piece that now points in the direction `side`, named as on the unrotated
    /// piece.
    #[inline]
    pub(crate) const fn facing(self, side: Side) -> PieceSide {
        PieceSide::new(self.piece, self.orientation.source(side))
    }

    /// The cell and orientation that this piece has after the whole board, whose size is `size`, is
    /// flipped and rotated by `board`.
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

/// Writes a grid as text, one row a line, for the `Display` of layouts and of assemblies.
///
/// `at` gives a cell's placement and a character to mark it with. The cell shows the piece's
/// number, an arrow to where the piece's top points (a letter if it is flipped), and the mark. An
/// empty cell is a dot. `pieces` is the number of pieces, which sets the width of the columns.
pub(crate) fn write_grid(
    f: &mut fmt::Formatter<'_>,
    frame: &Frame,
    pieces: usize,
    at: impl Fn(Cell) -> Option<(Placement, char)>,
) -> fmt::Result {
    let size = frame.size();
    let digits = (pieces - 1).to_string().len();
    let cell = |cell| match at(cell) {
        Some((laid, mark)) => {
            let arrows =
                if laid.is_turned_over() { ['u', 'r', 'd', 'l'] } else { ['^', '>', 'v', '<'] };
            let arrow = arrows[usize::from(laid.turns())];
            format!("{:>digits$}{arrow}{mark} ", laid.piece())
        }
        None => format!("{:>digits$}   ", if frame.contains(cell) { "." } else { "" }),
    };
    (0..size.height()).try_for_each(|y| {
        let row: String = (0..size.width()).map(|x| cell(Cell::new(x, y))).collect();
        write!(f, "{}{}", if y == 0 { "" } else { "\n" }, row.trim_end())
    })
}
