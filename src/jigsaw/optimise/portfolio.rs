//! Runs the optimiser's methods in turn, and divides the time and nodes among them.

use super::greedy;
use super::incumbent::{End, Improvement, Incumbent};
use super::lns::Lns;
use super::successive_halving::Passes;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::{Compiled, EdgeIds, ITEM_STEPS};
use crate::jigsaw::exact::Solver;
use crate::jigsaw::model::{Border, Layout, Puzzle, Sides};
use crate::{Limits, Never, Outcome, Stop};

/// The exact solver's first run gets 1/n of the remaining time and nodes, where n is this heuristic
/// value.
const FIRST_EXACT_PART: u32 = 32;
/// If a layout with every join matched seems out of reach, the exact solver's second run gets 1/n
/// of the remaining time and nodes, where n is this heuristic value.
const FAR_EXACT_PART: u32 = 24;
/// If a layout with every join matched seems within reach, the exact solver's second run gets 1/n
/// of the remaining time and nodes, where n is this heuristic value.
const NEAR_EXACT_PART: u32 = 3;
/// The most nodes for the exact solver's first run, so that generous limits do not delay the beam
/// searches that follow it. The value is a round number.
const FIRST_EXACT_NODES: u64 = 2_000_000;
/// The number of nodes assumed to be left when there is no node limit, so that the exact solver's
/// share is finite. The value is a round number.
const ENDLESS_NODES: u64 = 1_000_000_000;
/// If the best layout has at most this many unmatched joins, a perfect solution is taken to be
/// within reach. A heuristic value.
const FEW_JOINS: usize = 6;
/// If the greedy layout leaves at most 1/n of the joins unmatched, where n is this heuristic value,
/// local repair runs before any beam search over the whole frame.
const GOOD_START_PART: usize = 20;
/// The node budget, per unmatched join, for the local repair of a nearly perfect greedy layout. The
/// value is a round number.
const NODES_PER_FAULT: u64 = 4000;
/// Up to this many pieces, the empty cells of a layout are filled even after a cancel or a
/// deadline. Filling this many takes some 20 ms.
const ALWAYS_FILLED: usize = 100_000;

/// What a run of the exact solver suggests about finding a layout with every join matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Prospect {
    /// No perfect layout exists, or the exact solver does not apply.
    None,
    /// The solver was stopped with no sign that a perfect layout is close.
    Far,
    /// The solver placed at least nine tenths of the pieces.
    Near,
}

pub(super) fn run(
    puzzle: &Puzzle,
    limits: &Limits,
    seed: u64,
    threads: usize,
    progress: &mut dyn FnMut(&Improvement),
) -> Outcome<Layout, Never> {
    let meter = Meter::start(limits);
    let random = Random::new(seed);
    let joins = puzzle.frame().joins();
    let best = Improvement { layout: Layout::new(puzzle), matched: 0, joins, nodes: 0 };
    let mut search = Incumbent { best, upper_bound: joins, meter, random, threads, progress };
    let is_small = puzzle.size().area().max(puzzle.pieces().len()) <= ALWAYS_FILLED;
    let fill_limits = if is_small { Limits::new() } else { limits.clone().without_node_limit() };
    let Err(end) =
        Portfolio { limits, fill_meter: Meter::start(&fill_limits) }.improve(&mut search);
    match end {
        End::Proved => Outcome::Solved(search.best.layout),
        End::Stopped(reason) => Outcome::Stopped { reason, best: Some(search.best.layout) },
    }
}

struct Portfolio<'a> {
    limits: &'a Limits,
    /// The limits for putting leftover pieces in a layout's empty cells. Normally that step is
    /// unlimited, so that the result is always filled. In very large puzzles, the caller's deadline
    /// and cancellation apply.
    fill_meter: Meter,
}

impl Portfolio<'_> {
    fn improve(&mut self, search: &mut Incumbent<'_>) -> Result<Never, End> {
        let compiled = &self.start_greedily(search)?;
        let prospect = self.solve_exactly(search, FIRST_EXACT_PART, FIRST_EXACT_NODES)?;
        let mut lns = Lns::new(compiled);
        let joins = search.best.joins;
        let lost = joins - search.best.matched;
        if lost <= joins / GOOD_START_PART {
            lns.run(search, lost as u64 * NODES_PER_FAULT)?;
        }
        let mut passes = Passes::warm_up(compiled, search)?;
        if prospect != Prospect::None {
            let is_near = prospect == Prospect::Near || search.best.matched + FEW_JOINS >= joins;
            let parts = if is_near { NEAR_EXACT_PART } else { FAR_EXACT_PART };
            self.solve_exactly(search, parts, u64::MAX)?;
        }
        passes.as_mut().map_or(Ok(()), |passes| passes.pick_order(search))?;
        loop {
            let before = search.meter.nodes();
            let has_passed = passes.as_mut().map_or(Ok(false), |passes| passes.widest(search))?;
            let nodes = if has_passed { (search.meter.nodes() - before) / 2 } else { u64::MAX };
            lns.run(search, nodes)?;
        }
    }

    /// Compiles the puzzle, builds the first layout greedily, and computes the upper bound. The
    /// layout's empty cells are filled even if a limit stops the earlier steps.
    fn start_greedily(&mut self, search: &mut Incumbent<'_>) -> Result<Compiled, End> {
        let layout = &mut search.best.layout;
        let meter = &mut search.meter;
        let mut grow = || -> Result<Compiled, Stop> {
            let puzzle = layout.puzzle();
            meter.check()?;
            meter.charge(layout.heap_bytes())?;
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

    /// Runs the exact solver with `1 / parts` of the remaining time and nodes, and at most
    /// `max_nodes`. Adopts its layout if that is better, or lowers the upper bound if it proves the
    /// puzzle unsolvable.
    fn solve_exactly(
        &mut self,
        search: &mut Incumbent<'_>,
        parts: u32,
        max_nodes: u64,
    ) -> Result<Prospect, End> {
        let puzzle = search.layout().puzzle().clone();
        let meter = &mut search.meter;
        if search.upper_bound < search.best.joins || puzzle.frame().area() != puzzle.pieces().len()
        {
            return Ok(Prospect::None);
        }
        let mut limits = self.limits.clone().memory(meter.bytes_left());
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
                // Unsolvable normally means that at least one join must mismatch. The exception is
                // a hint that breaks the border rule, which may cost no join.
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

    /// Fills the empty cells of a `layout` from the exact solver, and adopts it if it beats the
    /// best so far. Returns how close the solver came to a perfect layout.
    fn complete(&mut self, search: &mut Incumbent, mut layout: Layout) -> Result<Prospect, End> {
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

/// An upper bound on the matched joins of any layout with as many pieces as `layout`. `layout` must
/// hold as many pieces as the border rule allows. The bound is the smaller of two counts: the pairs
/// of matching edges that can be formed, and the frame's joins minus those that one empty cell
/// loses (if `layout` has an empty cell).
fn upper_bound(compiled: &Compiled, layout: &Layout, meter: &mut Meter) -> Result<usize, Stop> {
    let Compiled { puzzle, ids, .. } = compiled;
    let frame = puzzle.frame();
    let is_flat_rule = puzzle.border() == Border::Flat;
    let paired =
        |id| if is_flat_rule && ids.is_flat(id) { 0 } else { ids.count(id) - ids.surplus(id) };
    // In another layout the empty cell may lie elsewhere. Under `Border::Flat` it has the same
    // number of neighbours there. Under other rules, assume the cell with the fewest neighbours.
    let rims = Sides::every_set().filter(|rim| frame.cells_by_rim()[rim.index()] > 0);
    let widest_rim = rims.max_by_key(|rim| rim.len()).unwrap_or_default();
    let mut lost_to_a_hole = 0;
    for hole in layout.empty_cells() {
        meter.poll(ITEM_STEPS)?;
        let rim = if is_flat_rule { frame.rim(hole) } else { widest_rim };
        lost_to_a_hole = lost_to_a_hole.max(4 - rim.len());
    }
    Ok((ids.sum(paired, meter)? / 2).min(frame.joins() - lost_to_a_hole))
}
