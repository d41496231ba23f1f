//! A hash index from states to their ids, in the manner of a Swiss table.
//!
//! A bucket is one cache line of seven slots, and a full bucket spills into the next. Its control
//! word holds a byte of the hash in each slot, so a few operations on it (SWAR) show that a state
//! is new. Unlike `hashbrown`, it can prefetch a bucket, which saves a large search a third of its
//! time.
//!
//! Slots hold 32 bits of the hash, so growing reads no state. A large index is split into shards
//! that double one at a time, since one large rehash would stall a cancel.

use super::limits::Stop;
use super::meter::Meter;

/// The slots in a bucket. Seven slots of 8 bytes and the control word fill a 64-byte cache line.
const LANES: usize = 7;
/// The maximum load: a shard grows when it holds this many states per bucket on average.
const LOAD: usize = 5;
/// A word with the lowest bit of each byte set. Multiplying a byte by it broadcasts the byte.
const LOW_BITS: u64 = u64::MAX / 255;

/// The number of buckets in a new index: enough for 80 states, so that the shortest searches never
/// rehash.
const FIRST_BUCKETS: usize = 16;
/// A full index with fewer buckets than this grows fourfold instead of doubling, since rehashing
/// takes much of the time of a short search.
const MAX_QUADRUPLED_BUCKETS: usize = 1 << 12;
/// An index with this many buckets is split into shards instead of doubled. Rehashing that many
/// takes about a millisecond.
const MAX_UNSHARDED_BUCKETS: usize = 1 << 13;
/// The number of shards into which a large index is split: one for each value of the hash's top
/// byte.
const SHARDS: usize = 256;

/// The id of a stored state: its position in the order of insertion.
pub(crate) type Id = u32;

#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    id: Id,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    /// One byte for each slot in use, from the lowest byte up, with seven bits of that slot's hash.
    /// The highest byte counts the slots in use.
    control: u64,
    slots: [Slot; LANES],
}

impl Bucket {
    #[inline]
    const fn len(&self) -> usize {
        (self.control >> (8 * LANES)) as usize
    }

    /// The tag of `hash` in a control word: seven bits of the hash, and a top bit that marks the
    /// slot as used.
    #[inline]
    const fn control_byte(hash: u32) -> u64 {
        ((hash >> 17) as u8 | 0x80) as u64
    }

    #[inline(always)]
    fn find(&self, hash: u32, is_same: impl Fn(Id) -> bool) -> Option<Id> {
        // The SWAR test for zero bytes sets the top bit of each byte that equals the tag of `hash`.
        // It has rare false positives, but only among the slots in use.
        let difference = self.control ^ (Self::control_byte(hash) * LOW_BITS);
        let mut matches = difference.wrapping_sub(LOW_BITS) & !difference & (LOW_BITS << 7);
        while matches != 0 {
            let slot = self.slots[matches.trailing_zeros() as usize / 8];
            if slot.hash == hash && is_same(slot.id) {
                return Some(slot.id);
            }
            matches &= matches - 1;
        }
        None
    }

    /// Adds `slot` unless the bucket is full, and says whether it did.
    #[inline(always)]
    fn push(&mut self, slot: Slot) -> bool {
        let lane = self.len();
        if lane < LANES {
            self.control += Self::control_byte(slot.hash) << (8 * lane) | 1 << (8 * LANES);
            self.slots[lane] = slot;
        }
        lane < LANES
    }
}

#[derive(Clone)]
struct Shard {
    /// The number of buckets is a power of two.
    buckets: Vec<Bucket>,
    /// How many more states the shard can take before it must grow.
    room: usize,
}

impl Shard {
    fn new(buckets: usize) -> Self {
        Self { buckets: vec![Bucket::default(); buckets], room: LOAD * buckets }
    }

    #[inline]
    const fn wrap(&self, at: usize) -> usize {
        at & (self.buckets.len() - 1)
    }

    /// Probes linearly for a state that has this hash and satisfies `is_same`. If there is none,
    /// returns the index of the first bucket with a free slot as the error.
    #[inline(always)]
    fn find(&self, hash: u32, is_same: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mut at = self.wrap(hash as usize);
        loop {
            if let Some(id) = self.buckets[at].find(hash, &is_same) {
                return Ok(id);
            } else if self.buckets[at].len() < LANES {
                return Err(at);
            }
            at = self.wrap(at + 1);
        }
    }

    /// Adds `slot` to the first bucket from `at` on that has room.
    #[inline(always)]
    fn insert(&mut self, mut at: usize, slot: Slot) {
        while !self.buckets[at].push(slot) {
            at = self.wrap(at + 1);
        }
        self.room -= 1;
    }
}

#[derive(Clone)]
pub(crate) struct HashIndex {
    shards: Vec<Shard>,
}

impl HashIndex {
    pub(crate) fn new() -> Self {
        Self { shards: vec![Shard::new(FIRST_BUCKETS)] }
    }

    /// Builds the index of distinct states from their hashes, which are in the order of their ids.
    pub(crate) fn of_distinct(hashes: impl ExactSizeIterator<Item = u32>) -> Self {
        let mut index =
            Self { shards: vec![Shard::new((hashes.len() / LOAD + 1).next_power_of_two())] };
        hashes.zip(0..).for_each(|(hash, id)| index.insert(Slot { hash, id }));
        index
    }

    #[inline]
    fn shard_of(&self, hash: u32) -> usize {
        (hash >> 24) as usize & (self.shards.len() - 1)
    }

    /// Reads the bucket where a look-up of `hash` starts, to bring it into the CPU cache. Pass the
    /// result to `black_box`, or the compiler removes the read.
    #[inline]
    pub(crate) fn prefetch(&self, hash: u32) -> u32 {
        let shard = &self.shards[self.shard_of(hash)];
        shard.buckets[shard.wrap(hash as usize)].control as u32
    }

    /// The id of the state that has this hash and satisfies `is_same`, if there is one.
    #[inline]
    pub(crate) fn find(&self, hash: u32, is_same: impl Fn(Id) -> bool) -> Option<Id> {
        self.shards[self.shard_of(hash)].find(hash, is_same).ok()
    }

    /// The id of the state that has this hash and satisfies `is_same`. If there is none,
    /// inserts `id` under the hash and returns `id`.
    #[inline(always)]
    pub(crate) fn find_or_insert(
        &mut self,
        hash: u32,
        id: Id,
        is_same: impl Fn(Id) -> bool,
        meter: &mut Meter,
    ) -> Result<Id, Stop> {
        let at = self.shard_of(hash);
        let shard = &mut self.shards[at];
        match shard.find(hash, is_same) {
            Ok(known) => return Ok(known),
            Err(bucket) if shard.room > 0 => shard.insert(bucket, Slot { hash, id }),
            Err(_) => {
                self.grow(at, meter)?;
                self.insert(Slot { hash, id });
            }
        }
        Ok(id)
    }

    #[inline(always)]
    fn insert(&mut self, slot: Slot) {
        let at = self.shard_of(slot.hash);
        let shard = &mut self.shards[at];
        shard.insert(shard.wrap(slot.hash as usize), slot);
    }

    #[cold]
    fn grow(&mut self, at: usize, meter: &mut Meter) -> Result<(), Stop> {
        let len = self.shards[at].buckets.len();
        let lens = match self.shards.len() {
            1 if len >= MAX_UNSHARDED_BUCKETS => self.shard_lens(),
            1 if len < MAX_QUADRUPLED_BUCKETS => vec![4 * len],
            _ => vec![2 * len],
        };
        let bytes = lens.iter().sum::<usize>() * size_of::<Bucket>();
        meter.check_fits(bytes)?;
        meter.charge(bytes - len * size_of::<Bucket>())?;
        let old: Vec<_> = self.shards.splice(at..=at, lens.into_iter().map(Shard::new)).collect();
        for bucket in &old[0].buckets {
            bucket.slots[..bucket.len()].iter().for_each(|&slot| self.insert(slot));
        }
        meter.check()
    }

    /// The number of buckets that each shard needs when the index is split into shards. The states
    /// of each shard are counted, since a poor hash function may send them all to a few shards.
    fn shard_lens(&self) -> Vec<usize> {
        let mut counts = [0_usize; SHARDS];
        let slots = self.shards[0].buckets.iter().flat_map(|bucket| &bucket.slots[..bucket.len()]);
        slots.for_each(|slot| counts[(slot.hash >> 24) as usize] += 1);
        counts.map(|count| (count * 3 / 2 / LOAD + 1).next_power_of_two()).to_vec()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn finds_every_state_after_a_split_however_uneven() {
        for mask in [u32::MAX, 0x0100_ffff] {
            let hash = |id: Id| id.wrapping_mul(0x9e37_79b9) & mask;
            let mut index = HashIndex::new();
            let mut meter = Meter::start(&Limits::new());
            for id in 0..120_000 {
                assert_eq!(index.find_or_insert(hash(id), id, |_| false, &mut meter), Ok(id));
            }
            assert_eq!(index.shards.len(), SHARDS);
            assert!((0..120_000).all(|id| index.find(hash(id), |other| other == id) == Some(id)));
        }
    }
}
