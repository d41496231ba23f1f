//! The state that the worker threads of one parallel search share: a node counter and a stop flag.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::Stop;

/// The most nodes that a worker counts before it adds them to the shared counter. A round figure;
/// much more frequent updates would make the threads contend for the counter's cache line.
const MAX_NODES_BETWEEN_REPORTS: u64 = 1024;

/// The total of nodes that the workers of one parallel search have reported, and the result of that
/// search once a worker has ended it.
#[derive(Debug, Default)]
pub(super) struct WorkerGroup {
    nodes: AtomicU64,
    ending: OnceLock<Result<(), Stop>>,
}

impl WorkerGroup {
    /// Sets the result of the search, which stops every worker. Only the first call has an effect.
    pub(super) fn end(&self, ending: Result<(), Stop>) {
        self.ending.get_or_init(|| ending);
    }

    pub(super) fn ending(&self) -> Option<Result<(), Stop>> {
        self.ending.get().copied()
    }
}

/// One worker's handle on its [`WorkerGroup`], with its local copy of the node counts.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) group: Arc<WorkerGroup>,
    nodes_between_reports: u64,
    /// The nodes that the solver call had spent before the workers started.
    earlier: u64,
    /// The nodes that this worker has added to the shared counter.
    reported: u64,
    /// The total node count of the other workers, as read from the shared counter when this worker
    /// last added to it.
    other_workers: u64,
}

impl Member {
    /// Joins `group`. `earlier` is the number of nodes searched before the workers started, and
    /// `share` is this worker's part of the node limit. A worker with a small share reports its
    /// node count more often, so that the group overshoots the limit by only a few percent.
    pub(super) fn new(group: &Arc<WorkerGroup>, earlier: u64, share: u64) -> Self {
        let nodes_between_reports = (share / 32).clamp(1, MAX_NODES_BETWEEN_REPORTS);
        let group = Arc::clone(group);
        Self { group, nodes_between_reports, earlier, reported: 0, other_workers: 0 }
    }

    /// The nodes that the solver call has spent outside this worker: before the workers started,
    /// and on other workers as of this worker's last update of the shared counter.
    pub(super) const fn others(&self) -> u64 {
        self.earlier.saturating_add(self.other_workers)
    }

    /// Takes this worker's total count of `nodes`, and adds the unreported ones to the shared
    /// counter once enough have built up. Returns a reason to stop if any worker has ended the
    /// search.
    pub(super) fn sync(&mut self, nodes: u64) -> Option<Stop> {
        let unreported = nodes - self.reported;
        if unreported >= self.nodes_between_reports {
            self.other_workers =
                self.group.nodes.fetch_add(unreported, Ordering::Relaxed) - self.reported;
            self.reported = nodes;
        }
        self.group.ending().map(|ending| ending.err().unwrap_or(Stop::Cancelled))
    }
}
