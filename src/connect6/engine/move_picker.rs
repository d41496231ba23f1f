//! Staged move generation: hands out the turns of a position, the likeliest first, each pair in one order only.
//!
//! A turn's *cost* is minus the logarithm of its probability under the evaluator's policy. Rating
//! second stones means placing the first, so that is deferred until no cheaper turn is left.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use smallvec::SmallVec;

use super::nnue::{BIT, Evaluator, Rated};
use crate::connect6::model::lines::{Lines, bits, point_at};
use crate::connect6::model::{BLACK, Board, POINTS, Point, SIDE, ThreatSet, Turn, WHITE};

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
    /// The least that a second stone is expected to cost.
    pub(super) second_cost: i32,
}

/// A stone and its cost in one word, which sorts fast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Costed(i32);

impl Costed {
    const fn new(cost: i32, point: Point) -> Self {
        Self(cost << 9 | point.index() as i32)
    }

    const fn cost(self) -> i32 {
        self.0 >> 9
    }

    const fn point(self) -> Point {
        Point::from_index(self.0 as usize % 512)
    }
}

type Stones = SmallVec<[Costed; 64]>;

#[derive(Clone, Debug)]
pub(super) struct MovePicker {
    width: Width,
    danger: ThreatSet,
    firsts: Stones,
    /// How many of `firsts` have had their second stones rated.
    expanded: usize,
    /// Those stones, as a mask for each row. Their pairs are not made again in the other order.
    earlier: [u32; SIDE],
    /// Each turn as its first stone with the cost of both, and its second.
    waiting: BinaryHeap<Reverse<(Costed, Point)>>,
}

impl MovePicker {
    /// The side to move must be unable to win at once. Every turn blocks `danger`, so there is none
    /// if that cannot be done.
    pub(super) fn new(
        board: &Board,
        evaluator: &mut Evaluator,
        danger: ThreatSet,
        width: Width,
    ) -> Self {
        let (mut firsts, mut waiting) = (Stones::new(), BinaryHeap::with_capacity(64));
        if board.stones_due() == 2 && danger.need_two() {
            let blocks = danger.pair_blocks().into_iter().map(Turn::ends);
            let mut stones: SmallVec<[Rated; 8]> = blocks.flatten().map(unrated).collect();
            evaluator.rate(board, &mut stones);
            waiting.extend(stones.chunks(2).map(|pair| {
                Reverse((Costed::new(-pair[0].logit - pair[1].logit, pair[0].point), pair[1].point))
            }));
        } else {
            firsts = likeliest_stones(board, evaluator, &danger, width);
            firsts.sort_unstable();
        }
        if board.stones_due() == 1 {
            waiting.extend(firsts.drain(..).map(|stone| Reverse((stone, stone.point()))));
        }
        Self { width, danger, firsts, expanded: 0, earlier: [0; SIDE], waiting }
    }

    /// The next turn, unless it costs more than `most`. `board` must be as it was at the start.
    pub(super) fn next(
        &mut self,
        board: &mut Board,
        evaluator: &mut Evaluator,
        most: i32,
    ) -> Option<Candidate> {
        while let Some(&first) = self.firsts.get(self.expanded) {
            let cheapest =
                self.waiting.peek().map_or(most, |Reverse(turn)| turn.0.cost().min(most));
            if first.cost() + self.width.second_cost > cheapest {
                break;
            }
            self.expand(board, evaluator, first.cost(), first.point());
        }
        let cheapest = self.waiting.peek_mut().filter(|turn| turn.0.0.cost() <= most)?;
        let Reverse((first, second)) = PeekMut::pop(cheapest);
        Some(Candidate { turn: Turn::pair(first.point(), second), cost: first.cost() })
    }

    fn expand(&mut self, board: &mut Board, evaluator: &mut Evaluator, cost: i32, first: Point) {
        board.put(first);
        let seconds = likeliest_stones(board, evaluator, &self.danger.left_by(first), self.width);
        board.undo();
        self.earlier[first.y()] |= 1 << first.x();
        for second in seconds {
            if self.earlier[second.point().y()] >> second.point().x() & 1 == 0 {
                self.waiting
                    .push(Reverse((Costed::new(cost + second.cost(), first), second.point())));
            }
        }
        self.expanded += 1;
    }
}

const fn unrated(point: Point) -> Rated {
    Rated { point, logit: 0 }
}

/// Visits the stones that may come next. Under `danger`, the last stone of a turn must end it and the first
/// must lessen it.
#[inline]
pub(super) fn open_stones(board: &Board, danger: &ThreatSet, mut visit: impl FnMut(Point)) {
    if board.stone_count() == 0 {
        Point::new(board.size() / 2, board.size() / 2).into_iter().for_each(visit);
    } else if danger.is_empty() {
        for (y, row) in near_stones(board.lines()).into_iter().enumerate() {
            bits(row).for_each(|x| visit(point_at(y, x)));
        }
    } else if board.stones_due() == 2 {
        danger.points().into_iter().for_each(visit);
    } else {
        danger.single_blocks().for_each(visit);
    }
}

/// The likeliest of the [`open_stones`], each with its cost, in no order.
fn likeliest_stones(
    board: &Board,
    evaluator: &mut Evaluator,
    danger: &ThreatSet,
    width: Width,
) -> Stones {
    let (mut stones, mut count) = ([unrated(Point::from_index(0)); POINTS], 0);
    open_stones(board, danger, |point| {
        stones[count].point = point;
        count += 1;
    });
    let stones = &mut stones[..count];
    evaluator.rate(board, stones);

    let top = stones.iter().map(|stone| stone.logit).max().unwrap_or(0);
    // Written without a branch, which would be mispredicted for every stone that is kept.
    let mut close = [Costed(0); POINTS + 1];
    let mut count = 0;
    for stone in stones {
        close[count] = Costed::new(top - stone.logit, stone.point);
        count += usize::from(top - stone.logit <= width.spread);
    }
    let close = &mut close[..count];
    let top_cost = cost_of_likeliest(close.iter().map(|stone| stone.cost()));
    if count > width.stones {
        close.select_nth_unstable(width.stones);
    }
    let kept = &mut close[..count.min(width.stones)];
    kept.iter().map(|stone| Costed::new(top_cost + stone.cost(), stone.point())).collect()
}

/// For each row, the empty points at most three steps from a stone. Every new threat lies there.
pub(super) fn near_stones(lines: &Lines) -> [u32; SIDE] {
    let mut widened = [0; SIDE + 6];
    for y in 0..SIDE {
        let stones = lines.line(y).stones(BLACK) | lines.line(y).stones(WHITE);
        let adjacent = stones | stones << 1 | stones >> 1;
        widened[y + 3] = adjacent | adjacent << 2 | adjacent >> 2;
    }
    let near = |y: usize| widened[y..y + 7].iter().fold(0, |near, row| near | row);
    std::array::from_fn(|y| near(y) & lines.line(y).empty())
}

/// The normalising term of the softmax: the logarithm of the sum of `2^-gap`. The power and the
/// logarithm are interpolated linearly, in integers, so that every platform plays alike.
fn cost_of_likeliest(gaps: impl Iterator<Item = i32>) -> i32 {
    const ONE: i32 = (2 * BIT) << 10;
    let share = |gap: i32| (2 * BIT - gap % BIT) << 10 >> (gap / BIT).min(30);
    let sum = gaps.map(share).sum::<i32>().max(ONE);
    let whole = sum.ilog2();
    (whole - ONE.ilog2()) as i32 * BIT + ((sum * BIT) >> whole) - BIT
}
