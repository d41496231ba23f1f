//! The priority queue of a best-first search: a short unsorted list at first, and then a radix
//! heap, whose many buckets would take longer to set up than a short search takes to run.

use std::hint::select_unpredictable;

use super::radix_heap::{Entry, RadixHeap};
use crate::Stop;
use crate::core::hash_index::Id;
use crate::core::meter::Meter;

/// The most entries that the unsorted list holds before the radix heap takes over. Each pop scans
/// the whole list, so it must be short.
const MAX_SHORT_LEN: usize = 48;

pub(super) struct OpenList {
    /// The queue while it is short: unsorted, one word per entry. From the top, a word has 32 bits
    /// of the key, 16 of the heuristic estimate, and 16 of the state id's complement. So among
    /// equal keys the lowest estimate comes first, and then the newest state.
    short: Vec<u64>,
    /// The highest key popped from `short`.
    floor: u64,
    /// The radix heap. It permanently replaces the list `short` once that list is full or an entry
    /// is too large to pack into a word.
    heap: Option<Box<RadixHeap>>,
}

/// Decodes a queue entry from the word into which its key, heuristic estimate and id are packed.
const fn unpack(word: u64) -> Entry {
    Entry { key: word >> 32, estimate: (word >> 16) as u16, id: !(word as u16) as Id }
}

impl OpenList {
    pub(super) fn new() -> Self {
        Self { short: Vec::with_capacity(MAX_SHORT_LEN), floor: 0, heap: None }
    }

    /// The highest key that has been popped.
    #[inline]
    pub(super) fn floor(&self) -> u64 {
        self.heap.as_ref().map_or(self.floor, |heap| heap.floor())
    }

    /// Whether some entry is known to have the same key as the highest popped so far.
    #[inline]
    pub(super) fn has_ties(&self) -> bool {
        self.heap.as_ref().is_some_and(|heap| heap.has_ties())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry, meter: &mut Meter) -> Result<(), Stop> {
        if let Some(heap) = &mut self.heap {
            return heap.push(entry, meter);
        }
        let Entry { key, estimate, id } = entry;
        if self.short.len() == MAX_SHORT_LEN || key > u32::MAX.into() || id > u16::MAX.into() {
            return self.start_heap(entry, meter);
        }
        self.short.push(key << 32 | u64::from(estimate) << 16 | u64::from(!(id as u16)));
        Ok(())
    }

    /// Moves the unsorted list into a new radix heap, and then pushes `last`.
    #[cold]
    fn start_heap(&mut self, last: Entry, meter: &mut Meter) -> Result<(), Stop> {
        let heap = self.heap.insert(Box::new(RadixHeap::new(self.floor)));
        self.short.drain(..).map(unpack).chain([last]).try_for_each(|entry| heap.push(entry, meter))
    }

    /// Takes out an entry with the least key. After an error, the list must not be used again.
    #[inline(always)]
    pub(super) fn pop(&mut self, meter: &mut Meter) -> Result<Option<(u64, Id)>, Stop> {
        if let Some(heap) = &mut self.heap {
            return heap.pop(meter);
        }
        if self.short.is_empty() {
            return Ok(None);
        }
        // A branchless linear scan is faster than a binary heap of this size.
        let mut least = (u64::MAX, 0);
        for (at, &word) in self.short.iter().enumerate() {
            least = select_unpredictable(word < least.0, (word, at), least);
        }
        let Entry { key, id, .. } = unpack(self.short.swap_remove(least.1));
        self.floor = self.floor.max(key);
        Ok(Some((key, id)))
    }
}
