//! Finds the rank that about as many children reach as the beam is wide.

use std::cmp::Reverse;
use std::mem;

use super::kernel::{Bar, Kernel, LOST_JOIN, Turn};
use super::layer::{Block, Layer};
use super::outlook::NAT;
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

    /// Lowers the bar until enough children pass. Mismatched children are many and slow to list,
    /// so the first guess comes from those that fit.
    pub(super) fn bar(
        &mut self,
        turn: Turn<'_>,
        lost: u16,
        meter: &mut Meter,
    ) -> Result<Bar, Stop> {
        self.kernel.best_gain = None;
        let fitting = Bar { rank: Bar::LOWEST, lost, best_gain: 2 * Bar::LOWEST };
        self.probe(turn, fitting, meter)?;
        let parents = self.states.blocks.iter().flat_map(|block| &block.heads);
        let start = self.best_rank().or(parents.map(|head| head.rank).max()).unwrap_or(0);
        let mut rank = self.last_passing().unwrap_or(start);
        let mut fall = NAT;
        loop {
            let bar = Bar { rank, lost, best_gain: self.kernel.best_gain.unwrap_or(0) };
            self.probe(turn, bar, meter)?;
            if let Some(rank) = self.last_passing() {
                return Ok(Bar { rank, lost, best_gain: self.gain_worth_hoping_for(rank) });
            }
            if rank > self.best_rank().map_or(start - MAX_FALL, |best| best - MAX_LAG) {
                rank -= fall;
                fall += fall / 2;
            } else if turn.can_try_all() && !bar.lets_all_pass() {
                rank = Bar::LOWEST;
            } else {
                return Ok(bar);
            }
        }
    }

    fn probe(&mut self, turn: Turn<'_>, bar: Bar, meter: &mut Meter) -> Result<(), Stop> {
        self.children.clear();
        for block in &self.states.blocks {
            self.scratch.copy_from(block);
            for child in self.kernel.choose(turn, &mut self.scratch, bar) {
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

    /// Most of the time would go on states whose mismatched children pass only by a rare gain.
    /// It is better spent on a wider beam, so this gain leaves the costliest of those out of reach.
    fn gain_worth_hoping_for(&self, bar: i32) -> i32 {
        let need = |child: &Probe| Some(bar - child.before_gain?);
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
