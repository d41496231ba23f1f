//! Solves a board part by part: first each in some way, then each in the fewest presses.

use super::part::Part;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::model::{Board, Impossible, Solution};
use crate::flip::solve::linear::{Particular, System};
use crate::flip::solve::progress::Tracker;
use crate::{Outcome, Stop};

/// Solves `board`, given a free solution for each target. With `any`, the first solution will do.
pub(crate) fn search(
    system: System<'_>,
    board: &Board,
    free: Vec<Particular>,
    (any, seed): (bool, u64),
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<Outcome<Solution, Impossible>, Stop> {
    let (mut parts, mut random) = (Part::all(system, board, free, meter)?, Random::new(seed));
    for part in &mut parts {
        if !part.find_any(&mut random, tracker, meter)? {
            return Ok(Outcome::Unsolvable(Impossible::Exhausted));
        }
    }
    tracker.found(parts.iter().map(Part::presses).sum(), meter);

    let shortened = parts.iter_mut().filter(|_| !any).try_for_each(|part| {
        let others = tracker.fewest() - part.presses();
        let ending = part.find_shortest(&mut random, tracker, meter);
        tracker.found(others + part.presses(), meter);
        ending
    });
    let buttons: Vec<_> = parts.iter().flat_map(Part::buttons).collect();
    let best =
        Solution::in_order(board.rules(), &buttons, parts.iter().all(|part| part.is_optimal));
    Ok(match shortened {
        Ok(()) => Outcome::Solved(best),
        Err(reason) => Outcome::Stopped { reason, best: Some(best) },
    })
}

/// The greedy construction from the canonical solutions `free`, if it solves `board`.
pub(crate) fn construct(
    system: System<'_>,
    board: &Board,
    free: Vec<Particular>,
    meter: &mut Meter,
) -> Result<Option<Solution>, Stop> {
    let mut buttons = Vec::new();
    for mut part in Part::all(system, board, free, meter)? {
        if !part.construct(meter)? {
            return Ok(None);
        }
        buttons.extend(part.buttons());
    }
    Ok(Some(Solution::in_order(board.rules(), &buttons, false)))
}
