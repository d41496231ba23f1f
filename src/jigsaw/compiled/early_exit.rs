//! How preprocessing can end before a search starts, and how often it polls the limits.

use crate::Stop;
use crate::jigsaw::model::Impossible;

/// The work that preprocessing reports to `Meter::poll` for each piece, edge or cell, in steps of a
/// few nanoseconds. It is a generous round value, since any item may cause a page fault in a large
/// table.
pub(crate) const ITEM_STEPS: usize = 32;

/// Why a solver ends without a result: the puzzle is proved unsolvable, or a limit was reached.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum EarlyExit {
    #[error(transparent)]
    Unsolvable(#[from] Impossible),
    #[error(transparent)]
    Stopped(#[from] Stop),
}
