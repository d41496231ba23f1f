//! Estimates the beam's pruning threshold from a sample of its states: the rank (score) that about
//! as many children reach as the beam is wide.

use std::cmp::Reverse;
use std::mem;

use super::heuristic::NAT;
use super::kernel::{Cutoff, Expander, Expansion, LOST_JOIN};
use super::layer::{Block, Layer};
use crate::Stop;
use crate::core::meter::Meter;

/// The fewest children of the sample that should pass the threshold, if the beam is that wide. A
/// round value that limits the sampling error.
const MIN_PASSING: usize = 32;
/// The threshold is not lowered further once it is this far below the best child's rank, unless
/// every candidate can be tried. A heuristic value: the penalty for four mismatches.
const MAX_LAG: i32 = 4 * LOST_JOIN;
/// If no child is found, the threshold is lowered by this much before the layer is taken to have no
/// children. A round safe bound, in rank units.
const MAX_FALL: i32 = 200 * NAT;

/// An evenly spaced sample of a beam layer, used to estimate the next layer's pruning threshold.
#[derive(Debug)]
pub(super) struct Sample {
    states: Layer,
    /// The number of the sample's children that should pass the threshold for the whole next layer
    /// to have the target width.
    passing: usize,
    scratch: Block,
    expander: Expander,
    children: Vec<SampledChild>,
}

#[derive(Clone, Copy, Debug)]
struct SampledChild {
    rank: i32,
    /// For a child that adds a mismatch, the parent's rank minus the new mismatch penalty, before
    /// the heuristic's change is added. `None` for other children.
    before_gain: Option<i32>,
}

impl Sample {
    pub(super) fn new(row_len: usize) -> Self {
        let states = Layer::new(row_len);
        let scratch = Block::new(row_len);
        Self { states, passing: 1, scratch, expander: Expander::default(), children: Vec::new() }
    }

    /// Samples the states in `blocks`, for a next layer of about `width` states.
    pub(super) fn draw(&mut self, blocks: &[Block], width: usize) {
        let states: usize = blocks.iter().map(Block::len).sum();
        let stride = (states.isqrt() / 3).min(width / MIN_PASSING).max(1);
        self.states.sample(blocks, stride);
        self.passing = width / stride;
    }

    pub(super) fn take(&mut self) -> Vec<Block> {
        mem::take(&mut self.states.blocks)
    }

    /// Lowers the threshold until enough of the sample's children pass, and returns the expansion
    /// with that cutoff. Mismatched children are many and slow to list, so the first guess comes
    /// from `fitting`, which lists only the children that fit.
    pub(super) fn set_cutoff<'a>(
        &mut self,
        fitting: Expansion<'a>,
        meter: &mut Meter,
    ) -> Result<Expansion<'a>, Stop> {
        self.expander.best_gain = None;
        self.probe(fitting, meter)?;
        let parents = self.states.blocks.iter().flat_map(|block| &block.heads);
        let start = self.best_rank().or(parents.map(|head| head.rank).max()).unwrap_or(0);
        let mut rank = self.last_passing().unwrap_or(start);
        let mut fall = NAT;
        loop {
            let trial = fitting.with_cutoff(rank, self.expander.best_gain.unwrap_or(0));
            self.probe(trial, meter)?;
            if let Some(rank) = self.last_passing() {
                return Ok(trial.with_cutoff(rank, self.expected_gain(rank)));
            }
            if rank > self.best_rank().map_or(start - MAX_FALL, |best| best - MAX_LAG) {
                rank -= fall;
                fall += fall / 2;
            } else if trial.can_try_all() && !trial.cutoff.lets_all_pass() {
                rank = Cutoff::LOWEST;
            } else {
                return Ok(trial);
            }
        }
    }

    /// Lists the sample's children that pass the cutoff. It may keep only the best `passing`.
    fn probe(&mut self, expansion: Expansion<'_>, meter: &mut Meter) -> Result<(), Stop> {
        self.children.clear();
        for block in &self.states.blocks {
            self.scratch.copy_from(block);
            for child in self.expander.choose(expansion, &mut self.scratch) {
                let parent = self.scratch.heads[usize::from(child.parent)];
                let cost = i32::from(child.lost - parent.lost) * LOST_JOIN;
                let before_gain = (cost > 0).then_some(parent.rank - cost);
                self.children.push(SampledChild { rank: child.rank, before_gain });
            }
            if self.children.len() > 4 * self.passing {
                keep_best(&mut self.children, self.passing);
            }
            meter.spend(self.expander.take_nodes())?;
        }
        Ok(())
    }

    fn best_rank(&self) -> Option<i32> {
        self.children.iter().map(|child| child.rank).max()
    }

    /// The rank of the `passing`th best child, or `None` if there are fewer children.
    fn last_passing(&mut self) -> Option<i32> {
        (self.children.len() >= self.passing).then(|| keep_best(&mut self.children, self.passing))
    }

    /// The heuristic gain to assume when deciding whether a state can afford a mismatch and still
    /// reach the rank `cutoff`. It is deliberately below the highest gain seen: listing mismatched
    /// children that pass only by a rare gain would take most of the time, which is better spent on
    /// a wider beam.
    fn expected_gain(&self, cutoff: i32) -> i32 {
        let need = |child: &SampledChild| Some(cutoff - child.before_gain?);
        let mut needs: Vec<_> = self.children.iter().filter_map(need).collect();
        let given_up = (needs.len() * 2 / 3).min(self.passing / 3);
        let most = self.expander.best_gain.unwrap_or(0);
        if needs.is_empty() {
            return most;
        }
        most.min(*needs.select_nth_unstable_by_key(given_up, |&need| Reverse(need)).1)
    }
}

/// Keeps the `count` highest-ranked `children`, of which there must be at least `count`, and
/// returns the lowest rank kept.
fn keep_best(children: &mut Vec<SampledChild>, count: usize) -> i32 {
    let last = children.select_nth_unstable_by_key(count - 1, |child| Reverse(child.rank)).1.rank;
    children.truncate(count);
    last
}
