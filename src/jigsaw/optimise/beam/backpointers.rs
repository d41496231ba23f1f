//! The choices that led to each state of a beam.
//!
//! Every [`RECENT`] steps, each state leaves its latest choices here. Most lines of descent soon
//! die out, so dropping the nodes that nothing links to keeps these smaller than the beam.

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
    /// What a state costs here at most: two whole generations, and the survivors of others.
    pub(super) const STATE_BYTES: usize = 3 * size_of::<Node>();

    /// Takes over the recent choices of the states in `blocks`. If the meter stops that, the
    /// backpointers are as they were and `blocks` is spoilt.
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
            let (survivors, before) = (compactor.kept, parents.len());
            *parents = survivors;
            if parents.len() == before {
                break;
            }
        }
    }

    /// All the choices of a state that has made `steps` of them, first to last.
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

/// Picks out the nodes of a generation that are still linked to.
struct Compactor<'a> {
    nodes: &'a [Node],
    /// One more than each node's place in `kept`, or 0.
    places: Vec<u32>,
    kept: Vec<Node>,
}

impl<'a> Compactor<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        Self { nodes, places: vec![0; nodes.len()], kept: Vec::new() }
    }

    /// The new value of `link`.
    #[inline]
    fn keep(&mut self, link: u32) -> u32 {
        // The first generation links to nothing.
        let Some(place) = self.places.get_mut(link as usize) else { return 0 };
        if *place == 0 {
            self.kept.push(self.nodes[link as usize]);
            *place = self.kept.len() as u32;
        }
        *place - 1
    }
}
