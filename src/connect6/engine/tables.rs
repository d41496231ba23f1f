//! What the threads of a search share, and what a player may keep from turn to turn.

use super::abdada::BusyTurns;
use super::transposition::TranspositionTable;
use crate::connect6::prover::DisproofCache;
use crate::core::meter::Meter;

const MAX_DISPROOF_BYTES: usize = 4 << 20;

/// Stored values depend on the scorer, the level and the seed, so searches that share tables must
/// agree on those.
#[derive(Debug)]
pub(crate) struct Tables {
    pub(super) transpositions: TranspositionTable,
    pub(super) disproofs: DisproofCache,
    pub(super) busy: Box<BusyTurns>,
}

impl Tables {
    /// Empty tables of about `bytes`, or smaller ones if `meter` stops their clearing.
    pub(crate) fn new(bytes: usize, meter: &mut Meter) -> Self {
        Self {
            transpositions: TranspositionTable::new(bytes - bytes / 4, meter),
            disproofs: DisproofCache::new((bytes / 4).min(MAX_DISPROOF_BYTES)),
            busy: Box::new(BusyTurns::new()),
        }
    }
}
