//! Rotates and flips whole layouts, and compares layouts up to those symmetries.

use std::sync::Arc;

use super::layout::Layout;
use super::orientation::Orientation;
use super::placement::Placement;
use super::puzzle::{Parts, Puzzle};
use crate::Cell;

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
        self.puzzle().frame().area() == other.puzzle().frame().area()
            && self.overlays(other).any(|mut cells| cells.all(|is_same| is_same))
    }

    /// Compares this layout with `other` under each allowed rotation or flip that aligns their
    /// bounding boxes. Each inner iterator yields, for every cell of this frame, whether the cell
    /// that it maps to in `other` has the same edges (or is empty too).
    pub(crate) fn overlays(
        &self,
        other: &Self,
    ) -> impl Iterator<Item = impl Iterator<Item = bool>> {
        let puzzle = self.puzzle();
        let frame = other.puzzle().frame();
        let (from, size) = puzzle.frame().bounds();
        let (to, other_size) = frame.bounds();
        let aligns = move |board: &Orientation| board.size(size) == other_size;
        puzzle.orientations().iter().filter(aligns).map(move |board| {
            puzzle.frame().cells().map(move |cell| {
                let moved = board.cell(Cell::new(cell.x() - from.x(), cell.y() - from.y()), size);
                let under = Cell::new(moved.x() + to.x(), moved.y() + to.y());
                let piece = self.get(cell).map(|laid| puzzle.laid(laid.moved(board, self.size())));
                frame.contains(under) && other.piece_at(under) == piece
            })
        })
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
