//! Makes a board by taking presses back from the goal.
//!
//! Users store seeds, so the draws from the random stream here must never change. Only the number
//! of fewest presses is taken from the solver, never which they are.

use std::iter;

use super::census::Census;
use super::error::GenerateError;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::model::{Board, Goal, Grid, Ruleset, depth};
use crate::flip::solve::linear;
use crate::flip::solve::progress::Tracker;
use crate::flip::solve::solver::Solver;

/// Tries at a board that is not solved already. Some rules have no such board.
const TRIES: usize = 64;
pub(super) const NODES_PER_TRY: u64 = 256;

pub(super) fn generate(
    rules: &Ruleset,
    presses: Option<u64>,
    seed: u64,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<Board, GenerateError> {
    meter.check()?;
    let mut scrambler = Scrambler { rules, random: Random::new(seed), tracker, meter };
    let Some(presses) = presses else { return Ok(scrambler.any()?) };
    match scrambler.bound()? {
        bound if presses > bound => Err(GenerateError::TooManyPresses { bound }),
        _ => scrambler.exactly(presses),
    }
}

struct Scrambler<'a> {
    rules: &'a Ruleset,
    random: Random,
    tracker: &'a Tracker<'a>,
    meter: &'a mut Meter,
}

impl Scrambler<'_> {
    fn any(&mut self) -> Result<Board, Stop> {
        let unsolved = (1..TRIES)
            .map(|_| self.scrambled())
            .find(|tried| !tried.as_ref().is_ok_and(Board::is_solved));
        unsolved.unwrap_or_else(|| self.scrambled())
    }

    /// Presses each button a random number of times; under lit-only rules, walks back at random.
    fn scrambled(&mut self) -> Result<Board, Stop> {
        let (rules, colours) = (self.rules, usize::from(self.rules.colours()));
        let mut lights = self.goal()?;
        for button in rules.buttons() {
            self.meter.poll(rules.widest_reach() * colours)?;
            if rules.is_lit_only() {
                for _ in 0..self.random.below(2 * colours) {
                    self.step_back(&mut lights);
                }
            } else {
                rules.press(&mut lights, button, self.random.below(colours) as u8);
            }
        }
        Ok(Board::of_state(rules, lights))
    }

    /// A random one of the states that meet the goal.
    fn goal(&mut self) -> Result<Grid, Stop> {
        self.meter.hold(self.rules.size().area().div_ceil(8) * depth(self.rules.colours() - 1))?;
        Ok(match self.rules.goal() {
            Goal::Pattern(pattern) => pattern.clone(),
            Goal::Uniform => self.rules.all(self.random.below(self.rules.colours().into()) as u8),
            goal => self.rules.all(u8::from(*goal == Goal::On)),
        })
    }

    /// Takes back a press of a random cell, if the rules allow that one.
    fn step_back(&mut self, lights: &mut Grid) -> bool {
        let size = self.rules.button_size();
        self.rules.try_unpress(lights, size.cell_at(self.random.below(size.area()))).is_ok()
    }

    /// Scrambles by that many presses, then hill-climbs. A step back adds at most one to the fewest
    /// presses, so it never overshoots.
    fn exactly(&mut self, wanted: u64) -> Result<Board, GenerateError> {
        let (mut census, mut record) = (Census::new(self.rules, wanted, self.meter), None);
        let mut lights = self.scrambled_by(wanted)?;
        let (mut reached, mut failures) = (self.fewest(&lights)?, 0);
        loop {
            if Some(reached) > record {
                record = Some(reached);
                self.tracker.announce(reached, self.meter);
            }
            if reached == wanted {
                return Ok(Board::of_state(self.rules, lights));
            }
            if let Some(counts) = census.take_if_due(self.rules, self.tracker, self.meter)?
                && counts.len() as u64 <= wanted
            {
                return Err(GenerateError::TooManyPresses { bound: counts.len() as u64 - 1 });
            }
            self.tracker.heartbeat(self.meter.nodes());
            self.meter.spend(NODES_PER_TRY)?;
            let mut next = lights.clone();
            failures += 1;
            if !self.step_back(&mut next) {
                // Under lit-only rules there may be no way further back.
                if failures > TRIES * self.rules.button_size().area() {
                    lights = self.scrambled_by(wanted)?;
                    (reached, failures) = (self.fewest(&lights)?, 0);
                }
                continue;
            }
            let presses = self.fewest(&next)?;
            // Accept an easier board now and then, to escape a local maximum.
            if presses >= reached || failures > self.rules.button_size().area() {
                (lights, reached, failures) = (next, presses, 0);
            }
        }
    }

    /// No board needs more presses. A shortest way meets no state twice; and where order does not
    /// matter, each generator of the quiet patterns can be used to lower the presses of one button.
    fn bound(&mut self) -> Result<u64, Stop> {
        let (rules, colours) = (self.rules, u64::from(self.rules.colours()));
        let buttons = rules.button_count();
        if rules.is_lit_only() {
            return Ok(colours.saturating_pow(buttons as u32) - 1);
        }
        let orders = self.meter.scoped(|meter| linear::system(rules, meter))?.orders();
        let saved: u64 = orders.iter().map(|&order| colours - colours / u64::from(order)).sum();
        Ok(buttons * (colours - 1) - saved)
    }

    /// The goal with `presses` taken back. Unless lit-only, no button gets a full cycle.
    fn scrambled_by(&mut self, presses: u64) -> Result<Grid, Stop> {
        let (rules, mut lights) = (self.rules, self.goal()?);
        let highest = rules.colours() - 1;
        if rules.is_lit_only() {
            for _ in 0..presses {
                self.meter.spend(rules.widest_reach() as u64)?;
                self.step_back(&mut lights);
            }
            return Ok(lights);
        }
        // Selection sampling, over each press that each button could get.
        let (mut wanted, mut left) = (presses, rules.button_count() * u64::from(highest));
        for button in rules.buttons().flat_map(|button| iter::repeat_n(button, highest.into())) {
            self.meter.poll(rules.widest_reach())?;
            if (u128::from(self.random.next_u64()) * u128::from(left)) >> 64 < u128::from(wanted) {
                rules.press(&mut lights, button, highest);
                wanted -= 1;
            }
            left -= 1;
        }
        Ok(lights)
    }

    /// The fewest presses for `lights`, which came from the goal and so have a solution.
    fn fewest(&mut self, lights: &Grid) -> Result<u64, Stop> {
        let board = Board::of_state(self.rules, lights.clone());
        let outcome = self
            .meter
            .scoped(|meter| self.tracker.nested(|inner| Solver::new().run(&board, inner, meter)));
        outcome.stopped().map_or(Ok(()), Err)?;
        // The solver's algebra costs no nodes. Charge for it here, so that a node limit ends the climb.
        self.meter.spend(self.rules.size().area() as u64 * self.rules.widest_reach() as u64)?;
        Ok(outcome.solved().map_or(0, |solution| solution.presses()))
    }
}
