//! The transposition table, which all threads share without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::connect6::model::point::Turn;
use crate::core::meter::Meter;

/// How a stored value relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    AtLeast = 1,
    AtMost = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) value: i32,
    pub(super) bound: Bound,
    /// From 0 to [`Entry::ANY_DEPTH`].
    pub(super) depth: i32,
    pub(super) turn: Option<Turn>,
}

const NO_TURN: u32 = (1 << 18) - 1;

impl Entry {
    pub(super) const ANY_DEPTH: i32 = (1 << 12) - 1;

    fn pack(self) -> u64 {
        let turn = self.turn.map_or(NO_TURN, Turn::code);
        let low = turn << 14 | (self.depth as u32) << 2 | self.bound as u32;
        u64::from(self.value.cast_unsigned()) << 32 | u64::from(low)
    }

    fn unpack(bits: u64) -> Option<Self> {
        let bound = [None, Some(Bound::AtLeast), Some(Bound::AtMost), Some(Bound::Exact)]
            [bits as usize % 4]?;
        let turn = bits as u32 >> 14;
        Some(Self {
            value: (bits >> 32) as i32,
            bound,
            depth: (bits >> 2) as i32 & Self::ANY_DEPTH,
            turn: (turn != NO_TURN).then(|| Turn::from_code(turn)),
        })
    }
}

/// The key is stored mixed with the entry, so that halves of two racing writes match no position.
#[derive(Debug, Default)]
struct Slot {
    check: AtomicU64,
    bits: AtomicU64,
}

impl Slot {
    fn read(&self) -> Option<(u64, Entry)> {
        let bits = self.bits.load(Relaxed);
        Some((self.check.load(Relaxed) ^ bits, Entry::unpack(bits)?))
    }
}

/// Each bucket has a slot for the deepest entry and one for the latest.
#[derive(Debug)]
pub(super) struct TranspositionTable(Vec<[Slot; 2]>);

impl TranspositionTable {
    pub(super) const BYTES_PER_ENTRY: usize = size_of::<Slot>();

    /// A table of at most `bytes`. It is cleared in steps, and ends where `meter` says to stop.
    pub(super) fn new(bytes: usize, meter: &mut Meter) -> Self {
        const STEP: usize = 4096;
        let mut wanted = (bytes / size_of::<[Slot; 2]>()).max(1);
        let mut buckets = Vec::new();
        while buckets.try_reserve_exact(wanted).is_err() && wanted > 1 {
            wanted /= 2;
        }
        loop {
            buckets.resize_with(wanted.min(buckets.len() + STEP), Default::default);
            if buckets.len() == wanted || meter.check().is_err() {
                return Self(buckets);
            }
        }
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[Slot; 2] {
        &self.0[((u128::from(key) * self.0.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let mut stored = self.bucket(key).iter().filter_map(Slot::read);
        stored.find(|&(owner, _)| owner == key).map(|(_, entry)| entry)
    }

    #[inline]
    pub(super) fn put(&self, key: u64, entry: Entry) {
        let [deepest, latest] = self.bucket(key);
        let is_deepest =
            deepest.read().is_none_or(|(owner, old)| owner == key || entry.depth >= old.depth);
        let slot = if is_deepest { deepest } else { latest };
        slot.bits.store(entry.pack(), Relaxed);
        slot.check.store(key ^ entry.pack(), Relaxed);
    }
}
