//! A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990): a priority queue for keys that mostly
//! rise.
//!
//! Keys are read as digits of six bits. An entry lies in the bucket for the highest digit in which
//! its key differs from the floor, which is the highest key popped so far. When the floor rises,
//! only one bucket is sorted into lower ones. Among the entries at the floor the lowest estimate
//! comes first, and then the latest, which leads A\* straight on towards the goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use crate::Stop;
use crate::core::hash_index::Id;
use crate::core::meter::Meter;

const DIGIT_BITS: u32 = 6;
const RADIX: usize = 1 << DIGIT_BITS;
/// The largest capacity, in entries, that an emptied bucket keeps for reuse. A larger bucket is
/// freed. The figure is a round one.
const MAX_IDLE_ENTRIES: usize = 256;

/// The queued state `id`, with its priority.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) key: u64,
    pub(super) id: Id,
    /// The heuristic estimate, saturated to 16 bits. It only breaks ties among equal keys.
    pub(super) estimate: u16,
}

impl Entry {
    #[inline(always)]
    pub(super) fn new(key: u64, estimate: u64, id: Id) -> Self {
        Self { key, id, estimate: estimate.min(u16::MAX.into()) as u16 }
    }
}

/// One radix heap bucket for each value of a six-bit digit, with a bitmask of the buckets that are
/// not empty.
struct Buckets<T> {
    lists: [Vec<T>; RADIX],
    occupied: u64,
}

impl<T> Buckets<T> {
    const fn new() -> Self {
        Self { lists: [const { Vec::new() }; RADIX], occupied: 0 }
    }

    #[inline(always)]
    fn push(&mut self, digit: usize, item: T, meter: &mut Meter) -> Result<(), Stop> {
        let list = &mut self.lists[digit % RADIX];
        meter.reserve(list, 1)?;
        list.push(item);
        self.occupied |= 1 << (digit % RADIX);
        Ok(())
    }

    /// Pops the newest item of the lowest bucket that is not empty.
    #[inline]
    fn pop(&mut self) -> Option<T> {
        let digit = self.occupied.trailing_zeros();
        let list = self.lists.get_mut(digit as usize)?;
        self.occupied ^= u64::from(list.len() == 1) << digit;
        list.pop()
    }
}

pub(super) struct RadixHeap {
    floor: u64,
    /// The entries with keys above `floor`, the highest key popped so far. There is a set of
    /// buckets for each digit position, least significant first, added as keys need them.
    above: Vec<Buckets<Entry>>,
    /// The entries whose key equals `floor`, the highest key popped so far, bucketed by their
    /// heuristic estimates. Estimates of 63 or more share the last bucket.
    ties: Buckets<Id>,
    /// The entries with keys below the highest key popped so far, which only an inconsistent
    /// heuristic produces.
    below: BinaryHeap<(Reverse<u64>, Id)>,
}

impl RadixHeap {
    pub(super) const fn new(floor: u64) -> Self {
        Self { floor, above: Vec::new(), ties: Buckets::new(), below: BinaryHeap::new() }
    }

    pub(super) const fn floor(&self) -> u64 {
        self.floor
    }

    /// Whether some entry's key equals the highest key popped so far, so that the next pop will not
    /// return a higher one.
    #[inline]
    pub(super) const fn has_ties(&self) -> bool {
        self.ties.occupied != 0
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry, meter: &mut Meter) -> Result<(), Stop> {
        if entry.key < self.floor {
            return self.push_below(entry.key, entry.id, meter);
        }
        self.insert(entry, meter)
    }

    #[inline(always)]
    fn insert(&mut self, entry: Entry, meter: &mut Meter) -> Result<(), Stop> {
        let Some(bit) = (entry.key ^ self.floor).checked_ilog2() else {
            return self.ties.push(usize::from(entry.estimate).min(RADIX - 1), entry.id, meter);
        };
        let place = bit / DIGIT_BITS;
        if self.above.len() <= place as usize {
            self.above.resize_with(place as usize + 1, Buckets::new);
        }
        self.above[place as usize].push((entry.key >> (place * DIGIT_BITS)) as usize, entry, meter)
    }

    fn push_below(&mut self, key: u64, id: Id, meter: &mut Meter) -> Result<(), Stop> {
        if self.below.len() == self.below.capacity() {
            let more = self.below.len() + 1;
            meter.charge(more * size_of::<(u64, Id)>())?;
            self.below.reserve_exact(more);
        }
        self.below.push((Reverse(key), id));
        Ok(())
    }

    /// Takes out an entry with the least key. After an error, the heap must not be used again.
    #[inline]
    pub(super) fn pop(&mut self, meter: &mut Meter) -> Result<Option<(u64, Id)>, Stop> {
        if !self.below.is_empty() {
            return Ok(self.below.pop().map(|(Reverse(key), id)| (key, id)));
        }
        if self.ties.occupied == 0 {
            self.raise_floor(meter)?;
        }
        Ok(self.ties.pop().map(|id| (self.floor, id)))
    }

    fn raise_floor(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let Some(place) = self.above.iter().position(|buckets| buckets.occupied != 0) else {
            return Ok(());
        };
        let digit = self.above[place].occupied.trailing_zeros() as usize;
        self.above[place].occupied ^= 1 << digit;
        let mut lowest = mem::take(&mut self.above[place].lists[digit]);
        self.floor = lowest.iter().fold(u64::MAX, |least, entry| least.min(entry.key));
        for entry in lowest.drain(..) {
            meter.poll(1)?;
            self.insert(entry, meter)?;
        }
        if lowest.capacity() > MAX_IDLE_ENTRIES {
            meter.free(lowest);
        } else {
            self.above[place].lists[digit] = lowest;
        }
        Ok(())
    }
}
