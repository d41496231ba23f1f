//! A beam search that lays a patch of a layout again.
//!
//! It fills the cells in a fixed order, and keeps after each only the states of highest rank.
//! The rank that makes the cut is estimated from a sample, so that a layer is made in one sweep
//! with no sorting, by any number of threads.

mod cutoff;
mod kernel;
mod layer;
mod outlook;
mod pace;
mod palette;
mod plan;
mod shelf;
mod stock;
mod sweep;
mod trail;

use std::mem;

use cutoff::Sample;
use kernel::Turn;
use layer::{Block, Head, RECENT};
use pace::Pace;
pub(super) use pace::{Width, left};
pub(super) use plan::Plan;
use sweep::Crew;
use trail::Trail;

use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::model::Placement;
use crate::{Limits, Stop};

/// A beam that is stopped with no more than this many cells, of this many words a state, still
/// to fill is finished narrowly. That takes milliseconds, and saves all that it has done.
const DASH_WORDS: usize = 1 << 13;
const DASH_WIDTH: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub(super) width: Width,
    /// Only ways that lose fewer joins than this are of interest.
    pub(super) lost_below: usize,
    pub(super) threads: usize,
    pub(super) seed: u64,
    /// The bytes that the beam and its plan may take.
    pub(super) memory: usize,
}

#[derive(Debug)]
pub(super) struct Report {
    /// The best way found to lay the patch, and the joins that it loses.
    pub(super) best: Option<(Vec<Placement>, usize)>,
    /// Whether no better way exists.
    pub(super) is_exhaustive: bool,
}

/// The greatest width that fits in `memory`.
pub(super) fn max_width(plan: &Plan, memory: usize) -> usize {
    capacity(plan, memory) * 2 / 3
}

/// How many states may be alive at once. A share of the memory is for samples and working space.
fn capacity(plan: &Plan, memory: usize) -> usize {
    let state_bytes = Block::state_bytes(plan.root.len()) + Trail::STATE_BYTES;
    (memory.saturating_sub(plan.bytes()) / 8 * 7 / state_bytes).min(1 << 30)
}

pub(super) fn run(plan: &Plan, settings: Settings, meter: &mut Meter) -> Result<Report, Stop> {
    let max_width = max_width(plan, settings.memory);
    if max_width == 0 {
        return Err(Stop::Memory);
    }
    let mut beam = Beam::new(plan, settings);
    let mut pace = Pace::new(settings.width, plan.steps.len(), meter);
    let mut states = 0;
    while !beam.has_ended() {
        let width = pace.width(beam.depth, states, meter).min(max_width);
        states = beam.blocks.iter().map(Block::len).sum();
        if let Err(stop) = beam.advance(width, meter) {
            if (plan.steps.len() - beam.depth) * plan.root.len() > DASH_WORDS {
                return Err(stop);
            }
            beam.dash()?;
        }
    }
    Ok(beam.report())
}

struct Beam<'a> {
    plan: &'a Plan,
    lost_below: u16,
    capacity: usize,
    random: Random,
    /// How many cells the states have filled.
    depth: usize,
    blocks: Vec<Block>,
    trail: Trail,
    sample: Sample,
    crew: Crew,
    is_exhaustive: bool,
}

impl<'a> Beam<'a> {
    fn new(plan: &'a Plan, settings: Settings) -> Self {
        let mut first = Block::new(plan.root.len());
        first.push(Head::default(), &plan.root);
        Self {
            plan,
            lost_below: settings.lost_below.min(usize::from(u16::MAX)) as u16,
            capacity: capacity(plan, settings.memory),
            random: Random::new(settings.seed),
            depth: 0,
            blocks: vec![first],
            trail: Trail::default(),
            sample: Sample::new(plan.root.len()),
            crew: Crew::new(settings.threads, plan.root.len()),
            is_exhaustive: true,
        }
    }

    fn has_ended(&self) -> bool {
        self.depth == self.plan.steps.len() || self.blocks.is_empty()
    }

    /// Fills the next cell. If the meter stops that, only the sample of the states is left.
    fn advance(&mut self, width: usize, meter: &mut Meter) -> Result<(), Stop> {
        let turn = Turn::new(self.plan, self.depth, self.random.next_u64() as u32);
        self.sample.draw(&self.blocks, width);
        let bar = self.sample.bar(turn, self.lost_below, meter)?;
        let parents = mem::take(&mut self.blocks);
        let quota = sweep::Quota { children: 2 * width + 16, alive: self.capacity };
        let (children, is_whole) = self.crew.sweep(turn, bar, parents, quota, meter)?;
        self.blocks = children;
        self.is_exhaustive &= is_whole && bar.lets_all_pass();
        if (self.depth + 1).is_multiple_of(RECENT) {
            self.trail.extend(&mut self.blocks, meter)?;
        }
        self.depth += 1;
        Ok(())
    }

    /// Finishes from the sample, beyond the limits.
    fn dash(&mut self) -> Result<(), Stop> {
        self.is_exhaustive = false;
        self.blocks = self.sample.take();
        let mut unlimited = Meter::start(&Limits::new());
        while !self.has_ended() {
            self.advance(DASH_WIDTH, &mut unlimited)?;
        }
        Ok(())
    }

    fn report(&self) -> Report {
        let best = self.blocks.iter().flat_map(|block| &block.heads).min_by_key(|head| head.lost);
        let lay = |head: &Head| self.plan.placements(&self.trail.choices(head, self.depth));
        Report {
            best: best.map(|head| (lay(head), head.lost.into())),
            is_exhaustive: self.is_exhaustive,
        }
    }
}
