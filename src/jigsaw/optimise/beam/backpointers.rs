//! Records the choices that led to each state of a beam, so that the best layout can be recovered.
//!
//! Every [`RECENT`] steps, each state moves its latest choices into a node of a tree, linked to its
//! ancestor's node. Most lineages soon die out, so garbage-collecting the unreachable nodes keeps
//! the tree smaller than the beam.

use super::layer::{Block, Head, RECENT};
use crate::Stop;
use crate::core::meter::Meter;

#[derive(Clone, Copy, Debug)]
struct Node {
    link: u32,
    choices: [u16; RECENT],
}

#[derive(Debug, Default)]
pub(super) struct Backpointers {
    generations: Vec<Vec<Node>>,
}

impl Backpointers {
    /// The memory budgeted for backpointers, in bytes per beam state. It covers three nodes of the
    /// backpointer tree: one in each of the two newest levels, and one as the state's share of all
    /// older levels, which garbage collection keeps small.
    pub(super) const STATE_BYTES: usize = 3 * size_of::<Node>();

    /// Adds a generation to the backpointer tree: stores the recent choices of each state in
    /// `blocks` in a new node, and links the state to that node. If a search limit interrupts this,
    /// the backpointers are unchanged but the links in `blocks` are invalid.
    pub(super) fn extend(&mut self, blocks: &mut [Block], meter: &mut Meter) -> Result<(), Stop> {
        let mut newest = Vec::with_capacity(blocks.iter().map(Block::len).sum());
        let mut compactor = Compactor::new(self.generations.last().map_or(&[], Vec::as_slice));
        for block in blocks {
            meter.check()?;
            for head in &mut block.heads {
                let node = Node { link: compactor.keep(head.link), choices: head.recent };
                head.link = newest.len() as u32;
                newest.push(node);
            }
        }
        let survivors = compactor.kept;
        if let Some(last) = self.generations.last_mut() {
            *last = survivors;
        }
        self.drop_dead_ancestors();
        self.generations.push(newest);
        Ok(())
    }

    fn drop_dead_ancestors(&mut self) {
        for younger in (1..self.generations.len()).rev() {
            let (older, rest) = self.generations.split_at_mut(younger);
            let parents = &mut older[younger - 1];
            let mut compactor = Compactor::new(parents);
            rest[0].iter_mut().for_each(|node| node.link = compactor.keep(node.link));
            let survivors = compactor.kept;
            let before = parents.len();
            *parents = survivors;
            if parents.len() == before {
                break;
            }
        }
    }

    /// The candidate chosen for each cell, in fill order, on the way to the state `head`, which has
    /// filled `steps` cells.
    pub(super) fn choices(&self, head: &Head, steps: usize) -> Vec<u16> {
        let mut parts = vec![head.recent];
        let mut link = head.link;
        for generation in self.generations.iter().rev() {
            let node = generation[link as usize];
            parts.push(node.choices);
            link = node.link;
        }
        parts.into_iter().rev().flatten().take(steps).collect()
    }
}

/// A copying garbage collector for one generation of backpointer nodes.
struct Compactor<'a> {
    nodes: &'a [Node],
    /// The forwarding table: each old node's index in `kept` plus one, or 0 if it is not yet
    /// copied.
    places: Vec<u32>,
    kept: Vec<Node>,
}

impl<'a> Compactor<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        Self { nodes, places: vec![0; nodes.len()], kept: Vec::new() }
    }

    /// Marks the node at index `link` as live, and returns its index after compaction.
    #[inline]
    fn keep(&mut self, link: u32) -> u32 {
        // Nodes of the first generation have no ancestor, so their links point into an empty list.
        let Some(place) = self.places.get_mut(link as usize) else { return 0 };
        if *place == 0 {
            self.kept.push(self.nodes[link as usize]);
            *place = self.kept.len() as u32;
        }
        *place - 1
    }
}
