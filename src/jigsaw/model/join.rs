//! Joins: the pairs of adjacent pieces in a layout, and whether their touching edges match.

use super::layout::Layout;
use super::placement::Placement;
use super::side::{PieceSide, Side};

/// Two pieces that lie side by side in a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Join {
    placements: [Placement; 2],
    /// The direction from the first piece's cell to the second piece's cell.
    across: Side,
    fits: bool,
}

impl Join {
    /// The two pieces: the left or upper one first.
    pub const fn placements(self) -> [Placement; 2] {
        self.placements
    }

    /// The side of each piece that touches the other piece, named as in the piece list, before any
    /// rotation.
    pub const fn sides(self) -> [PieceSide; 2] {
        let [first, second] = self.placements;
        [first.facing(self.across), second.facing(self.across.opposite())]
    }

    /// Whether the two touching edges match: a tab and its blank, or two of the same colour.
    pub const fn fits(self) -> bool {
        self.fits
    }
}

impl Layout {
    /// Every pair of adjacent pieces, in row-major order of the left or upper piece.
    pub fn joins(&self) -> impl Iterator<Item = Join> {
        self.placements().flat_map(move |first| {
            [Side::Right, Side::Bottom].into_iter().filter_map(move |side| self.join(first, side))
        })
    }

    /// The number of pairs of adjacent pieces whose touching edges match.
    pub fn matched(&self) -> usize {
        self.joins().filter(|join| join.fits).count()
    }

    /// The number of pairs of adjacent pieces whose touching edges do not match. An edge that faces
    /// an empty cell is not counted.
    pub fn mismatched(&self) -> usize {
        self.joins().filter(|join| !join.fits).count()
    }

    /// The neighbouring piece, and its side, that touch `side` of piece number `piece`; `None` if
    /// that piece is not placed or has no neighbour there. Both sides are named as in the piece
    /// list, before any rotation.
    ///
    /// ```
    /// use gridplay::jigsaw::{Layout, PieceSide, Puzzle, Side};
    ///
    /// let puzzle: Puzzle = "0 1 0 0\n0 0 -1 0\nhint 0 0 0 0\nhint 1 0 1 1".parse()?;
    /// let layout = Layout::new(&puzzle);
    /// assert_eq!(layout.attached(0, Side::Right), Some(PieceSide::new(1, Side::Bottom)));
    /// assert_eq!(layout.attached(0, Side::Top), None);
    /// # Ok::<(), gridplay::jigsaw::ParseError>(())
    /// ```
    pub fn attached(&self, piece: usize, side: Side) -> Option<PieceSide> {
        let placement = self.find(piece)?;
        let join = self.join(placement, placement.orientation().inverse().source(side))?;
        Some(join.sides()[1])
    }

    #[inline]
    fn join(&self, first: Placement, across: Side) -> Option<Join> {
        let second = self.beside(first.cell(), across)?;
        let fits = self.puzzle().fit(first, across, second);
        Some(Join { placements: [first, second], across, fits })
    }
}
