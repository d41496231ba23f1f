//! Picks the search that suits a board.

use super::{wide, word};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Board, Ruleset};
use crate::flip::solve::progress::Tracker;

/// The buttons of a shortest solution, or `None` if no state within reach meets the goal.
pub(crate) fn shortest(
    board: &Board,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<Option<Vec<usize>>, Stop> {
    if board.is_solved() {
        return Ok(Some(Vec::new()));
    }
    let search = if word::suits(board.rules(), meter) { word::search } else { wide::search };
    meter.scoped(|meter| search(board, tracker, meter))
}

/// How many boards need 0, 1, 2 presses and so on, up to `most` or to the most that any needs.
pub(crate) fn census(
    rules: &Ruleset,
    most: u64,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<Vec<u64>, Stop> {
    let census = if word::suits(rules, meter) { word::census } else { wide::census };
    meter.scoped(|meter| census(rules, most, tracker, meter))
}

/// How many states the lights have, or `u64::MAX`.
pub(crate) fn states(rules: &Ruleset) -> u64 {
    let lights = rules.size().area() as u64 - rules.holes().map_or(0, |holes| holes.total());
    u64::from(rules.colours()).saturating_pow(lights as u32)
}
