//! A heap of pieces and the rules for laying them.

use std::sync::Arc;

use super::border::Border;
use super::builder::{PuzzleBuilder, PuzzleError};
use super::edge::Edge;
use super::frame::Frame;
use super::mirrors::Mirrors;
use super::orientation::{Orientation, Orientations};
use super::piece::Piece;
use super::placement::Placement;
use super::side::Side;
use super::sides::Sides;
use crate::{Cell, Size};

/// A heap of pieces, a frame, and the rules for laying the one in the other.
///
/// A puzzle need not be solvable: pieces may be missing or spare. Clones share the pieces.
///
/// ```
/// use gridplay::Size;
/// use gridplay::jigsaw::{Border, Puzzle};
///
/// let puzzle: Puzzle = "0 1 0 0\n0 0 -1 0".parse()?;
/// assert_eq!((puzzle.size(), puzzle.border()), (Size::new(2, 1), Border::Flat));
/// assert_eq!(puzzle.to_string().parse(), Ok(puzzle));
/// # Ok::<(), gridplay::jigsaw::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle(pub(crate) Arc<Parts>);

/// What a [`PuzzleBuilder`] has checked, or a generator has cut.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Parts {
    pub(crate) frame: Frame,
    pub(crate) border: Border,
    pub(crate) orientations: Orientations,
    pub(crate) mirrors: Mirrors,
    /// In reading order, each with a cell and a piece of its own.
    pub(crate) hints: Vec<Placement>,
    pub(crate) pieces: Vec<Piece>,
}

impl Puzzle {
    /// The most pieces in a puzzle, and the most cells in its frame.
    pub const MAX_PIECES: usize = Frame::MAX_AREA;

    /// The most hints in a puzzle.
    pub const MAX_HINTS: usize = 1_000_000;

    /// A puzzle whose frame and border rule follow from its pieces, which may be turned.
    ///
    /// # Errors
    ///
    /// As for [`PuzzleBuilder::build`].
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Result<Self, PuzzleError> {
        Self::builder().build(pieces)
    }

    /// Starts a puzzle with a given size, border rule or hints.
    pub fn builder() -> PuzzleBuilder {
        PuzzleBuilder::default()
    }

    /// This puzzle's size, rules and hints, to be changed or to be given other pieces.
    ///
    /// ```
    /// use gridplay::jigsaw::Generator;
    ///
    /// let solution = Generator::new((4, 4)).shapes(3).generate_solved()?;
    /// let (hard, hint) = (solution.puzzle(), solution.get((1, 1)).ok_or("empty")?);
    /// let easier = hard.to_builder().hint(hint).build(hard.pieces().to_vec())?;
    /// assert_eq!(easier.hints(), [hint]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_builder(&self) -> PuzzleBuilder {
        PuzzleBuilder {
            size: Some(self.size()),
            frame: Some(self.frame().clone()),
            border: Some(self.border()),
            turns: Some(self.allows_turns()),
            two_sided: Some(self.is_two_sided()),
            mirrors: self.0.mirrors.pairs().collect(),
            hints: self.hints().to_vec(),
            flat: None,
        }
    }

    /// The pieces, as they were listed.
    #[inline]
    pub fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    /// The size of the frame, given or inferred.
    #[inline]
    pub fn size(&self) -> Size {
        self.0.frame.size()
    }

    /// The rule for the rim.
    #[inline]
    pub fn border(&self) -> Border {
        self.0.border
    }

    /// Whether pieces may be turned.
    #[inline]
    pub fn allows_turns(&self) -> bool {
        self.0.orientations.contains(Orientation::new(1, false))
    }

    /// The pieces that are fixed, in reading order.
    pub fn hints(&self) -> &[Placement] {
        &self.0.hints
    }

    /// Whether pieces may be turned over.
    #[inline]
    pub fn is_two_sided(&self) -> bool {
        self.0.orientations.contains(Orientation::OVER)
    }

    /// What `edge` becomes when its piece is turned over.
    #[inline]
    pub fn mirror(&self, edge: Edge) -> Edge {
        self.0.mirrors.image(edge)
    }

    /// The cells to fill.
    #[inline]
    pub fn frame(&self) -> &Frame {
        &self.0.frame
    }

    /// The ways in which a piece may be laid.
    #[inline]
    pub(crate) fn orientations(&self) -> Orientations {
        self.0.orientations
    }

    /// The ways to lay the whole board onto the frame that the pieces are allowed to follow.
    pub(crate) fn symmetries(&self) -> Orientations {
        self.frame().symmetries().and(self.orientations())
    }

    pub(crate) fn is_hinted(&self, cell: Cell) -> bool {
        self.hints().binary_search_by_key(&cell, |hint| hint.cell()).is_ok()
    }

    /// The piece of `placement`, which must exist, as it lies.
    #[inline]
    pub(crate) fn laid(&self, placement: Placement) -> Piece {
        let piece = self.pieces()[placement.piece()].oriented(placement.orientation());
        if placement.is_turned_over() {
            Piece::new(piece.edges().map(|edge| self.mirror(edge)))
        } else {
            piece
        }
    }

    /// Whether `first` fits `second`, which lies on its side `across`.
    #[inline]
    pub(crate) fn fit(&self, first: Placement, across: Side, second: Placement) -> bool {
        let edge = |laid: Placement, side| {
            let edge = self.pieces()[laid.piece()].edge(laid.facing(side).side());
            if laid.is_turned_over() { self.mirror(edge) } else { edge }
        };
        edge(first, across).fits(edge(second, across.opposite()))
    }

    /// The sides that the border rule wants flat in `cell`.
    #[inline]
    pub(crate) fn flats_of_cell(&self, cell: Cell) -> Sides {
        self.border().heeded(self.frame().rim(cell))
    }

    /// The flat sides of piece number `piece` as it is listed, if the border rule heeds them.
    #[inline]
    pub(crate) fn flats_of_piece(&self, piece: usize) -> Sides {
        self.border().heeded(self.pieces()[piece].flat_sides())
    }

    /// The first orientation in which a piece with the sides `flat` may lie in a cell with `rim`.
    pub(crate) fn orientation_to_suit(&self, flat: Sides, rim: Sides) -> Option<Orientation> {
        self.orientations().iter().find(|&way| self.border().allows(flat.oriented(way), rim))
    }

    /// Whether the border rule lets `placement`, whose piece must exist, lie where it does.
    pub(crate) fn keeps_border(&self, placement: Placement) -> bool {
        self.border().allows(self.laid(placement).flat_sides(), self.frame().rim(placement.cell()))
    }
}
