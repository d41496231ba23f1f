//! Candidate moves for the players that choose one stone at a time: the `Beginner` level and the
//! public `Evaluator`.

use super::move_picker::near_stones;
use crate::Status;
use crate::connect6::model::lines::{bits, point_at};
use crate::connect6::model::{Board, Point, ThreatSet};

/// The candidates for the next stone: the points that make six in this turn, or else those that
/// block the opponent's threats, or else those near other stones. The list is empty only if the
/// game is over.
pub(super) fn plausible_stones(board: &Board) -> Vec<Point> {
    let Status::Turn(mover) = board.status() else { return Vec::new() };
    if let Some(six) = ThreatSet::new(board.lines(), mover).completion(board.stones_due()) {
        return six.points().to_vec();
    }
    let danger = ThreatSet::new(board.lines(), mover.opponent());
    let mut stones: Vec<Point> = if danger.need_two() {
        danger.pair_blocks().iter().flat_map(|block| block.ends()).collect()
    } else if !danger.is_empty() {
        danger.single_blocks().collect()
    } else {
        let rows = near_stones(board.lines()).into_iter().enumerate();
        rows.flat_map(|(y, row)| bits(row).map(move |x| point_at(y, x))).collect()
    };
    stones.sort_unstable();
    stones.dedup();
    if stones.is_empty() {
        stones.extend(danger.points());
    }
    if stones.is_empty() {
        stones.extend(Point::new(board.size() / 2, board.size() / 2));
    }
    stones
}
