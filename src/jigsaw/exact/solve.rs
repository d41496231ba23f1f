//! Finds one solution, or a second one to decide uniqueness, by interleaving an exhaustive search
//! with randomised restarts.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::batch::Program;
use super::engine::Halt;
use super::order_selection::Ranking;
use super::plan::Path;
use super::restarts::Restarts;
use super::shard::Shard;
use super::tasks::{TaskRunner, Tasks, Worker};
use super::unique_edges;
use super::workers::{self, Progress};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::{EarlyExit, ITEM_STEPS, SymmetryBreaking};
use crate::jigsaw::model::{Impossible, Layout, Puzzle};
use crate::{Count, Stop};

/// The number of randomised restarts that are tried on a small puzzle before the far slower step of
/// estimating which cell order is best. Their lengths follow the Luby sequence, so the 15th restart
/// is the first that is 8 times as long as the shortest.
const EARLY_RESTARTS: u64 = 15;
/// The nodes, per cell of the frame, that the exhaustive search spends before the randomised
/// restarts get their first turn. The value is a heuristic.
const HEAD_START: i64 = 64;
/// The nodes that the batched exhaustive search may spend for each node that the randomised
/// restarts spend. The batched search was measured to visit nodes about 11 times as fast as the
/// restarts, so this ratio gives the two similar shares of the time.
const BATCH_SHARE: i64 = 8;

/// A search for one solution, or for two that differ, as `sink` demands.
pub(super) struct Search<'a> {
    pub(super) seed: u64,
    pub(super) threads: usize,
    pub(super) sink: SolutionSink,
    /// The deepest partial solution so far, which is the result if a limit stops the search.
    pub(super) fullest: Option<Path>,
    pub(super) progress: &'a mut dyn FnMut(&Progress),
}

impl Search<'_> {
    /// Searches until `self.sink` has all the solutions that it wants, or the tree is exhausted,
    /// and takes the first solution out of the sink. If `puzzle` proves unsolvable, this can be
    /// called again for another puzzle.
    pub(super) fn run(&mut self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Layout, EarlyExit> {
        match meter.scoped(|meter| self.fill_sink(puzzle, meter)) {
            Err(exit) if !self.sink.is_full() => Err(exit),
            _ => self.sink.first.take().ok_or(Impossible::Exhausted.into()),
        }
    }

    fn fill_sink(&mut self, puzzle: &Puzzle, meter: &mut Meter) -> Result<(), EarlyExit> {
        let fullest = puzzle.frame().area();
        let nodes = if let Some(only) = unique_edges::assemble(puzzle, meter)? {
            self.sink.add(Some(only), meter)?;
            fullest as u64
        } else {
            let symmetry = SymmetryBreaking::new(puzzle, meter)?;
            if Program::suits(&symmetry.compiled) {
                self.restart_early(&symmetry, meter)?;
            }
            if !self.sink.is_full() {
                return Ok(self.search_tasks(symmetry, meter)?);
            }
            meter.nodes()
        };
        (self.progress)(&Progress { nodes, solutions: Count::default(), fullest, done: 1.0 });
        Ok(())
    }

    fn restart_early(&mut self, cases: &SymmetryBreaking, meter: &mut Meter) -> Result<(), Stop> {
        let SymmetryBreaking { compiled, pins, .. } = cases;
        meter.check_fits(Restarts::bytes(compiled))?;
        let rankings: Vec<_> = pins.iter().map(|&pin| Ranking::usual(compiled, pin)).collect();
        let mut restarts = Restarts::new(compiled, &rankings, self.seed);
        let mut ending = Ok(());
        while ending.is_ok() && restarts.finished() < EARLY_RESTARTS && !self.sink.is_full() {
            ending = restarts.run(meter).and_then(|solution| self.sink.add(solution, meter));
        }
        self.fullest = restarts.fullest().cloned();
        ending
    }

    fn search_tasks(&mut self, symmetry: SymmetryBreaking, meter: &mut Meter) -> Result<(), Stop> {
        let tasks = Tasks::new(symmetry, Shard::WHOLE, self.threads, meter)?;
        let compiled = &tasks.symmetry.compiled;
        let mut seeds = Random::new(self.seed);
        let finder = |runner| Finder {
            runner,
            credit: HEAD_START * compiled.puzzle.frame().area() as i64,
            share: if Program::suits(compiled) { BATCH_SHARE } else { 1 },
            restarts: Restarts::new(compiled, &tasks.rankings, seeds.next_u64()),
            sink: &self.sink,
            early: self.fullest.as_ref(),
        };
        let runners =
            TaskRunner::for_threads(&tasks, self.threads, Restarts::bytes(compiled), meter)?;
        let mut finders: Vec<_> = runners.into_iter().map(finder).collect();
        let ending = workers::run(&mut finders, &tasks, meter, self.progress);
        let paths = finders.iter().filter_map(Finder::fullest).filter(|_| ending.is_err());
        self.fullest = paths.max_by_key(|path| path.pieces()).cloned();
        ending
    }
}

/// One thread of a search for a solution. It alternates between the exhaustive search, which always
/// terminates, and randomised restarts, which are quicker where solutions are many. The alignment
/// prevents false sharing between threads.
#[repr(align(128))]
struct Finder<'a> {
    runner: TaskRunner,
    /// The nodes that the exhaustive search may spend before the restarts get their next turn.
    credit: i64,
    /// The nodes that the exhaustive search may spend for each node that the randomised restarts
    /// spend.
    share: i64,
    restarts: Restarts<'a>,
    sink: &'a SolutionSink,
    /// The deepest partial solution from the randomised restarts that ran before the threads
    /// started.
    early: Option<&'a Path>,
}

impl Worker for Finder<'_> {
    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        let before = meter.nodes();
        if self.credit > 0 {
            match self.runner.run(meter)? {
                Halt::Found => self.sink.add(self.runner.solution(), meter)?,
                Halt::Paused => {}
                Halt::Exhausted => return Ok(Halt::Exhausted),
            }
            self.credit -= (meter.nodes() - before) as i64;
        } else {
            self.sink.add(self.restarts.run(meter)?, meter)?;
            self.credit += self.share * (1 + meter.nodes() - before) as i64;
        }
        Ok(if self.sink.is_full() { Halt::Exhausted } else { Halt::Paused })
    }

    fn fullest(&self) -> Option<&Path> {
        Path::fullest([self.early, Path::fullest([self.runner.fullest(), self.restarts.fullest()])])
    }
}

/// Collects the solutions that the threads of one search find, and decides when to stop. The
/// default value stops at the first solution.
#[derive(Debug, Default)]
pub(super) struct SolutionSink {
    first: OnceLock<Layout>,
    wants_second: bool,
    /// Whether a solution was found that is not a rotation or flip of the first.
    pub(super) has_second: AtomicBool,
}

impl SolutionSink {
    /// A sink for a uniqueness check, which stops at the second distinct solution. `known` is a
    /// solution that the caller already has, and counts as the first.
    pub(super) fn second(known: Option<Layout>) -> Self {
        let first = known.map(OnceLock::from).unwrap_or_default();
        Self { first, wants_second: true, ..Self::default() }
    }

    /// Records `solution`, if there is one, and stops the other threads once no more are wanted.
    fn add(&self, solution: Option<Layout>, meter: &mut Meter) -> Result<(), Stop> {
        let Some(solution) = solution else { return Ok(()) };
        if let Err(solution) = self.first.set(solution)
            && let Some(first) = self.first.get().filter(|_| self.wants_second)
            && !first.is_same_picture_polling(&solution, || meter.poll(ITEM_STEPS))?
        {
            self.has_second.store(true, Ordering::Relaxed);
        }
        if self.is_full() {
            meter.finish_group();
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.first.get().is_some() && self.wants_second == self.has_second.load(Ordering::Relaxed)
    }
}
