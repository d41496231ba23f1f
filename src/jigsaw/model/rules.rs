//! Implements the traits of the generic searches for jigsaws: a state is a layout, and a move
//! places one piece.

use super::layout::Layout;
use super::placement::Placement;
use super::puzzle::Puzzle;
use crate::{Cell, IllegalMove, Rules, Score, Scorer, Undo};

/// Every placement of an unplaced piece in `cell` that obeys the rules and matches its neighbours.
fn fitting(layout: &Layout, cell: Cell) -> impl Iterator<Item = Placement> {
    layout.ways_to_fill(cell).filter(|&placement| layout.fits(placement))
}

/// A move places a piece where it [fits](Layout::fits). Each layout refers to its own puzzle, and
/// moves follow that puzzle's rules even if `self` is a different puzzle.
impl Rules for Puzzle {
    type State = Layout;
    type Move = Placement;

    const UNDO: Option<Undo<Self>> = Some(|_, layout, placement| layout.lift(placement));

    fn moves(&self, layout: &Layout, out: &mut Vec<Placement>) {
        out.extend(layout.empty_cells().flat_map(|cell| fitting(layout, cell)));
    }

    fn apply(&self, layout: &mut Layout, placement: Placement) {
        let _ = layout.place(placement);
    }

    fn try_apply(
        &self,
        layout: &mut Layout,
        placement: Placement,
    ) -> Result<(), IllegalMove<Placement>> {
        layout.fits(placement).then(|| layout.lay(placement)).ok_or(IllegalMove(placement))
    }
}

/// A search branches only on the first empty cell, and skips placements that would show the same
/// four edges there. So it reaches each distinct solution once, as the
/// [`Solver`](crate::jigsaw::Solver) does.
impl crate::Puzzle for Puzzle {
    fn is_solved(&self, layout: &Layout) -> bool {
        layout.is_solved()
    }

    fn branches(&self, layout: &Layout, out: &mut Vec<Placement>) {
        let Some(cell) = layout.empty_cells().next() else { return };
        let mut seen = foldhash::HashSet::default();
        let is_new = |&placement: &Placement| seen.insert(layout.puzzle().laid(placement));
        out.extend(fitting(layout, cell).filter(is_new));
    }
}

/// Scores a [`Layout`] by the number of adjacent pairs of pieces whose edges match. As candidate
/// moves, it offers the placements that fit the layout's first empty cell.
///
/// ```
/// use gridplay::Scorer;
/// use gridplay::jigsaw::{Generator, MatchedJoins};
///
/// let layout = Generator::new((3, 2)).generate_solved()?;
/// assert_eq!(MatchedJoins.score(layout.puzzle(), &layout).points(), Some(7));
/// # Ok::<(), gridplay::jigsaw::GenerateError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MatchedJoins;

impl Scorer<Puzzle> for MatchedJoins {
    fn score(&mut self, _: &Puzzle, layout: &Layout) -> Score {
        Score::new(layout.matched() as i64)
    }

    fn candidates(&mut self, puzzle: &Puzzle, layout: &Layout, out: &mut Vec<Placement>) {
        crate::Puzzle::branches(puzzle, layout, out);
    }
}
