//! How set-up ends before there is anything to search.

use crate::Stop;
use crate::jigsaw::model::Impossible;

/// The steps for which set-up polls the meter at each piece, edge or cell. Each may be the first to
/// touch a page of a large table.
pub(crate) const ITEM_STEPS: usize = 32;

/// Why there is nothing to search.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum EarlyExit {
    #[error(transparent)]
    Unsolvable(#[from] Impossible),
    #[error(transparent)]
    Stopped(#[from] Stop),
}
