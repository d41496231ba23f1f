//! Holds one call to its limits, and reports on it.

use crate::core::meter::Meter;
use crate::{Limits, Stop};

const NODES_BETWEEN_REPORTS: u64 = 1 << 22;
/// A step takes a few nanoseconds, so the limits are read several times a millisecond.
const STEPS_BETWEEN_CHECKS: usize = 1 << 15;

/// How a search is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The presses of the best solution so far, if there is one.
    pub presses: Option<u64>,
    /// The nodes spent so far.
    pub nodes: u64,
}

pub(super) struct Work<'a> {
    meter: Meter,
    report: Option<&'a mut dyn FnMut(&Progress)>,
    next_report: u64,
    steps: usize,
    /// The bytes of the tables that outlive the step in hand.
    kept: usize,
    fewest: Option<u64>,
}

impl<'a> Work<'a> {
    #[inline]
    pub(super) fn start(limits: &Limits, report: Option<&'a mut dyn FnMut(&Progress)>) -> Self {
        Self::new(Meter::start(limits), report)
    }

    #[inline]
    const fn new(meter: Meter, report: Option<&'a mut dyn FnMut(&Progress)>) -> Self {
        Self { meter, report, next_report: NODES_BETWEEN_REPORTS, steps: 0, kept: 0, fewest: None }
    }

    /// Runs one `step` of an iteration, whose meter lasts from step to step.
    pub(super) fn resume<T>(meter: &mut Meter, step: impl FnOnce(&mut Self) -> T) -> T {
        let mut work = Self::new(meter.clone(), None);
        let result = step(&mut work);
        *meter = work.meter;
        result
    }

    /// Forgets the last board, to go on with another under the same limits.
    pub(super) const fn next_board(&mut self) {
        self.kept = 0;
        self.fewest = None;
    }

    #[inline]
    pub(super) fn check(&mut self) -> Result<(), Stop> {
        self.meter.check()
    }

    /// Counts nodes of a search.
    #[inline]
    pub(super) fn spend(&mut self, nodes: u64) -> Result<(), Stop> {
        if self.meter.nodes() >= self.next_report {
            self.next_report = self.meter.nodes().saturating_add(NODES_BETWEEN_REPORTS);
            self.tell();
        }
        self.meter.spend(nodes)
    }

    /// Watches the clock and the token during algebra. That costs no nodes, so a result does not
    /// depend on whether the rules were prepared before.
    #[inline]
    pub(super) fn pace(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < STEPS_BETWEEN_CHECKS {
            return Ok(());
        }
        self.steps = 0;
        self.meter.check()
    }

    /// Asks whether `count` items of `size` bytes fit beside what is kept.
    pub(super) fn hold(&self, count: usize, size: usize) -> Result<(), Stop> {
        let bytes = count.checked_mul(size).and_then(|bytes| bytes.checked_add(self.kept));
        self.meter.hold(bytes.filter(|&bytes| bytes <= isize::MAX as usize).ok_or(Stop::Memory)?)
    }

    /// As [`hold`](Self::hold), for items that stay.
    pub(super) fn keep(&mut self, count: usize, size: usize) -> Result<(), Stop> {
        self.hold(count, size)?;
        self.kept += count * size;
        Ok(())
    }

    /// Runs `step`, which frees whatever it keeps.
    pub(super) fn scoped<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let kept = self.kept;
        let result = step(self);
        self.kept = kept;
        result
    }

    /// How many more bytes may be held.
    pub(super) const fn room(&self) -> usize {
        self.meter.memory_limit().saturating_sub(self.kept)
    }

    /// Notes a solution of `presses`, and reports it if it is the best so far.
    #[inline]
    pub(super) fn found(&mut self, presses: u64) {
        if presses < self.fewest() {
            self.fewest = Some(presses);
            self.tell();
        }
    }

    /// The presses of the best solution so far.
    #[inline]
    pub(super) fn fewest(&self) -> u64 {
        self.fewest.unwrap_or(u64::MAX)
    }

    #[inline]
    fn tell(&mut self) {
        if let Some(report) = &mut self.report {
            report(&Progress { presses: self.fewest, nodes: self.meter.nodes() });
        }
    }
}
