//! Builds the next layer of a beam in parallel, on as many threads as the layer has work for.

use std::sync::Mutex;

use super::kernel::{Cutoff, Expander, Expansion};
use super::layer::{Block, Layer};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::threads::{fan_out, lock};

/// The fewest blocks of parent states that justify starting a thread. A round value.
const BLOCKS_PER_THREAD: usize = 16;

/// Hard caps on the number of states, in case the threshold estimated from a sample lets too many
/// children pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quota {
    pub(super) children: usize,
    /// The most states in memory at once: children plus the parents not yet expanded.
    pub(super) alive: usize,
}

#[derive(Debug)]
pub(super) struct Workers(Vec<Worker>);

#[derive(Debug)]
struct Worker {
    expander: Expander,
    children: Layer,
}

/// The state that the threads share while building a layer: the blocks of parents still to expand,
/// and the counts that enforce the quota.
struct Queue {
    parents: Vec<Block>,
    parents_alive: usize,
    children: usize,
    quota: Quota,
    is_whole: bool,
}

impl Queue {
    /// Records that a block of `parents` states has been expanded, and returns how many of its
    /// `wanted` children the quota has room for.
    fn grant(&mut self, parents: usize, wanted: usize) -> usize {
        self.parents_alive -= parents;
        let limit = self.quota.children.min(self.quota.alive.saturating_sub(self.parents_alive));
        let granted = wanted.min(limit.saturating_sub(self.children));
        self.children += granted;
        self.is_whole &= granted == wanted;
        granted
    }
}

impl Workers {
    pub(super) fn new(threads: usize, row_len: usize) -> Self {
        let worker = |_| Worker { expander: Expander::default(), children: Layer::new(row_len) };
        Self((0..threads).map(worker).collect())
    }

    /// Expands `parents` by one cell. Returns the children that pass `cutoff`, and whether `quota`
    /// had room for all of them.
    pub(super) fn next_layer(
        &mut self,
        expansion: Expansion<'_>,
        cutoff: Cutoff,
        parents: Vec<Block>,
        quota: Quota,
        meter: &mut Meter,
    ) -> Result<(Vec<Block>, bool), Stop> {
        let threads = (parents.len() / BLOCKS_PER_THREAD).clamp(1, self.0.len());
        let parents_alive = parents.iter().map(Block::len).sum();
        let queue =
            Mutex::new(Queue { parents, parents_alive, children: 0, quota, is_whole: true });
        let work =
            |worker: &mut Worker, meter: &mut Meter| worker.work(expansion, cutoff, &queue, meter);

        let (lead, helpers) = self.0[..threads].split_at_mut(1);
        let result = fan_out(meter, helpers, work, |meter| work(&mut lead[0], meter));
        let children = self.0.iter_mut().flat_map(|worker| worker.children.blocks.drain(..));
        let children = children.collect();
        let queue = queue.into_inner();
        result.map(|()| (children, queue.is_ok_and(|queue| queue.is_whole)))
    }
}

impl Worker {
    fn work(
        &mut self,
        expansion: Expansion<'_>,
        cutoff: Cutoff,
        queue: &Mutex<Queue>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        loop {
            let Some(mut block) = lock(queue).parents.pop() else { return Ok(()) };
            let wanted = self.expander.choose(expansion, &mut block, cutoff).len();
            let granted = lock(queue).grant(block.len(), wanted);
            self.expander.emit_children(expansion, &block, cutoff, granted, &mut self.children);
            self.children.recycle(block);
            meter.spend(self.expander.take_nodes())?;
        }
    }
}
