//! The visited set of a search: every state reached, with a link to its parent.
//!
//! Nodes are stored in fixed-size blocks, in order of discovery, so that growth moves none of them.
//! A state is looked up in a direct-address table by its [number](Rules::number_of), or else in a
//! hash index.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;
use std::iter;
use std::ops::{Index, IndexMut};
use std::sync::OnceLock;
use std::vec::Drain;

use foldhash::fast::FixedState;

use super::path::{Path, Trail};
use crate::core::hash_index::{HashIndex, Id};
use crate::core::meter::{Meter, USER_CALL};
use crate::{Rules, Stop};

/// The most bytes in one of the fixed-size blocks that store the visited states: small enough for
/// allocators to serve quickly.
const BLOCK_BYTES: usize = 1 << 15;
/// The number of states in a full [`Batch`], chosen to exceed the number of cache misses that a
/// processor can overlap.
const BATCH_LEN: usize = 64;
/// Look-ups are prefetched once the hash index holds this many states. A smaller index stays in the
/// CPU cache.
const MIN_STATES_TO_PREFETCH: Id = 1 << 14;
/// The direct-address table grows only while it has at most about this many slots per visited
/// state, so that a short search of a large map does not allocate a slot for every cell.
const MAX_SLOTS_PER_STATE: usize = 32;
/// Marks an empty slot of the direct-address table.
const VACANT: Id = Id::MAX;

/// A visited state, with the move `mv` that led to it from the state `parent`. `label` holds the
/// search's own data, such as a cost.
#[derive(Clone)]
pub(super) struct Node<S, M, L = ()> {
    pub(super) state: S,
    pub(super) parent: Id,
    pub(super) mv: Option<M>,
    pub(super) label: L,
}

impl<S, M, L> Node<S, M, L> {
    pub(super) const fn start(state: S, label: L) -> Self {
        Self { state, parent: 0, mv: None, label }
    }

    #[inline]
    pub(super) const fn child(state: S, parent: Id, mv: M, label: L) -> Self {
        Self { state, parent, mv: Some(mv), label }
    }
}

/// A move `mv` from the state `from`, for searches that follow moves backwards. The edges into one
/// state form a linked list within a vector of all edges.
#[derive(Clone)]
pub(super) struct Edge<M> {
    pub(super) from: Id,
    pub(super) mv: M,
    /// The index of the next edge into the same state, or [`NO_EDGE`].
    pub(super) older: u32,
}

/// The index that ends a linked list of edges.
pub(super) const NO_EDGE: u32 = u32::MAX;

/// Follows the linked list of edges that starts at the index `head`.
pub(super) fn edge_list<M>(head: u32, edges: &[Edge<M>]) -> impl Iterator<Item = &Edge<M>> {
    iter::successors(edges.get(head as usize), |edge| edges.get(edge.older as usize))
}

#[inline]
pub(super) fn hash_of(state: &impl Hash) -> u32 {
    FixedState::default().hash_one(state) as u32
}

#[derive(Clone)]
pub(super) struct Visited<S, M, L = ()> {
    blocks: Vec<Vec<Node<S, M, L>>>,
    /// The direct-address table: the id of the state with each `Rules::number_of`, or [`VACANT`] if
    /// no such state has been reached.
    slots: Vec<Id>,
    /// The hash index of the states that got no place in the direct-address table `slots` when they
    /// were inserted.
    index: HashIndex,
    /// The number of states in `index`.
    hashed: Id,
    /// One more than the highest id in `index`.
    hashed_end: Id,
    /// A hash index of all states. [`find`](Self::find) builds it on first use if some states are
    /// only in the direct-address table `slots`.
    full_index: OnceLock<HashIndex>,
    len: Id,
}

impl<S, M, L> Visited<S, M, L> {
    const BLOCK_LEN: usize = (BLOCK_BYTES / size_of::<Node<S, M, L>>() / 2 + 1).next_power_of_two();

    pub(super) fn new() -> Self {
        Self {
            blocks: Vec::new(),
            slots: Vec::new(),
            index: HashIndex::new(),
            hashed: 0,
            hashed_end: 0,
            full_index: OnceLock::new(),
            len: 0,
        }
    }

    pub(super) const fn len(&self) -> Id {
        self.len
    }

    /// Whether so many states are hashed that a look-up is likely to miss the cache.
    #[inline]
    pub(super) const fn outgrows_cache(&self) -> bool {
        self.hashed >= MIN_STATES_TO_PREFETCH
    }

    #[inline]
    fn node_in(blocks: &[Vec<Node<S, M, L>>], id: Id) -> &Node<S, M, L> {
        &blocks[id as usize / Self::BLOCK_LEN][id as usize % Self::BLOCK_LEN]
    }

    #[cold]
    fn add_block(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.len.checked_add(Self::BLOCK_LEN as Id).ok_or(Stop::Memory)?;
        meter.reserve(&mut self.blocks, 1)?;
        meter.charge(Self::BLOCK_LEN * size_of::<Node<S, M, L>>())?;
        self.blocks.push(Vec::with_capacity(Self::BLOCK_LEN));
        Ok(())
    }
}

impl<S: Clone + Eq + Hash, M: Copy, L> Visited<S, M, L> {
    /// Looks up a state by hashing, without the direct-address table. Use it after the search has
    /// ended, when `Rules::number_of` is no longer at hand to index that table.
    pub(super) fn find(&self, state: &S) -> Option<&Node<S, M, L>> {
        let index = if self.slots.is_empty() {
            &self.index
        } else {
            self.full_index.get_or_init(|| {
                HashIndex::of_distinct((0..self.len).map(|id| hash_of(&self[id].state)))
            })
        };
        index.find(hash_of(state), |id| self[id].state == *state).map(|id| &self[id])
    }

    /// Adds `node` unless its state has been visited, and returns the id and the stored node of
    /// that state.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        rules: &impl Rules<State = S>,
        node: Node<S, M, L>,
        meter: &mut Meter,
    ) -> Result<(Id, &mut Node<S, M, L>), Stop> {
        self.insert_with(rules, node, hash_of, meter)
    }

    /// As [`insert`](Self::insert), where the caller may have the state's `hash` already.
    #[inline(always)]
    pub(super) fn insert_with(
        &mut self,
        rules: &impl Rules<State = S>,
        node: Node<S, M, L>,
        hash: impl FnOnce(&S) -> u32,
        meter: &mut Meter,
    ) -> Result<(Id, &mut Node<S, M, L>), Stop> {
        let block = self.len as usize / Self::BLOCK_LEN;
        if block == self.blocks.len() {
            self.add_block(meter)?;
        }
        let number = rules.number_of(&node.state);
        if let Some(number) = number
            && number >= self.slots.len()
            && number / MAX_SLOTS_PER_STATE < self.len as usize
        {
            self.add_slots(rules, number, meter)?;
        }
        let is_same = |id| Self::node_in(&self.blocks, id).state == node.state;
        match number.and_then(|number| self.slots.get_mut(number)) {
            Some(slot) if *slot == VACANT => *slot = self.len,
            Some(&mut id) if is_same(id) => return Ok((id, &mut self[id])),
            _ => match self.index.find_or_insert(hash(&node.state), self.len, is_same, meter)? {
                id if id < self.len => return Ok((id, &mut self[id])),
                id => {
                    self.hashed += 1;
                    self.hashed_end = id + 1;
                }
            },
        }
        let block = &mut self.blocks[block];
        let place = block.len();
        block.push(node);
        self.len += 1;
        meter.check_states_fit::<S>(self.len as usize)?;
        Ok((self.len - 1, &mut block[place]))
    }

    /// Grows the direct-address table so that it covers the state index `number`, with a quarter to
    /// spare. States in the hash index get table slots too, if their `Rules::number_of` now fits.
    #[cold]
    fn add_slots(
        &mut self,
        rules: &impl Rules<State = S>,
        number: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let more = (number - self.slots.len()).saturating_add(number / 4 + 1);
        meter.extend(&mut self.slots, more, VACANT)?;
        for id in 0..self.hashed_end {
            meter.poll(USER_CALL)?;
            let number = rules.number_of(&self[id].state);
            if let Some(slot @ &mut VACANT) = number.and_then(|number| self.slots.get_mut(number)) {
                *slot = id;
            }
        }
        Ok(())
    }

    /// Follows the parent links from `last` back to a start. `last` itself need not be stored, but
    /// its parent must be.
    pub(super) fn ancestry<'a>(
        &'a self,
        last: &'a Node<S, M, L>,
    ) -> impl Iterator<Item = &'a Node<S, M, L>> {
        iter::successors(Some(last), |node| node.mv.map(|_| &self[node.parent]))
    }

    pub(super) fn path(&self, last: &Node<S, M, L>) -> Path<S, M> {
        let mut moves: Vec<M> = self.ancestry(last).filter_map(|node| node.mv).collect();
        moves.reverse();
        Path { moves, state: last.state.clone() }
    }

    pub(super) fn trail(&self, last: &Node<S, M, L>, cost: u64) -> Trail<S, M> {
        let len = self.ancestry(last).count();
        let mut trail =
            Trail { states: Vec::with_capacity(len), moves: Vec::with_capacity(len), cost };
        for node in self.ancestry(last) {
            trail.states.push(node.state.clone());
            trail.moves.extend(node.mv);
        }
        trail.states.reverse();
        trail.moves.reverse();
        trail
    }
}

impl<S, M, L> Index<Id> for Visited<S, M, L> {
    type Output = Node<S, M, L>;

    #[inline]
    fn index(&self, id: Id) -> &Self::Output {
        Self::node_in(&self.blocks, id)
    }
}

impl<S, M, L> IndexMut<Id> for Visited<S, M, L> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.blocks[id as usize / Self::BLOCK_LEN][id as usize % Self::BLOCK_LEN]
    }
}

/// Nodes that wait to be inserted together, so that their cache misses overlap.
pub(super) struct Batch<S, M, L = ()> {
    /// The waiting nodes, each with the hash of its state.
    nodes: Vec<(u32, Node<S, M, L>)>,
}

impl<S: Hash, M, L> Batch<S, M, L> {
    pub(super) const fn new() -> Self {
        Self { nodes: Vec::new() }
    }

    /// Adds `node` to the batch. `visited` is the number of states that the search already stores,
    /// for the memory limit.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        node: Node<S, M, L>,
        visited: Id,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.reserve(&mut self.nodes, 1)?;
        self.nodes.push((hash_of(&node.state), node));
        meter.check_states_fit::<S>(visited as usize + self.nodes.len())
    }

    #[inline]
    pub(super) const fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    #[inline]
    pub(super) const fn is_full(&self) -> bool {
        self.nodes.len() >= BATCH_LEN
    }

    /// Drains the nodes with their hashes, for insertion into `visited`. First prefetches their
    /// hash buckets in a branch-free loop, so that the cache misses overlap.
    #[inline]
    pub(super) fn drain<K>(
        &mut self,
        visited: &Visited<S, M, K>,
    ) -> Drain<'_, (u32, Node<S, M, L>)> {
        if visited.outgrows_cache() {
            black_box(
                self.nodes.iter().fold(0, |seen, (hash, _)| seen ^ visited.index.prefetch(*hash)),
            );
        }
        self.nodes.drain(..)
    }
}
