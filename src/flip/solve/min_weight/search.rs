//! Drives the minimum-weight search: starts from one solution for each reachable goal state, and
//! improves it one independent component at a time.

use super::code::Best;
use super::components::{self, Component};
use super::information_sets::Guess;
use super::{exhaustive, information_sets, majority, propagation, sample};
use crate::core::sort::SortByNumber;
use crate::flip::model::{Solution, Stencil};
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{Particular, System};
use crate::{Outcome, Stop};

/// The approximate worst cost of guessing the shortest solution by belief propagation or majority
/// vote, in search nodes for each button. Guessing is skipped where the exact search is estimated
/// to cost less.
const GUESS_NODES_PER_BUTTON: u64 = 1 << 13;
/// Heuristic decoding is skipped once the best solution has fewer presses than the number of
/// buttons divided by this, since a shorter one is then unlikely to be found. A round figure.
const BUTTONS_PER_PRESS_WHEN_SHORT: u64 = 16;
/// The largest board, in buttons, for heuristic decoding. Decoding sorts the buttons by
/// reliability, and the sort cannot be cancelled, so this round cap keeps it short.
const MAX_BUTTONS_TO_GUESS: usize = 1 << 19;
/// The rounds of belief propagation in a short pass, which decodes most boards, and in a long pass
/// for the hardest.
const ROUNDS: [u32; 2] = [4, 64];

/// Finds the solution with the fewest presses in the cosets of `candidates`, which must not be
/// empty. With `any` there is no search, and the shortest candidate is returned.
pub(crate) fn search<R>(
    system: System<'_>,
    mut candidates: Vec<Particular>,
    any: bool,
    job: &mut Job<'_>,
) -> Outcome<Solution, R> {
    candidates.sort_by_number(|candidate| candidate.presses as f64);
    job.found(candidates[0].presses);

    let is_settled =
        system.orders().is_empty() || !candidates.iter().any(|c| is_open(system, c, job));
    let searched =
        (!any && !is_settled).then(|| job.scoped(|job| improve(system, &mut candidates, job)));
    candidates.sort_by_number(|candidate| candidate.presses as f64);
    let best = candidates.swap_remove(0);
    let best = Solution::counted(best.grid, best.presses, is_settled || searched == Some(Ok(())));
    match searched {
        Some(Err(reason)) => Outcome::Stopped { reason, best: Some(best) },
        _ => Outcome::Solved(best),
    }
}

/// Whether the coset of `candidate` may still hold a solution shorter than the best so far.
fn is_open(system: System<'_>, candidate: &Particular, job: &Job<'_>) -> bool {
    // Every other solution in the coset differs from `candidate` by a nonzero codeword, so the
    // code's minimum distance bounds its presses from below (the triangle inequality).
    let others = system.least_quiet_presses().saturating_sub(candidate.presses);
    candidate.lower_bound.max(others) < job.fewest
}

/// Improves `candidates` until one of them provably has the fewest presses: first by heuristics,
/// and then by an exact search of each component.
fn improve(
    system: System<'_>,
    candidates: &mut [Particular],
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    if sample::suits(system) {
        job.scoped(|job| sample::improve(system, candidates, job))?;
        if !candidates.iter().any(|candidate| is_open(system, candidate, job)) {
            return Ok(());
        }
    }
    let components = components::of(system, &mut job.meter)?;
    // Run the quick heuristic on every large component first, since the exact search of a
    // single component may use up the limits.
    let long: Vec<_> = components.iter().filter(|c| exhaustive::is_long(&c.code)).collect();
    for candidate in candidates.iter_mut() {
        for component in &long {
            refine(system, candidate, component, 0, job, information_sets::quick_search)?;
        }
    }
    match guess_all(system, candidates, &long, job) {
        // Carry on, since the exact search may need less memory than the heuristic decoders.
        Err(Stop::Memory) => {}
        ending => ending?,
    }
    candidates.sort_by_number(|candidate| candidate.presses as f64);
    for candidate in candidates {
        let mut settled = candidate.presses;
        for component in &components {
            job.meter.poll(16 + component.code.length)?;
            settled -= component.weight(&candidate.grid);
        }
        for component in &components {
            settled += refine(system, candidate, component, settled, job, |best, job| {
                job.scoped(|job| exhaustive::settle(component, best, job))
            })?;
        }
    }
    Ok(())
}

/// Runs a heuristic decoder on each of the `candidates` (starting solutions), if the exact search
/// of the largest component would cost more than the decoder.
fn guess_all(
    system: System<'_>,
    candidates: &mut [Particular],
    components: &[&Component],
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let buttons = system.rules.button_count();
    if system.rules.button_size().area() > MAX_BUTTONS_TO_GUESS
        || job.fewest < buttons / BUTTONS_PER_PRESS_WHEN_SHORT
    {
        return Ok(());
    }
    let Some(largest) = components.last() else { return Ok(()) };
    let origin = largest.gather(&candidates[0].grid);
    if !exhaustive::exceeds(buttons * GUESS_NODES_PER_BUTTON, largest, &origin, &mut job.meter)? {
        return Ok(());
    }
    // There is one candidate for each goal state, and usually only one leads to a short solution.
    // So every candidate gets a few decoding rounds before any gets many. A lone candidate gets the
    // many at once.
    for &rounds in &ROUNDS[usize::from(candidates.len() == 1)..] {
        for candidate in candidates.iter_mut() {
            job.scoped(|job| guess(system, candidate, components, rounds, job))?;
        }
    }
    Ok(())
}

/// Tries to reduce the presses of the solution `candidate` in each of `components`. It uses
/// majority voting under the `row-column` stencil, and otherwise belief propagation if the number
/// of colours is prime.
fn guess(
    system: System<'_>,
    candidate: &mut Particular,
    components: &[&Component],
    rounds: u32,
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let rules = system.rules;
    let buttons = rules.button_size().area();
    // Charge memory for each button: an `f64` belief for each colour, and 16 bytes for the
    // guess and its sorted reliabilities.
    job.meter.charge(buttons * (size_of::<f64>() * usize::from(rules.colours()) + 16))?;
    let presses = (0..buttons).map(|button| candidate.grid.at(button)).collect();
    let start = Guess { presses, reliabilities: vec![0.0; buttons] };
    let offer = &mut |guess: &Guess, job: &mut Job<'_>| {
        for component in components {
            refine(system, candidate, component, 0, job, |best, job| {
                information_sets::nearest(component, guess, best, job)
            })?;
        }
        Ok((0..buttons).all(|button| guess.presses[button] == candidate.grid.at(button)))
    };
    match (rules.stencil(), rules.colours()) {
        (Some(Stencil::RowColumn), _) => majority::decode(rules, start, offer, job),
        (_, 2 | 3 | 5 | 7) => propagation::decode(rules, start, rounds, offer, job),
        _ => Ok(()),
    }
}

/// Runs `search` to reduce the presses that the solution `candidate` makes on the buttons of
/// `component`. Any improvement is kept even if a limit stops the search. `settled` is the number
/// of presses outside the component that can no longer change. Returns the number of presses inside
/// the component, or 0 if the candidate's coset cannot beat the best solution.
fn refine(
    system: System<'_>,
    candidate: &mut Particular,
    component: &Component,
    settled: u64,
    job: &mut Job<'_>,
    search: impl FnOnce(&mut Best<'_>, &mut Job<'_>) -> Result<(), Stop>,
) -> Result<u64, Stop> {
    if !is_open(system, candidate, job) {
        return Ok(0);
    }
    let cutoff = job.fewest.saturating_sub(settled);
    let mut best = Best::new(&component.code, component.gather(&candidate.grid), cutoff);
    let before = best.weight;
    let outside = candidate.presses - before;
    best.outside = Some(outside);
    let result = search(&mut best, job);
    if best.weight < before {
        component.scatter(&best.row, &mut candidate.grid);
        candidate.presses = outside + best.weight;
    }
    result.map(|()| best.weight)
}
