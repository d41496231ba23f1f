//! Finds a solution, or one more than is known.

use super::batch::Program;
use super::engine::Halt;
use super::finds::Finds;
use super::order_selection::Ranking;
use super::plan::Path;
use super::progress::Progress;
use super::restarts::Restarts;
use super::shard::Shard;
use super::task_runner::TaskRunner;
use super::tasks::Tasks;
use super::unique_edges;
use super::workers::{self, Worker};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::{EarlyExit, SymmetryBreaking};
use crate::jigsaw::model::Puzzle;
use crate::{Count, Stop};

/// The restarts that a small puzzle gets before its orders are ranked, which takes far longer.
const EARLY_RESTARTS: u64 = 15;
/// The nodes that the tasks have to themselves at the start, for each piece.
const HEAD_START: i64 = 64;
/// The nodes that a batch search gets for each one of the restarts, whose nodes are slower.
const BATCH_SHARE: i64 = 8;

/// A search for the first solution, or the first two.
pub(super) struct Search<'a> {
    pub(super) seed: u64,
    pub(super) threads: usize,
    pub(super) finds: &'a Finds,
    /// The best that the search has to show if it is stopped.
    pub(super) fullest: Option<Path>,
    pub(super) progress: &'a mut dyn FnMut(&Progress),
}

impl Search<'_> {
    /// Searches until there are enough finds, or no more.
    pub(super) fn run(&mut self, puzzle: &Puzzle, meter: &mut Meter) -> Result<(), EarlyExit> {
        let fullest = puzzle.frame().area();
        let nodes = if let Some(only) = unique_edges::assemble(puzzle, meter)? {
            self.finds.add(only, meter)?;
            fullest as u64
        } else {
            let symmetry = SymmetryBreaking::new(puzzle, meter)?;
            if Program::suits(&symmetry.compiled) {
                self.restart_early(&symmetry, meter)?;
            }
            if !self.finds.are_enough() {
                return Ok(self.search_tasks(&symmetry, meter)?);
            }
            meter.nodes()
        };
        (self.progress)(&Progress { nodes, solutions: Count::default(), fullest, done: 1.0 });
        Ok(())
    }

    fn restart_early(
        &mut self,
        symmetry: &SymmetryBreaking,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let SymmetryBreaking { compiled, pins, .. } = symmetry;
        meter.hold(Restarts::bytes(compiled))?;
        let rankings = pins.iter().map(|&pin| Ranking::usual(compiled, pin)).collect();
        let (mut restarts, mut ending) = (Restarts::new(compiled, rankings, self.seed), Ok(()));
        while ending.is_ok() && restarts.finished() < EARLY_RESTARTS && !self.finds.are_enough() {
            ending = restarts.run(self.finds, meter);
        }
        self.fullest = restarts.fullest().cloned();
        ending
    }

    fn search_tasks(&mut self, symmetry: &SymmetryBreaking, meter: &mut Meter) -> Result<(), Stop> {
        let tasks = Tasks::new(symmetry, Shard::WHOLE, self.threads, meter)?;
        let (compiled, mut seeds) = (&symmetry.compiled, Random::new(self.seed));
        let rankings: Vec<_> = tasks.cases.iter().map(|case| case.ranking.clone()).collect();
        let finder = |runner| Finder {
            runner,
            credit: HEAD_START * compiled.puzzle.frame().area() as i64,
            share: if Program::suits(compiled) { BATCH_SHARE } else { 1 },
            restarts: Restarts::new(compiled, rankings.clone(), seeds.next_u64()),
            finds: self.finds,
            early: self.fullest.as_ref(),
        };
        let runners =
            TaskRunner::for_threads(&tasks, self.threads, Restarts::bytes(compiled), meter)?;
        let mut finders: Vec<_> = runners.map(finder).collect();
        let ending = workers::run(&mut finders, &tasks, meter, self.progress);
        let paths = finders.iter().filter_map(Finder::fullest).filter(|_| ending.is_err());
        self.fullest = paths.max_by_key(|path| path.pieces()).cloned();
        ending
    }
}

/// Divides its time between the tasks, which never repeat themselves and so end, and restarts,
/// which are quicker where solutions are many.
#[repr(align(128))]
struct Finder<'a> {
    runner: TaskRunner,
    /// The nodes that the runner may spend before the restarts have their turn.
    credit: i64,
    /// The credit that it gets for each node of the restarts.
    share: i64,
    restarts: Restarts,
    finds: &'a Finds,
    /// The fullest path of the early restarts.
    early: Option<&'a Path>,
}

impl Worker for Finder<'_> {
    fn work(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let before = meter.nodes();
        if self.credit > 0 {
            match self.runner.run(meter)? {
                Halt::Found => {
                    self.runner.solution().map_or(Ok(()), |s| self.finds.add(s, meter))?
                }
                Halt::Paused => {}
                Halt::Exhausted => return Ok(false),
            }
            self.credit -= (meter.nodes() - before) as i64;
        } else {
            self.restarts.run(self.finds, meter)?;
            self.credit += self.share * (1 + meter.nodes() - before) as i64;
        }
        Ok(!self.finds.are_enough())
    }

    fn pictures(&self) -> u64 {
        0
    }

    fn fullest(&self) -> Option<&Path> {
        Path::fullest([self.early, Path::fullest([self.runner.fullest(), self.restarts.fullest()])])
    }
}
