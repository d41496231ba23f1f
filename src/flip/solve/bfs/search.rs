//! Picks the search that suits a board.

use super::{wide, word};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Board;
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
