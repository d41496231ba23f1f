//! Which edge of a layout is attached to which.

use super::layout::Layout;
use super::placement::Placement;
use super::side::{PieceSide, Side};

/// Two pieces that lie side by side in a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Join {
    placements: [Placement; 2],
    /// The side of the first cell on which the second lies.
    across: Side,
    fits: bool,
}

impl Join {
    /// The two pieces: the left or upper one first.
    pub const fn placements(self) -> [Placement; 2] {
        self.placements
    }

    /// The side of each piece that touches the other.
    pub const fn sides(self) -> [PieceSide; 2] {
        let [first, second] = self.placements;
        [first.facing(self.across), second.facing(self.across.opposite())]
    }

    /// Whether the two edges are mates.
    pub const fn fits(self) -> bool {
        self.fits
    }
}

impl Layout {
    /// Every pair of pieces that lie side by side, in reading order.
    pub fn joins(&self) -> impl Iterator<Item = Join> {
        self.placements().flat_map(move |first| {
            [Side::Right, Side::Bottom].into_iter().filter_map(move |side| self.join(first, side))
        })
    }

    /// How many joins fit.
    pub fn matched(&self) -> usize {
        self.joins().filter(|join| join.fits).count()
    }

    /// How many joins do not fit. An empty cell has no joins.
    pub fn mismatched(&self) -> usize {
        self.joins().filter(|join| !join.fits).count()
    }

    /// The piece and side that touch `side` of piece number `piece`. Both sides are as the pieces
    /// are listed, before their turns.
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
