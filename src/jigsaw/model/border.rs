//! The border rule, which says where a puzzle's flat (straight) edges may lie.

use super::sides::Sides;
use crate::core::names::names;

/// The rule for where flat (straight) edges may lie, and whether the rim of the frame, its outer
/// boundary, must consist of them.
///
/// ```
/// use gridplay::jigsaw::{Border, Puzzle};
///
/// let puzzle: Puzzle = "border none\n1 2 3 4".parse()?;
/// assert_eq!(puzzle.border(), Border::None);
/// # Ok::<(), gridplay::jigsaw::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Border {
    /// Every edge on the frame's boundary is flat, and no other edge is, as in jigsaws and Eternity
    /// II.
    Flat,
    /// Any edge may lie anywhere, as in the puzzles Scramble Squares and TetraVex.
    None,
    /// Every edge on the frame's boundary is flat. Inside the frame, flat edges match each other
    /// like any colour, as in MacMahon's squares.
    Rim,
}

names!(Border: Flat = "flat", None = "none", Rim = "rim");

impl Border {
    /// Whether this rule lets a piece lie in a cell. `flat` holds the sides on which the piece has
    /// a flat edge, and `rim` the sides of the cell that are on the frame's boundary.
    #[inline]
    pub(crate) fn allows(self, flat: Sides, rim: Sides) -> bool {
        match self {
            Self::Flat => flat == rim,
            Self::None => true,
            Self::Rim => flat.and(rim) == rim,
        }
    }

    /// Returns `sides` (a piece's flat sides, or a cell's sides on the frame's boundary), or the
    /// empty set under [`Border::None`], which puts no constraint on either.
    #[inline]
    pub(crate) fn heeded(self, sides: Sides) -> Sides {
        if self == Self::None { Sides::NONE } else { sides }
    }
}
