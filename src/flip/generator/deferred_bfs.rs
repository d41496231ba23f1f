//! Counts the boards of a small ruleset by BFS. The generator switches to this once random sampling
//! has used as many nodes as the BFS would.

use crate::Stop;
use crate::flip::model::Ruleset;
use crate::flip::solve::bfs;
use crate::flip::solve::job::Job;

/// The estimated cost of the BFS, in nodes for each board that it visits.
const NODES_PER_BOARD: u64 = 4;

/// A BFS over all boards that runs at most once, when the generator has spent as many search nodes
/// as the BFS is estimated to cost.
pub(super) struct DeferredBfs<'a> {
    rules: &'a Ruleset,
    most_presses: u64,
    /// The meter's node count beyond which the BFS runs, or `None` once it has run.
    due: Option<u64>,
}

impl<'a> DeferredBfs<'a> {
    /// Schedules a BFS over the boards that need up to `most_presses` presses.
    pub(super) fn new(rules: &'a Ruleset, most_presses: u64, job: &Job<'_>) -> Self {
        let sequences = (rules.button_count() + 1).saturating_pow(most_presses.min(64) as u32);
        let nodes = bfs::states(rules).min(sequences).saturating_mul(NODES_PER_BOARD);
        Self { rules, most_presses, due: Some(job.meter.nodes().saturating_add(nodes)) }
    }

    /// Runs the BFS if the generator has spent enough nodes for it to be due. Entry `n` of the
    /// result is the number of boards whose shortest solution has `n` presses. Returns `None` if
    /// the BFS is not yet due, has already run, or does not fit in memory.
    pub(super) fn run_if_due(&mut self, job: &mut Job<'_>) -> Result<Option<Vec<u64>>, Stop> {
        if self.due.take_if(|due| job.meter.nodes() > *due).is_none() {
            return Ok(None);
        }
        match bfs::count_by_depth(self.rules, self.most_presses, job) {
            Err(Stop::Memory) => Ok(None),
            counts => counts.map(Some),
        }
    }
}
