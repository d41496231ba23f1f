//! Lists the solutions one by one.

use std::iter::FusedIterator;

use super::engine::finds_next;
use super::shard::Shard;
use super::tasks::{TaskRunner, Tasks, Worker};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{EarlyExit, ITEM_STEPS, SymmetryBreaking};
use crate::jigsaw::model::{Layout, Orientation, Puzzle};

/// A lazy iterator over all solutions of a puzzle. See [`Solver::solutions`].
///
/// If a limit ends the search, the last item is an `Err` that names the limit.
///
/// [`Solver::solutions`]: super::Solver::solutions
#[derive(Debug)]
#[must_use]
pub struct Solutions {
    /// The running search, or the limit that stopped its set-up. `None` once the iterator has
    /// ended.
    runner: Option<Result<TaskRunner, Stop>>,
    /// The solution that the search found most recently.
    last: Option<Layout>,
    /// The board symmetries under which `last` has yet to be yielded. Symmetry breaking keeps the
    /// search from finding those copies itself.
    waiting: Vec<Orientation>,
    meter: Meter,
}

impl Solutions {
    pub(super) fn new(puzzle: &Puzzle, shard: Shard, mut meter: Meter) -> Self {
        let start = |meter: &mut Meter| -> Result<_, EarlyExit> {
            let tasks = Tasks::new(SymmetryBreaking::new(puzzle, meter)?, shard, 1, meter)?;
            Ok(TaskRunner::for_threads(&tasks, 1, 0, meter)?.pop())
        };
        let runner = match start(&mut meter) {
            Ok(runner) => runner.map(Ok),
            Err(EarlyExit::Stopped(stop)) => Some(Err(stop)),
            Err(EarlyExit::Unsolvable(_)) => None,
        };
        Self { runner, last: None, waiting: Vec::new(), meter }
    }

    fn try_next(&mut self) -> Result<Option<Layout>, Stop> {
        let Some(runner) = &mut self.runner else { return Ok(None) };
        let runner = runner.as_mut().map_err(|stop| *stop)?;
        self.meter.check()?;
        if let Some((last, board)) = self.last.as_ref().zip(self.waiting.pop()) {
            let mut image = Layout::new(last.puzzle());
            for placement in last.placements() {
                self.meter.poll(ITEM_STEPS)?;
                image.lay(placement.moved(board, last.size()));
            }
            return Ok(Some(image));
        }
        if !finds_next(|| runner.run(&mut self.meter))? {
            return Ok(None);
        }
        self.last = runner.solution();
        self.waiting.extend(runner.tasks.symmetry.images.iter().skip(1));
        Ok(self.last.clone())
    }
}

impl Iterator for Solutions {
    type Item = Result<Layout, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.try_next().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.runner = None;
        }
        item
    }
}

impl FusedIterator for Solutions {}
