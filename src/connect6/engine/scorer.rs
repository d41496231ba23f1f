//! The public wrapper of the engine's neural network: its value and policy for a position, without
//! a search, for users and for the generic searches.

use std::cmp::Reverse;
use std::fmt;

use super::analysis::{POINTS_PER_LOGIT, win_probability};
use super::nnue::{self, BIT, Rated};
use super::plausible::plausible_stones;
use super::value::LIKELY_POINTS;
use crate::connect6::model::{BLACK, Board, Connect6, Point, ThreatSet};
use crate::{Player, Score, Scorer, Status};

/// The most stones that [`Scorer::candidates`] offers. A round figure.
const CANDIDATES: usize = 12;
/// A candidate stone's policy logit may be at most this far below the best stone's: 8 bits, or a
/// factor of 256 in probability.
const CANDIDATE_SPREAD: i32 = 8 * BIT;

/// The engine's learned evaluator: the value of a position, and how likely each next stone is.
///
/// The evaluator does not search: it sees no further than a six that can be made or must be
/// blocked. Its scores are estimates, and may change between releases. It updates incrementally
/// from the last board that it was given, so a board that differs by a few stones is quick to
/// evaluate.
///
/// As a [`Scorer`] it offers the likeliest dozen stones, with their probabilities as priors.
///
/// ```
/// use gridplay::connect6::{BLACK, Board, Evaluator};
///
/// let board: Board = "j10 a1 s1".parse()?;
/// let mut evaluator = Evaluator::new();
/// assert!(evaluator.win_probability(&board, BLACK) > 0.6);
/// let (likeliest, _) = evaluator.stone_probabilities(&board)[0];
/// assert!(likeliest.x().abs_diff(9) <= 3);
/// # Ok::<(), gridplay::connect6::ParseError>(())
/// ```
#[derive(Clone)]
pub struct Evaluator {
    /// A copy of the last board that was evaluated. `network` updates its accumulators
    /// incrementally from this board's history.
    board: Board,
    network: nnue::Nnue,
}

impl Evaluator {
    /// The evaluator of the built-in engine.
    pub fn new() -> Self {
        Self::starting_from(Board::default())
    }

    fn starting_from(board: Board) -> Self {
        Self { network: nnue::Nnue::new(&board), board }
    }

    /// The value of `board` as `player` sees it, in the points of [`Choice::score`](super::Choice::score).
    pub fn score_for(&mut self, board: &Board, player: Player) -> Score {
        self.follow(board);
        self.score_for_black().for_player(player)
    }

    /// The chance that `player` wins, from 0 to 1. A draw counts as half a win.
    pub fn win_probability(&mut self, board: &Board, player: Player) -> f64 {
        win_probability(self.score_for(board, player))
    }

    /// The network's policy: how likely the engine is to place each stone next, the likeliest
    /// first. The probabilities sum to 1. Points far from all stones are left out. If a six can be
    /// made or must be blocked, only the points that do so are listed. The list is empty once the
    /// game is over.
    pub fn stone_probabilities(&mut self, board: &Board) -> Vec<(Point, f64)> {
        self.follow(board);
        let stones = self.likely_stones(usize::MAX, i32::MAX);
        let weight = |stone: &Rated| softmax_weight(stone.logit - stones[0].logit);
        let total: f64 = stones.iter().map(weight).sum();
        stones.iter().map(|stone| (stone.point, weight(stone) / total)).collect()
    }

    /// Brings `self.board` up to date with `board`, by undoing stones back to their common history
    /// and playing the rest. If the two began from different positions, the evaluator is rebuilt.
    fn follow(&mut self, board: &Board) {
        let shared =
            self.board.stones().iter().zip(board.stones()).take_while(|(a, b)| a == b).count();
        while self.board.stones().len() > shared {
            self.board.undo();
        }
        let replayed =
            board.stones()[shared..].iter().try_for_each(|&stone| self.board.place(stone));
        if replayed.is_err() || self.board.key() != board.key() {
            *self = Self::starting_from(board.rewound());
            board.stones().iter().for_each(|&stone| self.board.put(stone));
        }
    }

    fn score_for_black(&mut self) -> Score {
        let mover = match self.board.status() {
            Status::Turn(mover) => mover,
            Status::Won(winner) => return Score::WIN.for_player(winner),
            Status::Draw => return Score::ZERO,
        };
        let threats = |side| ThreatSet::new(self.board.lines(), side);
        let due = self.board.stones_due();
        let danger = threats(mover.opponent());
        let points = if threats(mover).completion(due).is_some() {
            LIKELY_POINTS.into()
        } else if danger.need_two() && (due == 1 || danger.pair_blocks().is_empty()) {
            (-LIKELY_POINTS).into()
        } else if due == 1 {
            return self.score_after_likeliest_stone();
        } else {
            let evaluation = self.network.evaluate(&self.board);
            either(evaluation.attack, evaluation.value)
        };
        Score::new(points).for_player(mover)
    }

    /// Black's score for a position in the middle of a turn. The network's value is trained only on
    /// the start of a turn, so the turn is first completed with the policy's best stone.
    fn score_after_likeliest_stone(&mut self) -> Score {
        let stone = self.likely_stones(1, 0)[0];
        self.board.put(stone.point);
        let score = self.score_for_black();
        self.board.undo();
        score
    }

    /// The candidate stones with the highest policy logits, the likeliest first: at most `count`,
    /// and none whose logit is more than `spread` below the best.
    fn likely_stones(&mut self, count: usize, spread: i32) -> Vec<Rated> {
        let mut stones = self.rate(&plausible_stones(&self.board));
        let top = stones.iter().map(|stone| stone.logit).max().unwrap_or(0);
        stones.retain(|stone| top - stone.logit <= spread);
        stones.sort_unstable_by_key(|stone| (Reverse(stone.logit), stone.point));
        stones.truncate(count);
        stones
    }

    fn rate(&mut self, points: &[Point]) -> Vec<Rated> {
        let mut stones: Vec<_> = points.iter().map(|&point| Rated { point, logit: 0 }).collect();
        self.network.rate(&self.board, &mut stones);
        stones
    }
}

/// The log-odds that at least one of two independent events happens, given the log-odds of each.
/// All are scaled to points of score.
fn either(first: i32, second: i32) -> i64 {
    let [first, second] =
        [first, second].map(|points| (f64::from(points) / POINTS_PER_LOGIT).exp());
    ((first + second + first * second).ln() * POINTS_PER_LOGIT).round() as i64
}

/// The unnormalised probability for a policy `logit`, which is a base-2 logarithm in units of
/// 1/[`BIT`].
fn softmax_weight(logit: i32) -> f64 {
    (f64::from(logit) / f64::from(BIT)).exp2()
}

impl Scorer<Connect6> for Evaluator {
    fn score(&mut self, _: &Connect6, board: &Board) -> Score {
        self.score_for(board, BLACK)
    }

    fn score_scale(&self) -> u32 {
        POINTS_PER_LOGIT as u32
    }

    fn candidates(&mut self, _: &Connect6, board: &Board, out: &mut Vec<Point>) {
        self.follow(board);
        out.extend(
            self.likely_stones(CANDIDATES, CANDIDATE_SPREAD).iter().map(|stone| stone.point),
        );
    }

    fn candidate_priors(
        &mut self,
        _: &Connect6,
        board: &Board,
        candidates: &[Point],
        priors: &mut [f32],
    ) {
        self.follow(board);
        let stones = self.rate(candidates);
        let top = stones.iter().map(|stone| stone.logit).max().unwrap_or(0);
        for (prior, stone) in priors.iter_mut().zip(stones) {
            *prior = softmax_weight(stone.logit - top) as f32;
        }
    }
}

impl Default for Evaluator {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Evaluator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluator").finish_non_exhaustive()
    }
}
