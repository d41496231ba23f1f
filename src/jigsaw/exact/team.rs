//! Runs workers side by side until they are done, and reports on them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use super::progress::Progress;
use super::schedule::Schedule;
use crate::core::meter::Meter;
use crate::core::threads;
use crate::{Count, Stop};

/// The nodes between two reports of a worker: a few milliseconds.
const REPORT_PERIOD: u64 = 1 << 18;

/// What a worker wants after a short spell of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    Continue,
    /// It has nothing left to do.
    Leave,
    /// It has the answer, so everyone can stop.
    Dismiss,
}

pub(super) trait Worker: Send {
    /// Works for a fraction of a millisecond.
    fn work(&mut self, meter: &mut Meter) -> Result<Next, Stop>;

    /// How many pictures it has counted.
    fn pictures(&self) -> u64;

    /// The most steps that any of its paths has taken.
    fn depth(&self) -> usize;
}

/// What the workers have reported.
#[derive(Default)]
struct Board {
    is_dismissed: AtomicBool,
    stop: OnceLock<Stop>,
    nodes: AtomicU64,
    pictures: AtomicU64,
    depth: AtomicUsize,
}

/// Runs `workers`, the first on this thread, until all have left, one dismisses them, or one meets
/// a limit. `progress` gets a last report at the end.
pub(super) fn run<W: Worker>(
    workers: &mut [W],
    schedule: &Schedule,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&Progress),
) -> Result<(), Stop> {
    let board = Board { nodes: meter.nodes().into(), ..Board::default() };
    let share = meter.share(workers.len());
    let mut report = || progress(&board.progress(schedule));
    if let [lead, helpers @ ..] = workers {
        let help = |helper: &mut W| board.employ(helper, share.clone(), &mut || {});
        threads::side_by_side(helpers, help, || board.employ(lead, share.clone(), &mut report));
    }
    let ending = board.stop.get().map_or(Ok(()), |&stop| Err(stop));
    let last = board.progress(schedule);
    progress(&Progress { done: if ending.is_ok() { 1.0 } else { last.done }, ..last });
    // A limit that is passed only now stops the next piece of work, not this one.
    let _ = meter.spend(board.nodes.load(Ordering::Relaxed) - meter.nodes());
    ending
}

impl Board {
    fn employ(&self, worker: &mut impl Worker, mut meter: Meter, on_report: &mut dyn FnMut()) {
        let (mut nodes, mut pictures) = (0, 0);
        loop {
            let next = worker.work(&mut meter).unwrap_or_else(|stop| {
                self.stop.get_or_init(|| stop);
                Next::Dismiss
            });
            if next == Next::Dismiss {
                self.is_dismissed.store(true, Ordering::Relaxed);
            }
            let is_over = next == Next::Leave || self.is_dismissed.load(Ordering::Relaxed);
            if is_over || meter.nodes() - nodes >= REPORT_PERIOD {
                self.nodes.fetch_add(meter.nodes() - nodes, Ordering::Relaxed);
                self.pictures.fetch_add(worker.pictures() - pictures, Ordering::Relaxed);
                self.depth.fetch_max(worker.depth(), Ordering::Relaxed);
                (nodes, pictures) = (meter.nodes(), worker.pictures());
                if is_over {
                    return;
                }
                on_report();
            }
        }
    }

    fn progress(&self, schedule: &Schedule) -> Progress {
        let fixed = schedule.heap.puzzle.size().area() - schedule.cases[0].plan.steps.len();
        Progress {
            nodes: self.nodes.load(Ordering::Relaxed),
            solutions: Count::from(self.pictures.load(Ordering::Relaxed)),
            fullest: fixed + self.depth.load(Ordering::Relaxed),
            done: schedule.done(),
        }
    }
}
