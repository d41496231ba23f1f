//! The exact solver's public interface: its options and its methods.

use super::enumerate::Solutions;
use super::shard::Shard;
use super::solve::{Search, SolutionSink};
use super::tasks::{TaskRunner, Tasks};
use super::workers::{self, Progress};
use crate::core::meter::Meter;
use crate::core::threads;
use crate::jigsaw::compiled::{EarlyExit, SymmetryBreaking};
use crate::jigsaw::model::{Impossible, Layout, Puzzle};
use crate::{Count, Limits, Never, Outcome};

/// Lays the pieces so that every edge fits, or says why they cannot be.
///
/// The search stops at five billion nodes (pieces laid) or 1 GiB. Use a [`Solver`] to set other
/// limits, or to count or list the solutions.
///
/// ```
/// use gridplay::jigsaw::{self, Puzzle, Impossible};
///
/// let puzzle: Puzzle = "0 1 0 0\n0 0 -1 0".parse()?;
/// assert!(jigsaw::solve(&puzzle).is_solved());
///
/// let spoilt: Puzzle = "0 1 0 0\n0 0 -2 0".parse()?;
/// assert!(matches!(jigsaw::solve(&spoilt).unsolvable(), Some(Impossible::Unpaired { .. })));
/// # Ok::<(), gridplay::jigsaw::ParseError>(())
/// ```
pub fn solve(puzzle: &Puzzle) -> Outcome<Layout, Impossible> {
    Solver::new().solve(puzzle)
}

/// Solves puzzles exactly, and counts and lists their solutions.
///
/// Two solutions are distinct if some cell shows different edges. Swapping identical pieces, or
/// turning a symmetric piece onto itself, gives no new solution; turning the whole board does.
///
/// A node is one piece laid. With one thread and no time limit, a result depends only on the puzzle
/// and the options. Which solution comes first, and the number of nodes, may change between
/// releases.
///
/// ```
/// use gridplay::Limits;
/// use gridplay::jigsaw::{Puzzle, Solver};
/// use std::time::Duration;
///
/// let puzzle: Puzzle = "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4".parse()?;
/// let solver = Solver::new().limits(Limits::new().time(Duration::from_secs(10))).threads(2);
/// assert_eq!(solver.count(&puzzle).solved(), Some(4.into()));
/// assert_eq!(solver.is_unique(&puzzle).solved(), Some(true));
/// # Ok::<(), gridplay::jigsaw::ParseError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    limits: Limits,
    seed: u64,
    threads: usize,
    shard: Shard,
}

impl Solver {
    /// The default node limit, where a node is one piece placed. A search of that many nodes takes
    /// about a minute.
    pub(in crate::jigsaw) const DEFAULT_NODES: u64 = 5_000_000_000;

    /// A solver with one thread, seed 0, and the default [limits](Self::limits).
    pub const fn new() -> Self {
        Self { limits: Limits::new(), seed: 0, threads: 1, shard: Shard::WHOLE }
    }

    pub(super) fn meter(&self) -> Meter {
        Meter::start(&self.limits.or_nodes(Self::DEFAULT_NODES))
    }

    /// Sets the limits for each call. The defaults are five billion nodes and 1 GiB.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Seeds the randomised restarts that look for a solution. Counting and listing the solutions
    /// do not depend on the seed.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the number of search threads. Without the `parallel` feature only one is used. The
    /// count of solutions does not depend on the number of threads.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Restricts [`count`](Self::count) and [`solutions`](Self::solutions) to one part of the
    /// search, so that several processes can share the work.
    pub const fn shard(mut self, shard: Shard) -> Self {
        self.shard = shard;
        self
    }

    /// A solution, or the reason why there is none. If a limit stops the search, the outcome's
    /// `best` is the partial layout with the most pieces in which all touching edges match.
    pub fn solve(&self, puzzle: &Puzzle) -> Outcome<Layout, Impossible> {
        self.solve_with_progress(puzzle, |_| {})
    }

    /// As [`solve`](Self::solve), calling `progress` on this thread every few milliseconds of a
    /// search and at its end.
    pub fn solve_with_progress(
        &self,
        puzzle: &Puzzle,
        mut progress: impl FnMut(&Progress),
    ) -> Outcome<Layout, Impossible> {
        let mut search = self.search(SolutionSink::default(), &mut progress);
        outcome(search.run(puzzle, &mut self.meter()), || {
            Some(search.fullest.map_or_else(|| Layout::new(puzzle), |path| path.layout()))
        })
    }

    /// The number of solutions, which is 0 for an unsolvable puzzle. A search that is stopped gives
    /// the count so far.
    pub fn count(&self, puzzle: &Puzzle) -> Outcome<Count, Never> {
        self.count_with_progress(puzzle, |_| {})
    }

    /// As [`count`](Self::count), calling `progress` on this thread every few milliseconds of a
    /// search and at its end.
    pub fn count_with_progress(
        &self,
        puzzle: &Puzzle,
        mut progress: impl FnMut(&Progress),
    ) -> Outcome<Count, Never> {
        let threads = threads::usable(self.threads);
        let mut total = Count::default();
        let mut report = |now: &Progress| {
            total.clone_from(&now.solutions);
            progress(now);
        };
        let mut count = |meter: &mut Meter| -> Result<(), EarlyExit> {
            let symmetry = SymmetryBreaking::new(puzzle, meter)?;
            let tasks = Tasks::new(symmetry, self.shard, threads, meter)?;
            let mut runners = TaskRunner::for_threads(&tasks, threads, 0, meter)?;
            Ok(workers::run(&mut runners, &tasks, meter, &mut report)?)
        };
        match count(&mut self.meter()) {
            Ok(()) | Err(EarlyExit::Unsolvable(_)) => Outcome::Solved(total),
            Err(EarlyExit::Stopped(reason)) => Outcome::Stopped { reason, best: Some(total) },
        }
    }

    /// A lazy iterator that yields each solution once, searching on one thread. The limits apply to
    /// the whole iteration, and the clock starts at this call.
    ///
    /// ```
    /// use gridplay::jigsaw::{Puzzle, Solver};
    ///
    /// let puzzle: Puzzle = "0 1 0 0\n0 0 -1 0".parse()?;
    /// let layouts = Solver::new().solutions(&puzzle).collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(layouts.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solutions(&self, puzzle: &Puzzle) -> Solutions {
        Solutions::new(puzzle, self.shard, self.meter())
    }

    /// Whether there is only one solution, up to turning the whole board, or turning it over if
    /// the pieces are two-sided. The search stops as soon as it finds a second solution.
    pub fn is_unique(&self, puzzle: &Puzzle) -> Outcome<bool, Impossible> {
        self.decide_uniqueness(puzzle, None, &mut self.meter(), &mut |_| {})
    }

    /// Whether `puzzle` has exactly one solution, up to rotating or flipping the whole board.
    /// `known` is a solution that the caller already has, so that the search need only find
    /// another.
    pub(crate) fn decide_uniqueness(
        &self,
        puzzle: &Puzzle,
        known: Option<Layout>,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&Progress),
    ) -> Outcome<bool, Impossible> {
        let mut search = self.search(SolutionSink::second(known), progress);
        outcome(search.run(puzzle, meter).map(|_| !search.sink.has_second.into_inner()), || None)
    }

    /// A search with this solver's options that puts its solutions in `sink`.
    pub(super) fn search<'a>(
        &self,
        sink: SolutionSink,
        progress: &'a mut dyn FnMut(&Progress),
    ) -> Search<'a> {
        let threads = threads::usable(self.threads);
        Search { seed: self.seed, threads, sink, fullest: None, progress }
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

/// Converts a search's `result` to an [`Outcome`]. `best` supplies the best partial answer, and is
/// called only if a limit stopped the search.
pub(super) fn outcome<S>(
    result: Result<S, EarlyExit>,
    best: impl FnOnce() -> Option<S>,
) -> Outcome<S, Impossible> {
    match result {
        Ok(answer) => Outcome::Solved(answer),
        Err(EarlyExit::Unsolvable(reason)) => Outcome::Unsolvable(reason),
        Err(EarlyExit::Stopped(reason)) => Outcome::Stopped { reason, best: best() },
    }
}
