//! One search for the best layout, from the first draft to the end of its limits.

use super::beam::{self, Plan, Report, Settings, Width};
use super::optimiser::Improvement;
use super::patch::Patch;
use super::{ceiling, draft};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::exact::Solver;
use crate::jigsaw::model::{Layout, Puzzle};
use crate::{Limits, Never, Outcome, Stop};

/// The exact solver gets one part in so many of what is left: at first, and again after the narrow
/// beams, by whether a solution then seems far or near.
const FIRST_EXACT_PART: u32 = 32;
const FAR_EXACT_PART: u32 = 24;
const NEAR_EXACT_PART: u32 = 3;
/// Its first turn is also cut off here, so that a good layout never comes late.
const FIRST_EXACT_NODES: u64 = 2_000_000;
/// What stands for the nodes that are left where nothing limits them.
const ENDLESS_NODES: u64 = 1_000_000_000;
/// A layout that loses no more joins than this is near a solution.
const FEW_JOINS: usize = 6;
/// A draft that loses at most this part of the joins is repaired before anything else, with so
/// many nodes for each.
const GOOD_DRAFT_PART: usize = 20;
const NODES_PER_FAULT: u64 = 4000;
/// So many pieces are laid in some 20 ms.
const ALWAYS_FILLED: usize = 100_000;

/// Why a search ends.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum End {
    #[error("no layout is better")]
    Proved,
    #[error(transparent)]
    Stopped(#[from] Stop),
}

pub(super) struct Campaign<'a> {
    best: Improvement,
    /// No layout matches more joins.
    ceiling: usize,
    limits: &'a Limits,
    pub(super) meter: Meter,
    /// Gaps are filled past the limits, unless that would keep a cancel or a deadline waiting.
    fill_meter: Meter,
    pub(super) random: Random,
    threads: usize,
    progress: &'a mut dyn FnMut(&Improvement),
}

/// What the exact solver has shown, short of a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Prospect {
    None,
    Far,
    Near,
}

impl<'a> Campaign<'a> {
    pub(super) fn new(
        puzzle: &Puzzle,
        limits: &'a Limits,
        seed: u64,
        threads: usize,
        progress: &'a mut dyn FnMut(&Improvement),
    ) -> Self {
        let (meter, joins) = (Meter::start(limits), ceiling::joins(puzzle.size()));
        let best = Improvement { layout: Layout::new(puzzle), matched: 0, joins, nodes: 0 };
        let is_small = puzzle.size().area().max(puzzle.pieces().len()) <= ALWAYS_FILLED;
        let fill_limits = if is_small { Limits::new() } else { limits.clone().nodes(u64::MAX) };
        let fill_meter = Meter::start(&fill_limits);
        Self {
            best,
            ceiling: joins,
            limits,
            meter,
            fill_meter,
            random: Random::new(seed),
            threads,
            progress,
        }
    }

    pub(super) fn run(mut self) -> Outcome<Layout, Never> {
        let Err(end) = self.improve();
        match end {
            End::Proved => Outcome::Solved(self.best.layout),
            End::Stopped(reason) => Outcome::Stopped { reason, best: Some(self.best.layout) },
        }
    }

    pub(super) const fn layout(&self) -> &Layout {
        &self.best.layout
    }

    /// The bytes that a beam may take beside the layouts.
    pub(super) fn memory(&self) -> usize {
        let puzzle = self.layout().puzzle();
        let layout = (puzzle.size().area() + puzzle.pieces().len()) * size_of::<u32>();
        self.meter.memory_limit().saturating_sub(layout)
    }

    fn improve(&mut self) -> Result<Never, End> {
        self.draft()?;
        let prospect = self.solve_exactly(FIRST_EXACT_PART, FIRST_EXACT_NODES)?;
        let mut repairs = self.plan_repairs();
        let lost = self.best.joins - self.best.matched;
        if lost <= self.best.joins / GOOD_DRAFT_PART {
            self.repair(&mut repairs, lost as u64 * NODES_PER_FAULT)?;
        }
        let mut passes = self.warm_up()?;
        let is_near =
            prospect == Prospect::Near || self.best.matched + FEW_JOINS >= self.best.joins;
        if prospect != Prospect::None {
            self.solve_exactly(if is_near { NEAR_EXACT_PART } else { FAR_EXACT_PART }, u64::MAX)?;
        }
        if let Some(passes) = &mut passes {
            self.race(passes)?;
        }
        loop {
            let before = self.meter.nodes();
            let has_passed = match &mut passes {
                Some(passes) => self.widest_pass(passes)?,
                None => false,
            };
            let nodes = if has_passed { (self.meter.nodes() - before) / 2 } else { u64::MAX };
            self.repair(&mut repairs, nodes)?;
        }
    }

    fn draft(&mut self) -> Result<(), End> {
        let grown = draft::grow(&mut self.best.layout, &mut self.meter);
        let matched = draft::fill(&mut self.best.layout, &mut self.fill_meter)?;
        self.announce(matched)?;
        grown?;
        self.ceiling = ceiling::ceiling(&self.best.layout, &mut self.meter)?;
        self.is_open()
    }

    const fn is_open(&self) -> Result<(), End> {
        if self.best.matched < self.ceiling { Ok(()) } else { Err(End::Proved) }
    }

    fn announce(&mut self, matched: usize) -> Result<(), End> {
        (self.best.matched, self.best.nodes) = (matched, self.meter.nodes());
        (self.progress)(&self.best);
        self.is_open()
    }

    /// Lets the exact solver try with one part in `parts` of what is left.
    fn solve_exactly(&mut self, parts: u32, max_nodes: u64) -> Result<Prospect, End> {
        let puzzle = self.layout().puzzle().clone();
        let cells = puzzle.size().area();
        if self.ceiling < self.best.joins || cells != puzzle.pieces().len() {
            return Ok(Prospect::None);
        }
        let mut limits = self.limits.clone().memory(self.memory());
        if let Some(time) = self.meter.time_left() {
            limits = limits.time(time / parts);
        }
        let nodes = self.meter.nodes_left().unwrap_or(ENDLESS_NODES) / u64::from(parts);
        let solver = Solver::new().limits(limits.nodes(nodes.min(max_nodes))).threads(self.threads);
        let mut spent = 0;
        let outcome = solver
            .seed(self.random.next_u64())
            .solve_with_progress(&puzzle, |progress| spent = progress.nodes);
        let within_limits = self.meter.spend(spent).and_then(|()| self.meter.check());
        let prospect = match outcome {
            Outcome::Unsolvable(_) => {
                // A hint that breaks the border rule is a reason too, and costs no join.
                if puzzle.hints().iter().all(|&hint| puzzle.keeps_border(hint)) {
                    self.ceiling -= 1;
                    self.is_open()?;
                }
                Prospect::None
            }
            Outcome::Stopped { .. } if within_limits.is_err() => Prospect::Far,
            found => found.best().map_or(Ok(Prospect::Far), |layout| self.complete(layout))?,
        };
        Ok(within_limits.map(|()| prospect)?)
    }

    /// Fills the gaps of a layout of the exact solver, and keeps it if it is better.
    fn complete(&mut self, mut layout: Layout) -> Result<Prospect, End> {
        let is_near = 10 * layout.unplaced().count() <= layout.size().area();
        let matched = draft::fill(&mut layout, &mut self.fill_meter)?;
        if matched > self.best.matched
            && layout.unplaced().count() <= self.layout().unplaced().count()
        {
            self.best.layout = layout;
            self.announce(matched)?;
        }
        Ok(if is_near { Prospect::Near } else { Prospect::Far })
    }

    /// The plan for `patch`; `None` if it is more than a beam can number or hold.
    pub(super) fn plan(&mut self, patch: &Patch) -> Result<Option<Plan>, Stop> {
        match Plan::new(&self.best.layout, patch, &mut self.meter) {
            Ok(plan) => Ok(plan.filter(|plan| beam::max_width(plan, self.memory()) > 0)),
            Err(Stop::Memory) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Runs a beam over `patch`, and keeps what it finds unless that is worse. The beam gives up
    /// on ways that lose `leeway` more joins than the layout does now.
    pub(super) fn relay(
        &mut self,
        (patch, plan): (&Patch, &Plan),
        width: Width,
        leeway: usize,
    ) -> Result<Report, End> {
        let lost = patch.lost(self.layout());
        let settings = Settings {
            width,
            lost_below: lost.saturating_add(leeway),
            threads: self.threads,
            seed: self.random.next_u64(),
            memory: self.memory(),
        };
        let report = beam::run(plan, settings, &mut self.meter)?;
        if let Some((placements, new_lost)) = report.best.as_ref().filter(|best| best.1 <= lost) {
            patch.relay(&mut self.best.layout, placements);
            if *new_lost < lost {
                self.announce(self.best.matched + lost - new_lost)?;
            }
        }
        Ok(report)
    }
}
