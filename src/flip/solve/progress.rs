//! The best solution so far, and progress reports.

use std::cell::Cell;

use crate::core::meter::Meter;

const NODES_BETWEEN_REPORTS: u64 = 1 << 22;

/// How a search is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The presses of the best solution so far, if there is one.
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

impl<'a> Tracker<'a> {
    pub(crate) fn reporting_to(report: &'a dyn Fn(&Progress)) -> Self {
        Self { report: Some(report), ..Self::default() }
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
            self.fewest.set(Some(presses));
            self.report(meter);
        }
    }

    /// Reports if the last report was long ago. Every long loop calls this.
    #[inline]
    pub(crate) fn heartbeat(&self, meter: &Meter) {
        if meter.nodes() - self.last_report.get() >= NODES_BETWEEN_REPORTS {
            self.report(meter);
        }
    }

    #[inline]
    fn report(&self, meter: &Meter) {
        self.last_report.set(meter.nodes());
        if let Some(report) = self.report {
            report(&Progress { presses: self.fewest.get(), nodes: meter.nodes() });
        }
    }
}
