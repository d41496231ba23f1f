//! A whole layout turned, and whether two layouts show the same.

use std::sync::Arc;

use super::layout::Layout;
use super::orientation::Orientation;
use super::placement::Placement;
use super::puzzle::{Parts, Puzzle};
use crate::Cell;

impl Layout {
    /// The layout after clockwise quarter turns of the whole board; `None` if the puzzle forbids
    /// turns. The frame and the hints turn with it, so where those change, so does its
    /// [`puzzle`](Self::puzzle).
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

    /// The layout with the whole board turned over, left to right; `None` unless the puzzle is
    /// two-sided. The frame and the hints follow, as in [`turned`](Self::turned).
    #[must_use]
    pub fn turned_over(&self) -> Option<Self> {
        self.oriented(Orientation::new(0, true))
    }

    /// Whether the whole board can be laid, in a way that its puzzle allows pieces to be, so that it
    /// shows the edges and the empty cells of `other`. Identical pieces count as the same.
    pub fn is_same_picture(&self, other: &Self) -> bool {
        self.puzzle().frame().area() == other.puzzle().frame().area()
            && self.overlays(other).any(|mut cells| cells.all(|is_same| is_same))
    }

    /// For each way to lay this board on `other`, whether each of its cells looks the same as the
    /// cell under it. Empty margins round a frame do not count.
    pub(crate) fn overlays(
        &self,
        other: &Self,
    ) -> impl Iterator<Item = impl Iterator<Item = bool>> {
        let (puzzle, frame) = (self.puzzle(), other.puzzle().frame());
        let ((from, size), (to, other_size)) = (puzzle.frame().bounds(), frame.bounds());
        let ways = puzzle.orientations().iter().filter(move |way| way.size(size) == other_size);
        ways.map(move |way| {
            puzzle.frame().cells().map(move |cell| {
                let moved = way.cell(Cell::new(cell.x() - from.x(), cell.y() - from.y()), size);
                let under = Cell::new(moved.x() + to.x(), moved.y() + to.y());
                let look = self.get(cell).map(|laid| puzzle.laid(laid.moved(way, self.size())));
                frame.contains(under) && other.piece_at(under) == look
            })
        })
    }

    fn oriented(&self, way: Orientation) -> Option<Self> {
        let (puzzle, moved) = (self.puzzle(), |laid: Placement| laid.moved(way, self.size()));
        if !puzzle.orientations().contains(way) {
            return None;
        }
        let puzzle = if puzzle.hints().is_empty() && puzzle.symmetries().contains(way) {
            puzzle.clone()
        } else {
            let mut hints: Vec<_> = puzzle.hints().iter().copied().map(moved).collect();
            hints.sort_unstable();
            Puzzle(Arc::new(Parts {
                frame: puzzle.frame().oriented(way),
                hints,
                ..Parts::clone(&puzzle.0)
            }))
        };
        Some(Self::with_placements(&puzzle, self.placements().map(moved)))
    }

    /// A layout of `placements`, which must be valid together and include the hints.
    pub(crate) fn with_placements(
        puzzle: &Puzzle,
        placements: impl Iterator<Item = Placement>,
    ) -> Self {
        let mut layout = Self::new(puzzle);
        placements.for_each(|placement| layout.lay(placement));
        layout
    }
}
