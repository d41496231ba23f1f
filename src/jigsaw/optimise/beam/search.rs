//! Runs one beam search, from the first cell of its plan to the last.

use std::mem;

use super::backpointers::Backpointers;
use super::cutoff::Sample;
use super::kernel::Expansion;
use super::layer::{Block, Head, RECENT};
use super::plan::Plan;
use super::width::{Width, WidthSchedule, budget_left};
use super::workers::{Queue, Worker, next_layer};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::model::Placement;
use crate::{Limits, Stop};

/// A beam search that a limit interrupts is still run to its end, at a small width, if little work
/// is left. The work is the number of unfilled cells times the size of a state in words, and must
/// be at most this round number. Finishing then takes milliseconds, and yields a full layout.
const FINISH_WORDS: usize = 1 << 13;
/// The width, in states, at which a beam is finished after a limit has stopped it. The value is a
/// round number.
const FINISH_WIDTH: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) width: Width,
    /// States with this many unmatched joins, or more, are pruned.
    pub(crate) lost_below: usize,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
}

#[derive(Debug)]
pub(crate) struct Report {
    /// The best placements found for the cells being refilled, and the number of joins that they
    /// leave unmatched.
    pub(crate) best: Option<(Vec<Placement>, usize)>,
    /// Whether the beam dropped no state for lack of width, which proves that it missed no better
    /// result.
    pub(crate) is_exhaustive: bool,
    /// The greatest width, in states, that would have fitted in memory.
    pub(crate) max_width: usize,
    /// The nodes and the seconds that the beam took. Each is measured as the fall in the remaining
    /// budget, so it is NaN (∞ − ∞) if that budget is unlimited.
    pub(crate) cost: [f64; 2],
}

/// The greatest beam width, in states, that fits in the memory that `meter` has left.
pub(crate) fn max_width(plan: &Plan<'_>, meter: &Meter) -> usize {
    capacity(plan, meter) * 2 / 3
}

/// The number of states, parents and children together, that fit in the memory that `meter` has
/// left. An eighth of the memory is set aside for samples and buffers.
fn capacity(plan: &Plan<'_>, meter: &Meter) -> usize {
    let state_bytes = Block::state_bytes(plan.root.len()) + Backpointers::STATE_BYTES;
    (meter.bytes_left().saturating_sub(plan.bytes()) / 8 * 7 / state_bytes).min(1 << 30)
}

/// Runs a beam search over `plan`. The caller must have checked that [`max_width`] is not 0.
pub(crate) fn run(plan: &Plan<'_>, settings: Settings, meter: &mut Meter) -> Result<Report, Stop> {
    let max_width = max_width(plan, meter);
    let before = budget_left(meter);
    let mut beam = Beam::new(plan, settings, meter);
    let mut schedule = WidthSchedule::new(settings.width, plan.steps.len(), meter);
    let mut states = 0;
    while !beam.has_ended() {
        let width = schedule.width(beam.depth, states, meter).min(max_width);
        states = beam.blocks.iter().map(Block::len).sum();
        if let Err(stop) = beam.advance(width, meter) {
            if (plan.steps.len() - beam.depth) * plan.root.len() > FINISH_WORDS {
                return Err(stop);
            }
            beam.finish_narrowly()?;
        }
    }
    let best = beam.blocks.iter().flat_map(|block| &block.heads).min_by_key(|head| head.lost);
    let lay = |head: &Head| plan.placements(&beam.backpointers.choices(head, beam.depth));
    let best = best.map(|head| (lay(head), head.lost.into()));
    let after = budget_left(meter);
    let cost = [0, 1].map(|budget| before[budget] - after[budget]);
    Ok(Report { best, is_exhaustive: beam.is_exhaustive, max_width, cost })
}

/// A beam search in progress: its current layer of states, and the buffers for building the next.
struct Beam<'a> {
    plan: &'a Plan<'a>,
    lost_below: u16,
    /// The most states, parents and children together, that fit in memory.
    capacity: usize,
    random: Random,
    /// The number of cells that the current states have filled.
    depth: usize,
    blocks: Vec<Block>,
    backpointers: Backpointers,
    sample: Sample,
    workers: Vec<Worker>,
    is_exhaustive: bool,
}

impl<'a> Beam<'a> {
    fn new(plan: &'a Plan<'a>, settings: Settings, meter: &Meter) -> Self {
        let mut first = Block::new(plan.root.len());
        first.push(Head::default(), &plan.root);
        Self {
            plan,
            lost_below: settings.lost_below.min(usize::from(u16::MAX)) as u16,
            capacity: capacity(plan, meter),
            random: Random::new(settings.seed),
            depth: 0,
            blocks: vec![first],
            backpointers: Backpointers::default(),
            sample: Sample::new(plan.root.len()),
            workers: (0..settings.threads).map(|_| Worker::new(plan.root.len())).collect(),
            is_exhaustive: true,
        }
    }

    fn has_ended(&self) -> bool {
        self.depth == self.plan.steps.len() || self.blocks.is_empty()
    }

    /// Expands the beam by one cell, keeping about `width` children. If a limit interrupts this,
    /// the current layer may be lost, and only `self.sample` is sure to hold valid states.
    fn advance(&mut self, width: usize, meter: &mut Meter) -> Result<(), Stop> {
        let salt = self.random.next_u64() as u32;
        let fitting = Expansion::new(self.plan, self.depth, salt, self.lost_below);
        self.sample.draw(&self.blocks, width);
        let expansion = self.sample.set_cutoff(fitting, meter)?;
        let queue = Queue::new(mem::take(&mut self.blocks), 2 * width + 16, self.capacity);
        let (children, is_whole) = next_layer(&mut self.workers, expansion, queue, meter)?;
        self.blocks = children;
        self.is_exhaustive &= is_whole && expansion.cutoff.lets_all_pass();
        if (self.depth + 1).is_multiple_of(RECENT) {
            self.backpointers.extend(&mut self.blocks, meter)?;
        }
        self.depth += 1;
        Ok(())
    }

    /// Completes an interrupted beam search at a small width, ignoring the limits. It resumes from
    /// the states that were last sampled to estimate the pruning threshold.
    fn finish_narrowly(&mut self) -> Result<(), Stop> {
        self.is_exhaustive = false;
        self.blocks = self.sample.take();
        let mut unlimited = Meter::start(&Limits::new());
        while !self.has_ended() {
            self.advance(FINISH_WIDTH, &mut unlimited)?;
        }
        Ok(())
    }
}
