//! Simplified ABDADA: threads mark the turns that they are searching.
//!
//! All threads walk the same tree. One that meets a busy turn defers it until its result is in the
//! transposition table, and so they divide the work without waiting for each other.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 1024;

/// Only a hint: a collision costs some repeated work, never a wrong result.
#[derive(Debug)]
pub(super) struct BusyTurns([AtomicU64; SLOTS]);

impl BusyTurns {
    pub(super) const fn new() -> Self {
        Self([const { AtomicU64::new(0) }; SLOTS])
    }

    pub(super) fn contains(&self, key: u64) -> bool {
        self.0[key as usize % SLOTS].load(Relaxed) == key
    }

    /// Does `work` with `key` marked as busy.
    pub(super) fn during<T>(&self, key: u64, work: impl FnOnce() -> T) -> T {
        let slot = &self.0[key as usize % SLOTS];
        slot.store(key, Relaxed);
        let result = work();
        slot.store(0, Relaxed);
        result
    }
}
