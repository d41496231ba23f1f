//! The frame: the set of cells that a puzzle fills, and its rim (its boundary).

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use bitvec::vec::BitVec;

use super::orientation::{Orientation, Orientations};
use super::side::Side;
use super::sides::{BySides, Sides};
use crate::{Cell, Size};

/// The cells that a puzzle fills: a rectangle, or any subset of a rectangle. Its rim (boundary)
/// consists of the cell sides that face no other cell, including those around a hole. The text form
/// lists the rows, separated by `/`, with 1 for a cell and 0 for a gap.
///
/// ```
/// use gridplay::jigsaw::Frame;
///
/// let ring: Frame = "111/101/111".parse()?;
/// assert_eq!((ring.area(), ring.joins(), ring.contains((1, 1))), (8, 8, false));
/// assert_eq!(Frame::from_fn((3, 3), |cell| cell != (1, 1).into())?, ring);
/// # Ok::<(), gridplay::jigsaw::FrameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    size: Size,
    /// Which cells of the rectangle belong to the frame; `None` if all of them do.
    shape: Option<Arc<Shape>>,
}

/// The cell mask of a frame that is not a full rectangle, with cached properties that would
/// otherwise each need a pass over all cells.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Shape {
    is_cell: BitVec,
    cells_by_rim: BySides<usize>,
    symmetries: Orientations,
    bounds: (Cell, Size),
}

/// The reason why a text or a set of cells is not a valid [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The frame has no cells.
    #[error("the frame has no cell")]
    Empty,
    /// The frame's bounding rectangle has more cells than the maximum number of pieces in a puzzle.
    #[error("the frame spans more than the limit of {} places", Frame::MAX_AREA)]
    TooLarge,
    /// In the frame's text form, a row has a character other than 0 and 1, or differs in length
    /// from the first row.
    #[error("row {row} of the frame is wrong; write equally long rows of 1 and 0, as in 110/111")]
    BadRow {
        /// The number of the faulty row, from 1.
        row: usize,
    },
}

impl Frame {
    /// The maximum area of a frame's rectangle, in cells. It is small enough that a cell's index,
    /// or a piece's index packed with an orientation, fits in a `u32`.
    pub(super) const MAX_AREA: usize = 10_000_000;

    pub(crate) const fn rectangle(size: Size) -> Self {
        Self { size, shape: None }
    }

    /// The frame made of those cells of a rectangle of `size` for which `is_cell` returns `true`.
    ///
    /// # Errors
    ///
    /// If `is_cell` selects no cell, or the rectangle is too large.
    pub fn from_fn(
        size: impl Into<Size>,
        is_cell: impl FnMut(Cell) -> bool,
    ) -> Result<Self, FrameError> {
        let size = size.into();
        if size.area() > Self::MAX_AREA {
            return Err(FrameError::TooLarge);
        }
        let is_cell: BitVec = size.cells().map(is_cell).collect();
        is_cell.any().then(|| Self::from_bits(size, is_cell)).ok_or(FrameError::Empty)
    }

    fn from_bits(size: Size, is_cell: BitVec) -> Self {
        let whole = Self::rectangle(size);
        if is_cell.all() {
            return whole;
        }
        let has = |cell| is_cell[size.index_of(cell)];
        let cells = || whole.cells().filter(|&cell| has(cell));
        let rim = |cell| Sides::from_fn(|side| !side.neighbour(cell, size).is_some_and(has));
        let cells_by_rim = Sides::histogram(cells().map(rim));
        let symmetries =
            whole.symmetries().filter(|board| cells().all(|cell| has(board.cell(cell, size))));
        let [(left, width), (top, height)] = [Cell::x, Cell::y].map(|axis| {
            let (first, last) =
                cells().map(axis).fold((usize::MAX, 0), |(a, b), at| (a.min(at), b.max(at)));
            (first, last + 1 - first)
        });
        let bounds = (Cell::new(left, top), Size::new(width, height));
        Self { size, shape: Some(Arc::new(Shape { is_cell, cells_by_rim, symmetries, bounds })) }
    }

    /// The size of the rectangle that contains the frame. Cell coordinates refer to this rectangle.
    #[inline]
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The number of cells in the frame, not counting gaps.
    pub fn area(&self) -> usize {
        self.shape.as_ref().map_or(self.size.area(), |shape| shape.cells_by_rim.iter().sum())
    }

    /// Whether `cell` is part of the frame.
    #[inline]
    pub fn contains(&self, cell: impl Into<Cell>) -> bool {
        let cell = cell.into();
        self.size.contains(cell)
            && self.shape.as_ref().is_none_or(|shape| shape.is_cell[self.size.index_of(cell)])
    }

    /// The cells of the frame, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        // Nested ranges avoid the division that `Size::cells` does for every cell.
        let row = |y| (0..self.size.width()).map(move |x| Cell::new(x, y));
        (0..self.size.height())
            .flat_map(row)
            .filter(|&cell| self.is_rectangle() || self.contains(cell))
    }

    #[inline]
    pub(crate) const fn is_rectangle(&self) -> bool {
        self.shape.is_none()
    }

    /// The bounding box of the frame's cells, as its top left cell and its size.
    pub(crate) fn bounds(&self) -> (Cell, Size) {
        self.shape.as_ref().map_or((Cell::new(0, 0), self.size), |shape| shape.bounds)
    }

    /// The cell next to `cell` in the direction `side`, or `None` if that is outside the frame.
    #[inline]
    pub(crate) fn neighbour(&self, cell: Cell, side: Side) -> Option<Cell> {
        side.neighbour(cell, self.size).filter(|&other| self.is_rectangle() || self.contains(other))
    }

    /// Like [`neighbour`](Self::neighbour), but on row-major indices and without a bounds check.
    /// The neighbour must exist.
    #[inline]
    pub(crate) const fn neighbour_index(&self, cell: usize, side: Side) -> usize {
        let width = self.size.width();
        cell.wrapping_add([width.wrapping_neg(), 1, width, usize::MAX][side as usize])
    }

    /// The sides of `cell` that lie on the frame's boundary, because no cell is next to them.
    #[inline]
    pub(crate) fn rim(&self, cell: Cell) -> Sides {
        if !self.is_rectangle() {
            return Sides::from_fn(|side| self.neighbour(cell, side).is_none());
        }
        let (x, y) = cell.into();
        let on_rim = [y == 0, x + 1 == self.size.width(), y + 1 == self.size.height(), x == 0];
        Sides::from_fn(|side| on_rim[side as usize])
    }

    /// The four corner cells of the frame's rectangle, clockwise from the top left. In a frame of
    /// another shape they may be gaps.
    pub(crate) fn corners(&self) -> [Cell; 4] {
        let (right, bottom) = (self.size.width() - 1, self.size.height() - 1);
        [(0, 0), (right, 0), (right, bottom), (0, bottom)].map(Cell::from)
    }

    /// A histogram of the cells by which of their sides lie on the frame's boundary.
    pub(crate) fn cells_by_rim(&self) -> BySides<usize> {
        if let Some(shape) = &self.shape {
            return shape.cells_by_rim;
        }
        // Each axis splits into three bands, given as (start, length): the first row or column, the
        // middle ones, and the last. Cells in the same row band and column band have the same sides
        // on the frame's boundary.
        let bands = |len: usize| [(0, 1), (1, len.saturating_sub(2)), (len - 1, len.min(2) - 1)];
        let mut counts = [0; 16];
        for (y, rows) in bands(self.size.height()) {
            for (x, columns) in bands(self.size.width()) {
                counts[self.rim(Cell::new(x, y)).index()] += rows * columns;
            }
        }
        counts
    }

    /// The number of cell sides on the frame's boundary that face in one of the directions `sides`.
    pub(crate) fn rim_length(&self, sides: Sides) -> usize {
        let counts = Sides::every_set().zip(self.cells_by_rim());
        counts.map(|(rim, cells)| rim.and(sides).len() * cells).sum()
    }

    /// The number of pairs of adjacent cells.
    pub fn joins(&self) -> usize {
        2 * self.area() - self.rim_length(Sides::ALL) / 2
    }

    /// This frame, flipped and rotated as a whole by `board`.
    pub(crate) fn oriented(&self, board: Orientation) -> Self {
        let size = board.size(self.size);
        if self.is_rectangle() {
            return Self::rectangle(size);
        }
        let was_cell = |cell| self.contains(board.inverse().cell(cell, size));
        Self::from_bits(size, size.cells().map(was_cell).collect())
    }

    /// The frame's symmetry group: the rotations and flips of its rectangle that map every cell
    /// onto a cell.
    pub(crate) fn symmetries(&self) -> Orientations {
        match &self.shape {
            Some(shape) => shape.symmetries,
            None => Orientations::ALL.filter(|board| board.size(self.size) == self.size),
        }
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.size.cells().try_for_each(|cell| {
            let gap = if cell.x() == 0 && cell.y() > 0 { "/" } else { "" };
            write!(f, "{gap}{}", u8::from(self.contains(cell)))
        })
    }
}

impl FromStr for Frame {
    type Err = FrameError;

    fn from_str(text: &str) -> Result<Self, FrameError> {
        let text = text.trim();
        let width = text.find('/').unwrap_or(text.len());
        let is_bad = |row: &str| row.len() != width || row.contains(|c| c != '0' && c != '1');
        if let Some(index) = text.split('/').position(is_bad) {
            return Err(FrameError::BadRow { row: index + 1 });
        }
        let size = Size::new(width, (text.len() + 1) / (width + 1));
        Self::from_fn(size, |cell| text.as_bytes()[cell.y() * (width + 1) + cell.x()] == b'1')
    }
}
