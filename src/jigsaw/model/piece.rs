//! Square pieces.

use std::fmt;

use super::edge::{Edge, EdgeKind};
use super::orientation::Orientation;
use super::side::Side;
use super::sides::Sides;

/// Whether a [`Piece`] belongs in a corner, on the border or in the interior, judged by its flat
/// edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PieceKind {
    /// The piece has two adjacent flat edges.
    Corner,
    /// The piece has one flat edge, or two opposite flat edges as in a puzzle of a single row.
    Border,
    /// The piece has no flat edge.
    Interior,
}

impl PieceKind {
    #[inline]
    pub(crate) fn with_flat(sides: Sides) -> Self {
        match Side::ALL.map(|side| sides.has(side)) {
            [false, false, false, false] => Self::Interior,
            [top, right, bottom, left] if (top || bottom) && (left || right) => Self::Corner,
            _ => Self::Border,
        }
    }
}

impl fmt::Display for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["corner", "border", "interior"][*self as usize])
    }
}

/// A square piece: four edges, clockwise from the top.
///
/// ```
/// use gridplay::jigsaw::{Edge, Piece, PieceKind, Side};
///
/// let piece = Piece::typed([0, 1, -2, 0]);
/// assert_eq!(piece.kind(), PieceKind::Corner);
/// assert_eq!(piece.edge(Side::Right), Edge::outer(1));
/// assert_eq!(piece.turned(1), Piece::typed([0, 0, 1, -2]));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[Edge; 4]", into = "[Edge; 4]"))]
pub struct Piece {
    // Numbers and kinds are separate arrays, since `[Edge; 4]` with its padding would take 32 bytes
    // instead of 20.
    numbers: [u32; 4],
    kinds: [EdgeKind; 4],
}

impl Piece {
    /// The piece with these top, right, bottom and left edges.
    #[inline]
    pub fn new(edges: [Edge; 4]) -> Self {
        Self { numbers: edges.map(Edge::number), kinds: edges.map(Edge::kind) }
    }

    /// A piece from signed edge numbers, clockwise from the top: `n` is a tab, `-n` is the blank
    /// that fits it, and 0 is flat.
    pub fn typed(edges: [i32; 4]) -> Self {
        Self::new(edges.map(Edge::typed))
    }

    /// A piece from colour numbers, clockwise from the top, where 0 is a flat edge.
    pub fn coloured(edges: [u32; 4]) -> Self {
        Self::new(edges.map(Edge::colour))
    }

    /// The piece's edge on `side`.
    #[inline]
    pub const fn edge(self, side: Side) -> Edge {
        Edge { number: self.numbers[side as usize], kind: self.kinds[side as usize] }
    }

    /// The top, right, bottom and left edges.
    #[inline]
    pub fn edges(self) -> [Edge; 4] {
        Side::ALL.map(|side| self.edge(side))
    }

    /// The piece after `turns` clockwise quarter turns.
    #[must_use]
    #[inline]
    pub fn turned(self, turns: u8) -> Self {
        self.oriented(Orientation::new(turns, false))
    }

    #[inline]
    pub(crate) fn oriented(self, orientation: Orientation) -> Self {
        Self {
            numbers: orientation.arrange(&self.numbers),
            kinds: orientation.arrange(&self.kinds),
        }
    }

    #[inline]
    pub(crate) fn flat_sides(self) -> Sides {
        Sides::from_fn(|side| self.edge(side).is_flat())
    }

    /// Whether this is a corner, border or interior piece.
    #[inline]
    pub fn kind(self) -> PieceKind {
        PieceKind::with_flat(self.flat_sides())
    }
}

impl From<[Edge; 4]> for Piece {
    fn from(edges: [Edge; 4]) -> Self {
        Self::new(edges)
    }
}

impl From<Piece> for [Edge; 4] {
    fn from(piece: Piece) -> Self {
        piece.edges()
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Piece({self})")
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [top, right, bottom, left] = self.edges();
        write!(f, "{top}, {right}, {bottom}, {left}")
    }
}
