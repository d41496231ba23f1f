//! Lists the solutions one by one.

use std::iter::FusedIterator;

use super::engine::Halt;
use super::shard::Shard;
use super::tasks::{TaskRunner, Tasks};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{EarlyExit, SymmetryBreaking, moved_layout};
use crate::jigsaw::model::{Layout, Orientation, Orientations, Puzzle};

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
    search: Option<Result<Enumeration, Stop>>,
    meter: Meter,
}

impl Solutions {
    pub(super) fn new(puzzle: &Puzzle, shard: Shard, mut meter: Meter) -> Self {
        let search = match Enumeration::new(puzzle, shard, &mut meter) {
            Ok(search) => Some(Ok(search)),
            Err(EarlyExit::Stopped(stop)) => Some(Err(stop)),
            Err(EarlyExit::Unsolvable(_)) => None,
        };
        Self { search, meter }
    }
}

impl Iterator for Solutions {
    type Item = Result<Layout, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = match self.search.as_mut()? {
            Ok(search) => search.next(&mut self.meter).transpose(),
            Err(stop) => Some(Err(*stop)),
        };
        if !matches!(item, Some(Ok(_))) {
            self.search = None;
        }
        item
    }
}

impl FusedIterator for Solutions {}

#[derive(Debug)]
struct Enumeration {
    runner: TaskRunner,
    images: Orientations,
    /// The solution that the search found most recently.
    last: Option<Layout>,
    /// The board symmetries under which `last` has yet to be yielded. Symmetry breaking keeps the
    /// search from finding those copies itself.
    waiting: Vec<Orientation>,
}

impl Enumeration {
    fn new(puzzle: &Puzzle, shard: Shard, meter: &mut Meter) -> Result<Self, EarlyExit> {
        let symmetry = SymmetryBreaking::new(puzzle, meter)?;
        let tasks = Tasks::new(&symmetry, shard, 1, meter)?;
        let runner = TaskRunner::for_threads(&tasks, 1, 0, meter)?.next().ok_or(Stop::Memory)?;
        Ok(Self { runner, images: symmetry.images, last: None, waiting: Vec::new() })
    }

    fn next(&mut self, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
        meter.check()?;
        if let Some((last, board)) = self.last.as_ref().zip(self.waiting.pop()) {
            return moved_layout(last, board, meter).map(Some);
        }
        loop {
            match self.runner.run(meter)? {
                Halt::Found => break,
                Halt::Paused => {}
                Halt::Exhausted => return Ok(None),
            }
        }
        self.last = self.runner.solution();
        self.waiting.extend(self.images.iter().skip(1));
        Ok(self.last.clone())
    }
}
