//! Makes a board by undoing random presses from the goal.
//!
//! Users store seeds, so the sequence of random draws here must never change. Only the length of an
//! optimal solution is taken from the solver, never its presses, which may differ between releases.

use std::iter;

use super::deferred_bfs::DeferredBfs;
use crate::Stop;
use crate::core::random::Random;
use crate::flip::model::{Board, Goal, Grid, Ruleset, depth};
use crate::flip::solve::job::Job;
use crate::flip::solve::linear;
use crate::flip::solve::solver::Solver;

/// Why a [`Generator`](super::Generator) made no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No board of the rules needs as many presses as were asked for.
    #[error("no board of these rules needs more than {bound} presses")]
    TooManyPresses {
        /// An upper bound on the presses that any board needs. It may not be tight.
        bound: u64,
    },
    /// A limit was reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// How many random boards are drawn in search of an unsolved one. After that a solved one is
/// accepted, since under some rules every solvable board is already solved. Hill climbing also
/// restarts once its failed steps exceed this times the number of buttons. Changing the value
/// changes the boards that users' stored seeds give.
const TRIES: usize = 64;
/// The search nodes that are charged for each board tried, so that a node limit ends any search for
/// a board. The exact value is arbitrary.
pub(super) const NODES_PER_TRY: u64 = 256;

pub(super) fn generate(
    rules: &Ruleset,
    presses: Option<u64>,
    seed: u64,
    job: &mut Job<'_>,
) -> Result<Board, GenerateError> {
    job.meter.check()?;
    let mut scrambler = Scrambler { rules, random: Random::new(seed), job };
    let Some(presses) = presses else { return Ok(scrambler.any()?) };
    match scrambler.bound()? {
        bound if presses > bound => Err(GenerateError::TooManyPresses { bound }),
        _ => scrambler.exactly(presses),
    }
}

struct Scrambler<'a, 'b> {
    rules: &'a Ruleset,
    random: Random,
    job: &'a mut Job<'b>,
}

impl Scrambler<'_, '_> {
    /// A random solvable board that is not solved, unless all `TRIES` attempts are.
    fn any(&mut self) -> Result<Board, Stop> {
        let unsolved = (1..TRIES)
            .map(|_| self.scrambled())
            .find(|tried| !tried.as_ref().is_ok_and(Board::is_solved));
        unsolved.unwrap_or_else(|| self.scrambled())
    }

    /// A random solvable board: the goal with each button pressed a random number of times, or
    /// under lit-only rules, a random walk backwards from the goal.
    fn scrambled(&mut self) -> Result<Board, Stop> {
        let rules = self.rules;
        let colours = usize::from(self.rules.colours());
        let mut lights = self.goal()?;
        for button in rules.buttons() {
            self.job.meter.poll(rules.widest_reach() * colours)?;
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

    /// A goal state, chosen at random if the goal allows several.
    fn goal(&mut self) -> Result<Grid, Stop> {
        let bytes = self.rules.size().area().div_ceil(8) * depth(self.rules.colours() - 1);
        self.job.meter.check_fits(bytes)?;
        Ok(match self.rules.goal() {
            Goal::Pattern(pattern) => pattern.clone(),
            Goal::Uniform => self.rules.all(self.random.below(self.rules.colours().into()) as u8),
            goal => self.rules.all(u8::from(*goal == Goal::On)),
        })
    }

    /// Undoes a press of a random button if the rules allow that, and returns whether they did.
    fn step_back(&mut self, lights: &mut Grid) -> bool {
        let size = self.rules.button_size();
        self.rules.try_unpress(lights, size.cell_at(self.random.below(size.area()))).is_ok()
    }

    /// A board whose optimal solution has `wanted` presses, found by scrambling and then hill
    /// climbing. Undoing one press lengthens the optimal solution by at most one, so the climb
    /// never overshoots.
    fn exactly(&mut self, wanted: u64) -> Result<Board, GenerateError> {
        let mut full_search = DeferredBfs::new(self.rules, wanted, self.job);
        let mut record = None;
        let mut lights = self.scrambled_by(wanted)?;
        let mut reached = self.fewest_presses(&lights)?;
        let mut failures = 0;
        loop {
            if Some(reached) > record {
                record = Some(reached);
                self.job.announce(reached);
            }
            if reached == wanted {
                return Ok(Board::of_state(self.rules, lights));
            }
            if let Some(counts) = full_search.run_if_due(self.job)?
                && counts.len() as u64 <= wanted
            {
                return Err(GenerateError::TooManyPresses { bound: counts.len() as u64 - 1 });
            }
            self.job.heartbeat();
            self.job.meter.spend(NODES_PER_TRY)?;
            let mut next = lights.clone();
            failures += 1;
            if !self.step_back(&mut next) {
                // Under lit-only rules a state may have no predecessor, so restart after many
                // failures.
                if failures > TRIES * self.rules.button_size().area() {
                    lights = self.scrambled_by(wanted)?;
                    reached = self.fewest_presses(&lights)?;
                    failures = 0;
                }
                continue;
            }
            let presses = self.fewest_presses(&next)?;
            // Accept an easier board now and then, to escape a local maximum.
            if presses >= reached || failures > self.rules.button_size().area() {
                lights = next;
                reached = presses;
                failures = 0;
            }
        }
    }

    /// An upper bound on the presses that any board needs. If only lit cells can be pressed, it is
    /// the number of states less one, since a shortest path repeats no state. Otherwise no button
    /// needs more than `colours - 1` presses. Each generator of the null space (the combinations of
    /// presses that change nothing) lowers that limit for one button.
    fn bound(&mut self) -> Result<u64, Stop> {
        let colours = u64::from(self.rules.colours());
        let buttons = self.rules.button_count();
        if self.rules.is_lit_only() {
            return Ok(colours.saturating_pow(buttons as u32) - 1);
        }
        let orders = self.job.meter.scoped(|meter| linear::system(self.rules, meter))?.orders();
        let saved: u64 = orders.iter().map(|&order| colours - colours / u64::from(order)).sum();
        Ok(buttons * (colours - 1) - saved)
    }

    /// A goal state with `presses` random presses undone. Unless the rules are lit-only, each
    /// button is chosen fewer times than there are colours, so that its presses do not cancel.
    fn scrambled_by(&mut self, presses: u64) -> Result<Grid, Stop> {
        let rules = self.rules;
        let mut lights = self.goal()?;
        let highest = rules.colours() - 1;
        if rules.is_lit_only() {
            for _ in 0..presses {
                self.job.meter.spend(rules.widest_reach() as u64)?;
                self.step_back(&mut lights);
            }
            return Ok(lights);
        }
        // Selection sampling (Knuth's Algorithm S) of `presses` items from a list that holds each
        // button `highest` times.
        let mut wanted = presses;
        let mut left = rules.button_count() * u64::from(highest);
        for button in rules.buttons().flat_map(|button| iter::repeat_n(button, highest.into())) {
            self.job.meter.poll(rules.widest_reach())?;
            if (u128::from(self.random.next_u64()) * u128::from(left)) >> 64 < u128::from(wanted) {
                rules.press(&mut lights, button, highest);
                wanted -= 1;
            }
            left -= 1;
        }
        Ok(lights)
    }

    /// The length of an optimal solution of `lights`, which were scrambled from the goal and so are
    /// solvable.
    fn fewest_presses(&mut self, lights: &Grid) -> Result<u64, Stop> {
        let board = Board::of_state(self.rules, lights.clone());
        let outcome = self.job.nested(|job| Solver::new().run(&board, job));
        outcome.stopped().map_or(Ok(()), Err)?;
        // The solver counts no nodes for linear algebra. Charge for that here, so that a node limit
        // ends the hill climbing.
        self.job.meter.spend(self.rules.size().area() as u64 * self.rules.widest_reach() as u64)?;
        Ok(outcome.solved().map_or(0, |solution| solution.presses()))
    }
}
