//! Tracks the length of the best solution so far, and sends progress reports to the user.

use std::cell::{Cell, RefCell};

use crate::core::meter::Meter;

/// The search nodes between two periodic progress reports. A round figure, of the order of 10 ms.
const NODES_BETWEEN_REPORTS: u64 = 1 << 22;

/// A progress report of a search or a generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The presses of the best solution so far, if there is one. For a
    /// [`Generator`](crate::flip::Generator), the most that any of its boards has needed so far.
    pub presses: Option<u64>,
    /// The nodes spent so far.
    pub nodes: u64,
}

/// Holds the press count of the best solution found so far for one board, and the user's progress
/// callback.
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

    /// The press count of the best solution so far, or `u64::MAX` if there is none: the upper bound
    /// for branch and bound.
    #[inline]
    pub(crate) fn fewest(&self) -> u64 {
        self.fewest.get().unwrap_or(u64::MAX)
    }

    /// Records that a solution with `presses` presses was found, and reports it if it is the best
    /// yet.
    #[inline]
    pub(crate) fn found(&self, presses: u64, meter: &Meter) {
        if presses < self.fewest() {
            self.announce(presses, meter);
        }
    }

    /// Stores `presses` as the best count and reports it, even if it is higher than the last one.
    pub(crate) fn announce(&self, presses: u64, meter: &Meter) {
        self.fewest.set(Some(presses));
        self.report(meter.nodes());
    }

    /// Sends a progress report if `NODES_BETWEEN_REPORTS` nodes have passed since the last one.
    /// Every long loop calls this with the number of nodes spent so far.
    #[inline]
    pub(crate) fn heartbeat(&self, nodes: u64) {
        if nodes - self.last_report.get() >= NODES_BETWEEN_REPORTS {
            self.report(nodes);
        }
    }

    /// Runs `search` on a subproblem with a tracker of its own. The subproblem's solutions are not
    /// reported to the user, but its node counts still trigger periodic reports.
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
