//! Chooses between the bitmap and the hash table implementation of breadth-first search.

use super::{wide, word};
use crate::Stop;
use crate::flip::model::{Board, Ruleset};
use crate::flip::solve::job::Job;

/// The buttons of a shortest solution, or `None` if no state within reach meets the goal.
pub(crate) fn shortest(board: &Board, job: &mut Job<'_>) -> Result<Option<Vec<usize>>, Stop> {
    if board.is_solved() {
        return Ok(Some(Vec::new()));
    }
    let search = if word::suits(board.rules(), &job.meter) { word::search } else { wide::search };
    job.scoped(|job| search(board.rules(), Some(board.lights()), &mut |_| true, job))
}

/// Counts boards by the length of their shortest solution: entry `n` is the number that need `n`
/// presses. The list ends at `most` presses, or at the greatest distance if that is smaller.
pub(crate) fn count_by_depth(
    rules: &Ruleset,
    most: u64,
    job: &mut Job<'_>,
) -> Result<Vec<u64>, Stop> {
    let mut counts = Vec::new();
    let enter_level = &mut |states: usize| {
        counts.push(states as u64);
        counts.len() as u64 <= most
    };
    let search = if word::suits(rules, &job.meter) { word::search } else { wide::search };
    job.scoped(|job| search(rules, None, enter_level, job))?;
    Ok(counts)
}

/// The number of states of the board, reachable or not, saturating at `u64::MAX`.
pub(crate) fn states(rules: &Ruleset) -> u64 {
    let lights = rules.size().area() as u64 - rules.holes().map_or(0, |holes| holes.total());
    u64::from(rules.colours()).saturating_pow(lights as u32)
}
