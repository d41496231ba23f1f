//! The exact solver's options and verbs.

use super::count::count;
use super::enumerate::Solutions;
use super::finds::Finds;
use super::plan::Path;
use super::progress::Progress;
use super::shard::Shard;
use super::solve::Search;
use crate::core::meter::Meter;
use crate::core::threads;
use crate::jigsaw::compiled::EarlyExit;
use crate::jigsaw::model::{Impossible, Layout, Puzzle};
use crate::{Count, Limits, Never, Outcome};

/// Lays the pieces so that every edge fits, or says why they cannot be.
///
/// It stops at five billion nodes or 1 GiB. [`Solver`] has other limits and more verbs.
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
/// Solutions differ if their pictures do. Swapping identical pieces, or turning a piece onto
/// itself, makes no new one; turning the whole board does.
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
    pub(super) limits: Limits,
    seed: u64,
    threads: usize,
    shard: Shard,
}

impl Solver {
    /// The default bound on pieces laid, which takes about a minute.
    pub(in crate::jigsaw) const DEFAULT_NODES: u64 = 5_000_000_000;

    /// One thread, seed 0, and the default [limits](Self::limits).
    pub const fn new() -> Self {
        Self { limits: Limits::new(), seed: 0, threads: 1, shard: Shard::WHOLE }
    }

    pub(super) fn meter(&self) -> Meter {
        Meter::start(&self.limits.or_nodes(Self::DEFAULT_NODES))
    }

    /// Bounds each call. The defaults are five billion nodes and 1 GiB.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Seeds the restarts that look for a solution. Counts and lists do not depend on it.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Searches on this many threads; on one without the `parallel` feature. A count is
    /// the same for any number.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Keeps [`count`](Self::count) and [`solutions`](Self::solutions) to one part of the search.
    pub const fn shard(mut self, shard: Shard) -> Self {
        self.shard = shard;
        self
    }

    /// A solution, or the reason why there is none. A search that is stopped gives its fullest
    /// layout, in which every join fits.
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
        self.solve_within(puzzle, &mut self.meter(), &mut progress)
    }

    pub(super) fn solve_within(
        &self,
        puzzle: &Puzzle,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&Progress),
    ) -> Outcome<Layout, Impossible> {
        let finds = Finds::default();
        let (ending, fullest) = self.search(puzzle, &finds, meter, progress);
        match (finds.into_first(), ending) {
            (Some(solution), _) => Outcome::Solved(solution),
            (None, Ok(())) => Outcome::Unsolvable(Impossible::Exhausted),
            (None, Err(EarlyExit::Unsolvable(reason))) => Outcome::Unsolvable(reason),
            (None, Err(EarlyExit::Stopped(reason))) => {
                let best = fullest.map_or_else(|| Layout::new(puzzle), |path| path.layout());
                Outcome::Stopped { reason, best: Some(best) }
            }
        }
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
        let (threads, mut meter) = (threads::usable(self.threads), self.meter());
        let mut total = Count::default();
        let mut report = |now: &Progress| {
            total.clone_from(&now.solutions);
            progress(now);
        };
        match count(puzzle, self.shard, threads, &mut meter, &mut report) {
            Ok(()) | Err(EarlyExit::Unsolvable(_)) => Outcome::Solved(total),
            Err(EarlyExit::Stopped(reason)) => Outcome::Stopped { reason, best: Some(total) },
        }
    }

    /// Each solution once, on one thread. The limits hold for all of them together, from this call.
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
    /// the pieces are two-sided. It stops at the second.
    pub fn is_unique(&self, puzzle: &Puzzle) -> Outcome<bool, Impossible> {
        self.decide_uniqueness(puzzle, None, &mut self.meter(), &mut |_| {})
    }

    /// Whether all solutions are images of one, which may be `known` already.
    pub(crate) fn decide_uniqueness(
        &self,
        puzzle: &Puzzle,
        known: Option<Layout>,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&Progress),
    ) -> Outcome<bool, Impossible> {
        let finds = Finds::second(known);
        match self.search(puzzle, &finds, meter, progress).0 {
            _ if finds.are_enough() => Outcome::Solved(false),
            Ok(()) if finds.into_first().is_some() => Outcome::Solved(true),
            Ok(()) => Outcome::Unsolvable(Impossible::Exhausted),
            Err(EarlyExit::Unsolvable(reason)) => Outcome::Unsolvable(reason),
            Err(EarlyExit::Stopped(stop)) => stop.into(),
        }
    }

    /// How the search ended, and its fullest path if it was stopped.
    fn search(
        &self,
        puzzle: &Puzzle,
        finds: &Finds,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&Progress),
    ) -> (Result<(), EarlyExit>, Option<Path>) {
        let threads = threads::usable(self.threads);
        let mut search = Search { seed: self.seed, threads, finds, fullest: None, progress };
        (meter.scoped(|meter| search.run(puzzle, meter)), search.fullest)
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}
