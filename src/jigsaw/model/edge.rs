//! Edges, and which fits which.

use std::fmt;

/// What sort of [`Edge`] something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum EdgeKind {
    /// A straight edge. The [`Border`](super::Border) rule says where it may lie.
    Flat,
    /// A tab, which fits the blank of the same shape.
    Outer,
    /// A blank, which fits the tab of the same shape.
    Inner,
    /// A colour, which fits the same colour.
    Colour,
}

/// One side of a piece: flat, a tab or blank of some shape, or a colour.
///
/// Shapes and colours are numbered from 1. Number 0 is the flat edge, as in a piece list.
///
/// ```
/// use gridplay::jigsaw::Edge;
///
/// assert!(Edge::outer(3).fits(Edge::inner(3)));
/// assert!(!Edge::outer(3).fits(Edge::outer(3)));
/// assert_eq!(Edge::colour(7).mate(), Edge::colour(7));
/// assert_eq!(Edge::colour(0), Edge::FLAT);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub(crate) number: u32,
    pub(crate) kind: EdgeKind,
}

impl Edge {
    /// The straight edge.
    pub const FLAT: Self = Self { kind: EdgeKind::Flat, number: 0 };

    /// A tab of this shape.
    pub const fn outer(shape: u32) -> Self {
        Self::numbered(EdgeKind::Outer, shape)
    }

    /// A blank of this shape.
    pub const fn inner(shape: u32) -> Self {
        Self::numbered(EdgeKind::Inner, shape)
    }

    /// An edge of this colour.
    pub const fn colour(colour: u32) -> Self {
        Self::numbered(EdgeKind::Colour, colour)
    }

    /// The edge that `number` stands for among typed edges: a tab if positive, a blank if negative.
    pub(crate) const fn typed(number: i32) -> Self {
        let shape = number.unsigned_abs();
        if number < 0 { Self::inner(shape) } else { Self::outer(shape) }
    }

    pub(crate) const fn numbered(kind: EdgeKind, number: u32) -> Self {
        if number == 0 { Self::FLAT } else { Self { kind, number } }
    }

    /// What sort of edge this is.
    #[inline]
    pub const fn kind(self) -> EdgeKind {
        self.kind
    }

    /// The number of the shape or colour; 0 if flat.
    #[inline]
    pub const fn number(self) -> u32 {
        self.number
    }

    /// Whether this is the straight edge.
    #[inline]
    pub const fn is_flat(self) -> bool {
        self.number == 0
    }

    /// The one edge that fits this one. Colours and the flat edge are their own mates.
    #[must_use]
    #[inline]
    pub const fn mate(self) -> Self {
        let kind = match self.kind {
            EdgeKind::Outer => EdgeKind::Inner,
            EdgeKind::Inner => EdgeKind::Outer,
            same => same,
        };
        Self { kind, number: self.number }
    }

    /// Whether `other` is this edge's mate.
    #[inline]
    pub fn fits(self, other: Self) -> bool {
        self.mate() == other
    }

    /// Whether a piece list can hold its number.
    pub(crate) fn is_in_range(self) -> bool {
        i32::try_from(self.signed()).is_ok()
    }

    /// The edge's number in a piece list: negative for a blank.
    pub(crate) fn signed(self) -> i64 {
        let number = i64::from(self.number);
        if self.kind == EdgeKind::Inner { -number } else { number }
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            EdgeKind::Flat => f.write_str("flat"),
            EdgeKind::Outer => write!(f, "tab {}", self.number),
            EdgeKind::Inner => write!(f, "blank {}", self.number),
            EdgeKind::Colour => write!(f, "colour {}", self.number),
        }
    }
}
