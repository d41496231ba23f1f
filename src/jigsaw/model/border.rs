//! What a puzzle asks of the edges along the rim.

use std::fmt;

use super::edge::Edge;

/// What a puzzle asks of the edges along the rim of its frame.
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

impl Border {
    pub(crate) const ALL: [Self; 3] = [Self::Flat, Self::None, Self::Rim];

    /// Whether `edge` may lie on the rim (`on_rim`), or else inside the frame.
    #[inline]
    pub(crate) const fn allows(self, edge: Edge, on_rim: bool) -> bool {
        match self {
            Self::Flat => edge.is_flat() == on_rim,
            Self::None => true,
            Self::Rim => edge.is_flat() || !on_rim,
        }
    }
}

impl fmt::Display for Border {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Flat => "flat",
            Self::None => "none",
            Self::Rim => "rim",
        })
    }
}
