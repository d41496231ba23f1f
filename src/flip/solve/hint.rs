//! Hints that always lead to the goal, although each is sought afresh.
//!
//! The *construction* solves a board without search: it is the canonical solution, put in order
//! greedily under lit-only rules. Its length is a potential, because after its first press the
//! construction is the rest of it. So that press is always a safe hint, if a slow one.
//!
//! The press that a search suggests may raise the potential. It is the hint only if a lookahead,
//! which follows such presses within the limits, reaches a lower potential than at the start. The
//! following hints need less lookahead, so they take the same way, and the potential falls.

use super::progress::Tracker;
use super::{linear, lit_only};
use crate::core::meter::Meter;
use crate::flip::model::{Board, Grid, Impossible, Solution};
use crate::{Cell, Limits, Outcome, Stop};

/// The most searches among which the limits are divided.
const MAX_SHARES: u64 = 64;

pub(super) type Hint = Outcome<Option<Cell>, Impossible>;
/// Seeks the fewest presses.
pub(super) type Search<'a> =
    &'a dyn Fn(&Board, &Tracker<'_>, &mut Meter) -> Outcome<Solution, Impossible>;

#[derive(Clone, Copy)]
struct Construction {
    /// `u64::MAX` if the construction fails.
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
}

pub(super) struct Hinter<'a> {
    pub(super) search: Search<'a>,
    /// Whether the search has a solution even when it is stopped early.
    pub(super) is_anytime: bool,
    pub(super) limits: &'a Limits,
    pub(super) tracker: &'a Tracker<'a>,
}

impl Hinter<'_> {
    /// The next press for `board`. With `any`, the construction will do.
    pub(super) fn hint(&self, board: &Board, any: bool) -> Result<Hint, Stop> {
        let meter = &mut Meter::start(self.limits);
        meter.check()?;
        let start = Construction::of(board, meter)?;
        let pivots = linear::system(board.rules(), meter)?.pivot_buttons();
        let is_unique = !board.rules().is_lit_only() && pivots.total() == 0;
        if start.presses == 0 || start.first.is_some() && (any || is_unique) {
            return Ok(Outcome::Solved(start.first));
        }
        Ok(match self.look_ahead(board.clone(), start, &pivots, meter) {
            Ok(hint) => hint,
            Err(reason) => Outcome::Stopped { reason, best: start.first.map(Some) },
        })
    }

    /// Follows the searches until the potential is below that of `start`, and gives the first
    /// press.
    fn look_ahead(
        &self,
        mut board: Board,
        start: Construction,
        pivots: &Grid,
        meter: &mut Meter,
    ) -> Result<Hint, Stop> {
        // Once the presses of the pivots are made, the rest of a solution is the construction.
        let steps = 1 + pivots.total() * u64::from(board.rules().colours() - 1);
        let shares = if self.is_anytime { steps.min(MAX_SHARES) } else { 1 };
        let mut stops_left = shares;
        let mut here = start;
        let mut hint = None;
        loop {
            let answer = self.search_with_share(&board, shares, meter)?;
            if let Outcome::Unsolvable(why) = answer {
                return Ok(Outcome::Unsolvable(why));
            }
            let answer = answer.map(|solution| next_press(&board, &solution, here, pivots));
            let reason = answer.stopped().unwrap_or(Stop::GaveUp);
            stops_left = stops_left.checked_sub(answer.stopped().is_some().into()).ok_or(reason)?;
            let press = answer.clone().best().flatten().ok_or(reason)?;
            board.press(press).expect("the press starts a solution");
            here = Construction::of(&board, meter)?;
            let first = hint.get_or_insert(answer);
            if here.presses < start.presses {
                return Ok(first.clone());
            }
        }
    }

    /// Searches within one of so many equal `shares` of the limits, and charges `meter` for it. The
    /// answer thus depends on the board alone, and not on how far the lookahead has come.
    fn search_with_share(
        &self,
        board: &Board,
        shares: u64,
        meter: &mut Meter,
    ) -> Result<Outcome<Solution, Impossible>, Stop> {
        let mut limits = self.limits.clone();
        if let Some((all, left)) = self.limits.node_limit().zip(meter.nodes_left()) {
            limits = limits.nodes(left.min(all / shares));
        }
        if let Some((all, left)) = self.limits.time_limit().zip(meter.time_left()) {
            limits = limits.time(left.min(all / shares as u32));
        }
        let mut own = Meter::start(&limits);
        let answer = Tracker::reporting(
            |now| self.tracker.heartbeat(meter.nodes() + now.nodes),
            |tracker| (self.search)(board, tracker, &mut own),
        );
        meter.spend(own.nodes())?;
        meter.check().map(|()| answer)
    }
}

/// The press of `solution` after which the construction follows it soonest: one of a pivot, if the
/// order is free. If the construction is as short, it is the construction's own press.
fn next_press(
    board: &Board,
    solution: &Solution,
    here: Construction,
    pivots: &Grid,
) -> Option<Cell> {
    if here.presses <= solution.presses() {
        return here.first;
    }
    let is_pressed =
        |cell: &Cell| !board.rules().is_lit_only() && solution.grid().get(*cell) != Some(0);
    pivots.non_zero().map(|(cell, _)| cell).find(is_pressed).or_else(|| solution.moves().next())
}
