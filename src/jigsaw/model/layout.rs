//! Pieces laid in a frame.

use std::hash::{Hash, Hasher};

use super::orientation::Oriented;
use super::piece::Piece;
use super::placement::Placement;
use super::puzzle::Puzzle;
use super::side::Side;
use crate::{Cell, Size};

/// An empty cell, or a piece that is not laid. It is 0 so that a huge empty layout costs no time.
const NONE: u32 = 0;

/// Some or all of a [`Puzzle`]'s pieces, laid in its frame.
///
/// A layout keeps the hints and the border rule, but its joins need not fit.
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
    /// For each cell, one more than the word of its [`Oriented`] piece.
    cells: Vec<u32>,
    /// For each piece, one more than the index of its cell.
    homes: Vec<u32>,
    puzzle: Puzzle,
}

impl Layout {
    /// The frame of `puzzle` with only its hints laid.
    pub fn new(puzzle: &Puzzle) -> Self {
        let mut layout = Self {
            cells: vec![NONE; puzzle.size().area()],
            homes: vec![NONE; puzzle.pieces().len()],
            puzzle: puzzle.clone(),
        };
        puzzle.hints().iter().for_each(|&hint| layout.lay(hint));
        layout
    }

    /// The puzzle whose pieces these are.
    pub const fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The size of the frame.
    #[inline]
    pub fn size(&self) -> Size {
        self.puzzle.size()
    }

    /// What lies in `cell`; `None` if it is empty or outside the frame.
    #[inline]
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Placement> {
        let (cell, size) = (cell.into(), self.size());
        let laid = if size.contains(cell) { self.cells[size.index_of(cell)] } else { NONE };
        let laid = Oriented(laid.checked_sub(1)?);
        Some(Placement::oriented(cell, laid.number(), laid.orientation()))
    }

    /// The piece in `cell`, turned as it lies.
    #[inline]
    pub fn piece_at(&self, cell: impl Into<Cell>) -> Option<Piece> {
        self.get(cell).map(|placement| self.puzzle.laid(placement))
    }

    /// Where piece number `piece` lies; `None` if it is not laid.
    pub fn find(&self, piece: usize) -> Option<Placement> {
        let home = self.homes.get(piece)?.checked_sub(1)?;
        self.get(self.size().cell_at(home as usize))
    }

    /// The pieces that are laid, in reading order.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.puzzle.frame().cells().filter_map(|cell| self.get(cell))
    }

    /// The numbers of the pieces that are not laid.
    pub fn unplaced(&self) -> impl Iterator<Item = usize> {
        (0..self.homes.len()).filter(|&piece| self.homes[piece] == NONE)
    }

    /// Lays a piece, whether or not it [fits](Self::fits) its neighbours.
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

    /// Takes the piece out of `cell`, and says which it was.
    ///
    /// # Errors
    ///
    /// If there is no piece there, or it is a hint.
    pub fn remove(&mut self, cell: impl Into<Cell>) -> Result<Placement, PlaceError> {
        let cell = self.inside(cell.into())?;
        let placement = self.get(cell).ok_or(PlaceError::Empty { cell })?;
        if self.puzzle.is_hinted(cell) {
            return Err(PlaceError::Hint { cell });
        }
        self.lift(placement);
        Ok(placement)
    }

    /// Whether [`place`](Self::place) would accept `placement`, and all its joins would fit.
    pub fn fits(&self, placement: Placement) -> bool {
        self.check(placement).is_ok() && self.fits_neighbours(placement)
    }

    /// Whether every piece is laid, every cell is filled, and every edge fits.
    pub fn is_solved(&self) -> bool {
        self.homes.len() == self.puzzle.frame().area()
            && !self.homes.contains(&NONE)
            && self.puzzle.hints().iter().all(|&hint| self.puzzle.keeps_border(hint))
            && self.mismatched() == 0
    }

    /// What a clone allocates.
    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.homes[..])
    }

    pub(crate) fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.puzzle.frame().cells().filter(|&cell| self.get(cell).is_none())
    }

    /// What lies on `side` of `cell`.
    #[inline]
    pub(crate) fn beside(&self, cell: Cell, side: Side) -> Option<Placement> {
        self.get(side.neighbour(cell, self.size())?)
    }

    /// Whether `placement` fits each piece beside it.
    pub(crate) fn fits_neighbours(&self, placement: Placement) -> bool {
        Side::ALL.into_iter().all(|side| {
            let other = self.beside(placement.cell(), side);
            other.is_none_or(|other| self.puzzle.fit(placement, side, other))
        })
    }

    /// [`place`](Self::place) without its checks.
    #[inline]
    pub(crate) fn lay(&mut self, placement: Placement) {
        let index = self.size().index_of(placement.cell());
        self.cells[index] = 1 + Oriented::new(placement.piece(), placement.orientation()).0;
        self.homes[placement.piece()] = 1 + index as u32;
    }

    /// The inverse of [`lay`](Self::lay).
    pub(crate) fn lift(&mut self, placement: Placement) {
        let index = self.size().index_of(placement.cell());
        self.cells[index] = NONE;
        self.homes[placement.piece()] = NONE;
    }

    pub(super) fn inside(&self, cell: Cell) -> Result<Cell, PlaceError> {
        let outside = PlaceError::OutsideFrame { cell, size: self.size() };
        self.puzzle.frame().contains(cell).then_some(cell).ok_or(outside)
    }

    /// The border rule comes last, so that a [`Board`](super::Board) can waive it alone.
    pub(super) fn check(&self, placement: Placement) -> Result<(), PlaceError> {
        let (cell, piece) = (self.inside(placement.cell())?, placement.piece());
        if piece >= self.homes.len() {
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

/// Why a [`Layout`] refused to take a piece or to give one up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// The cell is not in the frame.
    #[error("{cell} is outside the {size} frame")]
    OutsideFrame {
        /// The cell asked for.
        cell: Cell,
        /// The frame.
        size: Size,
    },
    /// The piece is not in the puzzle.
    #[error("there is no piece {piece}")]
    NoSuchPiece {
        /// The number asked for.
        piece: usize,
    },
    /// Another piece lies in the cell.
    #[error("a piece already lies at {cell}")]
    Occupied {
        /// The cell asked for.
        cell: Cell,
    },
    /// The piece lies in another cell.
    #[error("piece {piece} already lies at {cell}")]
    AlreadyLaid {
        /// The piece asked for.
        piece: usize,
        /// Where it lies.
        cell: Cell,
    },
    /// The puzzle forbids turns.
    #[error("piece {piece} is turned, but turns are forbidden")]
    Turned {
        /// The piece asked for.
        piece: usize,
    },
    /// A flat edge would lie inside, or another on the rim, where the border rule forbids it.
    #[error("{placement}, breaks the border rule")]
    BreaksBorder {
        /// The placement asked for.
        placement: Placement,
    },
    /// There is no piece to remove.
    #[error("no piece lies at {cell}")]
    Empty {
        /// The cell asked for.
        cell: Cell,
    },
    /// Hints cannot be removed.
    #[error("the piece at {cell} is a hint")]
    Hint {
        /// The cell asked for.
        cell: Cell,
    },
    /// The puzzle's pieces are not two-sided.
    #[error("piece {piece} is turned over, but the pieces are not two-sided")]
    TurnedOver {
        /// The piece asked for.
        piece: usize,
    },
    /// A board was given a layout of another puzzle.
    #[error("the layout is of another puzzle")]
    OtherPuzzle,
}
