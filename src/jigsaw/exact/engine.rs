//! The interface shared by the plain and the batched depth-first search.

use std::fmt::Debug;

use super::plan::Path;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::Choice;

/// Why a search returned to its caller. The search can be resumed after any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// The search has reached its goal depth: a full solution, unless a smaller depth was set.
    Found,
    /// The search has explored its whole tree, or a worker has nothing more to do.
    Exhausted,
    /// The search has used its work quantum, a fraction of a millisecond, and has more to do.
    Paused,
}

/// A resumable depth-first search that finds each solution of a [`Plan`](super::plan::Plan) once.
pub(super) trait Engine: Debug + Send + Sync {
    /// Restarts the search in the subtree whose first choices are `prefix`.
    fn begin(&mut self, prefix: &[Choice]);

    /// Resumes the search, and charges `meter` one node for each piece placed.
    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop>;

    /// The choices of the solution for which [`run`](Self::run) has just returned [`Halt::Found`].
    fn path(&self) -> Path;

    /// The deepest path that the search has reached so far.
    fn fullest(&self) -> &Path;
}

/// Calls `resume` until the search returns something other than a pause. Returns `true` for
/// [`Halt::Found`], and `false` if the search is exhausted.
pub(super) fn finds_next(mut resume: impl FnMut() -> Result<Halt, Stop>) -> Result<bool, Stop> {
    loop {
        match resume()? {
            Halt::Paused => {}
            halt => return Ok(halt == Halt::Found),
        }
    }
}

/// The work, roughly in nodes, that a search may do before it pauses. It exceeds the nodes that
/// `meter` has left by at most one, so that a node limit is noticed promptly.
pub(super) fn work_quantum(meter: &Meter) -> usize {
    /// The most nodes that a search visits between two pauses. They take a fraction of a
    /// millisecond.
    const MAX_QUANTUM: u64 = 1 << 13;
    meter.nodes_left().map_or(MAX_QUANTUM, |left| left.saturating_add(1).min(MAX_QUANTUM)) as usize
}

/// Charges `nodes` to `meter`, and returns `halt` unless a limit is reached. If `halt` is a pause,
/// it also checks the clock and the cancel token, since a search may run long on few nodes.
pub(super) fn charge_nodes(halt: Halt, nodes: usize, meter: &mut Meter) -> Result<Halt, Stop> {
    meter.spend(nodes as u64)?;
    if halt == Halt::Paused {
        meter.check()?;
    }
    Ok(halt)
}
