//! Improves the particular solution of each target, component by component.

use super::code::Best;
use super::components::{self, Component};
use super::information_sets::Guess;
use super::{exhaustive, information_sets, majority, propagation, sample};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::model::{Solution, Stencil};
use crate::flip::solve::linear::{Particular, System};
use crate::flip::solve::progress::Tracker;
use crate::{Outcome, Stop};

/// Guessing takes up to about this many nodes for each button, so it is left out where the proof
/// takes fewer.
const GUESS_NODES_PER_BUTTON: u64 = 1 << 13;
/// A solution with less than one press for this many buttons is as short as a guess would be.
const BUTTONS_PER_PRESS_WHEN_SHORT: u64 = 16;
/// Sorting the reliabilities of more buttons would stall a cancel.
const MAX_BUTTONS_TO_GUESS: usize = 1 << 19;
/// The rounds of belief propagation: those that decode most boards, and those for the hardest.
const ROUNDS: [u32; 2] = [4, 64];

/// The best solution in the cosets of `candidates`, of which there is at least one. Without a
/// `seed` there is no search, and it is the best of the candidates themselves.
pub(crate) fn search<R>(
    system: System<'_>,
    mut candidates: Vec<Particular>,
    seed: Option<u64>,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Outcome<Solution, R> {
    candidates.sort_by_key(|candidate| candidate.presses);
    tracker.found(candidates[0].presses, meter);

    let search = Search { system, tracker };
    let is_settled = system.orders().is_empty() || !candidates.iter().any(|c| search.is_open(c));
    let searched = seed.filter(|_| !is_settled).map(|seed| {
        meter.scoped(|meter| search.improve(&mut candidates, &mut Random::new(seed), meter))
    });
    candidates.sort_by_key(|candidate| candidate.presses);
    let best = candidates.swap_remove(0);
    let best = Solution::counted(best.grid, best.presses, is_settled || searched == Some(Ok(())));
    match searched {
        Some(Err(reason)) => Outcome::Stopped { reason, best: Some(best) },
        _ => Outcome::Solved(best),
    }
}

struct Search<'a> {
    system: System<'a>,
    tracker: &'a Tracker<'a>,
}

impl Search<'_> {
    /// Whether the coset of `candidate` may yet beat the best solution.
    fn is_open(&self, candidate: &Particular) -> bool {
        // Any other solution in it differs from this one by a quiet pattern.
        let others = self.system.least_quiet_presses().saturating_sub(candidate.presses);
        candidate.lower_bound.max(others) < self.tracker.fewest()
    }

    fn improve(
        &self,
        candidates: &mut [Particular],
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        if sample::suits(self.system) {
            meter.scoped(|meter| {
                sample::improve(self.system, candidates, random, self.tracker, meter)
            })?;
            if !candidates.iter().any(|candidate| self.is_open(candidate)) {
                return Ok(());
            }
        }
        let components = components::of(self.system, meter)?;
        // Improve everything a little first, since the proof for one component may use up the
        // limits.
        let long: Vec<_> = components.iter().filter(|c| exhaustive::is_long(&c.code)).collect();
        for candidate in candidates.iter_mut() {
            for component in &long {
                self.refine(candidate, component, 0, |best| {
                    information_sets::quick_search(&component.code, best, random, meter)
                })?;
            }
        }
        match self.guess_all(candidates, &long, meter) {
            // The proof may need less memory than the guesses.
            Err(Stop::Memory) => {}
            ending => ending?,
        }
        candidates.sort_by_key(|candidate| candidate.presses);
        for candidate in candidates {
            let mut settled = candidate.presses;
            for component in &components {
                meter.poll(16 + component.code.length)?;
                settled -= component.weight(&candidate.grid);
            }
            for component in &components {
                settled += self.refine(candidate, component, settled, |best| {
                    meter.scoped(|meter| exhaustive::settle(component, best, random, meter))
                })?;
            }
        }
        Ok(())
    }

    /// Guesses the presses that made the board, where that is much cheaper than a proof.
    fn guess_all(
        &self,
        candidates: &mut [Particular],
        components: &[&Component],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let buttons = self.system.rules.button_count();
        if self.system.rules.button_size().area() > MAX_BUTTONS_TO_GUESS
            || self.tracker.fewest() < buttons / BUTTONS_PER_PRESS_WHEN_SHORT
        {
            return Ok(());
        }
        let Some(largest) = components.last() else { return Ok(()) };
        let origin = largest.gather(&candidates[0].grid);
        if !exhaustive::exceeds(buttons * GUESS_NODES_PER_BUTTON, largest, &origin, meter)? {
            return Ok(());
        }
        // Only one of several targets has a short solution, so each gets a few rounds first.
        for &rounds in &ROUNDS[usize::from(candidates.len() == 1)..] {
            for candidate in candidates.iter_mut() {
                meter.scoped(|meter| self.guess(candidate, components, rounds, meter))?;
            }
        }
        Ok(())
    }

    /// Improves `components` of `candidate` by the guesses of the decoder that suits the rules.
    fn guess(
        &self,
        candidate: &mut Particular,
        components: &[&Component],
        rounds: u32,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let rules = self.system.rules;
        let buttons = rules.button_size().area();
        // Each button has a belief for each colour, and 16 bytes in the guess and its sorted copy.
        meter.keep(buttons * (size_of::<f64>() * usize::from(rules.colours()) + 16))?;
        let presses = (0..buttons).map(|button| candidate.grid.at(button)).collect();
        let start = Guess { presses, reliabilities: vec![0.0; buttons] };
        let offer = &mut |guess: &Guess, meter: &mut Meter| {
            for component in components {
                self.refine(candidate, component, 0, |best| {
                    information_sets::nearest(component, guess, best, meter)
                })?;
            }
            Ok((0..buttons).all(|button| guess.presses[button] == candidate.grid.at(button)))
        };
        match (rules.stencil(), rules.colours()) {
            (Some(Stencil::RowColumn), _) => {
                majority::decode(rules, start, offer, self.tracker, meter)
            }
            (_, 2 | 3 | 5 | 7) => {
                propagation::decode(rules, start, rounds, offer, self.tracker, meter)
            }
            _ => Ok(()),
        }
    }

    /// Lets `search` improve one component of an open candidate, and keeps what it found even if it
    /// is stopped. `settled` presses outside the component are final. Gives the presses in it.
    fn refine(
        &self,
        candidate: &mut Particular,
        component: &Component,
        settled: u64,
        search: impl FnOnce(&mut Best<'_>) -> Result<(), Stop>,
    ) -> Result<u64, Stop> {
        if !self.is_open(candidate) {
            return Ok(0);
        }
        let mut best = Best::new(&component.code, component.gather(&candidate.grid), self.tracker);
        let (before, outside) = (best.weight, candidate.presses - best.weight);
        (best.outside, best.settled) = (Some(outside), settled);
        let result = search(&mut best);
        if best.weight < before {
            component.scatter(&best.row, &mut candidate.grid);
            candidate.presses = outside + best.weight;
        }
        result.map(|()| best.weight)
    }
}
