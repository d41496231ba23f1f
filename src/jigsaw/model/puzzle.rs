//! A puzzle: a list of pieces, a frame, and the rules for placing the pieces.

use std::sync::Arc;

use super::border::Border;
use super::builder::{PuzzleBuilder, PuzzleError};
use super::edge::{Edge, Mirrors};
use super::frame::Frame;
use super::orientation::{Orientation, Orientations};
use super::piece::Piece;
use super::placement::Placement;
use super::side::Side;
use super::sides::Sides;
use crate::{Cell, Size};

/// A list of pieces, a frame of cells, and the rules for placing the pieces in the frame.
///
/// A puzzle need not be solvable: pieces may be missing or spare. Cloning is cheap, since clones
/// share their data.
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

/// The data behind a [`Puzzle`]. It is always valid, because only [`PuzzleBuilder`], the generator
/// and the rotation of an existing puzzle construct it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Parts {
    pub(crate) frame: Frame,
    pub(crate) border: Border,
    pub(crate) orientations: Orientations,
    pub(crate) mirrors: Mirrors,
    /// The pre-placed pieces, sorted by cell in row-major order. No two share a cell or a piece.
    pub(crate) hints: Vec<Placement>,
    pub(crate) pieces: Vec<Piece>,
}

impl Puzzle {
    /// The maximum number of pieces in a puzzle, and of cells in its frame: ten million.
    pub const MAX_PIECES: usize = Frame::MAX_AREA;

    /// The maximum number of hints (pre-placed pieces) in a puzzle. The cap bounds memory use.
    pub const MAX_HINTS: usize = 1_000_000;

    /// A puzzle of `pieces`, which may be rotated. The size of the frame and the border rule are
    /// inferred from the pieces.
    ///
    /// # Errors
    ///
    /// As for [`PuzzleBuilder::build`].
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Result<Self, PuzzleError> {
        Self::builder().build(pieces)
    }

    /// A builder for a puzzle, with which its size, border rule, hints and other rules can be set.
    pub fn builder() -> PuzzleBuilder {
        PuzzleBuilder::default()
    }

    /// A builder that starts from this puzzle's frame, rules and hints, for making a variant with
    /// other rules or other pieces.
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
            frame: Some(self.frame().clone()),
            border: Some(self.border()),
            turns: Some(self.allows_turns()),
            two_sided: Some(self.is_two_sided()),
            mirrors: self.0.mirrors.pairs().collect(),
            hints: self.hints().to_vec(),
            flat: None,
        }
    }

    /// The pieces, in the order and the orientation in which they were listed.
    #[inline]
    pub fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    /// The size of the frame, given or inferred.
    #[inline]
    pub fn size(&self) -> Size {
        self.0.frame.size()
    }

    /// The rule for where flat edges may lie.
    #[inline]
    pub fn border(&self) -> Border {
        self.0.border
    }

    /// Whether pieces may be rotated by quarter turns.
    #[inline]
    pub fn allows_turns(&self) -> bool {
        self.0.orientations.contains(Orientation::new(1, false))
    }

    /// The pieces that the puzzle fixes in place, sorted by cell in row-major order.
    pub fn hints(&self) -> &[Placement] {
        &self.0.hints
    }

    /// Whether pieces may be flipped face down.
    #[inline]
    pub fn is_two_sided(&self) -> bool {
        self.0.orientations.contains(Orientation::OVER)
    }

    /// The mirror image of `edge`: the edge that it becomes when its piece is flipped face down.
    #[inline]
    pub fn mirror(&self, edge: Edge) -> Edge {
        self.0.mirrors.image(edge)
    }

    /// The set of cells that the pieces must fill.
    #[inline]
    pub fn frame(&self) -> &Frame {
        &self.0.frame
    }

    /// The rotations and flips that the rules allow for a piece.
    #[inline]
    pub(crate) fn orientations(&self) -> Orientations {
        self.0.orientations
    }

    /// The rotations and flips of the whole board that map the frame onto itself and that the rules
    /// also allow for single pieces. Hints are not taken into account.
    pub(crate) fn symmetries(&self) -> Orientations {
        self.frame().symmetries().and(self.orientations())
    }

    pub(crate) fn is_hinted(&self, cell: Cell) -> bool {
        self.hints().binary_search_by_key(&cell, |hint| hint.cell()).is_ok()
    }

    /// The piece that `placement` names, with its edges rotated and mirrored as it lies on the
    /// board. Panics if the piece number is out of range.
    #[inline]
    pub(crate) fn laid(&self, placement: Placement) -> Piece {
        let piece = self.pieces()[placement.piece()].oriented(placement.orientation());
        if placement.is_turned_over() {
            Piece::new(piece.edges().map(|edge| self.mirror(edge)))
        } else {
            piece
        }
    }

    /// Whether the touching edges of two adjacent pieces match. `across` is the direction from
    /// `first` to `second`.
    #[inline]
    pub(crate) fn fit(&self, first: Placement, across: Side, second: Placement) -> bool {
        let edge = |laid: Placement, side| {
            let edge = self.pieces()[laid.piece()].edge(laid.facing(side).side());
            if laid.is_turned_over() { self.mirror(edge) } else { edge }
        };
        edge(first, across).fits(edge(second, across.opposite()))
    }

    /// The sides on which a piece in `cell` must have a flat edge. The set is empty under
    /// [`Border::None`].
    #[inline]
    pub(crate) fn flats_of_cell(&self, cell: Cell) -> Sides {
        self.border().heeded(self.frame().rim(cell))
    }

    /// The sides on which piece number `piece`, unrotated, has a flat edge. The set is empty under
    /// [`Border::None`], where flat edges do not constrain a piece's position.
    #[inline]
    pub(crate) fn flats_of_piece(&self, piece: usize) -> Sides {
        self.border().heeded(self.pieces()[piece].flat_sides())
    }

    /// Finds the first allowed orientation that lets a piece lie in a cell under the border rule.
    /// `flat` holds the piece's flat sides, and `rim` the cell's sides on the frame's boundary.
    pub(crate) fn orientation_to_suit(&self, flat: Sides, rim: Sides) -> Option<Orientation> {
        let suits =
            |&orientation: &Orientation| self.border().allows(flat.oriented(orientation), rim);
        self.orientations().iter().find(suits)
    }

    /// Whether `placement` satisfies the border rule, which says where flat edges may lie. Panics
    /// if the piece number is out of range.
    pub(crate) fn keeps_border(&self, placement: Placement) -> bool {
        self.border().allows(self.laid(placement).flat_sides(), self.frame().rim(placement.cell()))
    }
}
