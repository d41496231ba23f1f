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

use super::job::Job;
use super::{linear, lit_only};
use crate::core::meter::Meter;
use crate::flip::model::{Board, Grid, Impossible, Solution};
use crate::{Cell, Limits, Outcome, Stop};

/// The most lookahead searches among which one hint divides its node and time limits. A round cap,
/// which keeps each search's share from becoming tiny.
const MAX_SHARES: u64 = 64;

pub(super) type Hint = Outcome<Option<Cell>, Impossible>;
/// A callback that searches for the solution of a board with the fewest presses.
pub(super) type Search<'a> = &'a dyn Fn(&Board, &mut Job<'_>) -> Outcome<Solution, Impossible>;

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

    /// Chooses the press of `solution` to make next. If this constructed solution is no longer, its
    /// own first press is used. Otherwise, where order is free, a press of one of `pivots` (the
    /// free variables) goes first, since the construction agrees with `solution` once those are
    /// made.
    fn next_press(self, board: &Board, solution: &Solution, pivots: &Grid) -> Option<Cell> {
        if self.presses <= solution.presses() {
            return self.first;
        }
        let is_pressed =
            |cell: &Cell| !board.rules().is_lit_only() && solution.grid().get(*cell) != Some(0);
        pivots.non_zero().map(|(cell, _)| cell).find(is_pressed).or_else(|| solution.moves().next())
    }
}

pub(super) struct Hinter<'a> {
    pub(super) search: Search<'a>,
    /// Whether `search` is an anytime algorithm, which returns a solution even when stopped early.
    pub(super) is_anytime: bool,
    pub(super) limits: &'a Limits,
}

impl Hinter<'_> {
    /// The next button to press on `board`. With `any`, the press need not belong to a shortest
    /// solution, so the first press of the constructed solution is returned without a search.
    pub(super) fn hint(&self, board: &Board, any: bool, job: &mut Job<'_>) -> Result<Hint, Stop> {
        job.meter.check()?;
        let start = Construction::of(board, &mut job.meter)?;
        let pivots = linear::system(board.rules(), &mut job.meter)?.pivot_buttons();
        let is_unique = !board.rules().is_lit_only() && pivots.total() == 0;
        if start.presses == 0 || start.first.is_some() && (any || is_unique) {
            return Ok(Outcome::Solved(start.first));
        }
        let hint = self.look_ahead(board.clone(), start, &pivots, job);
        hint.or_else(|reason| Ok(Outcome::Stopped { reason, best: start.first.map(Some) }))
    }

    /// Plays the presses that repeated searches suggest, until the board's constructed solution is
    /// shorter than `start`, the original board's. Returns the first of those presses.
    fn look_ahead(
        &self,
        mut board: Board,
        start: Construction,
        pivots: &Grid,
        job: &mut Job<'_>,
    ) -> Result<Hint, Stop> {
        // After every press of a pivot button (a free variable) is made, the rest of a solution
        // equals the constructed one. That bounds the number of lookahead steps.
        let steps = 1 + pivots.total() * u64::from(board.rules().colours() - 1);
        let shares = if self.is_anytime { steps.min(MAX_SHARES) } else { 1 };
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

    /// Runs one search with `1 / shares` of the node and time limits, and charges its nodes to
    /// `job`. A fixed share makes the result depend on the board alone, and not on how much the
    /// lookahead has already spent.
    fn search_with_share(
        &self,
        board: &Board,
        shares: u64,
        job: &mut Job<'_>,
    ) -> Result<Outcome<Solution, Impossible>, Stop> {
        let mut limits = self.limits.clone();
        if let Some((all, left)) = self.limits.node_limit().zip(job.meter.nodes_left()) {
            limits = limits.nodes(left.min(all / shares));
        }
        if let Some((all, left)) = self.limits.time_limit().zip(job.meter.time_left()) {
            limits = limits.time(left.min(all / shares as u32));
        }
        let mut own = Job::start(&limits, |now| job.heartbeat_with(now.nodes));
        let answer = (self.search)(board, &mut own);
        let nodes = own.meter.nodes();
        drop(own);
        job.meter.spend(nodes)?;
        job.meter.check().map(|()| answer)
    }
}
