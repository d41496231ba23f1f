//! Counts the solutions of a puzzle by exhaustive search, on one or more threads.

use super::engine::Halt;
use super::plan::Path;
use super::shard::Shard;
use super::tasks::{TaskRunner, Tasks};
use super::workers::{self, Progress, Worker};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{EarlyExit, SymmetryBreaking};
use crate::jigsaw::model::Puzzle;

/// Counts the solutions in `shard`. The result is the `solutions` field of the last report to
/// `progress`. There is no report if preprocessing ends the count.
pub(super) fn count(
    puzzle: &Puzzle,
    shard: Shard,
    threads: usize,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&Progress),
) -> Result<(), EarlyExit> {
    let symmetry = SymmetryBreaking::new(puzzle, meter)?;
    let tasks = Tasks::new(&symmetry, shard, threads, meter)?;
    let counter = |runner| Counter { runner, images: symmetry.images.len() as u64, solutions: 0 };
    let mut counters: Vec<_> =
        TaskRunner::for_threads(&tasks, threads, 0, meter)?.map(counter).collect();
    Ok(workers::run(&mut counters, &tasks, meter, progress)?)
}

/// One thread's share of a solution count. The alignment prevents false sharing between threads.
#[repr(align(128))]
struct Counter {
    runner: TaskRunner,
    /// The number of solutions that each one found represents, because of symmetry breaking.
    images: u64,
    solutions: u64,
}

impl Worker for Counter {
    fn work(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let halt = self.runner.run(meter)?;
        self.solutions += if halt == Halt::Found { self.images } else { 0 };
        Ok(halt != Halt::Exhausted)
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }

    fn fullest(&self) -> Option<&Path> {
        self.runner.fullest()
    }
}
