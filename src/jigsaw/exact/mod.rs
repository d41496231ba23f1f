//! The exact search.

mod batch;
mod census;
mod engine;
mod finds;
mod fullest;
mod heap;
mod index;
mod labels;
mod links;
mod listing;
mod order;
mod plan;
mod planner;
mod progress;
mod restarts;
mod schedule;
mod seek;
mod shard;
mod solutions;
mod solver;
mod sweep;
mod symmetry;
mod tally;
mod team;
mod walker;

use self::listing::Listing;
pub use self::progress::Progress;
pub(super) use self::seek::Seek;
pub use self::shard::{Shard, ShardError};
pub use self::solutions::Solutions;
pub(crate) use self::solver::DEFAULT_LIMITS;
pub use self::solver::{Solver, solve};
use self::tally::count;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::Impossible;

/// Why there is nothing to search.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Setback {
    #[error(transparent)]
    Unsolvable(#[from] Impossible),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// Set-up looks at the limits after this many items. Each may be the first to touch several pages of
/// a large table, which takes microseconds.
const PACE: usize = 1 << 10;

/// Looks at the limits now and then, in a loop of set-up that is at item `number`.
#[inline]
pub(super) fn pace(meter: &mut Meter, number: usize) -> Result<(), Stop> {
    if number % PACE == PACE - 1 { meter.check() } else { Ok(()) }
}
