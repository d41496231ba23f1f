//! Hints that always lead to the goal, although no state is kept from one hint to the next.
//!
//! The *construction* solves a board without search: it is the canonical solution (see `linear`),
//! put in order greedily under lit-only rules. Its length is a potential function: after its first
//! press, the construction of the new board is the rest of the same solution, one press shorter. So
//! that press is always a safe hint, though it may not be optimal.
//!
//! The press that a search suggests may raise the potential. That press becomes the hint only if a
//! lookahead, which follows such presses within the limits, reaches a lower potential than at the
//! start. Later hints need less lookahead, so they follow the same path and the potential falls.

use super::job::{Job, Progress};
use super::solver::{Method, Solver};
use super::{linear, lit_only};
use crate::core::meter::Meter;
use crate::flip::model::{Board, Grid, Impossible, Solution};
use crate::{Cell, Outcome, Stop};

/// To choose one hint, the solver searches several successive boards, each with an equal share of
/// the node and time limits. This is the most shares: a round cap, which keeps a share from
/// becoming tiny.
const MAX_SHARES: u64 = 64;

type Hint = Outcome<Option<Cell>, Impossible>;

/// The length and the first press of the solution that is built for a board without search.
#[derive(Clone, Copy)]
struct Construction {
    /// The length of the constructed solution, or `u64::MAX` if none could be constructed.
    presses: u64,
    first: Option<Cell>,
}

impl Construction {
    fn of(board: &Board, meter: &mut Meter) -> Result<Self, Stop> {
        meter.scoped(|meter| {
            let system = linear::system(board.rules(), meter)?;
            let free = linear::particular(system, board.lights(), meter)?.unwrap_or_default();
            let solution = if board.rules().is_lit_only() && !free.is_empty() {
                lit_only::construct(system, board, free, meter)?
            } else {
                let shortest = free.into_iter().min_by_key(|free| free.presses);
                shortest.map(|free| Solution::counted(free.grid, free.presses, false))
            };
            let presses = solution.as_ref().map_or(u64::MAX, Solution::presses);
            Ok(Self { presses, first: solution.and_then(|solution| solution.moves().next()) })
        })
    }

    /// Chooses the next press from two solutions: `self`, built without search, and `solution`,
    /// found by a search. If `self` is at least as short, its first press is chosen, and otherwise
    /// a press of `solution`. Unless the rules are lit-only, presses on `pivots` (the linear
    /// system's free variables) go first. Once all those are made, the rest of `solution` is what
    /// would be built without search.
    fn next_press(self, board: &Board, solution: &Solution, pivots: &Grid) -> Option<Cell> {
        if self.presses <= solution.presses() {
            return self.first;
        }
        let is_pressed =
            |cell: &Cell| !board.rules().is_lit_only() && solution.grid().get(*cell) != Some(0);
        pivots.non_zero().map(|(cell, _)| cell).find(is_pressed).or_else(|| solution.moves().next())
    }
}

/// The button to press next, or `None` if the board is solved: [`Solver::hint`] with the defaults.
///
/// ```
/// use gridplay::flip;
///
/// let mut board: flip::Board = "111/111/111".parse()?;
/// while let Some(button) = flip::hint(&board).into_result()? {
///     board.press(button)?;
/// }
/// assert!(board.is_solved());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn hint(board: &Board) -> Outcome<Option<Cell>, Impossible> {
    Solver::new().hint(board)
}

impl Solver {
    /// The button to press next, or `None` if the board is solved. Following hints ends at the
    /// goal, whatever the limit on nodes.
    ///
    /// `Solved` holds a press of a solution with the fewest presses, or of any if
    /// [that will do](Self::any). `Stopped` holds a press of a solution that may be longer. A hint
    /// looks several presses ahead, and divides its limits among those searches.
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
    /// Under lit-only rules for which no solution can be constructed, a stopped search has no hint.
    pub fn hint(&self, board: &Board) -> Outcome<Option<Cell>, Impossible> {
        self.hint_with_progress(board, |_| {})
    }

    /// As [`hint`](Self::hint), and calls `report` now and then.
    pub fn hint_with_progress(
        &self,
        board: &Board,
        report: impl FnMut(&Progress),
    ) -> Outcome<Option<Cell>, Impossible> {
        if self.small(board.rules()).is_some() {
            return self.solve(board).map(|solution| solution.moves().next());
        }
        let job = &mut Job::start(&self.search_limits(board.rules()), report);
        self.find_hint(board, job).unwrap_or_else(Outcome::from)
    }

    /// If any solution will do, or there is only one, the hint is the first press of the solution
    /// that is built without search. Otherwise a search finds the hint.
    fn find_hint(&self, board: &Board, job: &mut Job<'_>) -> Result<Hint, Stop> {
        job.meter.check()?;
        let start = Construction::of(board, &mut job.meter)?;
        let pivots = linear::system(board.rules(), &mut job.meter)?.pivot_buttons();
        let is_unique = !board.rules().is_lit_only() && pivots.total() == 0;
        if start.presses == 0 || start.first.is_some() && (self.any || is_unique) {
            return Ok(Outcome::Solved(start.first));
        }
        let hint = self.look_ahead(board.clone(), start, &pivots, job);
        hint.or_else(|reason| Ok(Outcome::Stopped { reason, best: start.first.map(Some) }))
    }

    /// Finds a hint that cannot lead into a cycle. `start` is the solution built without search for
    /// `board`. This plays the presses that repeated searches suggest, until it reaches a board
    /// whose solution built without search is shorter than `start`. Returns the first press played.
    fn look_ahead(
        &self,
        mut board: Board,
        start: Construction,
        pivots: &Grid,
        job: &mut Job<'_>,
    ) -> Result<Hint, Stop> {
        // Once a solution's presses on the pivot buttons (the free variables) are made, its
        // remainder equals the solution built without search. That bounds the number of lookahead
        // steps.
        let steps = 1 + pivots.total() * u64::from(board.rules().colours() - 1);
        // The limits are divided only among anytime searches, which give a solution when stopped.
        let is_anytime = self.method == Method::Auto && !board.rules().is_lit_only();
        let shares = if is_anytime { steps.min(MAX_SHARES) } else { 1 };
        let mut stops_left = shares;
        let mut here = start;
        let mut hint = None;
        loop {
            let answer = self.search_with_share(&board, shares, job)?;
            if let Outcome::Unsolvable(why) = answer {
                return Ok(Outcome::Unsolvable(why));
            }
            let answer = answer.map(|solution| here.next_press(&board, &solution, pivots));
            let reason = answer.stopped().unwrap_or(Stop::GaveUp);
            stops_left = stops_left.checked_sub(answer.stopped().is_some().into()).ok_or(reason)?;
            let press = answer.clone().best().flatten().ok_or(reason)?;
            board.press(press).expect("the press starts a solution");
            here = Construction::of(&board, &mut job.meter)?;
            let first = hint.get_or_insert(answer);
            if here.presses < start.presses {
                return Ok(first.clone());
            }
        }
    }

    /// Searches for the fewest presses with `1 / shares` of the node and time limits, and charges
    /// the nodes to `job`. A fixed share makes the result depend on the board alone, and not on how
    /// much the lookahead has already spent.
    fn search_with_share(
        &self,
        board: &Board,
        shares: u64,
        job: &mut Job<'_>,
    ) -> Result<Outcome<Solution, Impossible>, Stop> {
        let mut limits = self.search_limits(board.rules());
        if let Some((all, left)) = limits.node_limit().zip(job.meter.nodes_left()) {
            limits = limits.nodes(left.min(all / shares));
        }
        if let Some((all, left)) = limits.time_limit().zip(job.meter.time_left()) {
            limits = limits.time(left.min(all / shares as u32));
        }
        let mut own = Job::start(&limits, |now| job.heartbeat_with(now.nodes));
        let answer = self.clone().any(false).run(board, &mut own);
        let nodes = own.meter.nodes();
        drop(own);
        job.meter.spend(nodes)?;
        job.meter.check().map(|()| answer)
    }
}
