//! The fast search for small, hard puzzles. It walks the same tree as the
//! [`Walker`](super::walker::Walker), but hundreds of states at a time.

mod estimate;
mod kernel;
mod program;
mod search;
mod stock;
mod table;

use std::sync::Arc;

use self::kernel::{Kernel, Pick};
use self::program::MAX_STATE_BYTES;
pub(super) use self::program::Program;
use self::search::{BATCH, Search};
use super::engine::Engine;
use crate::Stop;
use crate::meter::Meter;

impl Program {
    pub(super) fn engine(self: &Arc<Self>) -> Box<dyn Engine> {
        match self.start.len() {
            16 => Box::new(Search::<16>::new(self)),
            32 => Box::new(Search::<32>::new(self)),
            64 => Box::new(Search::<64>::new(self)),
            _ => Box::new(Search::<MAX_STATE_BYTES>::new(self)),
        }
    }

    /// The most that an [`engine`](Self::engine) allocates.
    pub(super) fn engine_bytes(&self) -> usize {
        let states: usize =
            (0..self.stages.len()).map(|s| Kernel::new(self, s).most_picks(BATCH)).sum();
        states * (self.start.len() + size_of::<Pick>())
    }

    /// About how many nodes the whole search has, judging by `sample` states a step.
    pub(super) fn estimate(&self, sample: usize, meter: &mut Meter) -> Result<f64, Stop> {
        match self.start.len() {
            16 => estimate::nodes::<16>(self, sample, meter),
            32 => estimate::nodes::<32>(self, sample, meter),
            64 => estimate::nodes::<64>(self, sample, meter),
            _ => estimate::nodes::<MAX_STATE_BYTES>(self, sample, meter),
        }
    }
}
