//! How a beginner plays: lengthen or spoil the longest lines, but only those that catch the eye.

use super::plausible::plausible_stones;
use crate::connect6::model::lines::LINES;
use crate::connect6::model::{BLACK, Board, POINTS, Run, Turn, WHITE};
use crate::core::random::Random;

/// The percentages of lines that are noticed: one's own, the opponent's through its last turn, and
/// its others. A diagonal must also pass a second test.
const OWN: usize = 70;
const JUST_PLAYED: usize = 10;
const ELSEWHERE: usize = 4;
const DIAGONAL: usize = 60;
/// A line that is noticed weighs this many times as much as one that is not.
const ATTENTION: usize = 20;

/// The game must be on.
pub(super) fn turn(board: &Board, random: &mut Random) -> Turn {
    let (mut board, mover) = (board.clone(), board.mover());
    let last_turn = board.turns().last().map(|(_, turn)| turn);
    // What is overlooked stays overlooked for both stones of the turn.
    let eye = random.next_u64();
    let is_noticed = |line: usize, run: &Run| {
        let mut random = Random::new(eye ^ (2 * line + run.owner().index()) as u64);
        let [first, second, ..] = run.points();
        let is_diagonal = first.x() != second.x() && first.y() != second.y();
        let is_fresh =
            last_turn.is_some_and(|turn| run.points().iter().any(|&at| turn.contains(at)));
        let chance = match run.owner() {
            owner if owner == mover => OWN,
            _ if is_fresh => JUST_PLAYED,
            _ => ELSEWHERE,
        };
        random.below(100) < chance && (!is_diagonal || random.below(100) < DIAGONAL)
    };
    let played = board.stones().len();
    while board.status().to_move() == Some(mover) {
        let worth = worth_of_points(&board, is_noticed);
        let stones = plausible_stones(&board).into_iter();
        let best = stones.max_by_key(|stone| worth[stone.index()] * (100 + random.below(50)));
        board.put(best.expect("the game is on"));
    }
    let stones = &board.stones()[played..];
    Turn::pair(stones[0], stones[stones.len() - 1])
}

/// Each run adds to its empty points, three times as much for every stone that it holds.
fn worth_of_points(board: &Board, is_noticed: impl Fn(usize, &Run) -> bool) -> [usize; POINTS] {
    let mut worth = [0; POINTS];
    for (line, side) in (0..LINES).flat_map(|line| [(line, BLACK), (line, WHITE)]) {
        for run in Run::on_line(board.lines(), line, side, 1) {
            let attention = if is_noticed(line, &run) { ATTENTION } else { 1 };
            let weight = attention * 3_usize.pow(run.stone_count() as u32);
            run.gaps().for_each(|gap| worth[gap.index()] += weight);
        }
    }
    worth
}
