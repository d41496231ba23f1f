//! Short searches, each in a new random order.

use std::sync::Arc;

use super::engine::{Engine, Halt};
use super::fullest::Fullest;
use super::heap::{Choice, Design, Heap};
use super::index::Index;
use super::labels::Label;
use super::plan::{Plan, Step};
use super::planner::Menu;
use super::walker::Walker;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::model::Layout;

/// The shortest attempts get this many nodes for each cell that they have to fill.
const NODES_PER_CELL: u64 = 32;
/// Designs are sorted this many at a time, since one sort of millions would not notice a cancel.
const SORTED_TOGETHER: usize = 1 << 14;

/// One short search.
struct Attempt {
    plan: Arc<Plan>,
    walker: Walker,
    nodes_left: u64,
}

/// Where a puzzle has many solutions, one early mistake can hide them all from a depth-first
/// search for hours. Starting again is cheaper than finding that mistake.
pub(super) struct Restarts {
    heap: Arc<Heap>,
    menus: Vec<Menu>,
    random: Random,
    started: u64,
    attempt: Option<Attempt>,
    fullest: Fullest,
}

impl Restarts {
    /// `fullest` is the record so far.
    pub(super) fn new(heap: &Arc<Heap>, menus: Vec<Menu>, fullest: Fullest, seed: u64) -> Self {
        let (heap, random) = (heap.clone(), Random::new(seed));
        Self { heap, menus, random, started: 0, attempt: None, fullest }
    }

    /// An attempt, its order of designs, and the fullest path with its plan.
    pub(super) fn bytes(heap: &Heap) -> usize {
        let per_cell = 2 * size_of::<Step>() + size_of::<u32>() + 2 * size_of::<Choice>();
        Index::bytes(heap) + Walker::bytes(heap) + heap.puzzle.size().area() * per_cell
    }

    /// How many searches have ended.
    pub(super) fn finished(&self) -> u64 {
        self.started - u64::from(self.attempt.is_some())
    }

    pub(super) fn fullest(&self) -> Fullest {
        let mut fullest = self.fullest.clone();
        if let Some(attempt) = &self.attempt {
            fullest.offer(&attempt.plan, attempt.walker.fullest());
        }
        fullest
    }

    /// The most steps that any path has taken.
    pub(super) fn depth(&self) -> usize {
        let current = self.attempt.as_ref().map_or(0, |attempt| attempt.walker.fullest().len());
        current.max(self.fullest.depth())
    }

    /// Searches on for a moment, and perhaps finds a solution.
    pub(super) fn run(&mut self, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
        let Some(attempt) = &mut self.attempt else {
            self.attempt = Some(self.start(meter)?);
            return Ok(None);
        };
        let before = meter.nodes();
        let halt = attempt.walker.run(meter)?;
        attempt.nodes_left = attempt.nodes_left.saturating_sub(meter.nodes() - before);
        let solution = (halt == Halt::Found).then(|| attempt.plan.layout(&attempt.walker.path()));
        if halt != Halt::Paused || attempt.nodes_left == 0 {
            self.fullest.offer(&attempt.plan, attempt.walker.fullest());
            self.attempt = None;
        }
        Ok(solution)
    }

    fn start(&mut self, meter: &mut Meter) -> Result<Attempt, Stop> {
        let (heap, random) = (&self.heap, &mut self.random);
        let menu = &self.menus[random.below(self.menus.len())];
        // Each order on the menu is 0.7 times as likely as the one before.
        let rank = (0..).take_while(|_| random.below(10) < 7).count() % menu.orders.len();
        let plan = Arc::new(Plan::new(heap, menu.pin, menu.orders[rank], meter)?);
        let designs = awkward_first(heap, random, meter)?;
        let first_label = random.below(heap.labels.len()) as Label;
        let index = Arc::new(Index::new(heap, &designs, first_label, meter)?);
        let mut walker = Walker::new(&plan, &index, meter)?;
        // Levelling helps most puzzles that have copies, but it makes attempts alike.
        walker.levels_stock = heap.designs.len() < plan.steps.len() && random.below(4) > 0;
        walker.begin(&[]);
        self.started += 1;
        let nodes_left = NODES_PER_CELL * plan.steps.len() as u64 * luby(self.started);
        Ok(Attempt { plan, walker, nodes_left })
    }
}

/// The designs in a random order that tends to start with those that have many copies and few
/// partners, so that the pieces left for the last cells are easy to lay.
fn awkward_first(heap: &Heap, random: &mut Random, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
    let mut key = |design: &Design| {
        let partners = design.labels.map(|label| heap.labels.partners(label).max(1) as f64);
        let ease = partners.iter().product::<f64>() / f64::from(design.copies);
        (ease * ease * random.next_u64() as f64).to_bits()
    };
    let mut order = Vec::with_capacity(heap.designs.len());
    for chunk in heap.designs.chunks(SORTED_TOGETHER) {
        meter.check()?;
        let mut keyed: Vec<_> = chunk.iter().map(&mut key).zip(order.len() as u32..).collect();
        keyed.sort_unstable();
        order.extend(keyed.into_iter().map(|(_, design)| design));
    }
    Ok(order)
}

/// Term `n`, from 1, of Luby's sequence 1, 1, 2, 1, 1, 2, 4, …, which spends equally on every length.
fn luby(mut n: u64) -> u64 {
    while !(n + 1).is_power_of_two() {
        n -= (1 << n.ilog2()) - 1;
    }
    n.div_ceil(2)
}
