//! What the two depth-first searches have in common.

use std::fmt::Debug;

use super::plan::Path;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::Choice;

/// Why a search handed control back. It can be resumed after any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// It reached its last step.
    Found,
    /// It has met everything.
    Exhausted,
    /// It has worked for a fraction of a millisecond.
    Paused,
}

/// A search that meets every way to follow a [`Plan`](super::plan::Plan) once.
pub(super) trait Engine: Debug + Send + Sync {
    /// Starts afresh, with the first steps filled as in `prefix`.
    fn begin(&mut self, prefix: &[Choice]);

    /// Searches on, and tells `meter` how many pieces it lays.
    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop>;

    /// The path that was just [found](Halt::Found).
    fn path(&self) -> Path;

    /// The longest path so far.
    fn fullest(&self) -> &Path;
}

/// How much an engine may do before it pauses: about as many nodes.
pub(super) fn slice(meter: &Meter) -> usize {
    const SLICE: u64 = 1 << 13;
    meter.nodes_left().map_or(SLICE, |left| left.saturating_add(1).min(SLICE)) as usize
}

/// Counts the `nodes` of a run. The limits are read at every pause, however few the nodes were.
pub(super) fn report(halt: Halt, nodes: usize, meter: &mut Meter) -> Result<Halt, Stop> {
    meter.spend(nodes as u64)?;
    if halt == Halt::Paused {
        meter.check()?;
    }
    Ok(halt)
}
