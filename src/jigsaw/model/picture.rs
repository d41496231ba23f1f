//! Rotates and flips whole layouts, and compares layouts up to those symmetries.

use std::sync::Arc;

use super::layout::Layout;
use super::orientation::Orientation;
use super::placement::Placement;
use super::puzzle::{Parts, Puzzle};
use crate::{Cell, Stop};

impl Layout {
    /// This layout with the whole board rotated by `turns` clockwise quarter turns; `None` if the
    /// puzzle forbids rotation. The frame and the hints rotate too, so the result has a different
    /// [`puzzle`](Self::puzzle) if the rotation changes them.
    ///
    /// ```
    /// let layout = gridplay::jigsaw::Generator::new((3, 2)).generate_solved()?;
    /// let turned = layout.turned(1).ok_or("no turns")?;
    /// assert_eq!(turned.size(), gridplay::Size::new(2, 3));
    /// assert!(turned.is_solved() && turned.is_same_picture(&layout));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn turned(&self, turns: u8) -> Option<Self> {
        self.oriented(Orientation::new(turns, false))
    }

    /// This layout with the whole board flipped left to right; `None` unless the puzzle is
    /// two-sided. The frame and the hints are flipped too, as in [`turned`](Self::turned).
    #[must_use]
    pub fn turned_over(&self) -> Option<Self> {
        self.oriented(Orientation::OVER)
    }

    /// Whether this layout equals `other` up to a rotation or flip of the whole board, among those
    /// that the puzzle allows for pieces. Cells are compared by their edges, so identical pieces
    /// are interchangeable, and an empty cell equals only an empty cell.
    pub fn is_same_picture(&self, other: &Self) -> bool {
        self.is_same_picture_polling(other, || Ok(())) == Ok(true)
    }

    /// As [`is_same_picture`](Self::is_same_picture), calling `poll` before each cell is compared.
    /// An error from `poll` ends the comparison.
    pub(crate) fn is_same_picture_polling(
        &self,
        other: &Self,
        mut poll: impl FnMut() -> Result<(), Stop>,
    ) -> Result<bool, Stop> {
        let puzzle = self.puzzle();
        let frame = other.puzzle().frame();
        let (from, size) = puzzle.frame().bounds();
        let (to, other_size) = frame.bounds();
        let is_same_area = puzzle.frame().area() == frame.area();
        let aligns = |board: &Orientation| is_same_area && board.size(size) == other_size;
        'boards: for board in puzzle.orientations().iter().filter(aligns) {
            for cell in puzzle.frame().cells() {
                poll()?;
                let moved = board.cell(Cell::new(cell.x() - from.x(), cell.y() - from.y()), size);
                let under = Cell::new(moved.x() + to.x(), moved.y() + to.y());
                let piece = self.get(cell).map(|laid| puzzle.laid(laid.moved(board, self.size())));
                if !frame.contains(under) || other.piece_at(under) != piece {
                    continue 'boards;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn oriented(&self, orientation: Orientation) -> Option<Self> {
        let puzzle = self.puzzle();
        let moved = |laid: Placement| laid.moved(orientation, self.size());
        if !puzzle.orientations().contains(orientation) {
            return None;
        }
        let puzzle = if puzzle.hints().is_empty() && puzzle.symmetries().contains(orientation) {
            puzzle.clone()
        } else {
            let mut hints: Vec<_> = puzzle.hints().iter().copied().map(moved).collect();
            hints.sort_unstable();
            let frame = puzzle.frame().oriented(orientation);
            Puzzle(Arc::new(Parts { frame, hints, ..Parts::clone(&puzzle.0) }))
        };
        Some(Self::with_placements(&puzzle, self.placements().map(moved)))
    }
}
