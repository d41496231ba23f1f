//! Short searches, each in a new random order.

use std::sync::Arc;

use super::engine::{Engine, Halt};
use super::fullest::Fullest;
use super::heap::{Design, Heap};
use super::index::Index;
use super::labels::Label;
use super::plan::{Plan, Step};
use super::planner::Menu;
use super::walker::Walker;
use crate::Stop;
use crate::jigsaw::layout::Layout;
use crate::meter::Meter;
use crate::random::Random;

pub(super) fn env(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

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
}

impl Restarts {
    pub(super) fn new(heap: &Arc<Heap>, menus: Vec<Menu>, seed: u64) -> Self {
        let (heap, random) = (heap.clone(), Random::new(seed));
        Self { heap, menus, random, started: 0, attempt: None }
    }

    pub(super) fn bytes(heap: &Heap) -> usize {
        Index::bytes(heap) + Walker::bytes(heap) + heap.puzzle.size().area() * size_of::<Step>()
    }

    /// How many searches have ended.
    pub(super) fn finished(&self) -> u64 {
        self.started - u64::from(self.attempt.is_some())
    }

    /// Searches on for a moment, and perhaps finds a solution.
    pub(super) fn run(
        &mut self,
        fullest: &mut Fullest,
        meter: &mut Meter,
    ) -> Result<Option<Layout>, Stop> {
        let mut attempt = match self.attempt.take() {
            Some(attempt) => attempt,
            None => self.start(meter)?,
        };
        let before = meter.nodes();
        let halt = attempt.walker.run(meter);
        attempt.nodes_left = attempt.nodes_left.saturating_sub(meter.nodes() - before);
        fullest.offer(&attempt.plan, attempt.walker.fullest());
        match halt? {
            Halt::Found => return Ok(Some(attempt.plan.layout(&attempt.walker.path()))),
            Halt::Paused if attempt.nodes_left > 0 => self.attempt = Some(attempt),
            Halt::Paused | Halt::Exhausted => {}
        }
        Ok(None)
    }

    fn start(&mut self, meter: &mut Meter) -> Result<Attempt, Stop> {
        self.started += 1;
        let heap = &self.heap;
        let case = &self.menus[self.random.below(self.menus.len())];
        let mut rank = 0;
        while (self.random.below(1000) as f64) < 1000.0 * env("P", 0.7) {
            rank += 1;
        }
        let order = case.orders[rank % case.orders.len()];
        let plan = Arc::new(Plan::new(heap, case.pin, order, meter)?);
        let designs = awkward_first(heap, &mut self.random);
        let first_label = self.random.below(heap.labels.len()) as Label;
        let index = Arc::new(Index::new(heap, &designs, first_label, meter)?);
        let mut walker = Walker::new(&plan, &index, meter)?;
        walker.levels_stock = env("L", 0.0) > 0.0;
        walker.begin(&[]);
        let nodes_left = env("B", 32.0) as u64 * plan.steps.len() as u64 * luby(self.started);
        Ok(Attempt { plan, walker, nodes_left })
    }
}

fn awkward_first(heap: &Heap, random: &mut Random) -> Vec<u32> {
    let (r, c, s) = (env("R", 1.0), env("C", 1.0), env("S", 0.0));
    let mut ease = |design: &Design| {
        let partners: f64 =
            design.labels.iter().map(|&l| (heap.labels.partners(l).max(1) as f64).ln()).sum();
        let noise = (-((random.below(1 << 20) + 1) as f64 / (1 << 20) as f64).ln()).ln();
        r * partners - c * f64::from(design.copies).ln() + s * f64::from(design.period).ln() + noise
    };
    let mut keyed: Vec<(f64, u32)> = heap.designs.iter().map(&mut ease).zip(0..).collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    keyed.into_iter().map(|(_, design)| design).collect()
}

/// Term `n`, from 1, of Luby's sequence 1, 1, 2, 1, 1, 2, 4, …, which spends equally on every length.
fn luby(mut n: u64) -> u64 {
    while !(n + 1).is_power_of_two() {
        n -= (1 << n.ilog2()) - 1;
    }
    n.div_ceil(2)
}
