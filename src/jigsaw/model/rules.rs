//! The jigsaw as a puzzle for the generic searches.

use super::layout::Layout;
use super::placement::Placement;
use super::puzzle::Puzzle;
use crate::{Cell, IllegalMove, Rules, Score, Scorer, Undo};

/// Every placement in `cell` that fits.
fn fitting(layout: &Layout, cell: Cell) -> impl Iterator<Item = Placement> {
    let ways = layout.puzzle().orientations().iter();
    let placements =
        move |piece| ways.clone().map(move |way| Placement::oriented(cell, piece, way));
    layout.unplaced().flat_map(placements).filter(|&placement| layout.fits(placement))
}

/// A move lays a piece where it [fits](Layout::fits). A layout knows its puzzle, so one of
/// another puzzle is played by the rules of that.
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

/// The branches are the different looks that the first empty cell can be given, so a search meets
/// each picture once, as the [`Solver`](crate::jigsaw::Solver) does.
impl crate::Puzzle for Puzzle {
    fn is_solved(&self, layout: &Layout) -> bool {
        layout.is_solved()
    }

    fn branches(&self, layout: &Layout, out: &mut Vec<Placement>) {
        let Some(cell) = layout.empty_cells().next() else { return };
        let mut looks = foldhash::HashSet::default();
        out.extend(
            fitting(layout, cell)
                .filter(|&placement| looks.insert(layout.puzzle().laid(placement))),
        );
    }
}

/// Scores a [`Layout`] by how many of its joins fit, and suggests placements for its first empty
/// cell.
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
