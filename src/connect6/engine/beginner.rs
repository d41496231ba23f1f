//! The `Beginner` level: a greedy player without search. It extends its own longest lines or blocks
//! the opponent's, but overlooks lines at random, as a person who is new to the game does.

use super::plausible::plausible_stones;
use crate::connect6::model::lines::LINES;
use crate::connect6::model::{BLACK, Board, POINTS, Run, Turn, WHITE};
use crate::core::random::Random;

/// The chance, in percent, that the beginner notices a line of its own stones.
const OWN: usize = 70;
/// The chance, in percent, that the beginner notices a line through the opponent's last turn.
const JUST_PLAYED: usize = 10;
/// The chance, in percent, that the beginner notices any other line of the opponent.
const ELSEWHERE: usize = 4;
/// The beginner's chance of noticing a line of stones is multiplied by this percentage if the line
/// is diagonal.
const DIAGONAL: usize = 60;
/// A line of stones that the beginner notices adds this many times as much to the value of its
/// empty points as one that it overlooks.
const ATTENTION: usize = 20;

/// Chooses the beginner's turn, one stone at a time. The game must not be over.
pub(super) fn turn(board: &Board, random: &mut Random) -> Turn {
    let mut board = board.clone();
    let mover = board.mover();
    let last_turn = board.turns().last().map(|(_, turn)| turn);
    // One seed decides which lines are noticed, so that a line stays overlooked for both stones of
    // the turn.
    let seed = random.next_u64();
    let is_noticed = |line: usize, run: &Run| {
        let mut random = Random::new(seed ^ (2 * line + run.owner().index()) as u64);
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

/// A heuristic value for each point. Every six-point window with n stones of one side only adds 3^n
/// to its empty points, times [`ATTENTION`] if the beginner notices it.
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
