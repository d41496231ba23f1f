//! The transposition table, of both the depth-limited search and the exact solver.
//!
//! Alpha-beta reuses a score only at the depth at which it was found, so that the search equals
//! minimax. A position's deepest entry is stored under the position's key. Once any position has
//! recurred at a lesser depth, entries for other depths are kept too, each under a key derived from
//! its depth. The exact solver's bounds have no depth, so it keeps one entry per position.
//!
//! No entry depends on the root or on the path from it: distances count from the entry's position,
//! and no search scores a repetition. So the table can last from one call to the next.
//!
//! The table is split into shards that double one at a time as they fill, so a short search pays
//! for a small table and no step of growth takes long. At the memory limit, deeper entries push out
//! shallower ones and those of earlier calls.

use std::hash::BuildHasher;
use std::hint::black_box;
use std::mem;
use std::num::NonZeroU16;

use foldhash::quality::FixedState;

use super::window::Window;
use crate::core::game::default_key;
use crate::{Game, Score};

/// The number of shards in the transposition table. Each doubles separately, so that one doubling
/// rehashes few entries.
const SHARDS: usize = 256;
/// The buckets that a shard allocates for its first entry.
const FIRST_BUCKETS: usize = 4;

/// The greatest depth that a [`DepthAndBound`] has room for.
pub(super) const MAX_DEPTH: u16 = u16::MAX >> 3;

/// A position's [`Game::key`], plus 32 more bits of hash if the game does not override that method.
/// A solver compares so many positions that 64 bits alone would collide now and then.
#[derive(Clone, Copy, PartialEq)]
#[repr(Rust, packed(4))]
pub(super) struct Key {
    hash: u64,
    check: u32,
}

/// The search depth of a transposition table entry, at least 1, and the kind of bound that its
/// score is. Both are packed into 16 bits, so that an entry with a one-byte move takes 24 bytes.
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

    /// Whether the entry's score is a lower bound on the true score.
    pub(super) const fn is_lower(self) -> bool {
        self.0.get() & 1 != 0
    }

    /// Whether the entry's score is an upper bound on the true score.
    pub(super) const fn is_upper(self) -> bool {
        self.0.get() & 2 != 0
    }

    /// Whether every leaf behind the score is a finished game rather than a heuristic evaluation,
    /// so that the score holds at every greater search depth.
    pub(super) const fn is_final(self) -> bool {
        self.0.get() & 4 != 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    pub(super) key: Key,
    /// The score for the player to move, with the distance to a win counted from this position.
    pub(super) score: Score,
    pub(super) bound: DepthAndBound,
    pub(super) best_move: M,
    /// The table's generation (its count of search calls) when this entry was stored, which gives
    /// the entry's age.
    pub(super) generation: u8,
}

impl<M> Entry<M> {
    /// The entry's score, if it gives a cut-off for `window`. The distance to a win is converted to
    /// count from the root, which is `ply` moves above.
    #[inline]
    pub(super) fn cutoff(&self, ply: usize, window: Window) -> Option<Score> {
        let value = self.score.delayed(ply as i32);
        let fails_high = value >= window.beta && self.bound.is_lower();
        let fails_low = value <= window.alpha && self.bound.is_upper();
        (fails_high || fails_low).then_some(value)
    }
}

/// A bucket with two-tier replacement: a depth-preferred slot and an always-replace slot.
type Bucket<M> = [Option<Entry<M>>; 2];

pub(super) struct TranspositionTable<M> {
    shards: Vec<Shard<M>>,
    /// The memory that the table takes now, in bytes.
    pub(super) bytes: usize,
    pub(super) max_bytes: usize,
    /// The number of searches that have used this table, by which entries are aged. It only steers
    /// replacement, so it may wrap around.
    pub(super) generation: u8,
    has_default_keys: bool,
    /// Whether positions recur at different depths: within one search call, some position was
    /// stored with less remaining depth than its existing entry had.
    pub(super) has_recurrence: bool,
}

#[derive(Clone)]
struct Shard<M> {
    /// The length is zero or a power of two.
    buckets: Vec<Bucket<M>>,
    entries: usize,
}

impl<M: Copy> TranspositionTable<M> {
    pub(super) fn new() -> Self {
        Self {
            shards: vec![Shard { buckets: Vec::new(), entries: 0 }; SHARDS],
            bytes: SHARDS * size_of::<Shard<M>>(),
            max_bytes: 0,
            generation: 0,
            has_default_keys: false,
            has_recurrence: false,
        }
    }

    /// Prepares the table for a search that may use `room` bytes. The table may take three
    /// quarters, and the rest is left for the search's stacks. A table that is already larger is
    /// emptied.
    pub(super) fn begin<G: Game>(&mut self, game: &G, root: &G::State, room: usize) {
        let max_bytes = room / 4 * 3;
        if self.bytes > max_bytes {
            *self = Self::new();
        }
        self.max_bytes = max_bytes;
        self.generation = self.generation.wrapping_add(1);
        self.has_default_keys = game.key(root) == default_key(root);
    }

    /// The transposition table's key for `state`: `Game::key`, plus 32 bits of a second hash
    /// against collisions. A game that overrides `Game::key` gets no second hash, since it may
    /// deliberately give one key to states that hash differently.
    #[inline]
    pub(super) fn key<G: Game>(&self, game: &G, state: &G::State) -> Key {
        let check = self.has_default_keys.then(|| FixedState::with_seed(1).hash_one(state));
        Key { hash: game.key(state), check: check.unwrap_or(0) as u32 }
    }

    /// The position's entry at `depth` if there is one, or else its deepest.
    #[inline]
    pub(super) fn probe(&self, key: Key, depth: usize) -> Option<Entry<M>> {
        let deepest = self.get(key);
        if deepest.map_or(!self.has_recurrence, |entry| entry.bound.depth() <= depth) {
            return deepest.copied();
        }
        self.get(key_at(key, depth)).or(deepest).copied()
    }

    /// Stores `entry`. If the position already has an entry from a deeper search, both are kept. An
    /// entry from a shallower search is replaced, unless this game's positions have been seen to
    /// recur at different depths.
    #[inline]
    pub(super) fn store(&mut self, entry: Entry<M>) {
        let at_own_depth =
            |entry: Entry<M>| Entry { key: key_at(entry.key, entry.bound.depth()), ..entry };
        match self.get(entry.key).copied() {
            Some(old) if old.bound.depth() > entry.bound.depth() => {
                self.has_recurrence |= old.generation == entry.generation;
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
    pub(super) fn get(&self, key: Key) -> Option<&Entry<M>> {
        let shard = &self.shards[shard_of(key)];
        shard.buckets.get(shard.bucket_of(key))?.iter().flatten().find(|entry| entry.key == key)
    }

    /// Loads the buckets of these `hashes` into the cache. Safe Rust has no prefetch instruction,
    /// but plain loads overlap too as long as no branch depends on them.
    #[inline]
    pub(super) fn prefetch(&self, hashes: &[u64]) {
        for &hash in hashes {
            let key = Key { hash, check: 0 };
            let shard = &self.shards[shard_of(key)];
            black_box(shard.buckets.get(shard.bucket_of(key)).copied());
        }
    }

    /// Stores `entry`, replacing any entry with the same key.
    #[inline]
    pub(super) fn insert(&mut self, entry: Entry<M>) {
        let shard = &mut self.shards[shard_of(entry.key)];
        if shard.entries >= shard.buckets.len() {
            self.bytes += shard.grow_within(self.max_bytes.saturating_sub(self.bytes));
        }
        shard.insert(entry);
    }
}

impl<M: Copy> Shard<M> {
    #[inline]
    fn bucket_of(&self, key: Key) -> usize {
        (mix(key) >> 8) as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline]
    fn insert(&mut self, entry: Entry<M>) {
        let at = self.bucket_of(entry.key);
        let Some([deepest, latest]) = self.buckets.get_mut(at) else { return };
        let other = match deepest {
            Some(old) if old.key == entry.key => return *old = entry,
            Some(old)
                if old.generation == entry.generation
                    && old.bound.depth() > entry.bound.depth() =>
            {
                Some(entry)
            }
            _ => deepest.replace(entry),
        };
        self.entries += usize::from(latest.is_none());
        *latest = other;
    }

    /// Doubles the shard if the new buckets fit in `spare_bytes`, and returns its growth in bytes.
    #[cold]
    fn grow_within(&mut self, spare_bytes: usize) -> usize {
        let len = (2 * self.buckets.len()).max(FIRST_BUCKETS);
        if len.saturating_mul(size_of::<Bucket<M>>()) > spare_bytes {
            return 0;
        }
        let old = mem::replace(&mut self.buckets, vec![[None; 2]; len]);
        self.entries = 0;
        old.iter().flatten().flatten().for_each(|&entry| self.insert(entry));
        (len - old.len()) * size_of::<Bucket<M>>()
    }
}

/// The table key for a position's entry at search depth `depth`, used when the position also has a
/// deeper entry. Only its deepest entry is stored under `key` itself.
#[inline]
fn key_at(key: Key, depth: usize) -> Key {
    Key { hash: default_key(&(key.hash, depth)), ..key }
}

#[inline]
fn shard_of(key: Key) -> usize {
    mix(key) as usize % SHARDS
}

/// Scrambles a key by a folded multiplication. A custom `Game::key` may be a bare bitboard, whose
/// low bits alone would index the table badly.
#[inline]
fn mix(key: Key) -> u64 {
    let product = u128::from(key.hash) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_whose_keys_collide_in_64_bits_keep_their_own_entries() {
        let mut table = TranspositionTable { max_bytes: 1 << 20, ..TranspositionTable::new() };
        let keys = [1, 2, 3].map(|check| Key { hash: 7, check });
        let bound = DepthAndBound::new(1, true, true, true);
        for (key, best_move) in keys.into_iter().zip(['a', 'b']) {
            table.insert(Entry { key, score: Score::ZERO, bound, best_move, generation: 0 });
        }
        let found = keys.map(|key| table.get(key).map(|entry| entry.best_move));
        assert_eq!(found, [Some('a'), Some('b'), None]);
    }
}
