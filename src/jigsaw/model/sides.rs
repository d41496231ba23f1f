//! Sets of the four sides of a piece or a cell.

use super::orientation::{Orientation, Orientations};
use super::side::Side;

/// A subset of the four sides of a square, as a bit mask: bit 0 is the top, and the other bits
/// follow clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sides(u8);

/// A table with one value for each of the 16 subsets of a square's sides, indexed by
/// [`Sides::index`].
pub(crate) type BySides<T> = [T; 16];

impl Sides {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(0b1111);

    /// All 16 subsets of the four sides, in order of [`index`](Self::index).
    pub(crate) fn every_set() -> impl Iterator<Item = Self> + Clone {
        (0..16).map(Self)
    }

    #[inline]
    pub(crate) fn from_fn(mut has: impl FnMut(Side) -> bool) -> Self {
        let mut bit = |side| u8::from(has(side)) << side as u8;
        Self(bit(Side::Top) | bit(Side::Right) | bit(Side::Bottom) | bit(Side::Left))
    }

    /// Counts how often each of the 16 subsets of sides occurs in `sets`.
    pub(crate) fn histogram(sets: impl Iterator<Item = Self>) -> BySides<usize> {
        let mut counts = [0; 16];
        sets.for_each(|set| counts[set.index()] += 1);
        counts
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn has(self, side: Side) -> bool {
        self.0 >> side as u8 & 1 != 0
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Side> + Clone {
        Side::ALL.into_iter().filter(move |&side| self.has(side))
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
    pub(crate) const fn complement(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }

    /// The directions in which these sides point after their piece is flipped and rotated by
    /// `orientation`. A flip swaps the bits of left and right, and each turn rotates the four bits.
    #[inline]
    pub(crate) const fn oriented(self, orientation: Orientation) -> Self {
        let mirrored = self.0 & 0b0101 | (self.0 & 0b0010) << 2 | (self.0 & 0b1000) >> 2;
        let bits = if orientation.is_over() { mirrored } else { self.0 };
        Self((bits << 4 | bits) >> (4 - orientation.turns()) & 0b1111)
    }

    /// The canonical representative of this set under `orientations`: the smallest bit mask among
    /// its rotations and flips.
    pub(crate) fn class(self, orientations: Orientations) -> Self {
        orientations.iter().map(|orientation| self.oriented(orientation)).fold(self, Self::min)
    }

    /// Merges the entries of the histogram `counts` that are equal up to symmetry: those whose sets
    /// of sides are rotations or flips of each other under `orientations`. Each sum is stored at
    /// the index of the [canonical representative](Self::class), and the other entries are 0.
    pub(crate) fn by_class(counts: BySides<usize>, orientations: Orientations) -> BySides<usize> {
        let mut sums = [0; 16];
        for set in Self::every_set().filter(|set| counts[set.index()] > 0) {
            sums[set.class(orientations).index()] += counts[set.index()];
        }
        sums
    }
}
