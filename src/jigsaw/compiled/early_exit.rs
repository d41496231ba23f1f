//! The reasons why a solver ends without a result, and the unit of work that paces its checks for a
//! timeout or cancellation during preprocessing.

use crate::Stop;
use crate::jigsaw::model::Impossible;

/// The work that is reported to `Meter::poll` for preprocessing one piece, edge or cell, in steps
/// of a few nanoseconds. It paces the checks for a timeout or cancellation. The estimate is
/// deliberately high, since any item may cause a page fault in a large table.
pub(crate) const ITEM_STEPS: usize = 32;

/// Why a solver ends without a result: the puzzle is proved unsolvable, or a limit was reached.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum EarlyExit {
    #[error(transparent)]
    Unsolvable(#[from] Impossible),
    #[error(transparent)]
    Stopped(#[from] Stop),
}
