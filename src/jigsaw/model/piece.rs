//! Pieces, their sides, and where they are laid.

use std::fmt;

use super::edge::{Edge, EdgeKind};
use crate::{Cell, Size};

/// A side of a piece or of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Side {
    /// Towards row 0.
    Top,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Bottom,
    /// Towards column 0.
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

    /// The side that points this way after `turns` clockwise quarter turns.
    #[inline]
    pub(crate) const fn unturned(self, turns: u8) -> Self {
        self.turned(4 - turns % 4)
    }

    /// The cell on this side of `cell`, or `None` at the rim of a frame of `size`.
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

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["top", "right", "bottom", "left"][*self as usize])
    }
}

/// Where in a frame a [`Piece`] belongs, by its flat edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PieceKind {
    /// Two flat edges meet.
    Corner,
    /// One flat edge, or two opposite ones as in a single row.
    Border,
    /// No flat edge.
    Interior,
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
    // Kept apart, since four padded edges would take 32 bytes instead of 20.
    numbers: [u32; 4],
    kinds: [EdgeKind; 4],
}

impl Piece {
    /// The piece with these top, right, bottom and left edges.
    #[inline]
    pub fn new(edges: [Edge; 4]) -> Self {
        Self { numbers: edges.map(Edge::number), kinds: edges.map(Edge::kind) }
    }

    /// A piece of tabs (`n`), blanks (`-n`) and flat edges (0).
    pub fn typed(edges: [i32; 4]) -> Self {
        Self::new(edges.map(Edge::typed))
    }

    /// A piece of colours and flat edges (0).
    pub fn coloured(edges: [u32; 4]) -> Self {
        Self::new(edges.map(Edge::colour))
    }

    /// The edge on one side.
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
        Self::new(Side::ALL.map(|side| self.edge(side.unturned(turns))))
    }

    /// Whether this is a corner, border or interior piece.
    #[inline]
    pub fn kind(self) -> PieceKind {
        match self.numbers.map(|number| number == 0) {
            [false, false, false, false] => PieceKind::Interior,
            [top, right, bottom, left] if (top || bottom) && (left || right) => PieceKind::Corner,
            _ => PieceKind::Border,
        }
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

/// A piece laid in a cell: a move, a hint, or one cell of a [`Layout`](super::Layout).
///
/// ```
/// use gridplay::jigsaw::Placement;
///
/// let placement = Placement::new((2, 0), 17, 1);
/// assert_eq!(placement.to_string(), "piece 17 at (2, 0), turned 1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    cell: Cell,
    piece: usize,
    turns: u8,
}

impl Placement {
    /// Piece number `piece` in `cell`, after `turns` clockwise quarter turns, modulo 4.
    #[inline]
    pub fn new(cell: impl Into<Cell>, piece: usize, turns: u8) -> Self {
        Self { cell: cell.into(), piece, turns: turns % 4 }
    }

    /// Where the piece lies.
    #[inline]
    pub const fn cell(self) -> Cell {
        self.cell
    }

    /// The piece's place in the puzzle's list, from 0.
    #[inline]
    pub const fn piece(self) -> usize {
        self.piece
    }

    /// Clockwise quarter turns, 0 to 3.
    #[inline]
    pub const fn turns(self) -> u8 {
        self.turns
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "piece {} at {}, turned {}", self.piece, self.cell, self.turns)
    }
}

/// One side of one piece, as the piece is listed, before any turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceSide {
    piece: usize,
    side: Side,
}

impl PieceSide {
    /// `side` of piece number `piece`.
    pub const fn new(piece: usize, side: Side) -> Self {
        Self { piece, side }
    }

    /// The piece's number, from 0.
    pub const fn piece(self) -> usize {
        self.piece
    }

    /// Which of its sides.
    pub const fn side(self) -> Side {
        self.side
    }

    /// Its place in a list of all sides, piece by piece.
    pub(crate) const fn index(self) -> usize {
        4 * self.piece + self.side as usize
    }

    pub(crate) const fn at(index: usize) -> Self {
        Self::new(index / 4, Side::ALL[index % 4])
    }
}

impl fmt::Display for PieceSide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} side of piece {}", self.side, self.piece)
    }
}
