//! Randomised restarts: short searches, each in a new order of cells and of pieces.

use std::sync::Arc;

use super::dfs::Dfs;
use super::engine::{Engine, Halt};
use super::finds::Finds;
use super::order_selection::Ranking;
use super::plan::{Path, Plan, Step};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, EdgeId, PieceType};

/// The shortest attempts get this many nodes for each cell that they have to fill.
const NODES_PER_CELL: u64 = 32;
/// Types are sorted this many at a time, since one sort of millions would not notice a cancel.
const SORTED_TOGETHER: usize = 1 << 14;

/// Where a puzzle has many solutions, one early mistake can hide them all from a depth-first
/// search for hours. Starting again is cheaper than finding that mistake.
pub(super) struct Restarts {
    compiled: Arc<Compiled>,
    rankings: Vec<Ranking>,
    random: Random,
    started: u64,
    /// The search in hand, and the nodes that it has left.
    attempt: Option<(Dfs, u64)>,
    /// The fullest path of the attempts before.
    earlier: Option<Path>,
}

impl Restarts {
    pub(super) fn new(compiled: &Arc<Compiled>, rankings: Vec<Ranking>, seed: u64) -> Self {
        let (compiled, random) = (compiled.clone(), Random::new(seed));
        Self { compiled, rankings, random, started: 0, attempt: None, earlier: None }
    }

    /// An attempt, its order of types, and the fullest path with its plan.
    pub(super) fn bytes(compiled: &Compiled) -> usize {
        let per_cell = 2 * size_of::<Step>() + size_of::<u32>() + 2 * size_of::<Choice>();
        CandidateIndex::bytes(compiled)
            + Dfs::bytes(compiled)
            + compiled.puzzle.frame().area() * per_cell
    }

    /// How many attempts have ended.
    pub(super) fn finished(&self) -> u64 {
        self.started - u64::from(self.attempt.is_some())
    }

    pub(super) fn fullest(&self) -> Option<&Path> {
        Path::fullest([self.earlier.as_ref(), self.attempt.as_ref().map(|(dfs, _)| dfs.fullest())])
    }

    /// Searches on for a moment, and perhaps adds to `finds`.
    pub(super) fn run(&mut self, finds: &Finds, meter: &mut Meter) -> Result<(), Stop> {
        let Some((dfs, nodes_left)) = &mut self.attempt else { return self.start(meter) };
        let before = meter.nodes();
        let halt = dfs.run(meter)?;
        *nodes_left = nodes_left.saturating_sub(meter.nodes() - before);
        if halt == Halt::Found {
            finds.add(dfs.path().layout(), meter)?;
        }
        if halt != Halt::Paused || *nodes_left == 0 {
            (self.earlier, self.attempt) = (self.fullest().cloned(), None);
        }
        Ok(())
    }

    fn start(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let (compiled, random) = (&self.compiled, &mut self.random);
        let Ranking { pin, orders, .. } = &self.rankings[random.below(self.rankings.len())];
        // Each order is 0.7 times as likely as the one ranked before it.
        let rank = (0..).take_while(|_| random.below(10) < 7).count() % orders.len();
        let plan = Plan::new(compiled, *pin, orders[rank], meter)?;
        let types = awkward_first(compiled, random, meter)?;
        let first_id = random.below(compiled.ids.len()) as EdgeId;
        let index = CandidateIndex::ordered(compiled, types.iter().copied(), first_id, meter)?;
        let mut dfs = Dfs::new(&plan, &Arc::new(index), meter)?;
        // This helps most puzzles that have copies, but it makes attempts alike.
        dfs.prefers_plentiful = compiled.types.len() < plan.steps.len() && random.below(4) > 0;
        dfs.begin(&[]);
        self.started += 1;
        self.attempt = Some((dfs, NODES_PER_CELL * plan.steps.len() as u64 * luby(self.started)));
        Ok(())
    }
}

/// The types in a random order that tends to start with those that have many copies and few
/// partners, so that the pieces left for the last cells are easy to lay.
fn awkward_first(
    compiled: &Compiled,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<Vec<u32>, Stop> {
    let mut key = |piece: &PieceType| {
        let partners = piece.edges.map(|id| compiled.ids.partners(id).max(1) as f64);
        let ease = partners.iter().product::<f64>() / f64::from(piece.copies);
        (ease * ease * random.next_u64() as f64).to_bits()
    };
    let mut order = Vec::with_capacity(compiled.types.len());
    for chunk in compiled.types.chunks(SORTED_TOGETHER) {
        meter.check()?;
        let mut keyed: Vec<_> = chunk.iter().map(&mut key).zip(order.len() as u32..).collect();
        keyed.sort_unstable();
        order.extend(keyed.into_iter().map(|(_, number)| number));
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
