//! Helps a player: completes a partial layout, and suggests the next move.
//!
//! Completing is solving with the placed pieces fixed. A hint compares the board with a target
//! solution, which is the first of these that exists:
//!
//! 1. The only solution, if each edge has just one partner.
//! 2. A solution that keeps all of the player's pieces that fit their neighbours.
//! 3. Any solution.
//!
//! In cases 1 and 3 the target is rotated to agree best with the player's board.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use super::solve::SolutionSink;
use super::solver::{Solver, outcome};
use super::unique_edges;
use super::workers::Progress;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{EarlyExit, ITEM_STEPS};
use crate::jigsaw::model::{
    Board, Impossible, Layout, Orientation, Parts, PlaceError, Placement, Puzzle, Side,
};
use crate::{Cell, Limits, Outcome, Stop};

/// The next move towards a solution, from [`Solver::hint`] or [`Board::hint_towards`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Hint {
    /// Lay this piece next. A solution contains it together with all the pieces already laid.
    Lay(Placement),
    /// Take this piece off the board, because no solution contains all the pieces laid so far. From
    /// [`Board::hint_towards`], it means that the piece disagrees with the given layout.
    Lift(Placement),
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lay(placement) => write!(f, "lay {placement}"),
            Self::Lift(laid) => write!(f, "lift piece {} from {}", laid.piece(), laid.cell()),
        }
    }
}

impl Board {
    /// Makes the move that `hint` suggests.
    ///
    /// # Errors
    ///
    /// The errors of [`place`](Self::place) and [`remove`](Self::remove), which can occur if the
    /// hint was made for another board.
    pub fn follow(&mut self, hint: Hint) -> Result<(), PlaceError> {
        match hint {
            Hint::Lay(placement) => self.place(placement),
            Hint::Lift(laid) => self.remove(laid.cell()).map(drop),
        }
    }

    /// The next move towards `picture`, such as the layout that the puzzle was cut from, or `None`
    /// once the board shows it. No search is needed. Each cell must get the very piece that
    /// `picture` has there, even if another piece has the same edges.
    ///
    /// ```
    /// use gridplay::jigsaw::{Board, Generator};
    ///
    /// let picture = Generator::new((16, 16)).colours(17).generate_solved()?;
    /// let mut board = Board::shuffled(picture.puzzle(), 1);
    /// while let Some(hint) = board.hint_towards(&picture)? {
    ///     board.follow(hint)?;
    /// }
    /// assert_eq!(board.to_layout()?, picture);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`PlaceError::OtherPuzzle`] if `picture` is a layout of another puzzle.
    pub fn hint_towards(&self, picture: &Layout) -> Result<Option<Hint>, PlaceError> {
        if picture.puzzle() != self.puzzle() {
            return Err(PlaceError::OtherPuzzle);
        }
        let target = Target { accepts_duplicates: false, ..Target::upright(picture.clone()) };
        Ok(target.hint(self, &mut Meter::start(&Limits::new())).expect("no limit is set"))
    }
}

impl Solver {
    /// A solution that leaves every piece of `layout` where it lies, or the reason why there is
    /// none. The laid pieces are treated as pre-placed pieces, so an [`Impossible::Hint`] may refer
    /// to one of them.
    ///
    /// ```
    /// use gridplay::jigsaw::{Generator, Solver};
    ///
    /// let solution = Generator::new((4, 3)).generate_solved()?;
    /// let mut half = solution.clone();
    /// (0..4).try_for_each(|x| half.remove((x, 2)).map(drop))?;
    /// assert_eq!(Solver::new().complete(&half).solved(), Some(solution));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn complete(&self, layout: &Layout) -> Outcome<Layout, Impossible> {
        self.complete_with_progress(layout, |_| {})
    }

    /// As [`complete`](Self::complete), calling `progress` as
    /// [`solve_with_progress`](Self::solve_with_progress) does.
    pub fn complete_with_progress(
        &self,
        layout: &Layout,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Layout, Impossible> {
        let fixed = with_hints(layout.puzzle(), layout.placements().collect());
        let outcome = self.solve_with_progress(&fixed, progress);
        outcome.map(|found| Layout::with_placements(layout.puzzle(), found.placements()))
    }

    /// The next move towards a solution, or `None` if the board is solved. If the solution can lie
    /// in several orientations, hints aim for the one that agrees best with the player's pieces.
    /// Following them always ends in a solution.
    ///
    /// `Unsolvable` means that the puzzle itself has no solution, whatever the player has laid. If
    /// a limit stops the search, `best` suggests lifting a piece that does not fit its neighbours,
    /// if there is one.
    ///
    /// ```
    /// use gridplay::jigsaw::{Board, Generator, Solver};
    ///
    /// let mut board = Board::shuffled(&Generator::new((4, 3)).generate()?, 1);
    /// while let Some(hint) = Solver::new().hint(&board).solved().flatten() {
    ///     board.follow(hint)?;
    /// }
    /// assert!(board.is_solved());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hint(&self, board: &Board) -> Outcome<Option<Hint>, Impossible> {
        self.hint_with_progress(board, |_| {})
    }

    /// As [`hint`](Self::hint), calling `progress` during each of its searches, of which there are
    /// at most two.
    pub fn hint_with_progress(
        &self,
        board: &Board,
        mut progress: impl FnMut(&Progress),
    ) -> Outcome<Option<Hint>, Impossible> {
        let mut misfit = None;
        let hint = self.find_hint(board, &mut misfit, &mut self.meter(), &mut progress);
        outcome(hint, || misfit.map(|laid| Some(Hint::Lift(laid))))
    }

    /// Chooses a target solution and returns the next move towards it. Before any search, it sets
    /// `misfit` to a piece that clashes with a neighbour, if there is one, so that the caller has a
    /// move to suggest when a limit stops the search.
    fn find_hint(
        &self,
        board: &Board,
        misfit: &mut Option<Placement>,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&Progress),
    ) -> Result<Option<Hint>, EarlyExit> {
        let puzzle = board.puzzle();
        if let Some(only) = meter.scoped(|meter| unique_edges::assemble(puzzle, meter))? {
            return Ok(Target::facing(only, board, meter)?.hint(board, meter)?);
        }
        let mut fitting = Vec::new();
        for laid in board.placements() {
            meter.poll(ITEM_STEPS)?;
            let is_fixed = puzzle.is_hinted(laid.cell());
            if !is_fixed && !puzzle.keeps_border(laid) {
                return Ok(Some(Hint::Lift(laid)));
            } else if is_fixed || board.layout.fits_neighbours(laid) {
                fitting.push(laid);
            } else {
                *misfit = Some(laid);
            }
        }
        let has_moves = fitting.len() > puzzle.hints().len();
        let mut search = self.search(SolutionSink::default(), progress);
        let target = match search.run(&with_hints(puzzle, fitting), meter) {
            Ok(solution) if has_moves => Target::upright(solution),
            Err(EarlyExit::Unsolvable(_)) if has_moves => {
                Target::facing(search.run(puzzle, meter)?, board, meter)?
            }
            solution => Target::facing(solution?, board, meter)?,
        };
        Ok(target.hint(board, meter)?)
    }
}

/// A copy of `puzzle` whose fixed pieces are replaced by `hints`, which must be in reading order.
fn with_hints(puzzle: &Puzzle, hints: Vec<Placement>) -> Puzzle {
    Puzzle(Arc::new(Parts { hints, ..Parts::clone(&puzzle.0) }))
}

/// The layout that hints lead the player to: `solution`, with the whole board rotated or flipped by
/// `view`.
struct Target {
    solution: Layout,
    view: Orientation,
    /// Whether any piece with the same edges counts as correct in place of the solution's piece.
    accepts_duplicates: bool,
}

impl Target {
    const fn upright(solution: Layout) -> Self {
        Self { solution, view: Orientation::UPRIGHT, accepts_duplicates: true }
    }

    /// Makes the target that hints lead the player to: `solution`, rotated or flipped as a whole so
    /// that the most pieces on `board` are already correct. Ties go to the orientation in which the
    /// most pieces are rotated correctly, wherever they lie. Orientations that contradict the
    /// puzzle's fixed pieces are skipped.
    fn facing(solution: Layout, board: &Board, meter: &mut Meter) -> Result<Self, Stop> {
        let puzzle = board.puzzle();
        let size = solution.size();
        let mut votes = [(0, 0); 8];
        let slot = |view: Orientation| usize::from(view.turns()) + 4 * usize::from(view.is_over());
        for laid in board.placements() {
            meter.poll(ITEM_STEPS)?;
            // Each placed piece votes for the one rotation or flip of the whole solution that would
            // give the piece the orientation in which the player laid it.
            let Some(home) = solution.find(laid.piece()) else { continue };
            let view = home.orientation().inverse().then(laid.orientation());
            let (right, upright) = &mut votes[slot(view)];
            *right += usize::from(home.moved(view, size) == laid);
            *upright += 1;
        }
        let mut views: Vec<_> = puzzle.symmetries().iter().collect();
        views.sort_by_key(|&view| Reverse(votes[slot(view)]));
        let mut target = Self::upright(solution);
        for view in views {
            target.view = view;
            if puzzle.hints().iter().all(|&hint| target.shows(hint)) {
                break;
            }
        }
        Ok(target)
    }

    fn at(&self, cell: Cell) -> Option<Placement> {
        let size = self.solution.size();
        Some(self.solution.get(self.view.inverse().cell(cell, size))?.moved(self.view, size))
    }

    /// Whether the placement `laid` agrees with the target solution. It does if the solution has
    /// the same placement or, when `accepts_duplicates` is set, the same four edges in that cell.
    fn shows(&self, laid: Placement) -> bool {
        let puzzle = self.solution.puzzle();
        self.at(laid.cell()).is_some_and(|wanted| {
            wanted == laid || self.accepts_duplicates && puzzle.laid(wanted) == puzzle.laid(laid)
        })
    }

    fn hint(&self, board: &Board, meter: &mut Meter) -> Result<Option<Hint>, Stop> {
        if let Some(laid) = self.piece_to_lift(board, meter)? {
            return Ok(Some(Hint::Lift(laid)));
        }
        let cell = self.cell_to_fill(&board.layout, meter)?;
        Ok(cell.and_then(|cell| self.piece_for(cell, board)).map(Hint::Lay))
    }

    /// Chooses a piece to remove: among those that disagree with the target solution, one that
    /// clashes with the most neighbours. Ties go to the piece that the player moved most recently.
    fn piece_to_lift(&self, board: &Board, meter: &mut Meter) -> Result<Option<Placement>, Stop> {
        let bad_joins =
            |laid| (!self.shows(laid)).then(|| board.layout.mismatched_sides(laid).count());
        let (mut most, mut worst) = (None, None);
        for laid in board.placements() {
            meter.poll(ITEM_STEPS)?;
            let count = bad_joins(laid);
            if count > most {
                (most, worst) = (count, Some(laid));
            }
            if most == Some(Side::ALL.len()) {
                break;
            }
        }
        let mut moved = board.history.iter().rev().flat_map(|change| &change.laid).copied();
        let is_as_bad =
            |&laid: &Placement| board.get(laid.cell()) == Some(laid) && bad_joins(laid) == most;
        Ok(worst.map(|worst| moved.find(is_as_bad).unwrap_or(worst)))
    }

    /// The placement to suggest for the empty `cell`: the target's piece or, if the player has
    /// already used that piece elsewhere, an unplaced piece with the same edges.
    fn piece_for(&self, cell: Cell, board: &Board) -> Option<Placement> {
        let wanted = self.at(cell)?;
        if board.find(wanted.piece()).is_none() {
            return Some(wanted);
        }
        board.layout.ways_to_fill(cell).find(|&duplicate| self.shows(duplicate))
    }

    /// The empty cell with the most filled neighbours, where a player can best check a piece. Ties
    /// go to the cell with the most border sides, and then to the first in reading order.
    fn cell_to_fill(&self, layout: &Layout, meter: &mut Meter) -> Result<Option<Cell>, Stop> {
        let mut best = None;
        for cell in layout.empty_cells().filter(|&cell| self.at(cell).is_some()) {
            meter.poll(ITEM_STEPS)?;
            let pieces = layout.neighbours(cell).count();
            let priority = (pieces, layout.puzzle().frame().rim(cell).len());
            best = best.max(Some((priority, Reverse(cell))));
        }
        Ok(best.map(|(_, Reverse(cell))| cell))
    }
}
