//! Runs workers side by side until they are done, and reports on them.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::plan::Path;
use super::progress::Progress;
use super::tasks::Tasks;
use crate::core::meter::Meter;
use crate::core::threads::fan_out;
use crate::{Count, Stop};

/// The nodes between two reports of a worker: a few milliseconds.
const REPORT_PERIOD: u64 = 1 << 18;

pub(super) trait Worker: Send {
    /// Works for a fraction of a millisecond, and says whether there is more to do.
    fn work(&mut self, meter: &mut Meter) -> Result<bool, Stop>;

    /// How many pictures it has counted.
    fn pictures(&self) -> u64;

    fn fullest(&self) -> Option<&Path>;
}

/// Runs `workers`, the first on this thread, until all are done, one dismisses the others, or one
/// meets a limit. `progress` gets a last report at the end.
pub(super) fn run<W: Worker>(
    workers: &mut [W],
    tasks: &Tasks,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&Progress),
) -> Result<(), Stop> {
    let (totals, (lead, helpers)) = (Totals::default(), workers.split_at_mut(1));
    let mut report = |meter: &Meter| progress(&totals.progress(meter, tasks.done()));
    let help = |helper: &mut W, meter: &mut Meter| totals.employ(helper, meter, &mut |_| {});
    let ending =
        fan_out(meter, helpers, help, |meter| totals.employ(&mut lead[0], meter, &mut report));
    progress(&totals.progress(meter, if ending.is_ok() { 1.0 } else { tasks.done() }));
    ending
}

/// What the workers have reported.
#[derive(Default)]
struct Totals {
    pictures: AtomicU64,
    fullest: AtomicUsize,
}

impl Totals {
    fn employ(
        &self,
        worker: &mut impl Worker,
        meter: &mut Meter,
        on_report: &mut dyn FnMut(&Meter),
    ) -> Result<(), Stop> {
        loop {
            let (due, pictures) = (meter.nodes() + REPORT_PERIOD, worker.pictures());
            let mut has_more = Ok(true);
            while has_more == Ok(true) && meter.nodes() < due {
                has_more = worker.work(meter);
            }
            self.pictures.fetch_add(worker.pictures() - pictures, Ordering::Relaxed);
            self.fullest.fetch_max(worker.fullest().map_or(0, Path::pieces), Ordering::Relaxed);
            if !has_more? {
                return Ok(());
            }
            on_report(meter);
        }
    }

    fn progress(&self, meter: &Meter, done: f64) -> Progress {
        let solutions = Count::from(self.pictures.load(Ordering::Relaxed));
        let fullest = self.fullest.load(Ordering::Relaxed);
        Progress { nodes: meter.total_nodes(), solutions, fullest, done }
    }
}
