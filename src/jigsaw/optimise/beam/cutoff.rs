//! Estimates the beam's pruning threshold from a sample of its states. The threshold is a rank
//! (score), chosen so that the number of children that reach it is about the beam width.

use std::cmp::Reverse;
use std::mem;

use super::heuristic::NAT;
use super::kernel::{Cutoff, Expander, Expansion, LOST_JOIN};
use super::layer::{Block, Layer};
use crate::Stop;
use crate::core::meter::Meter;

/// The number of children of the sampled states that should pass the pruning threshold, to limit
/// the sampling error in estimating it. The sample is made large enough for that, unless the beam's
/// width is below this number. The value is a round number.
const MIN_PASSING: usize = 32;
/// While too few children pass the pruning threshold, it is lowered, until it is this far below the
/// best child's score. If there are still too few, it is removed altogether, provided that the cell
/// has few candidate pieces. The value, a heuristic, is the penalty for four mismatches.
const MAX_LAG: i32 = 4 * LOST_JOIN;
/// While no child passes the pruning threshold, the threshold is lowered by up to this much in
/// total before the beam is taken to be at a dead end. A generous bound, in units of score.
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
    /// This child's score before the change in heuristic value is added: its parent's score minus
    /// the penalty for the mismatches that the child adds. `None` if it adds none.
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

    /// Lowers the pruning threshold until enough children of the sampled states pass, and returns
    /// `fitting` with that threshold. As passed in, `fitting` generates only children whose new
    /// piece matches on the two sides by which pieces are indexed. Those children give the first
    /// estimate of the threshold, since mismatched ones are slow to list.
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

    /// Expands the sampled states, and stores the children that pass the cutoff in `self.children`.
    /// If more than `self.passing` pass, all but the best `self.passing` may be dropped.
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

    /// The nth highest score among the sampled children, where n is `self.passing`, the number that
    /// should pass the pruning threshold. `None` if there are fewer than n children.
    fn last_passing(&mut self) -> Option<i32> {
        (self.children.len() >= self.passing).then(|| keep_best(&mut self.children, self.passing))
    }

    /// The increase in heuristic value to assume for the next piece, when deciding whether a state
    /// can afford a mismatch and still reach the score `cutoff`. It is deliberately below the
    /// highest increase seen. Assuming the highest would spend most of the time listing mismatched
    /// children that rarely pass, and that time is better spent on a wider beam.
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
