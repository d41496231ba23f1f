//! `Solver`, the public entry point for solving boards and counting solutions. Its hints are in
//! `hint`.

use super::job::{Job, Progress};
use super::linear::Small;
use super::solutions::Solutions;
use super::{bfs, linear, lit_only, min_weight};
use crate::core::meter::Meter;
use crate::core::names::names;
use crate::core::random::Random;
use crate::flip::model::{Board, Goal, Impossible, OrderMatters, Ruleset, Solution};
use crate::{Count, Limits, Never, Outcome, Stop};

type Answer = Outcome<Solution, Impossible>;

/// The default node limit, for a call whose limits state neither nodes nor time. This many nodes
/// take a few seconds.
pub(crate) const DEFAULT_NODES: u64 = 1 << 30;
/// The default node limit of the search for the fewest presses, where their order is free. This
/// many nodes take about ten seconds, and let the meet in the middle of `parity_classes` prove the
/// optimum of a board with 2^64 solutions.
const DEFAULT_NODES_TO_DECODE: u64 = 1 << 32;

/// Solves `board` in the fewest presses, within the [default limits](Solver::limits).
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

/// The algorithm that a [`Solver`] uses.
///
/// ```
/// use gridplay::flip::{Board, Method, Solver};
///
/// let board: Board = "111/111/111".parse()?;
/// assert_eq!(Solver::new().method(Method::Bfs).solve(&board).into_result()?.presses(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Linear algebra, which works at any size and gives a witness for an impossible board.
    /// Under lit-only rules a greedy construction and IDA* then put the presses in order.
    #[default]
    Auto,
    /// Breadth-first search alone. It suits up to about 2<sup>25</sup> states, or few presses.
    Bfs,
}

names!(Method: Auto = "auto", Bfs = "bfs");

/// The options for solving, counting and listing.
///
/// Search work is counted in nodes. A node is a few nanoseconds of work, such as part of trying a
/// press or of comparing solutions. Setting up the linear system and finding a first solution cost
/// no nodes, unless lit-only rules need a search for that solution. Only the time limit, the memory
/// limit and the cancel token bound these two steps.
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
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Solver {
    pub(super) method: Method,
    pub(super) any: bool,
    limits: Limits,
    seed: u64,
}

impl Solver {
    /// Seeks the fewest presses by [`Method::Auto`], within the [default limits](Self::limits).
    pub const fn new() -> Self {
        Self { method: Method::Auto, any: false, limits: Limits::new(), seed: 0 }
    }

    /// The method of [`solve`](Self::solve) and [`hint`](Self::hint).
    pub const fn method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// Whether any solution is acceptable, which skips the search for the fewest presses.
    pub const fn any(mut self, any: bool) -> Self {
        self.any = any;
        self
    }

    /// The limits of each call. Unless they state nodes or time, the search for the fewest presses
    /// stops after 2<sup>32</sup> nodes, about ten seconds; a listing or a lit-only search, after
    /// 2<sup>30</sup>. Breadth-first search keeps every state, so only memory bounds it by default.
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

    /// Sets up the linear system of `rules` now, for example while a game loads. The result is
    /// cached in the rules, and shared by their clones and boards. Without this call, the set-up
    /// happens in the first call that needs it.
    ///
    /// # Errors
    ///
    /// A limit ended the set-up.
    pub fn prepare(&self, rules: &Ruleset) -> Result<(), Stop> {
        linear::system(rules, &mut self.start()?).map(drop)
    }

    /// Solves `board`.
    ///
    /// `Solved` holds a solution with the fewest presses, or any solution if
    /// [that will do](Self::any). `Stopped` holds the best so far, if there is one.
    #[inline]
    pub fn solve(&self, board: &Board) -> Outcome<Solution, Impossible> {
        // Starting a `Meter` would add 50% to the time of a small board, so it is skipped unless
        // there is a deadline or a cancel token to check.
        let needs_meter =
            self.limits.time_limit().is_some() || self.limits.cancel_token().is_some();
        match self.small(board.rules()) {
            Some(small) if !needs_meter => small.solve(board.lights()),
            _ => self.solve_with_progress(board, |_| {}),
        }
    }

    /// As [`solve`](Self::solve), and calls `report` at each better solution, and now and then
    /// between them.
    pub fn solve_with_progress(
        &self,
        board: &Board,
        report: impl FnMut(&Progress),
    ) -> Outcome<Solution, Impossible> {
        self.run(board, &mut Job::start(&self.search_limits(board.rules()), report))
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
        let count = self.start().and_then(|mut meter| {
            let system = linear::system(board.rules(), &mut meter)?;
            let targets =
                linear::particular(system, board.lights(), &mut meter)?.map_or(0, |s| s.len());
            system.count(targets as u32, &mut meter)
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
            return Err(OrderMatters);
        }
        Ok(Solutions::new(board, &self.limits.or_nodes(DEFAULT_NODES)))
    }

    /// How many independent patterns of presses change nothing. With a prime number `p` of
    /// colours, a solvable board has `p` to this power solutions for each state that meets its
    /// goal. With a composite number, it is the highest nullity modulo any of its prime factors.
    ///
    /// # Errors
    ///
    /// A limit ended the set-up.
    pub fn nullity(&self, rules: &Ruleset) -> Result<usize, Stop> {
        let mut meter = self.start()?;
        linear::system(rules, &mut meter)?.nullity(&mut meter)
    }

    /// The most presses that any solvable board of `rules` needs: God's number.
    ///
    /// Unless every board has exactly one solution, this visits every solvable board, which is
    /// practical for up to about 2<sup>25</sup> boards.
    ///
    /// ```
    /// use gridplay::flip::{Ruleset, Solver};
    ///
    /// assert_eq!(Solver::new().most_presses(&Ruleset::new((4, 4))?), Ok(7));
    /// # Ok::<(), gridplay::flip::BoardError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A limit ended the search.
    pub fn most_presses(&self, rules: &Ruleset) -> Result<u64, Stop> {
        self.most_presses_with_progress(rules, |_| {})
    }

    /// As [`most_presses`](Self::most_presses), and calls `report` now and then.
    ///
    /// # Errors
    ///
    /// A limit ended the search.
    pub fn most_presses_with_progress(
        &self,
        rules: &Ruleset,
        report: impl FnMut(&Progress),
    ) -> Result<u64, Stop> {
        let job = &mut Job::start(&self.limits, report);
        job.meter.check()?;
        let is_plain = !rules.is_lit_only() && *rules.goal() != Goal::Uniform;
        if is_plain && linear::system(rules, &mut job.meter)?.orders().is_empty() {
            return Ok(rules.button_count() * u64::from(rules.colours() - 1));
        }
        Ok(bfs::count_by_depth(rules, u64::MAX, job)?.len() as u64 - 1)
    }

    /// The caller's limits, with the default node limit of the search that `rules` need.
    pub(super) fn search_limits(&self, rules: &Ruleset) -> Limits {
        self.limits.or_nodes(match self.method {
            Method::Bfs => u64::MAX,
            Method::Auto if rules.is_lit_only() => DEFAULT_NODES,
            Method::Auto => DEFAULT_NODES_TO_DECODE,
        })
    }

    /// Starts a meter with the caller's limits and no default node limit, for work that always ends
    /// by itself. Fails at once if the call is already cancelled or out of time.
    fn start(&self) -> Result<Meter, Stop> {
        let mut meter = Meter::start(&self.limits);
        meter.check().map(|()| meter)
    }

    /// The table-driven solver for small boards, if `rules` qualify, are not lit-only, and the
    /// method is `Method::Auto`.
    #[inline]
    pub(super) fn small<'a>(&self, rules: &'a Ruleset) -> Option<&'a Small> {
        linear::small(rules).filter(|_| self.method == Method::Auto && !rules.is_lit_only())
    }

    /// Solves `board` within the limits of `job`, in place of the solver's own.
    pub(crate) fn run(&self, board: &Board, job: &mut Job<'_>) -> Answer {
        let answer = self.search(board, job).unwrap_or_else(Outcome::from);
        if let Outcome::Solved(solution) = &answer {
            job.found(solution.presses());
        }
        answer
    }

    fn search(&self, board: &Board, job: &mut Job<'_>) -> Result<Answer, Stop> {
        job.meter.check()?;
        if let Some(small) = self.small(board.rules()) {
            return Ok(small.solve(board.lights()));
        }
        if self.method == Method::Bfs {
            return Ok(match bfs::shortest(board, job)? {
                Some(buttons) => Outcome::Solved(Solution::in_order(board.rules(), &buttons, true)),
                None => Outcome::Unsolvable(Impossible::Exhausted),
            });
        }
        job.random = Random::new(self.seed);
        let system = linear::system(board.rules(), &mut job.meter)?;
        match linear::particular(system, board.lights(), &mut job.meter)? {
            // A board that is unsolvable when any cell may be pressed is also unsolvable under
            // lit-only rules, so the witness holds for both.
            Err(witness) => Ok(Outcome::Unsolvable(Impossible::Witness(witness))),
            Ok(free) if board.rules().is_lit_only() => {
                lit_only::search(system, board, free, self.any, job)
            }
            Ok(free) => Ok(min_weight::search(system, free, self.any, job)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Cancel;

    #[test]
    fn only_a_stated_effort_lifts_the_default_bound_on_nodes() {
        let rules = Ruleset::new((9, 9)).unwrap();
        let nodes = |limits| Solver::new().limits(limits).search_limits(&rules).node_limit();
        assert_eq!(nodes(Limits::new().memory(1).cancel(&Cancel::new())), Some(1 << 32));
        assert_eq!(nodes(Limits::new().nodes(7)), Some(7));
        assert_eq!(nodes(Limits::new().time(Duration::from_secs(1))), None);
        assert_eq!(nodes(Limits::unlimited()), None);
        assert_eq!(Solver::new().method(Method::Bfs).search_limits(&rules).node_limit(), None);
    }
}
