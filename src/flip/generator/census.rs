//! Enumerates the boards of a small ruleset by BFS. The generator switches to this once random
//! sampling has used as many nodes as the BFS would.

use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Ruleset;
use crate::flip::solve::bfs;
use crate::flip::solve::progress::Tracker;

const NODES_PER_BOARD: u64 = 4;

pub(super) struct Census {
    most_presses: u64,
    /// The meter's count at which it is taken. `None` afterwards.
    due: Option<u64>,
}

impl Census {
    /// A census of the boards that need up to `most_presses`.
    pub(super) fn new(rules: &Ruleset, most_presses: u64, meter: &Meter) -> Self {
        let sequences = (rules.button_count() + 1).saturating_pow(most_presses.min(64) as u32);
        let nodes = bfs::states(rules).min(sequences).saturating_mul(NODES_PER_BOARD);
        Self { most_presses, due: Some(meter.nodes().saturating_add(nodes)) }
    }

    /// How many boards need each number of presses. `None` before it is due, after it has been
    /// taken, and if it does not fit in memory.
    pub(super) fn take_if_due(
        &mut self,
        rules: &Ruleset,
        tracker: &Tracker<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Vec<u64>>, Stop> {
        if self.due.take_if(|due| meter.nodes() > *due).is_none() {
            return Ok(None);
        }
        match bfs::census(rules, self.most_presses, tracker, meter) {
            Err(Stop::Memory) => Ok(None),
            counts => counts.map(Some),
        }
    }
}
