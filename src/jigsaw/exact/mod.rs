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
mod restarts;
mod schedule;
mod seek;
mod sweep;
mod symmetry;
mod tally;
mod team;
mod walker;

pub(super) use self::listing::Listing;
pub(super) use self::seek::Seek;
pub(super) use self::tally::count;
use super::impossible::Impossible;
use crate::Stop;
use crate::core::meter::Meter;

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
