//! The threat search's transposition table. It stores the positions in which no win was found, each
//! with the depth budget that was searched.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The mask of the low bits of a slot, which hold the depth budget. The other bits hold the top of
/// the position's hash key.
const BUDGET_BITS: u64 = 0xfff;

/// A lock-free, always-replace transposition table of failed threat searches. Clones share one
/// table, also between threads.
#[derive(Clone, Debug)]
pub(crate) struct DisproofCache(Arc<[AtomicU64]>);

impl DisproofCache {
    /// The depth budget that is stored for a position that has no win at any depth.
    pub(super) const ANY_BUDGET: u16 = BUDGET_BITS as u16;

    pub(crate) fn new(bytes: usize) -> Self {
        let slots = 1_usize << (bytes / size_of::<AtomicU64>()).max(1).ilog2();
        Self((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    /// The depth budget with which the position `key` was searched without a win, if the table has
    /// it.
    #[inline]
    pub(super) fn budget_tried(&self, key: u64) -> Option<u16> {
        let stored = self.slot(key).load(Relaxed);
        ((stored ^ key) & !BUDGET_BITS == 0).then_some((stored & BUDGET_BITS) as u16)
    }

    #[inline]
    pub(super) fn store(&self, key: u64, budget: u16) {
        self.slot(key).store(key & !BUDGET_BITS | u64::from(budget), Relaxed);
    }
}
