//! The public interface of the search for the best layout: its options and its methods.

use super::incumbent::Improvement;
use super::portfolio;
use crate::core::threads;
use crate::jigsaw::model::{Layout, Puzzle};
use crate::{Limits, Never, Outcome};

/// The default node limit, where a node is about the work of extending one partial layout by one
/// cell. This many take a few seconds.
const DEFAULT_NODES: u64 = 20_000_000;

/// Searches for the layout with the most matched joins, and returns the best one found within 20
/// million search nodes, a few seconds' work. Use [`Optimiser`] to set other limits, or to learn
/// whether the layout is optimal.
///
/// ```
/// use gridplay::jigsaw::{self, Puzzle};
///
/// // No edge fits the tab 9.
/// let puzzle: Puzzle = "0 1 2 0\n0 0 3 -1\n-2 4 0 0\n-3 0 0 9".parse()?;
/// let layout = jigsaw::best(&puzzle);
/// assert_eq!((layout.matched(), layout.mismatched()), (3, 1));
/// # Ok::<(), gridplay::jigsaw::ParseError>(())
/// ```
pub fn best(puzzle: &Puzzle) -> Layout {
    Optimiser::new().solve(puzzle).best().unwrap_or_else(|| Layout::new(puzzle))
}

/// Lays as many pieces as the border rule allows, and matches as many joins as its limits allow.
///
/// Hints stay where they are. Missing pieces leave holes, and spare ones are left over.
///
/// The search budgets its work to fit its limits, and uses them up unless it proves a layout
/// optimal. So a time limit gives a better layout than cancelling after the same time. Under
/// [`Limits::unlimited`], only that proof, cancellation or lack of memory ends the search.
///
/// A node is about the work of taking one partial layout one cell further. With one thread and no
/// time limit, a result depends only on the puzzle and the options. It may change between releases.
///
/// ```
/// use gridplay::Limits;
/// use gridplay::jigsaw::{Optimiser, Puzzle};
/// use std::time::Duration;
///
/// // A corner is missing.
/// let puzzle: Puzzle = "2 2\n0 1 2 0\n0 0 3 -1\n-2 4 0 0".parse()?;
/// let optimiser = Optimiser::new().limits(Limits::new().time(Duration::from_secs(1)));
/// let outcome = optimiser.solve_with_progress(&puzzle, |better| {
///     println!("{} of {} joins", better.matched, better.joins);
/// });
/// assert_eq!(outcome.solved().map(|layout| layout.matched()), Some(2));
/// # Ok::<(), gridplay::jigsaw::ParseError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Optimiser {
    limits: Limits,
    seed: u64,
    threads: usize,
}

impl Optimiser {
    /// An optimiser with one thread, seed 0, and the default [limits](Self::limits).
    pub const fn new() -> Self {
        Self { limits: Limits::new(), seed: 0, threads: 1 }
    }

    /// Sets the limits for each call. The defaults are 20 million nodes and 1 GiB.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Seeds the search's random choices. Other seeds give other layouts of similar quality.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the number of search threads. Without the `parallel` feature only one is used.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Searches for the layout with the most matched joins. A layout is returned however soon the
    /// search is stopped, but beyond 100,000 pieces an early cancel or deadline leaves cells empty.
    ///
    /// [`Outcome::Solved`] means that the layout is proved optimal, not that every join matches.
    /// Use [`Layout::is_solved`] to check that.
    pub fn solve(&self, puzzle: &Puzzle) -> Outcome<Layout, Never> {
        self.solve_with_progress(puzzle, |_| {})
    }

    /// As [`solve`](Self::solve), calling `progress` on this thread with the first layout and
    /// with each better one.
    pub fn solve_with_progress(
        &self,
        puzzle: &Puzzle,
        mut progress: impl FnMut(&Improvement),
    ) -> Outcome<Layout, Never> {
        let threads = threads::usable(self.threads);
        let limits = self.limits.or_nodes(DEFAULT_NODES);
        portfolio::run(puzzle, &limits, self.seed, threads, &mut progress)
    }
}

impl Default for Optimiser {
    fn default() -> Self {
        Self::new()
    }
}
