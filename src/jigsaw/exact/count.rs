//! Counts the solutions.

use super::engine::Halt;
use super::plan::Path;
use super::progress::Progress;
use super::shard::Shard;
use super::task_runner::TaskRunner;
use super::tasks::Tasks;
use super::workers::{self, Worker};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{EarlyExit, SymmetryBreaking};
use crate::jigsaw::model::Puzzle;

/// Counts the pictures in `shard`. The last report to `progress`, if there is one, has their number.
pub(super) fn count(
    puzzle: &Puzzle,
    shard: Shard,
    threads: usize,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&Progress),
) -> Result<(), EarlyExit> {
    let symmetry = SymmetryBreaking::new(puzzle, meter)?;
    let tasks = Tasks::new(&symmetry, shard, threads, meter)?;
    let counter = |runner| Counter { runner, images: symmetry.images.len() as u64, pictures: 0 };
    let mut counters: Vec<_> =
        TaskRunner::for_threads(&tasks, threads, 0, meter)?.map(counter).collect();
    Ok(workers::run(&mut counters, &tasks, meter, progress)?)
}

/// Aligned so that two threads never write to one cache line.
#[repr(align(128))]
struct Counter {
    runner: TaskRunner,
    /// How many pictures each one that is found stands for.
    images: u64,
    pictures: u64,
}

impl Worker for Counter {
    fn work(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let halt = self.runner.run(meter)?;
        self.pictures += if halt == Halt::Found { self.images } else { 0 };
        Ok(halt != Halt::Exhausted)
    }

    fn pictures(&self) -> u64 {
        self.pictures
    }

    fn fullest(&self) -> Option<&Path> {
        self.runner.fullest()
    }
}
