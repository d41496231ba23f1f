//! Finds the rank that about as many children reach as the beam is wide.

use std::cmp::Reverse;
use std::mem;

use super::heuristic::NAT;
use super::kernel::{Cutoff, Expansion, Kernel, LOST_JOIN};
use super::layer::{Block, Layer};
use crate::Stop;
use crate::core::meter::Meter;

/// The sample is large enough for this many of its children to make the cut.
const MIN_PASSING: usize = 32;
/// Unless every child can be tried, those this far behind the best are not worth keeping.
const MAX_LAG: i32 = 4 * LOST_JOIN;
/// With no child this far below its parents, there is none.
const MAX_FALL: i32 = 200 * NAT;

/// Some of the states of a layer, evenly spread.
#[derive(Debug)]
pub(super) struct Sample {
    states: Layer,
    /// How many of their children should make the cut.
    passing: usize,
    scratch: Block,
    kernel: Kernel,
    children: Vec<Probe>,
}

#[derive(Clone, Copy, Debug)]
struct Probe {
    rank: i32,
    /// Its parent's rank less the cost of its new mismatches, if it has any.
    before_gain: Option<i32>,
}

impl Sample {
    pub(super) fn new(row_len: usize) -> Self {
        let (states, scratch) = (Layer::new(row_len), Block::new(row_len));
        Self { states, passing: 1, scratch, kernel: Kernel::default(), children: Vec::new() }
    }

    pub(super) fn draw(&mut self, blocks: &[Block], width: usize) {
        let states: usize = blocks.iter().map(Block::len).sum();
        let stride = (states.isqrt() / 3).min(width / MIN_PASSING).max(1);
        self.states.sample(blocks, stride);
        self.passing = width / stride;
    }

    pub(super) fn take(&mut self) -> Vec<Block> {
        mem::take(&mut self.states.blocks)
    }

    /// Lowers the cutoff until enough children pass. Mismatched children are many and slow to list,
    /// so the first guess comes from those that fit.
    pub(super) fn cutoff(
        &mut self,
        expansion: Expansion<'_>,
        lost: u16,
        meter: &mut Meter,
    ) -> Result<Cutoff, Stop> {
        self.kernel.best_gain = None;
        let fitting = Cutoff { rank: Cutoff::LOWEST, lost, best_gain: 2 * Cutoff::LOWEST };
        self.probe(expansion, fitting, meter)?;
        let parents = self.states.blocks.iter().flat_map(|block| &block.heads);
        let start = self.best_rank().or(parents.map(|head| head.rank).max()).unwrap_or(0);
        let mut rank = self.last_passing().unwrap_or(start);
        let mut fall = NAT;
        loop {
            let cutoff = Cutoff { rank, lost, best_gain: self.kernel.best_gain.unwrap_or(0) };
            self.probe(expansion, cutoff, meter)?;
            if let Some(rank) = self.last_passing() {
                return Ok(Cutoff { rank, lost, best_gain: self.expected_gain(rank) });
            }
            if rank > self.best_rank().map_or(start - MAX_FALL, |best| best - MAX_LAG) {
                rank -= fall;
                fall += fall / 2;
            } else if expansion.can_try_all() && !cutoff.lets_all_pass() {
                rank = Cutoff::LOWEST;
            } else {
                return Ok(cutoff);
            }
        }
    }

    fn probe(
        &mut self,
        expansion: Expansion<'_>,
        cutoff: Cutoff,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.children.clear();
        for block in &self.states.blocks {
            self.scratch.copy_from(block);
            for child in self.kernel.choose(expansion, &mut self.scratch, cutoff) {
                let parent = self.scratch.heads[usize::from(child.parent)];
                let cost = i32::from(child.lost - parent.lost) * LOST_JOIN;
                let before_gain = (cost > 0).then_some(parent.rank - cost);
                self.children.push(Probe { rank: child.rank, before_gain });
            }
            if self.children.len() > 4 * self.passing {
                keep_best(&mut self.children, self.passing);
            }
            meter.spend(self.kernel.take_nodes())?;
        }
        Ok(())
    }

    fn best_rank(&self) -> Option<i32> {
        self.children.iter().map(|child| child.rank).max()
    }

    fn last_passing(&mut self) -> Option<i32> {
        (self.children.len() >= self.passing).then(|| keep_best(&mut self.children, self.passing))
    }

    /// The gain to assume when deciding whether a state can afford a mismatch. It is below the
    /// highest seen: listing mismatched children that pass only by a rare gain would take most of the
    /// time, which is better spent on a wider beam.
    fn expected_gain(&self, cutoff: i32) -> i32 {
        let need = |child: &Probe| Some(cutoff - child.before_gain?);
        let mut needs: Vec<_> = self.children.iter().filter_map(need).collect();
        let given_up = (needs.len() * 2 / 3).min(self.passing / 3);
        let most = self.kernel.best_gain.unwrap_or(0);
        if needs.is_empty() {
            return most;
        }
        most.min(*needs.select_nth_unstable_by_key(given_up, |&need| Reverse(need)).1)
    }
}

/// Keeps the best `count` of at least as many, and returns the rank of the last.
fn keep_best(children: &mut Vec<Probe>, count: usize) -> i32 {
    let last = children.select_nth_unstable_by_key(count - 1, |child| Reverse(child.rank)).1.rank;
    children.truncate(count);
    last
}
