//! The transposition table.
//!
//! A score is only reused at the depth that it was found at, so that the search equals minimax. A
//! position's deepest entry lies under its key. Once some position has recurred at a lesser depth,
//! the other depths are kept too, each under a key of its own.
//!
//! The table is split into shards that double one at a time as they fill, so a short search pays
//! for a small table and no step of growth takes long. At the memory limit, deeper entries push out
//! shallower ones.

use std::hash::BuildHasher;
use std::mem;
use std::num::NonZeroU16;

use foldhash::quality::FixedState;

use crate::Score;

const SHARDS: usize = 256;
const FIRST_BUCKETS: usize = 4;

/// The greatest depth that a [`DepthAndBound`] has room for.
pub(super) const MAX_DEPTH: u16 = u16::MAX >> 3;

/// The depth of an entry, from 1, and what kind of bound its score is. They are packed so that two
/// entries with small moves take half a cache line.
#[derive(Clone, Copy)]
pub(super) struct DepthAndBound(NonZeroU16);

impl DepthAndBound {
    #[inline]
    pub(super) fn new(depth: usize, is_lower: bool, is_upper: bool, is_final: bool) -> Self {
        let flags = u16::from(is_lower) | u16::from(is_upper) << 1 | u16::from(is_final) << 2;
        Self(NonZeroU16::new((depth as u16) << 3 | flags).unwrap_or(NonZeroU16::MIN))
    }

    pub(super) const fn depth(self) -> usize {
        self.0.get() as usize >> 3
    }

    /// Whether the true score is at least as high.
    pub(super) const fn is_lower(self) -> bool {
        self.0.get() & 1 != 0
    }

    /// Whether the true score is at most as high.
    pub(super) const fn is_upper(self) -> bool {
        self.0.get() & 2 != 0
    }

    /// Whether it rests on finished games alone, and so holds at every greater depth.
    pub(super) const fn is_final(self) -> bool {
        self.0.get() & 4 != 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    pub(super) key: u64,
    /// For the player to move.
    pub(super) score: Score,
    pub(super) bound: DepthAndBound,
    pub(super) best_move: M,
}

/// Two-tier replacement: the deepest entry that has come here, and the latest of the others.
type Bucket<M> = [Option<Entry<M>>; 2];

pub(super) struct TranspositionTable<M> {
    shards: Vec<Shard<M>>,
    spare_bytes: usize,
    has_recurrence: bool,
}

#[derive(Clone)]
struct Shard<M> {
    /// None, or a power of two.
    buckets: Vec<Bucket<M>>,
    entries: usize,
}

impl<M: Copy> TranspositionTable<M> {
    pub(super) fn new(bytes: usize) -> Self {
        Self {
            shards: vec![Shard { buckets: Vec::new(), entries: 0 }; SHARDS],
            spare_bytes: bytes.saturating_sub(SHARDS * size_of::<Shard<M>>()),
            has_recurrence: false,
        }
    }

    /// Whether some position has been met at two depths within one iteration.
    pub(super) const fn has_recurrence(&self) -> bool {
        self.has_recurrence
    }

    /// The position's entry at `depth` if there is one, or else its deepest.
    #[inline]
    pub(super) fn probe(&self, key: u64, depth: usize) -> Option<Entry<M>> {
        let deepest = self.get(key);
        if !self.has_recurrence || deepest.is_some_and(|entry| entry.bound.depth() <= depth) {
            return deepest.copied();
        }
        self.get(key_at(key, depth)).or(deepest).copied()
    }

    #[inline]
    pub(super) fn store(&mut self, entry: Entry<M>) {
        let at_own_depth =
            |entry: Entry<M>| Entry { key: key_at(entry.key, entry.bound.depth()), ..entry };
        match self.get(entry.key).copied() {
            Some(old) if old.bound.depth() > entry.bound.depth() => {
                self.has_recurrence = true;
                return self.insert(at_own_depth(entry));
            }
            Some(old) if self.has_recurrence && old.bound.depth() < entry.bound.depth() => {
                self.insert(at_own_depth(old));
            }
            _ => {}
        }
        self.insert(entry);
    }

    #[inline]
    fn get(&self, key: u64) -> Option<&Entry<M>> {
        let shard = &self.shards[shard_of(key)];
        shard.buckets.get(shard.bucket_of(key))?.iter().flatten().find(|entry| entry.key == key)
    }

    #[inline]
    fn insert(&mut self, entry: Entry<M>) {
        let shard = &mut self.shards[shard_of(entry.key)];
        if shard.entries >= shard.buckets.len() {
            shard.grow_within(&mut self.spare_bytes);
        }
        shard.insert(entry);
    }
}

impl<M: Copy> Shard<M> {
    #[inline]
    fn bucket_of(&self, key: u64) -> usize {
        (mix(key) >> 8) as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline]
    fn insert(&mut self, entry: Entry<M>) {
        let at = self.bucket_of(entry.key);
        let Some([deepest, latest]) = self.buckets.get_mut(at) else { return };
        let other = match deepest {
            Some(old) if old.key == entry.key => return *old = entry,
            Some(old) if old.bound.depth() > entry.bound.depth() => Some(entry),
            _ => deepest.replace(entry),
        };
        self.entries += usize::from(latest.is_none());
        *latest = other;
    }

    #[cold]
    fn grow_within(&mut self, spare_bytes: &mut usize) {
        let len = (2 * self.buckets.len()).max(FIRST_BUCKETS);
        let Some(left) = spare_bytes.checked_sub(len.saturating_mul(size_of::<Bucket<M>>())) else {
            return;
        };
        let old = mem::replace(&mut self.buckets, vec![[None; 2]; len]);
        *spare_bytes = left + size_of_val(&old[..]);
        self.entries = 0;
        old.into_iter().flatten().flatten().for_each(|entry| self.insert(entry));
    }
}

/// The key of an entry that is not its position's deepest.
#[inline]
fn key_at(key: u64, depth: usize) -> u64 {
    FixedState::default().hash_one((key, depth))
}

#[inline]
fn shard_of(key: u64) -> usize {
    mix(key) as usize % SHARDS
}

/// A game's own key may be a bare bitboard, with little variety in any few of its bits.
#[inline]
fn mix(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
