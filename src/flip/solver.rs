//! Solves, counts and lists.

use super::board::Board;
use super::error::OrderMatters;
use super::linear::{self, System};
use super::rules::Ruleset;
use super::solution::Solution;
use super::solutions::Solutions;
use super::witness::Impossible;
use super::work::{Progress, Work};
use super::{bfs, fewest};
use crate::{Cell, Count, Limits, Never, Outcome, Stop};

/// A few seconds of search.
pub(super) const DEFAULT_LIMITS: Limits = Limits::new().nodes(1 << 30);

/// Solves `board` in the fewest presses, within 2<sup>30</sup> nodes (a few seconds) and 1 GiB.
///
/// If the limits end the search first, the outcome is `Stopped`, and [`Outcome::best`] has the
/// best solution so far. [`Solver`] has the options.
///
/// ```
/// use gridplay::flip;
///
/// let board: flip::Board = "bwwb/bbwb/bwwb/bwww".parse()?;
/// assert_eq!(flip::solve(&board).solved().map(|solution| solution.presses()), Some(4));
/// # Ok::<(), flip::ParseError>(())
/// ```
pub fn solve(board: &Board) -> Outcome<Solution, Impossible> {
    Solver::new().solve(board)
}

/// How a [`Solver`] goes about a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Linear algebra, which works at any size and gives a witness for an impossible board.
    /// Under lit-only rules, breadth-first search follows if algebra finds no witness.
    #[default]
    Auto,
    /// Breadth-first search alone. It suits up to about 2<sup>25</sup> states, or few presses.
    Bfs,
}

/// The options for solving, counting and listing.
///
/// A node is a few nanoseconds of search: a press that breadth-first search tries, or a share of
/// weighing solutions against each other. Set-up and the first solution cost no nodes; time,
/// memory and the cancel token bound them.
///
/// ```
/// use gridplay::Limits;
/// use gridplay::flip::{Board, Solver};
/// use std::time::Duration;
///
/// let solver = Solver::new().limits(Limits::new().time(Duration::from_secs(1)));
/// let board: Board = ["11111"; 5].join("/").parse()?;
/// assert_eq!(solver.solve(&board).best().map(|solution| solution.presses()), Some(15));
/// assert_eq!(solver.count(&board)?.solved(), Some(4.into()));
/// assert_eq!(solver.nullity(board.rules()), Ok(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    method: Method,
    any: bool,
    limits: Limits,
    seed: u64,
}

impl Solver {
    /// Seeks the fewest presses by [`Method::Auto`], within 2<sup>30</sup> nodes and 1 GiB.
    pub const fn new() -> Self {
        Self { method: Method::Auto, any: false, limits: DEFAULT_LIMITS, seed: 0 }
    }

    /// The method of [`solve`](Self::solve) and [`hint`](Self::hint).
    pub const fn method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// Whether any solution will do, so that no time goes into seeking the fewest presses.
    pub const fn any(mut self, any: bool) -> Self {
        self.any = any;
        self
    }

    /// The limits of each call, in place of the default ones.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// The seed of the random choices in the search for the fewest presses; 0 by default. It can
    /// change which of equally short solutions is found, and the best of a stopped search.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Does the set-up for `rules` now, say while a game loads. The rules keep it, for all their
    /// clones and boards. Otherwise the first call that needs it does it.
    ///
    /// # Errors
    ///
    /// A limit ended the set-up.
    pub fn prepare(&self, rules: &Ruleset) -> Result<(), Stop> {
        linear::small(rules);
        System::of(rules, &mut self.start()?).map(drop)
    }

    /// Solves `board`.
    ///
    /// `Solved` holds a solution with the fewest presses, or any solution if
    /// [that will do](Self::any). `Stopped` holds the best so far, if there is one.
    #[inline]
    pub fn solve(&self, board: &Board) -> Outcome<Solution, Impossible> {
        self.run(board, &mut Work::start(&self.limits, None))
    }

    /// As [`solve`](Self::solve), and calls `report` at each better solution, and now and then
    /// between them.
    pub fn solve_with_progress(
        &self,
        board: &Board,
        mut report: impl FnMut(&Progress),
    ) -> Outcome<Solution, Impossible> {
        self.run(board, &mut Work::start(&self.limits, Some(&mut report)))
    }

    /// The button to press next: the first of [`solve`](Self::solve)'s solution, or `None` if the
    /// board is solved.
    ///
    /// ```
    /// use gridplay::flip::{Board, Solver};
    ///
    /// let mut board: Board = "111/111/111".parse()?;
    /// while let Some(button) = Solver::new().hint(&board).best().flatten() {
    ///     board.press(button)?;
    /// }
    /// assert!(board.is_solved());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// The hints of stopped searches can come from different solutions. On a board that hard, keep
    /// one [`Solution`] and follow its [`moves`](Solution::moves).
    pub fn hint(&self, board: &Board) -> Outcome<Option<Cell>, Impossible> {
        self.solve(board).map(|solution| solution.moves().next())
    }

    /// The number of solutions that press each button fewer times than there are colours, in
    /// whatever order. It is 0 for an impossible board.
    ///
    /// # Errors
    ///
    /// The rules are lit-only.
    pub fn count(&self, board: &Board) -> Result<Outcome<Count, Never>, OrderMatters> {
        if board.rules().is_lit_only() {
            return Err(OrderMatters);
        }
        let count = self.start().and_then(|mut work| {
            let system = System::of(board.rules(), &mut work)?;
            let targets = linear::starts(system, board.lights(), &mut work)?.map_or(0, |s| s.len());
            system.count(targets as u32, &mut work)
        });
        Ok(count.map_or_else(Outcome::from, Outcome::Solved))
    }

    /// Each solution that [`count`](Self::count) counts, in no set order. The limits hold for the
    /// whole iteration.
    ///
    /// # Errors
    ///
    /// The rules are lit-only.
    pub fn solutions(&self, board: &Board) -> Result<Solutions, OrderMatters> {
        if board.rules().is_lit_only() {
            Err(OrderMatters)
        } else {
            Ok(Solutions::new(board, &self.limits))
        }
    }

    /// How many independent patterns of presses change nothing. With a prime number `p` of
    /// colours, a solvable board has `p` to this power solutions for each state that meets its goal.
    /// With a composite number, it is the highest nullity modulo any of its prime factors.
    ///
    /// # Errors
    ///
    /// A limit ended the set-up.
    pub fn nullity(&self, rules: &Ruleset) -> Result<usize, Stop> {
        let mut work = self.start()?;
        System::of(rules, &mut work)?.nullity(&mut work)
    }

    fn start(&self) -> Result<Work<'static>, Stop> {
        let mut work = Work::start(&self.limits, None);
        work.check().map(|()| work)
    }

    #[inline]
    pub(super) fn run(&self, board: &Board, work: &mut Work<'_>) -> Outcome<Solution, Impossible> {
        if let Err(stop) = work.check() {
            return stop.into();
        }
        let rules = board.rules();
        let outcome = match self.method {
            Method::Bfs => bfs::solve(board, work),
            Method::Auto if rules.is_lit_only() => lit_only(board, work),
            Method::Auto => match linear::small(rules) {
                Some(small) => return small.solve(board.lights(), work),
                None => self.by_algebra(board, work),
            },
        };
        outcome.unwrap_or_else(Outcome::from)
    }

    fn by_algebra(
        &self,
        board: &Board,
        work: &mut Work<'_>,
    ) -> Result<Outcome<Solution, Impossible>, Stop> {
        let system = System::of(board.rules(), work)?;
        let starts = match linear::starts(system, board.lights(), work)? {
            Ok(starts) => starts,
            Err(witness) => return Ok(Outcome::Unsolvable(Impossible::Witness(witness))),
        };
        Ok(match fewest::search(system, starts, (!self.any).then_some(self.seed), work) {
            (solution, None) => Outcome::Solved(solution),
            (best, Some(reason)) => Outcome::Stopped { reason, best: Some(best) },
        })
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

/// What is impossible in any order is impossible here, and algebra shows that at once.
fn lit_only(board: &Board, work: &mut Work<'_>) -> Result<Outcome<Solution, Impossible>, Stop> {
    let system = System::of(board.rules(), work)?;
    match work.scoped(|work| linear::starts(system, board.lights(), work))?.err() {
        Some(witness) => Ok(Outcome::Unsolvable(Impossible::Witness(witness))),
        None => bfs::solve(board, work),
    }
}
