//! Measured pieces, laid.

use std::fmt;

use crate::jigsaw::model::{PieceSide, Placement, Side, write_grid};
use crate::{Cell, Size};

/// Measured pieces laid in a frame, with the cost of each join.
///
/// It may have holes where pieces are missing, and leave foreign pieces over. Its `Display` is a
/// picture like a [`Layout`](crate::jigsaw::Layout)'s, and [`Scan::to_svg`](super::Scan::to_svg)
/// draws it with its outlines.
#[derive(Clone, Debug, PartialEq)]
pub struct Assembly {
    size: Size,
    /// In reading order, as are the seams.
    placements: Vec<Placement>,
    seams: Vec<Seam>,
    /// For each piece, its place among the placements.
    homes: Vec<Option<u32>>,
}

/// A join of an [`Assembly`]: two pieces side by side, and how well they fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seam {
    placements: [Placement; 2],
    cost: f64,
    is_doubtful: bool,
}

impl Seam {
    pub(super) fn new([a, b]: [Placement; 2], cost: f64, is_doubtful: bool) -> Self {
        Self { placements: [a.min(b), a.max(b)], cost, is_doubtful }
    }

    /// The two pieces: the left or upper one first.
    pub const fn placements(self) -> [Placement; 2] {
        self.placements
    }

    /// The two sides that touch, in the same order.
    pub const fn sides(self) -> [PieceSide; 2] {
        let [first, second] = self.placements;
        let across = if first.cell().y() == second.cell().y() { Side::Right } else { Side::Bottom };
        [
            PieceSide::new(first.piece(), across.unturned(first.turns())),
            PieceSide::new(second.piece(), across.opposite().unturned(second.turns())),
        ]
    }

    /// What [`EdgeCost::cost`](super::EdgeCost::cost) gave for them. It is finite.
    pub const fn cost(self) -> f64 {
        self.cost
    }

    /// Whether the cost is so far above those of the puzzle's other joins that a person should
    /// look. Where that begins may change between releases.
    pub const fn is_doubtful(self) -> bool {
        self.is_doubtful
    }

    const fn cells(self) -> [Cell; 2] {
        [self.placements[0].cell(), self.placements[1].cell()]
    }
}

impl Assembly {
    /// No two placements may share a cell or a piece.
    pub(super) fn new(
        size: Size,
        pieces: usize,
        mut placements: Vec<Placement>,
        mut seams: Vec<Seam>,
    ) -> Self {
        placements.sort_unstable_by_key(|placement| placement.cell());
        seams.sort_unstable_by_key(|seam| seam.cells());
        let mut homes = vec![None; pieces];
        (0..).zip(&placements).for_each(|(place, laid)| homes[laid.piece()] = Some(place));
        Self { size, placements, seams, homes }
    }

    /// The size of the frame.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// What lies in `cell`; `None` if it is a hole or outside the frame.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Placement> {
        let place = self.placements.binary_search_by_key(&cell.into(), |laid| laid.cell()).ok()?;
        Some(self.placements[place])
    }

    /// Where piece number `piece` lies; `None` if it is not laid.
    pub fn find(&self, piece: usize) -> Option<Placement> {
        Some(self.placements[(*self.homes.get(piece)?)? as usize])
    }

    /// The pieces that are laid, in reading order.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.placements.iter().copied()
    }

    /// The numbers of the pieces that are left over.
    pub fn unplaced(&self) -> impl Iterator<Item = usize> {
        (0..self.homes.len()).filter(|&piece| self.homes[piece].is_none())
    }

    /// The cells that are empty, in reading order.
    pub fn holes(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(|&cell| self.get(cell).is_none())
    }

    /// Whether every cell is filled. Pieces may still be left over.
    pub fn is_full(&self) -> bool {
        self.placements.len() == self.size.area()
    }

    /// Every pair of pieces that lie side by side, in reading order.
    pub fn joins(&self) -> impl Iterator<Item = Seam> {
        self.seams.iter().copied()
    }

    /// How many pieces there are, laid or not.
    pub(super) fn pieces(&self) -> usize {
        self.homes.len()
    }
}

/// A row of the frame a line. Each cell is its piece's number and an arrow to where the piece's
/// top now points, or a dot if empty. `?` follows a piece with a doubtful join.
impl fmt::Display for Assembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut is_doubtful = vec![false; self.pieces()];
        for seam in self.joins().filter(|seam| seam.is_doubtful) {
            seam.placements.iter().for_each(|laid| is_doubtful[laid.piece()] = true);
        }
        let marked = |laid: Placement| (laid, if is_doubtful[laid.piece()] { '?' } else { ' ' });
        write_grid(f, self.size, self.pieces(), |cell| self.get(cell).map(marked))
    }
}
