//! The states that a search has reached, each with the way back to the start.
//!
//! States lie in blocks, in the order of arrival, and never move. The index over them is split
//! into shards that double one at a time, so no step of growth takes long. A slot holds 32 bits of
//! the hash beside the state's number: growing reads no state, and a look-up hardly any but its own.

use std::hash::{BuildHasher, Hash};
use std::mem;

use foldhash::quality::FixedState;

use super::Path;
use crate::meter::Meter;
use crate::{Rules, Stop};

const SHARDS: usize = 256;
const FIRST_SLOTS: usize = 8;
const BLOCK_BYTES: usize = 1 << 16;

/// The number of a state, in the order of arrival. The start is 0.
pub(super) type Id = u32;

pub(super) struct Visited<S> {
    blocks: Vec<Block<S>>,
    shards: Box<[Shard; SHARDS]>,
    len: Id,
    bytes: usize,
    /// Memory that the search holds elsewhere, which counts against the same limit.
    pub(super) other_bytes: usize,
}

struct Block<S> {
    states: Vec<S>,
    parents: Vec<Id>,
}

impl<S: Clone + Eq + Hash> Visited<S> {
    const STATE_BYTES: usize = size_of::<S>() + size_of::<Id>();
    const BLOCK_LEN: usize = (BLOCK_BYTES / Self::STATE_BYTES / 2 + 1).next_power_of_two();

    pub(super) fn new(start: &S, meter: &mut Meter) -> Result<Self, Stop> {
        let shards = Box::new([const { Shard { slots: Vec::new(), room: 0 } }; SHARDS]);
        let bytes = size_of_val(&*shards);
        let mut visited = Self { blocks: Vec::new(), shards, len: 0, bytes, other_bytes: 0 };
        visited.insert(start.clone(), Self::hash(start), 0, meter)?;
        Ok(visited)
    }

    #[inline]
    pub(super) fn hash(state: &S) -> u64 {
        FixedState::default().hash_one(state)
    }

    pub(super) const fn len(&self) -> Id {
        self.len
    }

    pub(super) const fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub(super) fn state(&self, id: Id) -> &S {
        &self.blocks[id as usize / Self::BLOCK_LEN].states[id as usize % Self::BLOCK_LEN]
    }

    fn parent(&self, id: Id) -> Id {
        self.blocks[id as usize / Self::BLOCK_LEN].parents[id as usize % Self::BLOCK_LEN]
    }

    /// Reads the slot where a look-up of `hash` starts, to bring it into the cache.
    #[inline]
    pub(super) fn touch(&self, hash: u64) -> Id {
        let shard = &self.shards[shard_of(hash)];
        shard.slots.get(shard.home(hash as u32)).map_or(0, |slot| slot.id_plus_one)
    }

    /// Adds `state`, whose hash is `hash`, unless it is there already.
    #[inline]
    pub(super) fn insert(
        &mut self,
        state: S,
        hash: u64,
        parent: Id,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (shard, tag) = (shard_of(hash), hash as u32);
        if self.shards[shard].room == 0 {
            self.grow_shard(shard, meter)?;
        }
        let Some(free) = self.shards[shard].free_slot(tag, |id| *self.state(id) == state) else {
            return Ok(());
        };
        let block = self.len as usize / Self::BLOCK_LEN;
        if block == self.blocks.len() {
            self.add_block(meter)?;
        }
        self.blocks[block].states.push(state);
        self.blocks[block].parents.push(parent);
        self.len += 1;
        self.shards[shard].slots[free] = Slot { tag, id_plus_one: self.len };
        self.shards[shard].room -= 1;
        Ok(())
    }

    #[cold]
    fn grow_shard(&mut self, shard: usize, meter: &mut Meter) -> Result<(), Stop> {
        let old_len = self.shards[shard].slots.len();
        let new_len = (2 * old_len).max(FIRST_SLOTS);
        self.claim(new_len.saturating_mul(size_of::<Slot>()), meter)?;
        self.shards[shard].resize(new_len);
        self.bytes -= old_len * size_of::<Slot>();
        meter.check()
    }

    #[cold]
    fn add_block(&mut self, meter: &Meter) -> Result<(), Stop> {
        self.len.checked_add(Self::BLOCK_LEN as Id).ok_or(Stop::Memory)?;
        // The list of blocks may be half empty.
        self.claim(Self::BLOCK_LEN * Self::STATE_BYTES + 2 * size_of::<Block<S>>(), meter)?;
        self.blocks.push(Block {
            states: Vec::with_capacity(Self::BLOCK_LEN),
            parents: Vec::with_capacity(Self::BLOCK_LEN),
        });
        Ok(())
    }

    fn claim(&mut self, bytes: usize, meter: &Meter) -> Result<(), Stop> {
        let bytes = self.bytes.saturating_add(bytes);
        meter.hold(bytes.saturating_add(self.other_bytes))?;
        self.bytes = bytes;
        Ok(())
    }

    /// The path through the state `parent` and on by the move `last`. Earlier moves are not
    /// stored, but found again from each state to the next.
    pub(super) fn path<R>(&self, rules: &R, parent: Id, last: R::Move) -> Path<S, R::Move>
    where
        R: Rules<State = S>,
    {
        let mut moves = vec![last];
        let mut legal = Vec::new();
        let mut id = parent;
        while id != 0 {
            let (from, to) = (self.state(self.parent(id)), self.state(id));
            legal.clear();
            rules.moves(from, &mut legal);
            let mv = legal.iter().find(|&&mv| after(rules, from, mv) == *to);
            moves
                .push(*mv.expect("a search plays legal moves, and those depend only on the state"));
            id = self.parent(id);
        }
        moves.reverse();
        Path { moves, state: after(rules, self.state(parent), last) }
    }
}

/// The state that `mv` leads to.
#[inline]
pub(super) fn after<R: Rules>(rules: &R, state: &R::State, mv: R::Move) -> R::State {
    let mut next = state.clone();
    rules.apply(&mut next, mv);
    next
}

const fn shard_of(hash: u64) -> usize {
    (hash >> 32) as usize % SHARDS
}

/// A table with linear probing, at most three quarters full. Its length is a power of two.
struct Shard {
    slots: Vec<Slot>,
    /// How many more states it takes.
    room: usize,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    tag: u32,
    /// Zero in a free slot.
    id_plus_one: Id,
}

impl Shard {
    #[inline]
    fn home(&self, tag: u32) -> usize {
        tag as usize & self.slots.len().wrapping_sub(1)
    }

    /// Where a state with this tag goes, or `None` if one on the way there `is_same`.
    #[inline]
    fn free_slot(&self, tag: u32, is_same: impl Fn(Id) -> bool) -> Option<usize> {
        let mut at = self.home(tag);
        loop {
            let slot = self.slots[at];
            if slot.id_plus_one == 0 {
                return Some(at);
            }
            if slot.tag == tag && is_same(slot.id_plus_one - 1) {
                return None;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    fn resize(&mut self, len: usize) {
        let old = mem::replace(&mut self.slots, vec![Slot::default(); len]);
        self.room += (len - old.len()) / 4 * 3;
        for slot in old.into_iter().filter(|slot| slot.id_plus_one != 0) {
            if let Some(free) = self.free_slot(slot.tag, |_| false) {
                self.slots[free] = slot;
            }
        }
    }
}
