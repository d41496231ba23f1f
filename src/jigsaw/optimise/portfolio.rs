//! Shares the limits out among the methods, from the first layout to the end.

use super::greedy;
use super::incumbent::{End, Improvement, Incumbent};
use super::lns::Lns;
use super::successive_halving::Passes;
use super::upper_bound::upper_bound;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::{Compiled, EdgeIds};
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
/// A greedy layout that loses at most this part of the joins is repaired before anything else, with so
/// many nodes for each.
const GOOD_START_PART: usize = 20;
const NODES_PER_FAULT: u64 = 4000;
/// So many pieces are laid in some 20 ms.
const ALWAYS_FILLED: usize = 100_000;

/// What the exact solver has shown, short of a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Prospect {
    None,
    Far,
    Near,
}

pub(super) fn run(
    puzzle: &Puzzle,
    limits: &Limits,
    seed: u64,
    threads: usize,
    progress: &mut dyn FnMut(&Improvement),
) -> Outcome<Layout, Never> {
    let (meter, random, joins) = (Meter::start(limits), Random::new(seed), puzzle.frame().joins());
    let best = Improvement { layout: Layout::new(puzzle), matched: 0, joins, nodes: 0 };
    let mut search = Incumbent { best, upper_bound: joins, meter, random, threads, progress };
    let is_small = puzzle.size().area().max(puzzle.pieces().len()) <= ALWAYS_FILLED;
    let fill_limits = if is_small { Limits::new() } else { limits.clone().nodes(u64::MAX) };
    let Err(end) =
        Portfolio { limits, fill_meter: Meter::start(&fill_limits) }.improve(&mut search);
    match end {
        End::Proved => Outcome::Solved(search.best.layout),
        End::Stopped(reason) => Outcome::Stopped { reason, best: Some(search.best.layout) },
    }
}

struct Portfolio<'a> {
    limits: &'a Limits,
    /// Gaps are filled past the limits, unless that would keep a cancel or a deadline waiting.
    fill_meter: Meter,
}

impl Portfolio<'_> {
    fn improve(&mut self, search: &mut Incumbent<'_>) -> Result<Never, End> {
        let compiled = &self.start_greedily(search)?;
        let prospect = self.solve_exactly(search, FIRST_EXACT_PART, FIRST_EXACT_NODES)?;
        let (mut lns, joins) = (Lns::new(compiled), search.best.joins);
        let lost = joins - search.best.matched;
        if lost <= joins / GOOD_START_PART {
            lns.run(search, lost as u64 * NODES_PER_FAULT)?;
        }
        let mut passes = Passes::warm_up(compiled, search)?;
        if prospect != Prospect::None {
            let is_near = prospect == Prospect::Near || search.best.matched + FEW_JOINS >= joins;
            self.solve_exactly(
                search,
                if is_near { NEAR_EXACT_PART } else { FAR_EXACT_PART },
                u64::MAX,
            )?;
        }
        passes.as_mut().map_or(Ok(()), |passes| passes.pick_order(search))?;
        loop {
            let before = search.meter.nodes();
            let has_passed = passes.as_mut().map_or(Ok(false), |passes| passes.widest(search))?;
            let nodes = if has_passed { (search.meter.nodes() - before) / 2 } else { u64::MAX };
            lns.run(search, nodes)?;
        }
    }

    /// Compiles the puzzle and makes the first layout, which is filled even if the rest is stopped.
    fn start_greedily(&mut self, search: &mut Incumbent<'_>) -> Result<Compiled, End> {
        let (layout, meter) = (&mut search.best.layout, &mut search.meter);
        let mut grow = || -> Result<Compiled, Stop> {
            let puzzle = layout.puzzle();
            meter.check()?;
            meter.keep(layout.heap_bytes())?;
            let compiled = Compiled::new(puzzle, EdgeIds::new(puzzle, meter)?, meter)?;
            greedy::grow(&compiled, layout, meter).map(|()| compiled)
        };
        let grown = grow();
        let matched = greedy::fill(&mut search.best.layout, &mut self.fill_meter)?;
        search.announce(matched)?;
        let compiled = grown?;
        search.upper_bound = upper_bound(&compiled, &search.best.layout, &mut search.meter)?;
        search.check_gap().map(|()| compiled)
    }

    /// Lets the exact solver try with one part in `parts` of what is left.
    fn solve_exactly(
        &mut self,
        search: &mut Incumbent<'_>,
        parts: u32,
        max_nodes: u64,
    ) -> Result<Prospect, End> {
        let (puzzle, meter) = (search.layout().puzzle().clone(), &mut search.meter);
        if search.upper_bound < search.best.joins || puzzle.frame().area() != puzzle.pieces().len()
        {
            return Ok(Prospect::None);
        }
        let mut limits = self.limits.clone().memory(meter.room());
        if let Some(time) = meter.time_left() {
            limits = limits.time(time / parts);
        }
        let nodes = meter.nodes_left().unwrap_or(ENDLESS_NODES) / u64::from(parts);
        let solver =
            Solver::new().limits(limits.nodes(nodes.min(max_nodes))).threads(search.threads);
        let mut spent = 0;
        let outcome = solver
            .seed(search.random.next_u64())
            .solve_with_progress(&puzzle, |progress| spent = progress.nodes);
        let within_limits = meter.spend(spent).and_then(|()| meter.check());
        let prospect = match outcome {
            Outcome::Unsolvable(_) => {
                // A hint that breaks the border rule is a reason too, and costs no join.
                if puzzle.hints().iter().all(|&hint| puzzle.keeps_border(hint)) {
                    search.upper_bound -= 1;
                    search.check_gap()?;
                }
                Prospect::None
            }
            Outcome::Stopped { .. } if within_limits.is_err() => Prospect::Far,
            found => {
                found.best().map_or(Ok(Prospect::Far), |layout| self.complete(search, layout))?
            }
        };
        Ok(within_limits.map(|()| prospect)?)
    }

    /// Fills the gaps of a layout of the exact solver, and keeps it if it is better.
    fn complete(
        &mut self,
        search: &mut Incumbent<'_>,
        mut layout: Layout,
    ) -> Result<Prospect, End> {
        let is_near = 10 * layout.unplaced().count() <= layout.puzzle().frame().area();
        let matched = greedy::fill(&mut layout, &mut self.fill_meter)?;
        if matched > search.best.matched
            && layout.unplaced().count() <= search.layout().unplaced().count()
        {
            search.best.layout = layout;
            search.announce(matched)?;
        }
        Ok(if is_near { Prospect::Near } else { Prospect::Far })
    }
}
