//! Randomised restarts on the Luby schedule: short depth-first searches, each with a new random
//! order of cells and of pieces.

use std::sync::Arc;

use super::dfs::Dfs;
use super::engine::{Engine, Halt};
use super::order_selection::Ranking;
use super::plan::{Path, Plan, Step};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, EdgeId, PieceType};
use crate::jigsaw::model::Layout;

/// The node limit of the shortest restarts, per cell to fill. The Luby sequence gives the multiples
/// of it that later restarts get. The value is a heuristic.
const NODES_PER_CELL: u64 = 32;
/// The most piece types that are sorted in one call. Longer lists are sorted in separate chunks,
/// since one sort of millions of types could not be cancelled in time.
const SORTED_TOGETHER: usize = 1 << 14;

/// A sequence of randomised depth-first searches with node limits. Even where a puzzle has many
/// solutions, one early mistake can trap a single search for hours (a heavy-tailed run time), and
/// restarting is cheaper than backtracking to that mistake.
pub(super) struct Restarts<'a> {
    compiled: &'a Arc<Compiled>,
    rankings: &'a [Ranking],
    random: Random,
    started: u64,
    /// The running depth-first search, and the nodes that it may still spend before the next
    /// restart.
    attempt: Option<(Dfs, u64)>,
    /// The deepest partial solution that any earlier restart reached.
    earlier: Option<Path>,
}

impl<'a> Restarts<'a> {
    pub(super) fn new(compiled: &'a Arc<Compiled>, rankings: &'a [Ranking], seed: u64) -> Self {
        let random = Random::new(seed);
        Self { compiled, rankings, random, started: 0, attempt: None, earlier: None }
    }

    /// An estimate of the peak memory of the restarts, in bytes. It covers the running depth-first
    /// search, including its index of candidate pieces. It also covers the deepest partial solution
    /// of earlier restarts, which keeps its own search plan alive.
    pub(super) fn bytes(compiled: &Compiled) -> usize {
        let per_cell = 2 * size_of::<Step>() + size_of::<u32>() + 2 * size_of::<Choice>();
        CandidateIndex::bytes(compiled)
            + Dfs::bytes(compiled)
            + compiled.puzzle.frame().area() * per_cell
    }

    /// The number of restarts that have run to their end.
    pub(super) fn finished(&self) -> u64 {
        self.started - u64::from(self.attempt.is_some())
    }

    pub(super) fn fullest(&self) -> Option<&Path> {
        Path::fullest([self.earlier.as_ref(), self.attempt.as_ref().map(|(dfs, _)| dfs.fullest())])
    }

    /// Runs the current restart for a short time slice or, if none is running, sets up the next
    /// one. Returns a solution if one was found.
    pub(super) fn run(&mut self, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
        let Some((dfs, nodes_left)) = &mut self.attempt else {
            return self.start(meter).map(|()| None);
        };
        let before = meter.nodes();
        let halt = dfs.run(meter)?;
        *nodes_left = nodes_left.saturating_sub(meter.nodes() - before);
        let solution = (halt == Halt::Found).then(|| dfs.path().layout());
        if halt != Halt::Paused || *nodes_left == 0 {
            self.earlier = self.fullest().cloned();
            self.attempt = None;
        }
        Ok(solution)
    }

    fn start(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let compiled = self.compiled;
        let random = &mut self.random;
        let Ranking { pin, orders, .. } = &self.rankings[random.below(self.rankings.len())];
        // Draw a cell order geometrically: each is 0.7 times as likely as the one ranked before it.
        let rank = (0..).take_while(|_| random.below(10) < 7).count() % orders.len();
        let plan = Plan::new(compiled, *pin, orders[rank], meter)?;
        let types = hardest_types_first(compiled, random, meter)?;
        let first_id = random.below(compiled.ids.len()) as EdgeId;
        let index = CandidateIndex::ordered(compiled, types.iter().copied(), first_id, meter)?;
        let mut dfs = Dfs::new(&plan, &Arc::new(index), meter)?;
        // Trying the piece type with the most copies first helps most puzzles with duplicate
        // pieces. But it makes the restarts alike, so it is turned off in a quarter of them.
        dfs.prefers_plentiful = compiled.types.len() < plan.steps.len() && random.below(4) > 0;
        dfs.begin(&[]);
        self.started += 1;
        self.attempt = Some((dfs, NODES_PER_CELL * plan.steps.len() as u64 * luby(self.started)));
        Ok(())
    }
}

/// The indexes of the piece types in a random order, biased to put the hard ones first. A type is
/// hard to place if it has many copies, or if few other edges fit its edges. Trying those first
/// leaves easy pieces for the last cells.
fn hardest_types_first(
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

/// Term `n`, counted from 1, of the Luby sequence 1, 1, 2, 1, 1, 2, 4, …. Used as restart lengths,
/// it spends about the same total effort on each length.
fn luby(mut n: u64) -> u64 {
    while !(n + 1).is_power_of_two() {
        n -= (1 << n.ilog2()) - 1;
    }
    n.div_ceil(2)
}
