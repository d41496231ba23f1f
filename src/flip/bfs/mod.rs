//! Breadth-first search for the fewest presses.
//!
//! Where presses commute, each set of them is tried in only one order.

mod wide;
mod word;

use super::board::Board;
use super::solution::Solution;
use super::witness::Impossible;
use super::work::Work;
use crate::{Outcome, Stop};

pub(super) fn solve(
    board: &Board,
    work: &mut Work<'_>,
) -> Result<Outcome<Solution, Impossible>, Stop> {
    let path = if board.is_solved() {
        Some(Vec::new())
    } else if word::suits(board.rules(), work) {
        work.scoped(|work| word::search(board, work))?
    } else {
        work.scoped(|work| wide::search(board, work))?
    };
    Ok(path.map_or(Outcome::Unsolvable(Impossible::Exhausted), |buttons| {
        work.found(buttons.len() as u64);
        Outcome::Solved(Solution::shortest(board.rules(), &buttons))
    }))
}

/// Makes room for `more` items, within the memory limit. The list doubles while it can.
#[inline]
fn reserve<T>(list: &mut Vec<T>, more: usize, work: &mut Work<'_>) -> Result<(), Stop> {
    let lacking = (list.len() + more).saturating_sub(list.capacity());
    if lacking > 0 {
        let growth = list.capacity().min(work.room() / size_of::<T>() / 4).max(lacking);
        work.keep(growth, size_of::<T>())?;
        list.try_reserve_exact(list.capacity() + growth - list.len()).map_err(|_| Stop::Memory)?;
    }
    Ok(())
}
