//! The states that a search has reached, each with the way back to the start.
//!
//! States lie in blocks, in the order of arrival, and never move. The index over them is split
//! into shards that double one at a time, so no step of growth takes long.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::Path;
use super::shard::{Id, Shard};
use crate::core::meter::Meter;
use crate::{Puzzle, Rules, Stop};

/// There are enough shards for none to outgrow this, which is rebuilt in a few milliseconds.
const SHARD_BYTES: usize = 16 << 20;
const MAX_SHARDS: usize = 4096;
const BLOCK_BYTES: usize = 1 << 16;

pub(super) struct Visited<S> {
    blocks: Vec<Block<S>>,
    /// A power of two.
    shards: Box<[Shard]>,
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
        let count = (meter.memory_limit() / SHARD_BYTES).next_power_of_two().min(MAX_SHARDS);
        let shards: Box<[Shard]> = (0..count).map(|_| Shard::default()).collect();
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
        Self::state_in(&self.blocks, id)
    }

    #[inline]
    fn state_in(blocks: &[Block<S>], id: Id) -> &S {
        &blocks[id as usize / Self::BLOCK_LEN].states[id as usize % Self::BLOCK_LEN]
    }

    #[inline]
    pub(super) fn parent(&self, id: Id) -> Id {
        self.blocks[id as usize / Self::BLOCK_LEN].parents[id as usize % Self::BLOCK_LEN]
    }

    #[inline]
    fn shard_of(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.shards.len() - 1)
    }

    /// Brings the part of the index where `hash` belongs into the cache.
    #[inline]
    pub(super) fn touch(&self, hash: u64) -> u64 {
        self.shards[self.shard_of(hash)].touch(hash as u32)
    }

    /// Adds `state`, whose hash is `hash`, unless it is there already.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        state: S,
        hash: u64,
        parent: Id,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (shard, block) = (self.shard_of(hash), self.len as usize / Self::BLOCK_LEN);
        if self.shards[shard].is_full() {
            self.grow_shard(shard, meter)?;
        }
        if block == self.blocks.len() {
            self.add_block(meter)?;
        }
        let is_same = |id| *Self::state_in(&self.blocks, id) == state;
        if self.shards[shard].insert(hash as u32, self.len, is_same) {
            self.blocks[block].states.push(state);
            self.blocks[block].parents.push(parent);
            self.len += 1;
        }
        Ok(())
    }

    #[cold]
    fn grow_shard(&mut self, shard: usize, meter: &mut Meter) -> Result<(), Stop> {
        self.claim(self.shards[shard].bytes_once_grown(), meter)?;
        self.bytes -= self.shards[shard].bytes();
        self.shards[shard].grow();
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
        R: Puzzle<State = S>,
    {
        let mut moves = vec![last];
        let mut legal = Vec::new();
        let mut id = parent;
        while id != 0 {
            let (from, to) = (self.state(self.parent(id)), self.state(id));
            // The branches usually hold the move, and can be far fewer than all moves.
            let mv = [R::branches, R::moves].into_iter().find_map(|list| {
                list(rules, from, &mut legal);
                legal.drain(..).find(|&mv| after(rules, from, mv) == *to)
            });
            moves.push(mv.expect("a search plays legal moves, and those depend only on the state"));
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
