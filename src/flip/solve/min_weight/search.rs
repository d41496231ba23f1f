//! Drives the minimum-weight search: starts from one solution for each reachable goal state, and
//! improves it one independent component at a time.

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

/// The approximate worst cost of heuristic decoding, in nodes for each button. Heuristic decoding
/// is skipped where the exact search is estimated to cost less.
const GUESS_NODES_PER_BUTTON: u64 = 1 << 13;
/// Heuristic decoding is skipped once a solution has less than one press for this many buttons,
/// since it is unlikely to find a shorter one. A round figure.
const BUTTONS_PER_PRESS_WHEN_SHORT: u64 = 16;
/// The largest board, in buttons, for heuristic decoding. The decoder's reliabilities are sorted
/// without a check for a cancel, so this round cap keeps the sort short.
const MAX_BUTTONS_TO_GUESS: usize = 1 << 19;
/// The rounds of belief propagation in a short pass, which decodes most boards, and in a long pass
/// for the hardest.
const ROUNDS: [u32; 2] = [4, 64];

/// Finds the solution with the fewest presses in the cosets of `candidates`, which must not be
/// empty. If `seed` is `None` there is no search, and the shortest candidate is returned.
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
    /// Whether the coset of `candidate` may still hold a solution shorter than the best so far.
    fn is_open(&self, candidate: &Particular) -> bool {
        // Every other solution in the coset differs from `candidate` by a nonzero codeword, so the
        // code's minimum distance bounds its presses from below (the triangle inequality).
        let others = self.system.least_quiet_presses().saturating_sub(candidate.presses);
        candidate.lower_bound.max(others) < self.tracker.fewest()
    }

    fn improve(
        &self,
        candidates: &mut [Particular],
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Self { system, tracker } = *self;
        if sample::suits(system) {
            meter.scoped(|meter| sample::improve(system, candidates, random, tracker, meter))?;
            if !candidates.iter().any(|candidate| self.is_open(candidate)) {
                return Ok(());
            }
        }
        let components = components::of(system, meter)?;
        // Run the quick heuristic on every large component first, since the exact search of a
        // single component may use up the limits.
        let long: Vec<_> = components.iter().filter(|c| exhaustive::is_long(&c.code)).collect();
        for candidate in candidates.iter_mut() {
            for component in &long {
                self.refine(candidate, component, 0, |best| {
                    information_sets::quick_search(&component.code, best, random, meter)
                })?;
            }
        }
        match self.guess_all(candidates, &long, meter) {
            // Carry on, since the exact search may need less memory than the heuristic decoders.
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

    /// Runs a heuristic decoder on every candidate, if the exact search of the largest component
    /// would cost more than the decoder.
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
        // Of several goal states, usually only one has a short solution, so every candidate gets
        // the short pass before any gets the long one. A lone candidate skips the short pass.
        for &rounds in &ROUNDS[usize::from(candidates.len() == 1)..] {
            for candidate in candidates.iter_mut() {
                meter.scoped(|meter| self.guess(candidate, components, rounds, meter))?;
            }
        }
        Ok(())
    }

    /// Improves `components` of `candidate` by majority voting under the `row-column` stencil, or
    /// else by belief propagation if the number of colours is prime.
    fn guess(
        &self,
        candidate: &mut Particular,
        components: &[&Component],
        rounds: u32,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let rules = self.system.rules;
        let buttons = rules.button_size().area();
        // Reserve memory for each button: an `f64` belief for each colour, and 16 bytes for the
        // guess and its sorted reliabilities.
        meter.charge(buttons * (size_of::<f64>() * usize::from(rules.colours()) + 16))?;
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
        let tracker = self.tracker;
        match (rules.stencil(), rules.colours()) {
            (Some(Stencil::RowColumn), _) => majority::decode(rules, start, offer, tracker, meter),
            (_, 2 | 3 | 5 | 7) => propagation::decode(rules, start, rounds, offer, tracker, meter),
            _ => Ok(()),
        }
    }

    /// Runs `search` on one component of `candidate`, and keeps any improvement even if a limit
    /// stops the search. `settled` counts the presses outside the component that are final. Returns
    /// the presses inside the component, or 0 if the candidate cannot beat the best solution.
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
        let before = best.weight;
        let outside = candidate.presses - before;
        best.outside = Some(outside);
        best.settled = settled;
        let result = search(&mut best);
        if best.weight < before {
            component.scatter(&best.row, &mut candidate.grid);
            candidate.presses = outside + best.weight;
        }
        result.map(|()| best.weight)
    }
}
