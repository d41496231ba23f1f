//! What every search of one solver call shares: the meter, the random numbers, the best press count
//! so far, and the user's progress callback.

use std::mem;

use crate::Limits;
use crate::core::meter::Meter;
use crate::core::random::Random;

/// The number of search nodes between two periodic progress reports: about 10 ms of search.
const NODES_BETWEEN_REPORTS: u64 = 1 << 22;

/// A progress report of a search or a generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The number of presses in the best solution so far, if there is one. For a
    /// [`Generator`](crate::flip::Generator), the most presses that any of its boards has needed so
    /// far.
    pub presses: Option<u64>,
    /// The search nodes (units of work) spent so far.
    pub nodes: u64,
}

/// The state of one running call of a solver or generator. A function that reports no progress is
/// passed only the `meter`, not the whole job.
pub(crate) struct Job<'a> {
    pub(crate) meter: Meter,
    /// The random number generator of the search. A solver seeds it anew for each board.
    pub(crate) random: Random,
    /// The press count of the best solution so far, or `u64::MAX` if there is none: the upper bound
    /// for branch and bound.
    pub(crate) fewest: u64,
    /// Whether `fewest` belongs to a subproblem, whose solutions are not reported.
    is_nested: bool,
    last_report: Progress,
    report: Box<dyn FnMut(&Progress) + 'a>,
}

impl<'a> Job<'a> {
    pub(crate) fn start(limits: &Limits, report: impl FnMut(&Progress) + 'a) -> Self {
        Self {
            meter: Meter::start(limits),
            random: Random::new(0),
            fewest: u64::MAX,
            is_nested: false,
            last_report: Progress { presses: None, nodes: 0 },
            report: Box::new(report),
        }
    }

    /// Records that a solution with `presses` presses was found, and reports it if it is the best
    /// yet.
    #[inline]
    pub(crate) fn found(&mut self, presses: u64) {
        if presses < self.fewest && !self.is_nested {
            self.announce(presses);
        }
        self.fewest = self.fewest.min(presses);
    }

    /// Sends a progress report with the press count `presses`, even if that is higher than the
    /// count last reported.
    pub(crate) fn announce(&mut self, presses: u64) {
        self.last_report = Progress { presses: Some(presses), nodes: self.meter.nodes() };
        (self.report)(&self.last_report);
    }

    /// Sends a progress report if `NODES_BETWEEN_REPORTS` nodes have passed since the last one.
    /// Every long loop calls this.
    #[inline]
    pub(crate) fn heartbeat(&mut self) {
        self.heartbeat_with(0);
    }

    /// As [`heartbeat`](Self::heartbeat), counting `pending` nodes that another meter has spent and
    /// that will be charged to this one.
    #[inline]
    pub(crate) fn heartbeat_with(&mut self, pending: u64) {
        let nodes = self.meter.nodes() + pending;
        if nodes - self.last_report.nodes >= NODES_BETWEEN_REPORTS {
            self.last_report.nodes = nodes;
            (self.report)(&self.last_report);
        }
    }

    /// Runs `work`, and then refunds all the memory that it charged, as [`Meter::scoped`] does.
    pub(crate) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let bytes_left = self.meter.bytes_left();
        let result = work(self);
        self.meter.refund(bytes_left - self.meter.bytes_left());
        result
    }

    /// Runs `search` on a subproblem, and refunds its memory as [`scoped`](Self::scoped) does. The
    /// search starts with no best solution. Its solutions are not reported, but periodic progress
    /// reports go on. `random` is restored afterwards.
    pub(crate) fn nested<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let random = self.random.clone();
        let fewest = mem::replace(&mut self.fewest, u64::MAX);
        let is_nested = mem::replace(&mut self.is_nested, true);
        let result = self.scoped(search);
        self.random = random;
        self.fewest = fewest;
        self.is_nested = is_nested;
        result
    }
}
