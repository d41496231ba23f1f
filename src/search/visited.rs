//! The states that a search has reached, each with the way back to the start.
//!
//! They lie in blocks, in the order of arrival, so that growing moves none of them.

use std::hash::{BuildHasher, Hash};
use std::iter;
use std::ops::Index;

use foldhash::quality::FixedState;

use super::path::Path;
use super::walk::heap_of;
use crate::core::hash_index::{HashIndex, Id};
use crate::core::meter::Meter;
use crate::{Rules, Stop};

const BLOCK_BYTES: usize = 1 << 16;

/// A state, with the move `mv` that led to it from the state `parent`. A start has no move.
pub(super) struct Node<S, M> {
    pub(super) state: S,
    pub(super) parent: Id,
    pub(super) mv: Option<M>,
}

impl<S: Hash, M> Node<S, M> {
    #[inline]
    pub(super) fn hash(&self) -> u32 {
        FixedState::default().hash_one(&self.state) as u32
    }
}

pub(super) struct Visited<S, M> {
    blocks: Vec<Vec<Node<S, M>>>,
    index: HashIndex,
    len: Id,
}

impl<S: Clone + Eq + Hash, M: Copy> Visited<S, M> {
    pub(super) fn new(
        rules: &impl Rules<State = S>,
        start: &S,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut visited = Self { blocks: Vec::new(), index: HashIndex::new(), len: 0 };
        let start = Node { state: start.clone(), parent: 0, mv: None };
        visited.insert(rules, start.hash(), start, meter)?;
        Ok(visited)
    }

    pub(super) const fn len(&self) -> Id {
        self.len
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u32) -> u32 {
        self.index.prefetch(hash)
    }

    /// Adds `node` unless its state is there already.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        rules: &impl Rules<State = S>,
        hash: u32,
        node: Node<S, M>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let block = self.len as usize / Self::BLOCK_LEN;
        if block == self.blocks.len() {
            self.add_block(meter)?;
        }
        let is_same = |id| Self::node_in(&self.blocks, id).state == node.state;
        if self.index.find_or_insert(hash, self.len, is_same, meter)? == self.len {
            meter.keep(heap_of(rules, &node.state))?;
            self.blocks[block].push(node);
            self.len += 1;
        }
        Ok(())
    }

    #[cold]
    fn add_block(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.len.checked_add(Self::BLOCK_LEN as Id).ok_or(Stop::Memory)?;
        meter.reserve(&mut self.blocks, 1)?;
        meter.keep(Self::BLOCK_LEN * size_of::<Node<S, M>>())?;
        self.blocks.push(Vec::with_capacity(Self::BLOCK_LEN));
        Ok(())
    }

    /// The path to `last`, whose parent has been visited.
    pub(super) fn path(&self, last: &Node<S, M>) -> Path<S, M> {
        let ancestors = iter::successors(Some(last), |node| Some(&self[node.parent]));
        let mut moves: Vec<M> = ancestors.map_while(|node| node.mv).collect();
        moves.reverse();
        Path { moves, state: last.state.clone() }
    }
}

impl<S, M> Visited<S, M> {
    const BLOCK_LEN: usize = (BLOCK_BYTES / size_of::<Node<S, M>>() / 2 + 1).next_power_of_two();

    #[inline]
    fn node_in(blocks: &[Vec<Node<S, M>>], id: Id) -> &Node<S, M> {
        &blocks[id as usize / Self::BLOCK_LEN][id as usize % Self::BLOCK_LEN]
    }
}

impl<S, M> Index<Id> for Visited<S, M> {
    type Output = Node<S, M>;

    #[inline]
    fn index(&self, id: Id) -> &Node<S, M> {
        Self::node_in(&self.blocks, id)
    }
}
