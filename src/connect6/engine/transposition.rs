//! The transposition table, which all threads share without locks.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use crate::connect6::model::Turn;
use crate::core::meter::Meter;

/// Whether a stored value is a lower bound on the true value, an upper bound, or exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) value: i32,
    pub(super) bound: Bound,
    /// The depth of the search that gave the value, from 0 to [`Entry::ANY_DEPTH`].
    pub(super) depth: i32,
    pub(super) turn: Option<Turn>,
}

/// The 18-bit code that stands for no turn in a packed entry.
const NO_TURN: u32 = (1 << 18) - 1;

impl Entry {
    /// The greatest depth that fits an entry. It marks a value that holds at every depth.
    pub(super) const ANY_DEPTH: i32 = (1 << 12) - 1;

    fn pack(self) -> u64 {
        let turn = self.turn.map_or(NO_TURN, Turn::code);
        let low = turn << 14 | (self.depth as u32) << 2 | self.bound as u32;
        u64::from(self.value.cast_unsigned()) << 32 | u64::from(low)
    }

    fn unpack(bits: u64) -> Option<Self> {
        let bound =
            [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)][bits as usize % 4]?;
        let turn = bits as u32 >> 14;
        Some(Self {
            value: (bits >> 32) as i32,
            bound,
            depth: (bits >> 2) as i32 & Self::ANY_DEPTH,
            turn: (turn != NO_TURN).then(|| Turn::from_code(turn)),
        })
    }
}

/// One entry under Hyatt's lockless hashing. The hash key is stored XORed with the packed entry, so
/// a slot that two threads have each half written matches no position. The key's lowest byte is
/// replaced by the age of the entry.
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

/// A two-tier table: each bucket has a depth-preferred slot and an always-replace slot.
#[derive(Debug)]
pub(super) struct TranspositionTable {
    buckets: Vec<[Slot; 2]>,
    age: AtomicU8,
}

impl TranspositionTable {
    pub(super) const BYTES_PER_ENTRY: usize = size_of::<Slot>();

    /// A table of at most `bytes`. It is cleared in steps, and if `meter` stops in between, the
    /// table keeps the size that it has reached.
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
                return Self { buckets, age: AtomicU8::new(0) };
            }
        }
    }

    /// Advances the table's age, so that entries of earlier searches are replaced however deep they are.
    pub(super) fn begin_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[Slot; 2] {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub(super) fn probe(&self, key: u64) -> Option<Entry> {
        let mut stored = self.bucket(key).iter().filter_map(Slot::read);
        stored.find(|&(tag, _)| tag >> 8 == key >> 8).map(|(_, entry)| entry)
    }

    #[inline]
    pub(super) fn store(&self, key: u64, entry: Entry) {
        let [deepest, latest] = self.bucket(key);
        let tag = key & !0xff | u64::from(self.age.load(Relaxed));
        let is_deepest = deepest.read().is_none_or(|(old_tag, old)| {
            old_tag == tag || old_tag as u8 != tag as u8 || entry.depth >= old.depth
        });
        let slot = if is_deepest { deepest } else { latest };
        slot.bits.store(entry.pack(), Relaxed);
        slot.check.store(tag ^ entry.pack(), Relaxed);
    }
}
