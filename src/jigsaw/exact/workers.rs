//! Runs the threads of an exact search, and sums their results into progress reports.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::plan::Path;
use super::tasks::Tasks;
use crate::core::meter::Meter;
use crate::core::threads::fan_out;
use crate::{Count, Stop};

/// A progress report from a [`Solver`](super::Solver), summed over all its threads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// How many times a piece has been laid.
    pub nodes: u64,
    /// How many solutions have been counted; 0 in a search for the first.
    pub solutions: Count,
    /// The most pieces that have been on the board at once with every join fitting.
    pub fullest: usize,
    /// The estimated fraction of the whole search that is done, from 0 to 1.
    pub done: f64,
}

/// The nodes that a thread searches between two progress updates. A round value that takes a few
/// milliseconds.
const REPORT_PERIOD: u64 = 1 << 18;

pub(super) trait Worker: Send {
    /// Searches for a fraction of a millisecond, and returns whether this worker has more to do.
    fn work(&mut self, meter: &mut Meter) -> Result<bool, Stop>;

    /// The number of solutions that this worker has counted; 0 for a worker that does not count.
    fn solutions(&self) -> u64 {
        0
    }

    fn fullest(&self) -> Option<&Path>;
}

/// Runs `workers` in parallel, the first on the calling thread, until all have finished, one tells
/// the others to stop, or a limit is reached. `progress` is called periodically, and once at the
/// end.
pub(super) fn run<W: Worker>(
    workers: &mut [W],
    tasks: &Tasks,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&Progress),
) -> Result<(), Stop> {
    let totals = Totals::default();
    let (lead, helpers) = workers.split_at_mut(1);
    let mut report = |meter: &Meter| progress(&totals.progress(meter, tasks.done()));
    let help = |helper: &mut W, meter: &mut Meter| totals.drive(helper, meter, &mut |_| {});
    let ending =
        fan_out(meter, helpers, help, |meter| totals.drive(&mut lead[0], meter, &mut report));
    progress(&totals.progress(meter, if ending.is_ok() { 1.0 } else { tasks.done() }));
    ending
}

/// The results of all worker threads so far: the solutions counted, and the most pieces placed.
#[derive(Default)]
struct Totals {
    solutions: AtomicU64,
    fullest: AtomicUsize,
}

impl Totals {
    fn drive(
        &self,
        worker: &mut impl Worker,
        meter: &mut Meter,
        on_report: &mut dyn FnMut(&Meter),
    ) -> Result<(), Stop> {
        loop {
            let due = meter.nodes() + REPORT_PERIOD;
            let solutions = worker.solutions();
            let mut has_more = Ok(true);
            while has_more == Ok(true) && meter.nodes() < due {
                has_more = worker.work(meter);
            }
            self.solutions.fetch_add(worker.solutions() - solutions, Ordering::Relaxed);
            self.fullest.fetch_max(worker.fullest().map_or(0, Path::pieces), Ordering::Relaxed);
            if !has_more? {
                return Ok(());
            }
            on_report(meter);
        }
    }

    fn progress(&self, meter: &Meter, done: f64) -> Progress {
        let solutions = Count::from(self.solutions.load(Ordering::Relaxed));
        let fullest = self.fullest.load(Ordering::Relaxed);
        Progress { nodes: meter.total_nodes(), solutions, fullest, done }
    }
}
