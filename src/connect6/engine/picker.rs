//! Hands out the turns of a position, the likeliest first, each pair in one order only.
//!
//! A turn's *cost* is minus the logarithm of its probability under the evaluator's policy. Rating
//! second stones means placing the first, so that is put off until no cheaper turn is left.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use smallvec::SmallVec;

use super::evaluator::Evaluator;
use crate::connect6::board::Board;
use crate::connect6::lines::{Lines, bits, point_at};
use crate::connect6::point::{Point, SIDE, Turn};
use crate::connect6::threats::Gaps;
use crate::connect6::{BLACK, WHITE};

/// The cost of halving a probability.
pub(super) const BIT: i32 = 16;

/// A stone, with the logarithm of its probability up to a constant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rated {
    pub(super) point: Point,
    pub(super) logit: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) turn: Turn,
    pub(super) cost: i32,
}

/// How many first stones to consider, and second stones for each; and how far, as a cost, they may
/// fall behind the likeliest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Width {
    pub(super) stones: usize,
    pub(super) spread: i32,
}

type Costed = SmallVec<[(i32, Point); 32]>;

#[derive(Clone, Debug)]
pub(super) struct Picker {
    width: Width,
    danger: Gaps,
    firsts: Costed,
    /// How many of `firsts` have had their second stones rated.
    expanded: usize,
    waiting: BinaryHeap<Reverse<(i32, Point, Point)>>,
}

impl Picker {
    /// The side to move must be unable to win at once. Every turn blocks `danger`, so there is none
    /// if that cannot be done.
    pub(super) fn new(
        board: &Board,
        evaluator: &mut Evaluator,
        danger: Gaps,
        width: Width,
    ) -> Self {
        let mut picker = Self {
            width,
            danger,
            firsts: Costed::new(),
            expanded: 0,
            waiting: BinaryHeap::with_capacity(64),
        };
        let danger = &picker.danger;
        if board.stones_due() == 2 && danger.need_two() {
            let blocks = danger.pair_blocks().into_iter().map(Turn::ends);
            let mut stones: SmallVec<[Rated; 8]> = blocks.flatten().map(unrated).collect();
            evaluator.rate(board, &mut stones);
            let pairs = stones.chunks(2).map(|pair| {
                Reverse((-pair[0].logit - pair[1].logit, pair[0].point, pair[1].point))
            });
            picker.waiting.extend(pairs);
        } else {
            picker.firsts = likeliest_stones(board, evaluator, danger, width);
        }
        if board.stones_due() == 1 {
            picker
                .waiting
                .extend(picker.firsts.drain(..).map(|(cost, point)| Reverse((cost, point, point))));
        }
        picker
    }

    /// The next turn, unless it costs more than `most`. `board` must be as it was at the start.
    pub(super) fn next(
        &mut self,
        board: &mut Board,
        evaluator: &mut Evaluator,
        most: i32,
    ) -> Option<Candidate> {
        while let Some(&(cost, first)) = self.firsts.get(self.expanded) {
            let cheapest = self.waiting.peek().map_or(most, |Reverse(turn)| turn.0.min(most));
            // A second stone is seldom so certain that it costs less than this.
            if cost + BIT / 2 > cheapest {
                break;
            }
            self.expand(board, evaluator, cost, first);
        }
        let cheapest = self.waiting.peek_mut().filter(|turn| turn.0.0 <= most)?;
        let Reverse((cost, first, second)) = PeekMut::pop(cheapest);
        Some(Candidate { turn: Turn::pair(first, second), cost })
    }

    fn expand(&mut self, board: &mut Board, evaluator: &mut Evaluator, cost: i32, first: Point) {
        board.put(first);
        let seconds = likeliest_stones(board, evaluator, &self.danger.left_by(first), self.width);
        board.undo();
        let earlier = &self.firsts[..self.expanded];
        for (extra, second) in seconds {
            if earlier.iter().all(|&(_, point)| point != second) {
                self.waiting.push(Reverse((cost + extra, first, second)));
            }
        }
        self.expanded += 1;
    }
}

const fn unrated(point: Point) -> Rated {
    Rated { point, logit: 0 }
}

/// The stones to consider next, each with its cost, the cheapest first. Under `danger`, the last
/// stone of a turn must end it and the first must lessen it.
fn likeliest_stones(
    board: &Board,
    evaluator: &mut Evaluator,
    danger: &Gaps,
    width: Width,
) -> Costed {
    let mut stones = SmallVec::<[Rated; 256]>::new();
    if danger.is_empty() {
        for (y, row) in near_stones(board.lines()).into_iter().enumerate() {
            bits(row).for_each(|x| stones.push(unrated(point_at(y, x))));
        }
        if stones.is_empty() {
            stones.extend(Point::new(board.size() / 2, board.size() / 2).map(unrated));
        }
    } else if board.stones_due() == 2 {
        stones.extend(danger.points().into_iter().map(unrated));
    } else {
        stones.extend(danger.single_blocks().map(unrated));
    }
    evaluator.rate(board, &mut stones);

    let top = stones.iter().map(|stone| stone.logit).max().unwrap_or(0);
    let behind = stones.iter().map(|stone| (top - stone.logit, stone.point));
    let mut costed: Costed = behind.filter(|&(gap, _)| gap <= width.spread).collect();
    costed.sort_unstable();
    let top_cost = cost_of_likeliest(costed.iter().map(|&(gap, _)| gap));
    costed.truncate(width.stones);
    costed.iter_mut().for_each(|(cost, _)| *cost += top_cost);
    costed
}

/// For each row, the empty points at most three steps from a stone. Every new threat lies there.
fn near_stones(lines: &Lines) -> [u32; SIDE] {
    let mut near = [0; SIDE];
    for y in 0..SIDE {
        let stones = lines.line(y).stones(BLACK) | lines.line(y).stones(WHITE);
        let adjacent = stones | stones << 1 | stones >> 1;
        let widened = adjacent | adjacent << 2 | adjacent >> 2;
        near[y.saturating_sub(3)..SIDE.min(y + 4)].iter_mut().for_each(|row| *row |= widened);
    }
    std::array::from_fn(|y| near[y] & lines.line(y).empty())
}

/// The logarithm of the sum of `2^-gap`, which turns gaps into costs. Both functions are taken as
/// straight between powers of two, in integers, so that every platform plays alike.
fn cost_of_likeliest(gaps: impl Iterator<Item = i32>) -> i32 {
    const ONE: i32 = 2 * BIT << 10;
    let share = |gap: i32| (2 * BIT - gap % BIT) << 10 >> (gap / BIT).min(30);
    let sum = gaps.map(share).sum::<i32>().max(ONE);
    let whole = sum.ilog2();
    (whole - ONE.ilog2()) as i32 * BIT + (sum * BIT >> whole) - BIT
}
