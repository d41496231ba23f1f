//! Builds the next layer of a beam in parallel, on as many threads as the layer has work for.

use std::sync::Mutex;

use super::kernel::{Expander, Expansion};
use super::layer::{Block, Layer};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::threads::{fan_out, lock};

/// The fewest blocks of parent states that justify starting a thread. The value is a round number.
const BLOCKS_PER_THREAD: usize = 16;

/// One thread's buffers, which are reused from layer to layer.
#[derive(Debug)]
pub(super) struct Worker {
    expander: Expander,
    children: Layer,
}

impl Worker {
    pub(super) fn new(row_len: usize) -> Self {
        Self { expander: Expander::default(), children: Layer::new(row_len) }
    }
}

/// The state that the threads share while building a layer: the blocks of parents still to expand,
/// and hard caps on the number of states, in case the threshold estimated from a sample lets too
/// many children pass.
pub(super) struct Queue {
    parents: Vec<Block>,
    parents_alive: usize,
    children: usize,
    max_children: usize,
    /// The most states in memory at once: children plus the parents not yet expanded.
    max_alive: usize,
    /// Whether every child so far has been kept, with none dropped by `max_children` or
    /// `max_alive`.
    is_whole: bool,
}

impl Queue {
    pub(super) fn new(parents: Vec<Block>, max_children: usize, max_alive: usize) -> Self {
        let parents_alive = parents.iter().map(Block::len).sum();
        Self { parents, parents_alive, children: 0, max_children, max_alive, is_whole: true }
    }

    /// Records that a block of `parents` states has been expanded, and returns how many of its
    /// `wanted` children may be kept without exceeding the limits on the number of states.
    fn grant(&mut self, parents: usize, wanted: usize) -> usize {
        self.parents_alive -= parents;
        let limit = self.max_children.min(self.max_alive.saturating_sub(self.parents_alive));
        let granted = wanted.min(limit.saturating_sub(self.children));
        self.children += granted;
        self.is_whole &= granted == wanted;
        granted
    }
}

/// Expands the parent states in `queue` by one cell. Returns the children that pass the cutoff, and
/// whether all of them fitted within the queue's limits on the number of states.
pub(super) fn next_layer(
    workers: &mut [Worker],
    expansion: Expansion<'_>,
    queue: Queue,
    meter: &mut Meter,
) -> Result<(Vec<Block>, bool), Stop> {
    let threads = (queue.parents.len() / BLOCKS_PER_THREAD).clamp(1, workers.len());
    let queue = Mutex::new(queue);
    let work = |Worker { expander, children }: &mut Worker, meter: &mut Meter| loop {
        let Some(mut block) = lock(&queue).parents.pop() else { return Ok(()) };
        let wanted = expander.choose(expansion, &mut block).len();
        let granted = lock(&queue).grant(block.len(), wanted);
        expander.emit_children(expansion, &block, granted, children);
        children.recycle(block);
        meter.spend(expander.take_nodes())?;
    };
    let (lead, helpers) = workers[..threads].split_at_mut(1);
    let result = fan_out(meter, helpers, work, |meter| work(&mut lead[0], meter));
    let children = workers.iter_mut().flat_map(|worker| worker.children.blocks.drain(..)).collect();
    result.map(|()| (children, lock(&queue).is_whole))
}
