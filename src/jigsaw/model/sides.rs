//! Sets of the four sides of a piece or a cell.

use super::piece::{Piece, Side};
use crate::{Cell, Size};

/// A set of sides, which are numbered clockwise from 0 at the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sides(u8);

impl Sides {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(0b1111);

    #[inline]
    pub(crate) fn from_fn(mut has: impl FnMut(usize) -> bool) -> Self {
        Self((0..4).fold(0, |bits, side| bits | u8::from(has(side)) << side))
    }

    /// The flat sides of `piece`.
    #[inline]
    pub(crate) fn flat(piece: &Piece) -> Self {
        Self::from_fn(|side| piece.edge(Side::ALL[side]).is_flat())
    }

    /// The sides of `cell` that lie on the rim.
    #[inline]
    pub(crate) fn rim(cell: Cell, size: Size) -> Self {
        let (x, y) = cell.into();
        let on_rim = [y == 0, x + 1 == size.width(), y + 1 == size.height(), x == 0];
        Self::from_fn(|side| on_rim[side])
    }

    #[inline]
    pub(crate) const fn has(self, side: usize) -> bool {
        self.0 >> (side % 4) & 1 != 0
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..4).filter(move |&side| self.has(side))
    }

    pub(crate) const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The set after `turns` clockwise quarter turns.
    #[inline]
    pub(crate) const fn turned(self, turns: usize) -> Self {
        let twice = self.0 << 4 | self.0;
        Self(twice >> (4 - turns % 4) & 0b1111)
    }

    /// A number below 16 that this set shares only with its turns, if `turns` are allowed.
    #[inline]
    pub(crate) fn pattern(self, turns: bool) -> usize {
        let others = (1..4).filter(|_| turns).map(|turns| self.turned(turns));
        others.fold(self, Self::min).0.into()
    }
}

/// What is on each side of a piece after `turns` clockwise quarter turns.
#[inline]
pub(crate) fn turned<T: Copy>(sides: &[T; 4], turns: usize) -> [T; 4] {
    std::array::from_fn(|side| sides[side.wrapping_sub(turns) % 4])
}

/// The index of the cell on `side` of cell number `cell`, in rows of `width`. It must exist.
#[inline]
pub(crate) fn beside(cell: usize, side: usize, width: usize) -> usize {
    cell.wrapping_add([width.wrapping_neg(), 1, width, usize::MAX][side])
}

#[inline]
pub(crate) const fn opposite(side: usize) -> usize {
    side ^ 2
}
