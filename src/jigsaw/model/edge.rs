//! The edges of pieces: which edges match, and what an edge becomes when its piece is flipped.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Whether an [`Edge`] is flat, a tab, a blank or a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum EdgeKind {
    /// A straight edge. The [`Border`](super::Border) rule says where it may lie.
    Flat,
    /// A tab (a protruding knob), which fits the blank of the same shape.
    Outer,
    /// A blank (a socket), which fits the tab of the same shape.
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
    /// The straight edge, as on the outside of a jigsaw.
    pub const FLAT: Self = Self { kind: EdgeKind::Flat, number: 0 };

    /// The tab (protruding knob) with shape number `shape`.
    pub const fn outer(shape: u32) -> Self {
        Self::numbered(EdgeKind::Outer, shape)
    }

    /// The blank (socket) with shape number `shape`.
    pub const fn inner(shape: u32) -> Self {
        Self::numbered(EdgeKind::Inner, shape)
    }

    /// The edge with colour number `colour`.
    pub const fn colour(colour: u32) -> Self {
        Self::numbered(EdgeKind::Colour, colour)
    }

    /// Decodes a signed edge number: a tab if positive, a blank if negative, and flat if 0.
    pub(crate) const fn typed(number: i32) -> Self {
        let shape = number.unsigned_abs();
        if number < 0 { Self::inner(shape) } else { Self::outer(shape) }
    }

    pub(crate) const fn numbered(kind: EdgeKind, number: u32) -> Self {
        if number == 0 { Self::FLAT } else { Self { kind, number } }
    }

    /// Whether this edge is flat, a tab, a blank or a colour.
    #[inline]
    pub const fn kind(self) -> EdgeKind {
        self.kind
    }

    /// The number of the edge's shape or colour; 0 if the edge is flat.
    #[inline]
    pub const fn number(self) -> u32 {
        self.number
    }

    /// Whether this is the straight edge.
    #[inline]
    pub const fn is_flat(self) -> bool {
        self.number == 0
    }

    /// The only edge that fits this edge: a tab's blank, or a blank's tab. A colour and the flat
    /// edge each fit themselves.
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

    /// Whether `other` fits this edge, which means that it is this edge's [`mate`](Self::mate).
    #[inline]
    pub fn fits(self, other: Self) -> bool {
        self.mate() == other
    }

    /// Whether the edge's signed number fits in an `i32`, as the text format requires.
    pub(crate) fn is_in_range(self) -> bool {
        i32::try_from(self.signed()).is_ok()
    }

    /// The edge's number as the text format writes it: negative for a blank, and 0 if flat.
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

/// Maps each edge to its mirror image: the edge that it becomes when its piece is flipped. Edges
/// that are their own image are not stored. The map is an involution, and the images of two
/// matching edges also match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Mirrors(BTreeMap<Edge, Edge>);

impl Mirrors {
    /// The maximum number of [pairs](Self::pairs) of an edge and its mirror image in a puzzle. The
    /// cap bounds memory use.
    pub(crate) const MAX_PAIRS: usize = 1_000_000;

    /// Builds the map from `pairs` of an edge and its mirror image. Each pair also implies its
    /// reverse, and the same for the two edges that fit them. Fails with the edge at fault if an
    /// edge gets two different images, a number is out of range, or only one edge of a pair is
    /// flat.
    pub(super) fn new(pairs: &BTreeSet<[Edge; 2]>) -> Result<Self, Edge> {
        let mut images = BTreeMap::new();
        for &[edge, image] in pairs {
            let both_ways = [[edge, image], [image, edge]];
            let mut implied = both_ways.into_iter().flat_map(|pair| [pair, pair.map(Edge::mate)]);
            let is_consistent = implied.all(|[from, to]| *images.entry(from).or_insert(to) == to);
            let is_in_range = edge.is_in_range() && image.is_in_range();
            if !is_consistent || !is_in_range || edge.is_flat() != image.is_flat() {
                return Err(edge);
            }
        }
        images.retain(|edge, image| edge != image);
        Ok(Self(images))
    }

    #[inline]
    pub(crate) fn image(&self, edge: Edge) -> Edge {
        self.0.get(&edge).copied().unwrap_or(edge)
    }

    /// A minimal list of `[edge, image]` pairs from which [`new`](Self::new) rebuilds this map.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [Edge; 2]> {
        let is_canonical =
            |&[edge, image]: &[Edge; 2]| edge <= image.min(edge.mate()).min(image.mate());
        self.0.iter().map(|(&edge, &image)| [edge, image]).filter(is_canonical)
    }
}
