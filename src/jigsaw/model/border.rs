//! What a puzzle asks of the edges along the rim.

use super::sides::Sides;
use crate::core::names::names;

/// What a puzzle asks of the edges along the rim of its frame.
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
    /// Flat edges lie on the rim, and only they do: jigsaws and Eternity II.
    Flat,
    /// Any edge may lie anywhere: Scramble Squares and TetraVex.
    None,
    /// The rim is all flat edges, which inside are a colour like any other: MacMahon's squares.
    Rim,
}

names!(Border: Flat = "flat", None = "none", Rim = "rim");

impl Border {
    /// Whether a piece whose sides `flat` are flat may lie in a cell whose sides `rim` are on the rim.
    #[inline]
    pub(crate) fn allows(self, flat: Sides, rim: Sides) -> bool {
        match self {
            Self::Flat => flat == rim,
            Self::None => true,
            Self::Rim => flat.and(rim) == rim,
        }
    }

    /// The flat sides of a piece or the rim of a cell, unless the rule ignores both.
    #[inline]
    pub(crate) fn heeded(self, sides: Sides) -> Sides {
        if self == Self::None { Sides::NONE } else { sides }
    }
}
