//! Seeks the solution with the fewest presses: the lightest member of a coset of a linear code.
//!
//! That is hard in general, so several methods share the work. Quiet patterns that have no button
//! in common form independent `parts`. In each, `information` sets find and prove light solutions
//! however many there are in all, and otherwise an `exhaustive` method scores every solution.

mod choices;
mod classes;
mod code;
mod exhaustive;
mod information;
mod parts;
mod sample;
#[cfg(test)]
mod tests;
mod walsh;

use code::Best;
use parts::Part;

use super::grid::Grid;
use super::linear::{Start, System};
use super::solution::Solution;
use super::work::Work;
use crate::Stop;
use crate::core::random::Random;

/// The best way so far to one state that meets the goal.
struct Candidate {
    grid: Grid,
    presses: u64,
    /// No way to that state has fewer presses.
    floor: u64,
}

impl Candidate {
    /// Whether this may yet beat the best solution.
    fn is_open(&self, system: System<'_>, work: &Work<'_>) -> bool {
        // Any other way differs from this one by a quiet pattern.
        let others = system.least_quiet_presses().saturating_sub(self.presses);
        self.floor.max(others) < work.fewest()
    }
}

/// The best of the solutions that `starts` stand for, and the limit if one ended the search.
/// Without a `seed` there is no search, and it is the best of the starts themselves.
pub(super) fn search(
    system: System<'_>,
    starts: Vec<Start>,
    seed: Option<u64>,
    work: &mut Work<'_>,
) -> (Solution, Option<Stop>) {
    let candidate = |start: Start| Candidate {
        presses: start.grid.total(),
        grid: start.grid,
        floor: start.floor,
    };
    let mut candidates: Vec<_> = starts.into_iter().map(candidate).collect();
    candidates.sort_by_key(|candidate| candidate.presses);
    work.found(candidates[0].presses);

    let is_settled = system.orders().is_empty() || !any_open(system, &candidates, work);
    let searched = seed.filter(|_| !is_settled).map(|seed| {
        work.scoped(|work| improve(system, &mut candidates, &mut Random::new(seed), work))
    });
    candidates.sort_by_key(|candidate| candidate.presses);
    let best = candidates.swap_remove(0);
    let is_optimal = is_settled || searched == Some(Ok(()));
    (Solution::counted(best.grid, best.presses, is_optimal), searched.and_then(Result::err))
}

fn any_open(system: System<'_>, candidates: &[Candidate], work: &Work<'_>) -> bool {
    candidates.iter().any(|candidate| candidate.is_open(system, work))
}

fn improve(
    system: System<'_>,
    candidates: &mut [Candidate],
    random: &mut Random,
    work: &mut Work<'_>,
) -> Result<(), Stop> {
    if sample::suits(system) {
        work.scoped(|work| sample::improve(system, candidates, random, work))?;
        if !any_open(system, candidates, work) {
            return Ok(());
        }
    }
    let parts = parts::of(system, work)?;
    // A glance at everything comes first, since the search of one part may use up the limits.
    for candidate in candidates.iter_mut() {
        for part in parts.iter().filter(|part| exhaustive::is_long(&part.code)) {
            if candidate.is_open(system, work) {
                refine(candidate, part, 0, |best| {
                    information::glance(&part.code, best, random, work)
                })?;
            }
        }
    }
    candidates.sort_by_key(|candidate| candidate.presses);
    for candidate in candidates {
        let mut settled =
            candidate.presses - parts.iter().map(|p| p.weight(&candidate.grid)).sum::<u64>();
        for part in &parts {
            if candidate.is_open(system, work) {
                settled +=
                    refine(candidate, part, settled, |best| settle(part, best, random, work))?;
            }
        }
    }
    Ok(())
}

/// Lets `search` improve one part of a candidate, and keeps what it found even if it is stopped.
/// `settled` presses outside the part are final. Gives the presses in the part.
fn refine(
    candidate: &mut Candidate,
    part: &Part,
    settled: u64,
    search: impl FnOnce(&mut Best) -> Result<(), Stop>,
) -> Result<u64, Stop> {
    let row = part.gather(&candidate.grid);
    let before = part.code.weight(&row);
    let mut best = Best::within(row, before, candidate.presses - before, settled);
    let result = search(&mut best);
    if best.weight < before {
        part.scatter(&best.row, &mut candidate.grid);
        candidate.presses -= before - best.weight;
    }
    result.map(|()| best.weight)
}

/// Finds the lightest row of a part, or shows that it cannot make the best solution.
fn settle(
    part: &Part,
    best: &mut Best,
    random: &mut Random,
    work: &mut Work<'_>,
) -> Result<(), Stop> {
    work.scoped(|work| {
        let method = exhaustive::Method::choose(part, &best.row, work)?;
        if information::prove(&part.code, best, method.nodes(&part.code) / 8, random, work)? {
            return Ok(());
        }
        method.run(&part.code, best, work)
    })
}
