//! The states that a search has reached, each with the way back to the start.
//!
//! They lie in blocks, in the order of arrival, so that growing moves none of them.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;
use std::iter;
use std::ops::{Index, IndexMut};

use foldhash::fast::FixedState;

use super::path::Path;
use crate::Stop;
use crate::core::hash_index::{HashIndex, Id};
use crate::core::meter::Meter;

const BLOCK_BYTES: usize = 1 << 16;
const BATCH_LEN: usize = 64;
/// The index of fewer states stays in the cache.
const MIN_STATES_TO_PREFETCH: Id = 1 << 14;

/// A state, with the move `mv` that led to it from the state `parent`, and what else a search
/// keeps about it.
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

#[inline]
pub(super) fn hash_of(state: &impl Hash) -> u32 {
    FixedState::default().hash_one(state) as u32
}

#[derive(Clone)]
pub(super) struct Visited<S, M, L = ()> {
    blocks: Vec<Vec<Node<S, M, L>>>,
    index: HashIndex,
    len: Id,
}

impl<S, M, L> Visited<S, M, L> {
    const BLOCK_LEN: usize = (BLOCK_BYTES / size_of::<Node<S, M, L>>() / 2 + 1).next_power_of_two();

    pub(super) fn new() -> Self {
        Self { blocks: Vec::new(), index: HashIndex::new(), len: 0 }
    }

    pub(super) const fn len(&self) -> Id {
        self.len
    }

    #[inline]
    fn node_in(blocks: &[Vec<Node<S, M, L>>], id: Id) -> &Node<S, M, L> {
        &blocks[id as usize / Self::BLOCK_LEN][id as usize % Self::BLOCK_LEN]
    }

    #[cold]
    fn add_block(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.len.checked_add(Self::BLOCK_LEN as Id).ok_or(Stop::Memory)?;
        meter.reserve(&mut self.blocks, 1)?;
        meter.keep(Self::BLOCK_LEN * size_of::<Node<S, M, L>>())?;
        self.blocks.push(Vec::with_capacity(Self::BLOCK_LEN));
        Ok(())
    }
}

impl<S: Clone + Eq + Hash, M: Copy, L> Visited<S, M, L> {
    pub(super) fn find(&self, state: &S) -> Option<&Node<S, M, L>> {
        self.index.find(hash_of(state), |id| self[id].state == *state).map(|id| &self[id])
    }

    /// Adds `node` unless its state is there already, and gives that state's number and node.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        node: Node<S, M, L>,
        meter: &mut Meter,
    ) -> Result<(Id, &mut Node<S, M, L>), Stop> {
        let id = self.insert_hashed(hash_of(&node.state), node, meter)?;
        Ok((id, &mut self[id]))
    }

    #[inline(always)]
    fn insert_hashed(
        &mut self,
        hash: u32,
        node: Node<S, M, L>,
        meter: &mut Meter,
    ) -> Result<Id, Stop> {
        let block = self.len as usize / Self::BLOCK_LEN;
        if block == self.blocks.len() {
            self.add_block(meter)?;
        }
        let is_same = |id| Self::node_in(&self.blocks, id).state == node.state;
        let id = self.index.find_or_insert(hash, self.len, is_same, meter)?;
        if id == self.len {
            self.blocks[block].push(node);
            self.len += 1;
            meter.hold_states::<S>(self.len as usize)?;
        }
        Ok(id)
    }

    /// The nodes from `last`, whose parent has been visited, back to a start.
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

/// States that wait to be inserted together, so that their cache misses overlap.
pub(super) struct Batch<S, M> {
    /// The hash of each state, the state, its parent and its move.
    children: Vec<(u32, S, Id, M)>,
}

impl<S: Clone + Eq + Hash, M: Copy> Batch<S, M> {
    pub(super) const fn new() -> Self {
        Self { children: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        state: S,
        parent: Id,
        mv: M,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.reserve(&mut self.children, 1)?;
        self.children.push((hash_of(&state), state, parent, mv));
        Ok(())
    }

    pub(super) const fn len(&self) -> usize {
        self.children.len()
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.children.len() >= BATCH_LEN
    }

    /// Empties the batch into `visited`. The first loop has no branch that waits for memory, so the
    /// processor fetches all the buckets at once, and the second finds them in the cache.
    #[inline(never)]
    pub(super) fn flush(
        &mut self,
        visited: &mut Visited<S, M>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        if visited.len() >= MIN_STATES_TO_PREFETCH {
            black_box(
                self.children.iter().fold(0, |seen, node| seen ^ visited.index.prefetch(node.0)),
            );
        }
        for (hash, state, parent, mv) in self.children.drain(..) {
            visited.insert_hashed(hash, Node::child(state, parent, mv, ()), meter)?;
        }
        Ok(())
    }
}
