//! A hash index from states to their numbers, in the manner of a Swiss table.
//!
//! Slots come in buckets of eight, and a full bucket spills into the next. A control word holds a
//! byte of the hash in each slot, so a few operations on it (SWAR) show that a state is new. Unlike
//! `hashbrown`, it can prefetch a bucket, which makes a large search half as fast again.
//!
//! Slots hold 32 bits of the hash, so growing reads no state. A large index is split into shards
//! that double one at a time, since one large rehash would stall a cancel.

use std::mem;

use super::limits::Stop;
use super::meter::Meter;

const LANES: usize = 8;
/// The states that a bucket holds on average before its shard grows.
const LOAD: usize = 6;
const BUCKET_BYTES: usize = size_of::<u64>() + LANES * size_of::<Slot>();
const LOW_BITS: u64 = u64::MAX / 255;

const FIRST_BUCKETS: usize = 4;
/// An index of this size is split instead of doubled, which takes about a millisecond.
const MAX_UNSHARDED_BUCKETS: usize = 1 << 14;
const SHARDS: usize = 256;

/// The number of a state, in the order of arrival.
pub(crate) type Id = u32;

#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    id: Id,
}

#[derive(Clone)]
struct Shard {
    /// For each bucket, a byte for each slot in use, from the lowest up. Its top bit is set.
    controls: Vec<u64>,
    /// A power of two.
    buckets: Vec<[Slot; LANES]>,
    len: usize,
}

impl Shard {
    fn new(buckets: usize) -> Self {
        Self { controls: vec![0; buckets], buckets: vec![Default::default(); buckets], len: 0 }
    }

    #[inline]
    fn wrap(&self, at: usize) -> usize {
        at & (self.controls.len() - 1)
    }

    #[inline(always)]
    fn find_or_insert(&mut self, new: Slot, is_same: impl Fn(Id) -> bool) -> Id {
        let byte = u64::from((new.hash >> 17) as u8 | 0x80);
        let mut at = self.wrap(new.hash as usize);
        loop {
            let (control, bucket) = (&mut self.controls[at], &mut self.buckets[at]);
            // The top bit of each byte that equals `byte`, and rarely that of another in use.
            let difference = *control ^ (byte * LOW_BITS);
            let mut matches = difference.wrapping_sub(LOW_BITS) & !difference & (LOW_BITS << 7);
            while matches != 0 {
                let slot = bucket[matches.trailing_zeros() as usize / 8];
                if slot.hash == new.hash && is_same(slot.id) {
                    return slot.id;
                }
                matches &= matches - 1;
            }
            let lane = lanes_in_use(*control);
            if lane < LANES {
                (*control, bucket[lane]) = (*control | byte << (8 * lane), new);
                self.len += 1;
                return new.id;
            }
            at = self.wrap(at + 1);
        }
    }
}

#[inline]
const fn lanes_in_use(control: u64) -> usize {
    LANES - control.leading_zeros() as usize / 8
}

#[derive(Clone)]
pub(crate) struct HashIndex {
    shards: Vec<Shard>,
}

impl HashIndex {
    pub(crate) fn new() -> Self {
        Self { shards: vec![Shard::new(FIRST_BUCKETS)] }
    }

    #[inline]
    fn shard_of(&self, hash: u32) -> usize {
        (hash >> 24) as usize & (self.shards.len() - 1)
    }

    /// Reads the bucket where a look-up of `hash` starts, to bring it into the cache. Pass the
    /// result to `black_box`.
    #[inline]
    pub(crate) fn prefetch(&self, hash: u32) -> u32 {
        let shard = &self.shards[self.shard_of(hash)];
        let at = shard.wrap(hash as usize);
        shard.controls[at] as u32 ^ shard.buckets[at][0].id ^ shard.buckets[at][LANES - 1].id
    }

    /// The number of the state with this hash that `is_same`. If there is none, it becomes `id`.
    /// After an error, the index must not be used again.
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
        let found = shard.find_or_insert(Slot { hash, id }, is_same);
        if shard.len > LOAD * shard.controls.len() {
            self.grow(at, meter)?;
        }
        Ok(found)
    }

    #[cold]
    fn grow(&mut self, at: usize, meter: &mut Meter) -> Result<(), Stop> {
        let len = self.shards[at].buckets.len();
        meter.hold(2 * len * BUCKET_BYTES)?;
        meter.keep(len * BUCKET_BYTES)?;
        let old = if self.shards.len() == 1 && len == MAX_UNSHARDED_BUCKETS {
            mem::replace(&mut self.shards, vec![Shard::new(2 * len / SHARDS); SHARDS]).remove(0)
        } else {
            mem::replace(&mut self.shards[at], Shard::new(2 * len))
        };
        for (&control, bucket) in old.controls.iter().zip(&old.buckets) {
            for &slot in &bucket[..lanes_in_use(control)] {
                let at = self.shard_of(slot.hash);
                self.shards[at].find_or_insert(slot, |_| false);
            }
        }
        meter.check()
    }
}
