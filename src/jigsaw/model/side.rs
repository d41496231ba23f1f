//! The sides of pieces and cells.

use std::fmt;

use crate::core::names::names;
use crate::{Cell, Size};

/// A side of a piece or of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Side {
    /// The upper side, which faces row 0.
    Top,
    /// The right side, which faces away from column 0.
    Right,
    /// The lower side, which faces away from row 0.
    Bottom,
    /// The left side, which faces column 0.
    Left,
}

impl Side {
    /// The four sides, clockwise from the top.
    pub const ALL: [Self; 4] = [Self::Top, Self::Right, Self::Bottom, Self::Left];

    /// The side across from this one.
    #[must_use]
    #[inline]
    pub const fn opposite(self) -> Self {
        self.turned(2)
    }

    /// Where this side points after `turns` clockwise quarter turns.
    #[must_use]
    #[inline]
    pub const fn turned(self, turns: u8) -> Self {
        Self::ALL[(self as usize + turns as usize) % 4]
    }

    /// The inverse of [`turned`](Self::turned): the side that `turns` clockwise quarter turns bring
    /// to this direction.
    #[inline]
    pub(crate) const fn unturned(self, turns: u8) -> Self {
        self.turned(4 - turns % 4)
    }

    /// The cell on this side of `cell`, or `None` if that is outside a grid of `size`.
    #[inline]
    pub(crate) fn neighbour(self, cell: Cell, size: Size) -> Option<Cell> {
        let (x, y) = cell.into();
        let beside = match self {
            Self::Top => Cell::new(x, y.checked_sub(1)?),
            Self::Right => Cell::new(x.checked_add(1)?, y),
            Self::Bottom => Cell::new(x, y.checked_add(1)?),
            Self::Left => Cell::new(x.checked_sub(1)?, y),
        };
        size.contains(beside).then_some(beside)
    }
}

names!(Side: Top = "top", Right = "right", Bottom = "bottom", Left = "left");

/// One side of one piece. The side is named as in the piece list, before any rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceSide {
    piece: usize,
    side: Side,
}

impl PieceSide {
    /// The side `side` of piece number `piece`.
    pub const fn new(piece: usize, side: Side) -> Self {
        Self { piece, side }
    }

    /// The piece's number, from 0.
    pub const fn piece(self) -> usize {
        self.piece
    }

    /// The side of the piece, before any rotation.
    pub const fn side(self) -> Side {
        self.side
    }

    /// The index of this side in a flat array that has four entries for each piece.
    pub(crate) const fn index(self) -> usize {
        4 * self.piece + self.side as usize
    }

    /// The inverse of [`index`](Self::index).
    pub(crate) const fn at(index: usize) -> Self {
        Self::new(index / 4, Side::ALL[index % 4])
    }
}

impl fmt::Display for PieceSide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} side of piece {}", self.side, self.piece)
    }
}
