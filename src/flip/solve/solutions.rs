//! Lists all solutions of a board.

use std::iter::FusedIterator;

use super::linear::{self, GrayCode, System};
use crate::core::meter::Meter;
use crate::flip::model::{Board, Grid, Solution};
use crate::{Limits, Stop};

/// The iterator of [`Solver::solutions`](crate::flip::Solver::solutions).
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
    /// The board whose solutions are listed, or `None` once the iteration has ended.
    board: Option<Board>,
    meter: Meter,
    walk: Option<Walk>,
}

/// The state of the enumeration. `grids` holds one solution for each reachable goal state, and each
/// step adds a generator of the null space to all of them, in Gray code order.
#[derive(Clone, Debug)]
struct Walk {
    grids: Vec<Grid>,
    /// How many of `grids` have been yielded since the last Gray code step.
    given: usize,
    gray_code: GrayCode,
    /// The generators of the null space, each computed when the Gray code first needs it.
    generators: Vec<Grid>,
}

impl Solutions {
    pub(super) fn new(board: &Board, limits: &Limits) -> Self {
        Self { board: Some(board.clone()), meter: Meter::start(limits), walk: None }
    }

    fn step(&mut self) -> Result<Option<Solution>, Stop> {
        let Some(board) = &self.board else { return Ok(None) };
        self.meter.scoped(|meter| {
            let system = linear::system(board.rules(), meter)?;
            let walk = match &mut self.walk {
                Some(walk) => walk,
                empty => empty.insert(Walk::new(system, board, meter)?),
            };
            walk.next(system, meter)
        })
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.step();
        if !matches!(item, Ok(Some(_))) {
            self.board = None;
            self.walk = None;
        }
        item.transpose()
    }
}

impl FusedIterator for Solutions {}

impl Walk {
    fn new(system: System<'_>, board: &Board, meter: &mut Meter) -> Result<Self, Stop> {
        meter.check()?;
        let particular = meter.scoped(|meter| linear::particular(system, board.lights(), meter))?;
        let grids = particular.into_iter().flatten().map(|solution| solution.grid).collect();
        let gray_code = GrayCode::new(&system.orders(), board.rules().colours());
        Ok(Self { grids, given: 0, gray_code, generators: Vec::new() })
    }

    fn next(&mut self, system: System<'_>, meter: &mut Meter) -> Result<Option<Solution>, Stop> {
        let Some(bytes) = self.grids.first().map(Grid::bytes) else { return Ok(None) };
        if self.given == self.grids.len() {
            let Some((index, times)) = self.gray_code.next() else { return Ok(None) };
            if index == self.generators.len() {
                meter.check_fits((self.grids.len() + index + 1).saturating_mul(bytes))?;
                self.generators.push(system.generator(index, meter)?);
            }
            for grid in &mut self.grids {
                grid.add(&self.generators[index], times, system.rules.colours());
            }
            self.given = 0;
        }
        meter.spend(16 + bytes as u64 / 32)?;
        self.given += 1;
        Ok(Some(Solution::new(self.grids[self.given - 1].clone(), false)))
    }
}
