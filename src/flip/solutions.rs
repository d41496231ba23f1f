//! Lists all solutions of a board.

use std::iter::FusedIterator;

use super::board::Board;
use super::grid::Grid;
use super::linear::{self, Odometer, System};
use super::solution::Solution;
use super::work::Work;
use crate::core::meter::Meter;
use crate::{Limits, Stop};

/// The iterator of [`Solver::solutions`](super::Solver::solutions).
///
/// If a limit stops it, it gives one error and then ends. It marks no solution as optimal.
///
/// ```
/// use gridplay::flip::{Board, Solver};
///
/// let board: Board = "11".parse()?;
/// let solutions: Vec<_> = Solver::new().solutions(&board)?.collect::<Result<_, _>>()?;
/// assert_eq!(solutions.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solutions {
    /// `None` after the end.
    board: Option<Board>,
    meter: Meter,
    walk: Option<Walk>,
}

/// Takes one solution for each reachable goal through all quiet patterns, side by side.
#[derive(Clone, Debug)]
struct Walk {
    grids: Vec<Grid>,
    /// How many of `grids` have been given since they last changed.
    given: usize,
    odometer: Odometer,
    /// The generators that have been needed so far.
    generators: Vec<Grid>,
}

impl Solutions {
    pub(super) fn new(board: &Board, limits: &Limits) -> Self {
        Self { board: Some(board.clone()), meter: Meter::start(limits), walk: None }
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let board = self.board.as_ref()?;
        let item = Work::resume(&mut self.meter, |work| {
            let system = System::of(board.rules(), work)?;
            let walk = match &mut self.walk {
                Some(walk) => walk,
                empty => empty.insert(Walk::new(system, board, work)?),
            };
            walk.next(system, work)
        });
        if !matches!(item, Ok(Some(_))) {
            (self.board, self.walk) = (None, None);
        }
        item.transpose()
    }
}

impl FusedIterator for Solutions {}

impl Walk {
    fn new(system: System<'_>, board: &Board, work: &mut Work<'_>) -> Result<Self, Stop> {
        work.check()?;
        let starts = work.scoped(|work| linear::starts(system, board.lights(), work))?;
        let grids = starts.into_iter().flatten().map(|start| start.grid).collect();
        let odometer = Odometer::new(&system.orders(), board.rules().colours());
        Ok(Self { grids, given: 0, odometer, generators: Vec::new() })
    }

    fn next(&mut self, system: System<'_>, work: &mut Work<'_>) -> Result<Option<Solution>, Stop> {
        let Some(bytes) = self.grids.first().map(Grid::bytes) else { return Ok(None) };
        if self.given == self.grids.len() {
            let Some((index, times)) = self.odometer.next() else { return Ok(None) };
            if index == self.generators.len() {
                work.hold(self.grids.len() + index + 1, bytes)?;
                self.generators.push(system.generator(index, work)?);
            }
            for grid in &mut self.grids {
                grid.add(&self.generators[index], times, system.rules.colours());
            }
            self.given = 0;
        }
        work.spend(16 + bytes as u64 / 32)?;
        self.given += 1;
        Ok(Some(Solution::new(self.grids[self.given - 1].clone(), false)))
    }
}
