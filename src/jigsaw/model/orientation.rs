//! The eight rotations and flips of a square (the dihedral group D4), applied to a piece or to a
//! whole board.

use super::side::Side;
use crate::{Cell, Size};

/// An optional left-right flip, followed by 0 to 3 clockwise quarter turns. Bits 0 and 1 hold the
/// turns, and bit 2 the flip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Orientation(u8);

impl Orientation {
    pub(crate) const UPRIGHT: Self = Self(0);
    pub(crate) const OVER: Self = Self(4);

    #[inline]
    pub(crate) const fn new(turns: u8, is_over: bool) -> Self {
        Self(turns % 4 + 4 * is_over as u8)
    }

    #[inline]
    pub(crate) const fn turns(self) -> u8 {
        self.0 % 4
    }

    #[inline]
    pub(crate) const fn is_over(self) -> bool {
        self.0 >= 4
    }

    /// Composes two orientations: `self` is applied first, and then `next`. A flip in `next`
    /// reverses the direction of the turns in `self`.
    #[inline]
    pub(crate) const fn then(self, next: Self) -> Self {
        let turns = if next.is_over() { 4 - self.turns() } else { self.turns() };
        Self::new(turns + next.turns(), self.is_over() != next.is_over())
    }

    /// Adds `turns` quarter turns, modulo `period`, and keeps the flip. `period` (1, 2 or 4) is the
    /// number of quarter turns after which the piece looks the same again.
    #[inline]
    pub(crate) const fn turned(self, turns: u8, period: u8) -> Self {
        Self(self.0 & 4 | (self.0 + turns) & (period - 1))
    }

    #[inline]
    pub(crate) const fn inverse(self) -> Self {
        if self.is_over() { self } else { Self::new(4 - self.turns(), false) }
    }

    /// The side of the unrotated piece that points in the direction `side` once this orientation is
    /// applied.
    #[inline]
    pub(crate) const fn source(self, side: Side) -> Side {
        let unturned = side.unturned(self.turns());
        if self.is_over() { Side::Top.unturned(unturned as u8) } else { unturned }
    }

    /// Reorders `sides`, one value for each side of an unrotated piece, to follow the piece as this
    /// orientation is applied. Both arrays run top, right, bottom, left.
    #[inline]
    pub(crate) fn arrange<T: Copy>(self, sides: &[T; 4]) -> [T; 4] {
        let top = self.source(Side::Top) as usize;
        let right = top + if self.is_over() { 3 } else { 1 };
        [sides[top], sides[right % 4], sides[top ^ 2], sides[(right % 4) ^ 2]]
    }

    /// The size of a board after this orientation is applied: an odd number of turns swaps width
    /// and height.
    #[inline]
    pub(crate) const fn size(self, size: Size) -> Size {
        if self.0.is_multiple_of(2) { size } else { Size::new(size.height(), size.width()) }
    }

    /// The cell to which `cell` moves when this orientation is applied to a whole board of `size`.
    #[inline]
    pub(crate) fn cell(self, cell: Cell, size: Size) -> Cell {
        let (x, y) = cell.into();
        let (from_right, from_bottom) = (size.width() - 1 - x, size.height() - 1 - y);
        let (x, from_right) = if self.is_over() { (from_right, x) } else { (x, from_right) };
        match self.turns() {
            0 => Cell::new(x, y),
            1 => Cell::new(from_bottom, x),
            2 => Cell::new(from_right, from_bottom),
            _ => Cell::new(y, from_right),
        }
    }
}

/// A subset of the eight orientations, as a bit mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Orientations(u8);

impl Orientations {
    pub(crate) const ALL: Self = Self(u8::MAX);

    /// The orientations open to a piece, given whether it may be rotated (`turns`) and whether it
    /// may be flipped (`over`).
    pub(crate) const fn new(turns: bool, over: bool) -> Self {
        Self::up_to(if turns { 4 } else { 1 }, over)
    }

    /// The set of rotations by 0 to `turns - 1` quarter turns. If `over` is set, it also has each
    /// of those combined with a flip.
    pub(crate) const fn up_to(turns: u8, over: bool) -> Self {
        let face_up = (1 << turns) - 1;
        Self(if over { face_up << 4 | face_up } else { face_up })
    }

    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub(crate) const fn contains(self, orientation: Orientation) -> bool {
        self.0 >> orientation.0 & 1 != 0
    }

    pub(crate) const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The orientations in this set: unflipped before flipped, and each of those by increasing
    /// turns.
    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Orientation> + Clone {
        let end = (u8::BITS - self.0.leading_zeros()) as u8;
        (0..end).map(Orientation).filter(move |&orientation| self.contains(orientation))
    }

    #[inline]
    pub(crate) fn filter(self, keep: impl FnMut(&Orientation) -> bool) -> Self {
        Self(self.iter().filter(keep).fold(0, |bits, orientation| bits | 1 << orientation.0))
    }
}

/// The index of a piece or piece type, packed with an orientation into a `u32`. The orientation
/// takes the low three bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Oriented(pub(crate) u32);

impl Oriented {
    #[inline]
    pub(crate) const fn new(number: usize, orientation: Orientation) -> Self {
        Self((number as u32) << 3 | orientation.0 as u32)
    }

    #[inline]
    pub(crate) const fn number(self) -> usize {
        (self.0 >> 3) as usize
    }

    #[inline]
    pub(crate) const fn orientation(self) -> Orientation {
        Orientation(self.0 as u8 & 7)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_and_boards_obey_the_laws_of_the_group() {
        let sides = [0, 1, 2, 3];
        let cell = Cell::new(1, 0);
        let size = Size::new(5, 3);
        assert_eq!(Orientation::new(1, true).arrange(&sides), [1, 0, 3, 2]);
        for first in Orientations::ALL.iter() {
            assert_eq!(first.then(first.inverse()), Orientation::UPRIGHT);
            for next in Orientations::ALL.iter() {
                let both = first.then(next);
                assert_eq!(both.arrange(&sides), next.arrange(&first.arrange(&sides)));
                let moved = next.cell(first.cell(cell, size), first.size(size));
                assert_eq!(both.cell(cell, size), moved);
            }
        }
    }
}
