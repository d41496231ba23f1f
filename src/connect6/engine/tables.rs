//! What the threads of a search share, and what a player may keep from turn to turn.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::transposition::TranspositionTable;
use crate::connect6::prover::DisproofCache;
use crate::core::meter::Meter;

/// The largest size of the threat search's table, in bytes. It is probed at every node, so it should
/// stay in the processor's cache.
const MAX_DISPROOF_BYTES: usize = 4 << 20;
/// The number of slots in the hash set of turns that threads are now searching. It is far more than
/// they mark at once, so that few collide.
const BUSY_SLOTS: usize = 1024;

/// The hash tables of a search. Stored values depend on the scorer, the level and the seed, so
/// searches that share tables must agree on those.
#[derive(Debug)]
pub(crate) struct Tables {
    pub(super) transpositions: TranspositionTable,
    pub(super) disproofs: DisproofCache,
    pub(super) busy: Box<BusyTurns>,
}

impl Tables {
    /// Empty tables of about `bytes` in all, or smaller ones if `meter` stops while they are cleared.
    pub(crate) fn new(bytes: usize, meter: &mut Meter) -> Self {
        Self {
            transpositions: TranspositionTable::new(bytes - bytes / 4, meter),
            disproofs: DisproofCache::new((bytes / 4).min(MAX_DISPROOF_BYTES)),
            busy: Box::new(BusyTurns([const { AtomicU64::new(0) }; BUSY_SLOTS])),
        }
    }
}

/// Simplified ABDADA: a hash set of the turns that some thread is searching now.
///
/// All threads walk the same tree. A thread that meets a busy turn defers it until the result is in
/// the transposition table, so the threads divide the work without waiting for each other. A hash
/// collision costs some repeated work, never a wrong result.
#[derive(Debug)]
pub(super) struct BusyTurns([AtomicU64; BUSY_SLOTS]);

impl BusyTurns {
    pub(super) fn contains(&self, key: u64) -> bool {
        self.0[key as usize % BUSY_SLOTS].load(Relaxed) == key
    }

    /// Runs `work`, and meanwhile marks the turn with the hash `key` as being searched.
    pub(super) fn during<T>(&self, key: u64, work: impl FnOnce() -> T) -> T {
        let slot = &self.0[key as usize % BUSY_SLOTS];
        slot.store(key, Relaxed);
        let result = work();
        slot.store(0, Relaxed);
        result
    }
}
