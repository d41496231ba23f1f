//! What the meters of threads that work together tell each other.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::Stop;

/// Reporting more often would make the threads fight over one cache line.
const MAX_NODES_BETWEEN_REPORTS: u64 = 1024;

/// The nodes that the workers have reported, and how their work ended.
#[derive(Debug, Default)]
pub(super) struct Team {
    nodes: AtomicU64,
    ending: OnceLock<Result<(), Stop>>,
}

impl Team {
    /// Stops every worker. Only the first ending counts.
    pub(super) fn end(&self, ending: Result<(), Stop>) {
        self.ending.get_or_init(|| ending);
    }

    pub(super) fn ending(&self) -> Option<Result<(), Stop>> {
        self.ending.get().copied()
    }
}

/// One worker's view of its team.
#[derive(Clone, Debug)]
pub(super) struct Member {
    team: Arc<Team>,
    nodes_between_reports: u64,
    /// The nodes of the call before the team began.
    earlier: u64,
    reported: u64,
    teammates: u64,
}

impl Member {
    /// A worker whose `share` of the node limit is small reports often, so that the limit holds.
    pub(super) fn new(team: &Arc<Team>, earlier: u64, share: u64) -> Self {
        let nodes_between_reports = (share / 32).clamp(1, MAX_NODES_BETWEEN_REPORTS);
        Self { team: Arc::clone(team), nodes_between_reports, earlier, reported: 0, teammates: 0 }
    }

    pub(super) fn team(&self) -> &Team {
        &self.team
    }

    /// The nodes of the call that this worker did not spend, as of its last report.
    pub(super) const fn others(&self) -> u64 {
        self.earlier.saturating_add(self.teammates)
    }

    /// Reports the worker's `nodes` if that is due, and says why it must stop, if it must.
    pub(super) fn sync(&mut self, nodes: u64) -> Option<Stop> {
        let unreported = nodes - self.reported;
        if unreported >= self.nodes_between_reports {
            self.teammates =
                self.team.nodes.fetch_add(unreported, Ordering::Relaxed) - self.reported;
            self.reported = nodes;
        }
        self.team.ending().map(|ending| ending.err().unwrap_or(Stop::Cancelled))
    }
}
