//! Counts the solutions.

use std::sync::Arc;

use super::engine::Halt;
use super::progress::Progress;
use super::schedule::Schedule;
use super::shard::Shard;
use super::sweep::Sweep;
use super::symmetry::Quotient;
use super::team::{self, Next, Worker};
use super::{Setback, census};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::Puzzle;

/// The number of pictures in `shard`, or those so far and the limit that ended the count.
pub(in crate::jigsaw) fn count(
    puzzle: &Puzzle,
    shard: Shard,
    threads: usize,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&Progress),
) -> (u64, Option<Stop>) {
    let mut prepare = || {
        let quotient = Quotient::new(puzzle, census::check(puzzle, meter)?, meter)?;
        let schedule = Arc::new(Schedule::new(quotient, shard, threads, meter)?);
        Ok((Sweep::team(&schedule, threads, 0, meter)?, schedule))
    };
    let (sweeps, schedule) = match prepare() {
        Ok(prepared) => prepared,
        Err(Setback::Unsolvable(_)) => return (0, None),
        Err(Setback::Stopped(stop)) => return (0, Some(stop)),
    };
    let counter = |sweep| Counter { sweep, images: schedule.images.into(), pictures: 0 };
    let mut counters: Vec<_> = sweeps.into_iter().map(counter).collect();
    let stop = team::run(&mut counters, &schedule, meter, progress).err();
    (counters.iter().map(Counter::pictures).sum(), stop)
}

/// Aligned so that two threads never write to one cache line.
#[repr(align(128))]
struct Counter {
    sweep: Sweep,
    images: u64,
    pictures: u64,
}

impl Worker for Counter {
    fn work(&mut self, meter: &mut Meter) -> Result<Next, Stop> {
        match self.sweep.run(meter)? {
            Halt::Found => self.pictures += self.images,
            Halt::Paused => {}
            Halt::Exhausted => return Ok(Next::Leave),
        }
        Ok(Next::Continue)
    }

    fn pictures(&self) -> u64 {
        self.pictures
    }

    fn depth(&self) -> usize {
        self.sweep.depth()
    }
}
