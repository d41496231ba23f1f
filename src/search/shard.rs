//! One part of the index over visited states.
//!
//! It maps tags, which are 32 bits of a state's hash, to the numbers of states. Slots come in
//! buckets of eight, and a full bucket spills into the next. One word for each bucket holds a byte
//! of each of its tags, so a few operations on that word show that a state is new, and where it
//! goes. Growing reads no state.

use std::mem;

const LANES: usize = 8;
/// The states that a bucket holds on average before the shard doubles.
const LOAD: usize = 6;
const BUCKET_BYTES: usize = size_of::<Marks>() + LANES * size_of::<Slot>();

/// The number of a state, in the order of arrival. The start is 0.
pub(super) type Id = u32;

#[derive(Clone, Copy, Default)]
struct Slot {
    tag: u32,
    id: Id,
}

/// A byte for each slot of a bucket that is in use, from the lowest up: a set bit, and below it
/// the top seven bits of the tag.
#[derive(Clone, Copy, Default)]
struct Marks(u64);

impl Marks {
    const LOW_BITS: u64 = u64::MAX / 255;

    #[inline]
    const fn of(tag: u32) -> u64 {
        (tag >> 25 | 0x80) as u64
    }

    #[inline]
    const fn len(self) -> usize {
        LANES - self.0.leading_zeros() as usize / 8
    }

    /// The top bit of each byte that is the mark of `tag`, and rarely that of another in use.
    #[inline]
    const fn alike(self, tag: u32) -> u64 {
        let difference = self.0 ^ (Self::of(tag) * Self::LOW_BITS);
        difference.wrapping_sub(Self::LOW_BITS) & !difference & (Self::LOW_BITS << 7)
    }
}

#[derive(Default)]
pub(super) struct Shard {
    /// None, or a power of two.
    marks: Vec<Marks>,
    buckets: Vec<[Slot; LANES]>,
    len: usize,
}

impl Shard {
    #[inline]
    fn home(&self, tag: u32) -> usize {
        tag as usize & self.marks.len().wrapping_sub(1)
    }

    /// Reads the bucket where a look-up of `tag` starts, to bring it into the cache.
    #[inline]
    pub(super) fn touch(&self, tag: u32) -> u64 {
        let at = self.home(tag);
        let both = self.marks.get(at).zip(self.buckets.get(at));
        both.map_or(0, |(marks, slots)| marks.0 ^ u64::from(slots[0].id ^ slots[LANES - 1].id))
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.len == LOAD * self.marks.len()
    }

    /// Adds `id` unless a state with a like tag `is_same`, and says whether it did. The shard must
    /// not be full.
    #[inline(always)]
    pub(super) fn insert(&mut self, tag: u32, id: Id, is_same: impl Fn(Id) -> bool) -> bool {
        let mut at = self.home(tag);
        loop {
            let (marks, bucket) = (&mut self.marks[at], &mut self.buckets[at]);
            let mut alike = marks.alike(tag);
            while alike != 0 {
                let slot = bucket[alike.trailing_zeros() as usize / 8];
                if slot.tag == tag && is_same(slot.id) {
                    return false;
                }
                alike &= alike - 1;
            }
            let lane = marks.len();
            if lane < LANES {
                marks.0 |= Marks::of(tag) << (8 * lane);
                bucket[lane] = Slot { tag, id };
                self.len += 1;
                return true;
            }
            at = (at + 1) & (self.marks.len() - 1);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.marks.len() * BUCKET_BYTES
    }

    pub(super) fn bytes_once_grown(&self) -> usize {
        self.bytes().saturating_mul(2).max(4 * BUCKET_BYTES)
    }

    pub(super) fn grow(&mut self) {
        let len = self.bytes_once_grown() / BUCKET_BYTES;
        let (marks, buckets) = (vec![Marks(0); len], vec![[Slot::default(); LANES]; len]);
        let old = mem::replace(self, Self { marks, buckets, len: 0 });
        for (marks, bucket) in old.marks.iter().zip(&old.buckets) {
            for slot in &bucket[..marks.len()] {
                self.insert(slot.tag, slot.id, |_| false);
            }
        }
    }
}
