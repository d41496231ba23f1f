//! Runs the threads of an exact search, and sums their results into progress reports.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::engine::Halt;
use super::plan::Path;
use super::tasks::{Tasks, Worker};
use crate::core::meter::Meter;
use crate::core::threads::fan_out;
use crate::{Count, Stop};

/// A progress report from a [`Solver`](super::Solver), summed over all its threads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The number of search nodes so far: how many times a piece has been placed.
    pub nodes: u64,
    /// How many solutions have been counted; always 0 when the solver is not counting.
    pub solutions: Count,
    /// The most pieces that have been on the board at once with all touching edges matching.
    pub fullest: usize,
    /// The estimated fraction of the whole search that is done, from 0 to 1.
    pub done: f64,
}

/// The nodes that a thread searches between two progress updates. They take a few milliseconds.
const REPORT_PERIOD: u64 = 1 << 18;

/// Runs `workers` in parallel, the first on the calling thread, until all have finished, one tells
/// the others to stop, or a limit is reached. `progress` is called periodically, and once at the
/// end.
pub(super) fn run<W: Worker>(
    workers: &mut [W],
    tasks: &Tasks,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&Progress),
) -> Result<(), Stop> {
    let found = AtomicU64::new(0);
    let fullest = AtomicUsize::new(0);
    // Runs a worker until the next progress update is due, and returns whether it has more to do.
    let run_period = |worker: &mut W, meter: &mut Meter| {
        let due = meter.nodes() + REPORT_PERIOD;
        let mut newly_found = 0;
        let mut halt = Ok(Halt::Paused);
        while matches!(halt, Ok(Halt::Paused | Halt::Found)) && meter.nodes() < due {
            halt = worker.run(meter);
            newly_found += u64::from(halt == Ok(Halt::Found));
        }
        found.fetch_add(newly_found, Ordering::Relaxed);
        fullest.fetch_max(worker.fullest().map_or(0, Path::pieces), Ordering::Relaxed);
        halt.map(|halt| halt != Halt::Exhausted)
    };
    let mut report = |meter: &Meter, done| {
        // Symmetry breaking skips the rotated and flipped copies of a solution, so each solution
        // found counts once for each board symmetry that was broken.
        let solutions = found.load(Ordering::Relaxed) * tasks.symmetry.images.len() as u64;
        let fullest = fullest.load(Ordering::Relaxed);
        let nodes = meter.total_nodes();
        progress(&Progress { nodes, solutions: solutions.into(), fullest, done });
    };
    let help = |helper: &mut W, meter: &mut Meter| {
        while run_period(helper, meter)? {}
        Ok(())
    };
    let (lead, helpers) = workers.split_at_mut(1);
    let ending = fan_out(meter, helpers, help, |meter| {
        while run_period(&mut lead[0], meter)? {
            report(meter, tasks.done());
        }
        Ok(())
    });
    report(meter, if ending.is_ok() { 1.0 } else { tasks.done() });
    ending
}
