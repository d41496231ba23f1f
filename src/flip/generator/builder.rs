//! The options of the generator.

use super::scrambler::{self, GenerateError};
use crate::Limits;
use crate::flip::model::{Board, Ruleset};
use crate::flip::solve::job::{Job, Progress};
use crate::flip::solve::solver::DEFAULT_NODES;

/// Makes solvable boards. A seed gives the same board on every platform and in every release.
///
/// ```
/// use gridplay::flip::{self, Generator, Ruleset};
///
/// let rules = Ruleset::new((5, 5))?;
/// let level = Generator::new(&rules).presses(12).seed(7).generate()?;
/// assert_eq!(flip::solve(&level).solved().map(|solution| solution.presses()), Some(12));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    pub(super) rules: Ruleset,
    pub(super) presses: Option<u64>,
    pub(super) seed: u64,
    pub(super) limits: Limits,
}

impl Generator {
    /// A generator of random solvable boards for `rules`, limited to 2<sup>30</sup> nodes and 1
    /// GiB.
    pub fn new(rules: &Ruleset) -> Self {
        Self { rules: rules.clone(), presses: None, seed: 0, limits: Limits::new() }
    }

    /// Asks for a board whose shortest solution has exactly this many presses.
    pub const fn presses(mut self, presses: u64) -> Self {
        self.presses = Some(presses);
        self
    }

    /// The seed; 0 by default.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The limits for each board. Unless they state nodes or time, the search for one stops after
    /// 2<sup>30</sup> nodes. Limits never change which board a seed gives.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Generates the board. If no number of presses was asked for, the board is not already solved,
    /// unless 64 random tries all gave solved boards.
    ///
    /// # Errors
    ///
    /// No board needs the requested number of presses, or a limit is reached first. A limit may
    /// also be reached when no such board exists: only rules with up to about 2<sup>25</sup> boards
    /// are searched exhaustively.
    pub fn generate(&self) -> Result<Board, GenerateError> {
        self.generate_with_progress(|_| {})
    }

    /// As [`generate`](Self::generate). While seeking a given number of presses, it calls `report`
    /// for each board that needs more presses than all earlier ones, and periodically in between.
    ///
    /// # Errors
    ///
    /// As [`generate`](Self::generate).
    pub fn generate_with_progress(
        &self,
        report: impl FnMut(&Progress),
    ) -> Result<Board, GenerateError> {
        let job = &mut Job::start(&self.limits.or_nodes(DEFAULT_NODES), report);
        scrambler::generate(&self.rules, self.presses, self.seed, job)
    }
}
