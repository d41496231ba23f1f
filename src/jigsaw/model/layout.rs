//! A partial or complete arrangement of a puzzle's pieces in its frame.

use std::hash::{Hash, Hasher};

use super::orientation::Oriented;
use super::piece::Piece;
use super::placement::Placement;
use super::puzzle::Puzzle;
use super::side::Side;
use crate::{Cell, Size};

/// Marks an empty cell or an unplaced piece. The marker is 0 so that a huge empty layout can be
/// allocated as zeroed memory, without writing to it.
const NONE: u32 = 0;

/// An arrangement of some or all of a [`Puzzle`]'s pieces in its frame.
///
/// A layout always contains the puzzle's hints (its pre-placed pieces) and refuses a placement that
/// breaks the border rule, but the edges of adjacent pieces need not match.
///
/// ```
/// use gridplay::jigsaw::{Layout, Placement, Puzzle};
///
/// let puzzle: Puzzle = "0 1 0 0\n0 0 -1 0".parse()?;
/// let mut layout = Layout::new(&puzzle);
/// layout.place(Placement::new((0, 0), 0, 0))?;
/// assert!(layout.place(Placement::new((1, 0), 1, 0)).is_err());
/// layout.place(Placement::new((1, 0), 1, 1))?;
/// assert_eq!((layout.matched(), layout.mismatched()), (1, 0));
/// assert!(layout.is_solved());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// For each cell in row-major order, its piece and orientation packed as an [`Oriented`], plus
    /// 1; or [`NONE`] if the cell is empty.
    cells: Vec<u32>,
    /// For each piece, the row-major index of its cell plus 1; or [`NONE`] if it is not placed.
    cell_of_piece: Vec<u32>,
    puzzle: Puzzle,
}

impl Layout {
    /// A layout for `puzzle` that is empty except for the pieces that the puzzle fixes (its hints).
    pub fn new(puzzle: &Puzzle) -> Self {
        let mut layout = Self {
            cells: vec![NONE; puzzle.size().area()],
            cell_of_piece: vec![NONE; puzzle.pieces().len()],
            puzzle: puzzle.clone(),
        };
        puzzle.hints().iter().for_each(|&hint| layout.lay(hint));
        layout
    }

    /// Builds a layout from `placements` without checking them. They must be valid together, and
    /// agree with the puzzle's hints.
    pub(crate) fn with_placements(
        puzzle: &Puzzle,
        placements: impl Iterator<Item = Placement>,
    ) -> Self {
        let mut layout = Self::new(puzzle);
        placements.for_each(|placement| layout.lay(placement));
        layout
    }

    /// The puzzle whose pieces this layout arranges.
    pub const fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The size of the frame.
    #[inline]
    pub fn size(&self) -> Size {
        self.puzzle.size()
    }

    /// The placement in `cell`; `None` if the cell is empty or outside the frame.
    #[inline]
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Placement> {
        let cell = cell.into();
        let size = self.size();
        let laid = if size.contains(cell) { self.cells[size.index_of(cell)] } else { NONE };
        let laid = Oriented(laid.checked_sub(1)?);
        Some(Placement::oriented(cell, laid.number(), laid.orientation()))
    }

    /// The piece in `cell`, with its edges rotated and mirrored as it lies in the layout.
    #[inline]
    pub fn piece_at(&self, cell: impl Into<Cell>) -> Option<Piece> {
        self.get(cell).map(|placement| self.puzzle.laid(placement))
    }

    /// The placement of piece number `piece`; `None` if that piece is not placed.
    pub fn find(&self, piece: usize) -> Option<Placement> {
        let index = self.cell_of_piece.get(piece)?.checked_sub(1)?;
        self.get(self.size().cell_at(index as usize))
    }

    /// The placements of all placed pieces, in row-major order.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.puzzle.frame().cells().filter_map(|cell| self.get(cell))
    }

    /// The numbers of the pieces that are not placed.
    pub fn unplaced(&self) -> impl Iterator<Item = usize> {
        (0..self.cell_of_piece.len()).filter(|&piece| self.cell_of_piece[piece] == NONE)
    }

    /// Places a piece, whether or not it [fits](Self::fits) its neighbours.
    ///
    /// # Errors
    ///
    /// If the cell or the piece is not free, or the puzzle's rules forbid the placement. The
    /// layout is then unchanged.
    pub fn place(&mut self, placement: Placement) -> Result<(), PlaceError> {
        self.check(placement)?;
        self.lay(placement);
        Ok(())
    }

    /// Takes the piece out of `cell`, and returns its placement.
    ///
    /// # Errors
    ///
    /// If there is no piece there, or the puzzle fixes it in place.
    pub fn remove(&mut self, cell: impl Into<Cell>) -> Result<Placement, PlaceError> {
        let cell = cell.into();
        let placement = self.occupant(cell)?;
        if self.puzzle.is_hinted(cell) {
            return Err(PlaceError::Hint { cell });
        }
        self.lift(placement);
        Ok(placement)
    }

    /// Whether [`place`](Self::place) would accept `placement`, and the piece would match all its
    /// neighbours.
    pub fn fits(&self, placement: Placement) -> bool {
        self.check(placement).is_ok() && self.fits_neighbours(placement)
    }

    /// Whether every piece is laid, every cell is filled, and every edge fits.
    pub fn is_solved(&self) -> bool {
        self.cell_of_piece.len() == self.puzzle.frame().area()
            && !self.cell_of_piece.contains(&NONE)
            && self.puzzle.hints().iter().all(|&hint| self.puzzle.keeps_border(hint))
            && self.mismatched() == 0
    }

    /// The number of heap bytes that cloning this layout allocates. The puzzle is shared, so it is
    /// not counted.
    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.cell_of_piece[..])
    }

    pub(crate) fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.puzzle.frame().cells().filter(|&cell| self.get(cell).is_none())
    }

    /// The placement in the cell next to `cell` in the direction `side`, if there is one.
    #[inline]
    pub(crate) fn beside(&self, cell: Cell, side: Side) -> Option<Placement> {
        self.get(side.neighbour(cell, self.size())?)
    }

    /// The placements in the cells next to `cell`, clockwise from the top.
    pub(crate) fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Placement> {
        Side::ALL.into_iter().filter_map(move |side| self.beside(cell, side))
    }

    /// The sides on which `placement` has a neighbour whose edge does not match its own.
    pub(crate) fn mismatched_sides(&self, placement: Placement) -> impl Iterator<Item = Side> {
        Side::ALL.into_iter().filter(move |&side| {
            let other = self.beside(placement.cell(), side);
            other.is_some_and(|other| !self.puzzle.fit(placement, side, other))
        })
    }

    /// Whether the edges of `placement` match those of every adjacent piece.
    pub(crate) fn fits_neighbours(&self, placement: Placement) -> bool {
        self.mismatched_sides(placement).next().is_none()
    }

    /// Every placement of an unplaced piece in `cell`, in every orientation that the puzzle allows,
    /// whether or not it fits there.
    pub(crate) fn ways_to_fill(&self, cell: Cell) -> impl Iterator<Item = Placement> {
        let orientations = self.puzzle.orientations();
        let ways =
            move |piece| orientations.iter().map(move |way| Placement::oriented(cell, piece, way));
        self.unplaced().flat_map(ways)
    }

    /// Places a piece without the checks of [`place`](Self::place). The caller ensures that the
    /// cell and the piece are free.
    #[inline]
    pub(crate) fn lay(&mut self, placement: Placement) {
        let index = self.size().index_of(placement.cell());
        self.cells[index] = 1 + Oriented::new(placement.piece(), placement.orientation()).0;
        self.cell_of_piece[placement.piece()] = 1 + index as u32;
    }

    /// Removes `placement`, which must be in the layout, without any check. It undoes
    /// [`lay`](Self::lay).
    pub(crate) fn lift(&mut self, placement: Placement) {
        let index = self.size().index_of(placement.cell());
        self.cells[index] = NONE;
        self.cell_of_piece[placement.piece()] = NONE;
    }

    /// The placement in `cell`, or an error if the cell is empty or outside the frame.
    pub(super) fn occupant(&self, cell: Cell) -> Result<Placement, PlaceError> {
        self.get(self.inside(cell)?).ok_or(PlaceError::Empty { cell })
    }

    /// Returns `cell`, or an error if it is outside the frame.
    pub(super) fn inside(&self, cell: Cell) -> Result<Cell, PlaceError> {
        let outside = PlaceError::OutsideFrame { cell, size: self.size() };
        self.puzzle.frame().contains(cell).then_some(cell).ok_or(outside)
    }

    /// Checks that `placement` may be added. The border rule is checked last, so that a
    /// [`Board`](super::Board) can ignore that one error and know that all other checks passed.
    pub(super) fn check(&self, placement: Placement) -> Result<(), PlaceError> {
        let cell = self.inside(placement.cell())?;
        let piece = placement.piece();
        if piece >= self.cell_of_piece.len() {
            Err(PlaceError::NoSuchPiece { piece })
        } else if self.get(cell).is_some() {
            Err(PlaceError::Occupied { cell })
        } else if let Some(laid) = self.find(piece) {
            Err(PlaceError::AlreadyLaid { piece, cell: laid.cell() })
        } else if placement.is_turned_over() && !self.puzzle.is_two_sided() {
            Err(PlaceError::TurnedOver { piece })
        } else if !self.puzzle.orientations().contains(placement.orientation()) {
            Err(PlaceError::Turned { piece })
        } else if !self.puzzle.keeps_border(placement) {
            Err(PlaceError::BreaksBorder { placement })
        } else {
            Ok(())
        }
    }
}

impl Hash for Layout {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cells.hash(state);
    }
}

/// The reason why a [`Layout`] or a [`Board`](super::Board) refused to place or remove a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// The cell is not in the frame.
    #[error("{cell} is outside the {size} frame")]
    OutsideFrame {
        /// The cell that is outside the frame.
        cell: Cell,
        /// The size of the frame.
        size: Size,
    },
    /// The puzzle has no piece with this number.
    #[error("there is no piece {piece}")]
    NoSuchPiece {
        /// The piece number that is out of range.
        piece: usize,
    },
    /// Another piece lies in the cell.
    #[error("a piece already lies at {cell}")]
    Occupied {
        /// The occupied cell.
        cell: Cell,
    },
    /// The piece is already placed in another cell.
    #[error("piece {piece} already lies at {cell}")]
    AlreadyLaid {
        /// The number of the piece that was to be placed.
        piece: usize,
        /// The cell in which the piece already lies.
        cell: Cell,
    },
    /// The placement rotates its piece, but the puzzle forbids rotation.
    #[error("piece {piece} is turned, but turns are forbidden")]
    Turned {
        /// The number of the rotated piece.
        piece: usize,
    },
    /// The placement breaks the border rule: a flat edge would lie inside the frame, or an edge
    /// that is not flat would lie on its boundary.
    #[error("{placement}, breaks the border rule")]
    BreaksBorder {
        /// The placement that was refused.
        placement: Placement,
    },
    /// The cell holds no piece to remove or turn.
    #[error("no piece lies at {cell}")]
    Empty {
        /// The empty cell.
        cell: Cell,
    },
    /// The piece in the cell is fixed by the puzzle (a hint), so it cannot be moved.
    #[error("the piece at {cell} is a hint")]
    Hint {
        /// The cell that holds the fixed piece.
        cell: Cell,
    },
    /// The placement flips its piece, but the puzzle's pieces are not two-sided.
    #[error("piece {piece} is turned over, but the pieces are not two-sided")]
    TurnedOver {
        /// The number of the flipped piece.
        piece: usize,
    },
    /// A [`Board`](super::Board) was given a layout that belongs to a different puzzle.
    #[error("the layout is of another puzzle")]
    OtherPuzzle,
}
