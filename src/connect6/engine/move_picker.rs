//! Staged move generation: yields the turns of a position, the likeliest first, and each pair of
//! stones in one order only.
//!
//! A turn's *cost* is its negative log-probability under the network's policy. Rating the second
//! stones of a turn takes one run of the network for each first stone, so it is deferred until no
//! cheaper turn is left.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use multiversion::multiversion;
use smallvec::SmallVec;

use super::nnue::{BIT, Nnue, Rated};
use crate::connect6::model::lines::{Lines, bits, point_at};
use crate::connect6::model::{BLACK, Board, POINTS, Point, SIDE, ThreatSet, Turn, WHITE};

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) turn: Turn,
    pub(super) cost: i32,
}

/// The forward-pruning limits on a node's candidate stones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Width {
    /// The most candidates for the first stone of a turn.
    pub(super) first_stones: usize,
    /// The most candidates for the second stone, after each first stone.
    pub(super) second_stones: usize,
    /// The most by which a candidate's log-probability may fall below the likeliest stone's, in
    /// sixteenths of a bit.
    pub(super) spread: i32,
    /// The assumed minimum negative log-probability of a turn's second stone. The higher it is, the
    /// longer the picker defers running the network for second stones.
    pub(super) second_cost: i32,
}

/// A stone and its cost (negative log-probability), packed into one integer so that sorting by cost
/// is fast.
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
    /// The number of first stones in `firsts` for which the second stones have been generated.
    expanded: usize,
    /// The first stones whose second stones have been generated, as a bit mask for each board row.
    /// They are not offered as second stones, which would repeat a turn in the other order.
    earlier: [u32; SIDE],
    /// A min-heap of the turns that are generated but not yet yielded. An entry is the first stone,
    /// packed with the whole turn's negative log-probability, and then the second stone.
    waiting: BinaryHeap<Reverse<(Costed, Point)>>,
}

impl MovePicker {
    /// A picker of the turns that block all the opponent's threats, `danger`. It yields none if
    /// that cannot be done. The side to move must be unable to win at once.
    pub(super) fn new(board: &Board, nnue: &mut Nnue, danger: ThreatSet, width: Width) -> Self {
        let mut firsts = Stones::new();
        let mut waiting = BinaryHeap::with_capacity(64);
        if board.stones_due() == 2 && danger.need_two() {
            let blocks = danger.pair_blocks().into_iter().map(Turn::ends);
            let mut stones: SmallVec<[Rated; 8]> = blocks.flatten().map(unrated).collect();
            nnue.rate(board, &mut stones);
            waiting.extend(stones.chunks(2).map(|pair| {
                Reverse((Costed::new(-pair[0].logit - pair[1].logit, pair[0].point), pair[1].point))
            }));
        } else {
            firsts = likeliest_stones(board, nnue, &danger, width.first_stones, width.spread);
            firsts.sort_unstable();
        }
        if board.stones_due() == 1 {
            waiting.extend(firsts.drain(..).map(|stone| Reverse((stone, stone.point()))));
        }
        Self { width, danger, firsts, expanded: 0, earlier: [0; SIDE], waiting }
    }

    /// The next turn, unless its negative log-probability exceeds `most`. `board` must hold the
    /// position that the picker was made for.
    pub(super) fn next(
        &mut self,
        board: &mut Board,
        nnue: &mut Nnue,
        most: i32,
    ) -> Option<Candidate> {
        while let Some(&first) = self.firsts.get(self.expanded) {
            let cheapest =
                self.waiting.peek().map_or(most, |Reverse(turn)| turn.0.cost().min(most));
            if first.cost() + self.width.second_cost > cheapest {
                break;
            }
            self.expand(board, nnue, first.cost(), first.point());
        }
        let cheapest = self.waiting.peek_mut().filter(|turn| turn.0.0.cost() <= most)?;
        let Reverse((first, second)) = PeekMut::pop(cheapest);
        Some(Candidate { turn: Turn::pair(first.point(), second), cost: first.cost() })
    }

    /// Runs the policy for the second stone after `first`, and queues the resulting turns. `cost`
    /// is the negative log-probability of `first`.
    fn expand(&mut self, board: &mut Board, nnue: &mut Nnue, cost: i32, first: Point) {
        board.put(first);
        let Width { second_stones, spread, .. } = self.width;
        let seconds =
            likeliest_stones(board, nnue, &self.danger.left_by(first), second_stones, spread);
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

/// Visits the candidates for the next stone. If the opponent has threats, `danger`, a turn's first
/// stone must block some of them and its last stone all that remain.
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

/// The likeliest candidates for the next stone, given the opponent's threats `danger`. They are
/// unordered, each with its cost (negative log-probability). There are at most `most`, and none
/// costs more than `spread` above the likeliest.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn likeliest_stones(
    board: &Board,
    nnue: &mut Nnue,
    danger: &ThreatSet,
    most: usize,
    spread: i32,
) -> Stones {
    let mut stones = [unrated(Point::from_index(0)); POINTS];
    let mut count = 0;
    open_stones(board, danger, |point| {
        stones[count].point = point;
        count += 1;
    });
    let stones = &mut stones[..count];
    nnue.rate(board, stones);

    let top = stones.iter().map(|stone| stone.logit).max().unwrap_or(0);
    // The loop below filters the stones without a branch, since a branch would be mispredicted for
    // every stone that is kept.
    let mut close = [Costed(0); POINTS + 1];
    let mut count = 0;
    for stone in stones {
        close[count] = Costed::new(top - stone.logit, stone.point);
        count += usize::from(top - stone.logit <= spread);
    }
    let close = &mut close[..count];
    let top_cost = cost_of_likeliest(close.iter().map(|stone| stone.cost()));
    if count > most {
        close.select_nth_unstable(most);
    }
    let kept = &mut close[..count.min(most)];
    kept.iter().map(|stone| Costed::new(top_cost + stone.cost(), stone.point())).collect()
}

/// For each board row, a bit mask of the empty points at most three steps from a stone. Only a
/// stone on one of these points can make a new threat.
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

/// The negative log-probability of the likeliest stone under the softmax, by log-sum-exp. `gaps`
/// holds, for each stone, the top logit minus that stone's logit. The exponential and the logarithm
/// are interpolated linearly, in integers, so that every platform plays alike.
fn cost_of_likeliest(gaps: impl Iterator<Item = i32>) -> i32 {
    const ONE: i32 = (2 * BIT) << 10;
    let share = |gap: i32| (2 * BIT - gap % BIT) << 10 >> (gap / BIT).min(30);
    let sum = gaps.map(share).sum::<i32>().max(ONE);
    let whole = sum.ilog2();
    (whole - ONE.ilog2()) as i32 * BIT + ((sum * BIT) >> whole) - BIT
}
