//! Hints that cannot go round in circles, although each is sought afresh.
//!
//! The length of the greedy construction is a potential: where the system has a basis, its first
//! press lowers it by one. So that press is the hint where the search is stopped. The first press of
//! a shortest solution may raise the potential. It is the hint only if the searches after it finish
//! too, within the same limits, until the potential is lower than at the start.

use super::part::Part;
use crate::core::meter::Meter;
use crate::flip::model::{Board, Impossible, Solution};
use crate::flip::solve::linear;
use crate::{Cell, Outcome, Stop};

type Answer = Outcome<Solution, Impossible>;

/// The next press for `board`, where `shortest` seeks the fewest presses. With `any`, the
/// construction will do.
pub(crate) fn hint(
    board: &Board,
    any: bool,
    shortest: impl Fn(&Board, &mut Meter) -> Answer,
    meter: &mut Meter,
) -> Result<Outcome<Option<Cell>, Impossible>, Stop> {
    meter.check()?;
    let Some(built) = meter.scoped(|meter| construction(board, meter))? else {
        return Ok(shortest(board, meter).map(|solution| solution.moves().next()));
    };
    let safe = built.first().map(|&button| board.size().cell_at(button));
    if safe.is_none() || any && linear::system(board.rules(), meter)?.has_basis() {
        return Ok(Outcome::Solved(safe));
    }
    Ok(match checked_press(board.clone(), built.len(), shortest, meter) {
        Ok(press) => Outcome::Solved(press),
        Err(reason) => Outcome::Stopped { reason, best: Some(safe) },
    })
}

/// Follows shortest solutions until the construction is shorter than `potential`. Gives the first
/// press on that way.
fn checked_press(
    mut board: Board,
    potential: usize,
    shortest: impl Fn(&Board, &mut Meter) -> Answer,
    meter: &mut Meter,
) -> Result<Option<Cell>, Stop> {
    let mut first = None;
    loop {
        let answer = meter.scoped(|meter| shortest(&board, meter));
        answer.stopped().map_or(Ok(()), Err)?;
        let next = answer.solved().and_then(|solution| solution.moves().next());
        let Some(press) = next.filter(|&press| board.press(press).is_ok()) else {
            return Ok(first);
        };
        first = first.or(Some(press));
        let built = meter.scoped(|meter| construction(&board, meter))?;
        if built.is_some_and(|built| built.len() < potential) {
            return Ok(first);
        }
    }
}

/// The buttons of the greedy construction, if it solves `board`.
fn construction(board: &Board, meter: &mut Meter) -> Result<Option<Vec<usize>>, Stop> {
    let system = linear::system(board.rules(), meter)?;
    let Ok(free) = linear::particular(system, board.lights(), meter)? else { return Ok(None) };
    let mut buttons = Vec::new();
    for mut part in Part::all(system, board, free, meter)? {
        if !part.construct_on_basis(meter)? {
            return Ok(None);
        }
        buttons.extend(part.buttons());
    }
    Ok(Some(buttons))
}
