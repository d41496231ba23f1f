//! The best solution so far, and progress reports.

use std::cell::{Cell, RefCell};

use crate::core::meter::Meter;

const NODES_BETWEEN_REPORTS: u64 = 1 << 22;

/// How a search is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The presses of the best solution so far, if there is one. For a
    /// [`Generator`](crate::flip::Generator), the most that any of its boards has needed so far.
    pub presses: Option<u64>,
    /// The nodes spent so far.
    pub nodes: u64,
}

/// Knows the presses of the best solution of one board so far, and calls the user back.
#[derive(Default)]
pub(crate) struct Tracker<'a> {
    report: Option<&'a dyn Fn(&Progress)>,
    fewest: Cell<Option<u64>>,
    last_report: Cell<u64>,
}

impl Tracker<'_> {
    /// Runs `search` with a tracker that calls `report`.
    pub(crate) fn reporting<T>(
        report: impl FnMut(&Progress),
        search: impl FnOnce(&Tracker<'_>) -> T,
    ) -> T {
        let report = RefCell::new(report);
        search(&Tracker { report: Some(&|now| report.borrow_mut()(now)), ..Tracker::default() })
    }

    /// The upper bound for branch and bound.
    #[inline]
    pub(crate) fn fewest(&self) -> u64 {
        self.fewest.get().unwrap_or(u64::MAX)
    }

    /// Notes a solution of `presses`, and reports it if it is the best so far.
    #[inline]
    pub(crate) fn found(&self, presses: u64, meter: &Meter) {
        if presses < self.fewest() {
            self.announce(presses, meter);
        }
    }

    /// Reports `presses`, whatever came before.
    pub(crate) fn announce(&self, presses: u64, meter: &Meter) {
        self.fewest.set(Some(presses));
        self.report(meter.nodes());
    }

    /// Reports if the last report was long ago. Every long loop calls this with the meter's nodes.
    #[inline]
    pub(crate) fn heartbeat(&self, nodes: u64) {
        if nodes - self.last_report.get() >= NODES_BETWEEN_REPORTS {
            self.report(nodes);
        }
    }

    /// Runs a search for another problem, of which the user hears only the heartbeats.
    pub(crate) fn nested<T>(&self, search: impl FnOnce(&Tracker<'_>) -> T) -> T {
        Self::reporting(|now| self.heartbeat(now.nodes), search)
    }

    fn report(&self, nodes: u64) {
        self.last_report.set(nodes);
        if let Some(report) = self.report {
            report(&Progress { presses: self.fewest.get(), nodes });
        }
    }
}
