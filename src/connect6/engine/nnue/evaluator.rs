//! Evaluates positions and stones with the network, whose accumulator is updated stone by stone.
//!
//! Each empty point sums a row of weights for each of its eight patterns: four lines, two sides.
//! Clipped, the sums are its features. The value comes from the features of all points together,
//! and a stone's logit from those of its own point.

use std::sync::Arc;

use multiversion::multiversion;

use super::architecture::{FEATURE_ONE, LANES, MAX_FEATURE};
use super::network::{Evaluation, NETWORK, Network, Row, UNIT_ONE};
use super::patterns::{PATTERNS, REACH, Strip};
use crate::connect6::model::lines::{LINES, bits, crossings, point_at};
use crate::connect6::model::{Board, POINTS, Point, player_on};

/// The points whose patterns a stone can change.
const NEIGHBOURS: usize = 8 * REACH;

/// The difference in logits, or in costs, that halves a probability.
pub(crate) const BIT: i32 = 16;

/// A stone, with the logarithm of its probability up to a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rated {
    pub(crate) point: Point,
    pub(crate) logit: i32,
}

/// The first layer of the network.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Accumulator {
    strips: [Strip; LINES],
    empty: [u32; LINES],
    sums: [Row; POINTS],
    /// The features of all empty points, summed.
    pooled: [i32; LANES],
}

/// What a stone changed, to take it back.
#[derive(Clone, Debug)]
struct Change {
    stone: Point,
    pooled: [i32; LANES],
    count: usize,
    points: [Point; NEIGHBOURS],
    sums: [Row; NEIGHBOURS],
}

impl Change {
    const NONE: Self = Self {
        stone: Point::from_index(0),
        pooled: [0; LANES],
        count: 0,
        points: [Point::from_index(0); NEIGHBOURS],
        sums: [Row::ZERO; NEIGHBOURS],
    };
}

/// Follows one board through a search, catching up with its stones only when asked about it.
#[derive(Clone, Debug)]
pub(crate) struct Evaluator {
    network: Arc<Network>,
    accumulator: Box<Accumulator>,
    /// How many stones the board's history had at the start, and its phase then.
    root: (usize, usize),
    /// The first `placed` are the stones since then; the rest are kept for their memory.
    changes: Vec<Change>,
    placed: usize,
}

impl Evaluator {
    pub(crate) fn new(board: &Board) -> Self {
        Self::with_network(board, &NETWORK)
    }

    pub(crate) fn with_network(board: &Board, network: &Arc<Network>) -> Self {
        // With no stones every pattern's row is zero, and the bias alone is clipped away.
        let mut accumulator = Box::new(Accumulator {
            strips: [Strip::WALL; LINES],
            empty: [0; LINES],
            sums: [network.point_bias; POINTS],
            pooled: [0; LANES],
        });
        let points = (0..POINTS).map(Point::from_index).filter(|&point| board.contains(point));
        for crossing in points.clone().flat_map(crossings) {
            let (line, place) = (crossing.line(), crossing.place());
            accumulator.strips[line] = accumulator.strips[line].cleared(place);
            accumulator.empty[line] |= 1 << place;
        }
        let mut change = Change::NONE;
        for (point, player) in points.filter_map(|point| Some((point, board.get(point)?))) {
            place(network, &mut accumulator, point, player.index(), &mut change);
        }
        let root = (board.stones().len(), board.phase());
        Self { network: Arc::clone(network), accumulator, root, changes: Vec::new(), placed: 0 }
    }

    /// The evaluation for the side to move, as if it had two stones to place.
    pub(crate) fn evaluate(&mut self, board: &Board) -> Evaluation {
        self.catch_up(board);
        evaluate(&self.network, &self.accumulator, board.mover().index())
    }

    /// Rates each of `stones` as the next.
    pub(crate) fn rate(&mut self, board: &Board, stones: &mut [Rated]) {
        self.catch_up(board);
        rate(&self.network, &self.accumulator, (board.mover().index(), board.phase() % 2), stones);
    }

    fn catch_up(&mut self, board: &Board) {
        let wanted = &board.stones()[self.root.0..];
        let placed = self.changes[..self.placed].iter().map(|change| &change.stone);
        let shared = placed.zip(wanted).take_while(|(a, b)| a == b).count();
        for change in self.changes[shared..self.placed].iter().rev() {
            undo(&mut self.accumulator, change);
        }
        if self.changes.len() < wanted.len() {
            self.changes.resize(wanted.len(), Change::NONE);
        }
        for (index, &stone) in wanted.iter().enumerate().skip(shared) {
            let side = player_on(self.root.1 + index).index();
            place(&self.network, &mut self.accumulator, stone, side, &mut self.changes[index]);
        }
        self.placed = wanted.len();
    }
}

#[inline(always)]
fn clipped(sum: &Row) -> Row {
    let mut features = Row::ZERO;
    for lane in 0..LANES {
        features.0[lane] = sum.0[lane].clamp(0, MAX_FEATURE);
    }
    features
}

/// Swaps the old patterns' rows for the new ones at each empty point that sees the stone.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn place(
    network: &Network,
    accumulator: &mut Accumulator,
    stone: Point,
    side: usize,
    change: &mut Change,
) {
    let rows = &network.patterns[..PATTERNS];
    let mut lost = clipped(&accumulator.sums[stone.index()]);
    let mut count = 0;
    for crossing in crossings(stone) {
        let (line, place) = (crossing.line(), crossing.place());
        let old = accumulator.strips[line];
        let new = old.with_stone(place, side);
        accumulator.strips[line] = new;
        accumulator.empty[line] ^= 1 << place;
        for near in bits(accumulator.empty[line] & 0x7ff << place >> REACH) {
            let point = point_at(line, near);
            let sum = &mut accumulator.sums[point.index()];
            let before = *sum;
            (change.points[count], change.sums[count]) = (point, before);
            count += 1;

            let ([old_black, old_white], [new_black, new_white]) =
                (old.patterns(near), new.patterns(near));
            let (old_white, new_white) = (rows[old_white].swapped(), rows[new_white].swapped());
            let mut after = Row::ZERO;
            for lane in 0..LANES {
                let gained = rows[new_black].0[lane].wrapping_add(new_white.0[lane]);
                let dropped = rows[old_black].0[lane].wrapping_add(old_white.0[lane]);
                after.0[lane] = before.0[lane].wrapping_add(gained).wrapping_sub(dropped);
            }
            *sum = after;
            let (before, after) = (clipped(&before), clipped(&after));
            for lane in 0..LANES {
                lost.0[lane] += before.0[lane] - after.0[lane];
            }
        }
    }
    (change.stone, change.count, change.pooled) = (stone, count, accumulator.pooled);
    for lane in 0..LANES {
        accumulator.pooled[lane] -= i32::from(lost.0[lane]);
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn undo(accumulator: &mut Accumulator, change: &Change) {
    for crossing in crossings(change.stone) {
        let (line, place) = (crossing.line(), crossing.place());
        accumulator.strips[line] = accumulator.strips[line].cleared(place);
        accumulator.empty[line] ^= 1 << place;
    }
    for (point, sum) in change.points.iter().zip(&change.sums).take(change.count) {
        accumulator.sums[point.index()] = *sum;
    }
    accumulator.pooled = change.pooled;
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn evaluate(network: &Network, accumulator: &Accumulator, mover: usize) -> Evaluation {
    network.evaluate(&accumulator.pooled, mover)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn rate(network: &Network, accumulator: &Accumulator, turn: (usize, usize), stones: &mut [Rated]) {
    /// The network's logits are natural logarithms.
    const PER_COST: i32 = (std::f64::consts::LN_2 * (FEATURE_ONE * UNIT_ONE / BIT) as f64) as i32;
    let policy_weights = network.policy_weights(&accumulator.pooled, turn.0, turn.1);
    for stone in stones {
        stone.logit =
            clipped(&accumulator.sums[stone.point.index()]).dot(&policy_weights) / PER_COST;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::connect6::engine::nnue::architecture::CHANNELS;
    use crate::connect6::model::{BLACK, WHITE};
    use crate::core::random::Random;

    /// A point's sum by walking its arms on the board, without strips, tables or vectors.
    fn plain_sum(board: &Board, point: Point) -> Row {
        let mut sum = NETWORK.point_bias;
        for (side, (dx, dy)) in [BLACK, WHITE]
            .into_iter()
            .flat_map(|s| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|d| (s, d)))
        {
            let arm = |sign: isize| {
                let step = |n: isize| {
                    Point::new(
                        point.x().wrapping_add_signed(n * sign * dx),
                        point.y().wrapping_add_signed(n * sign * dy),
                    )
                };
                let open = (1..=5)
                    .map_while(step)
                    .take_while(|&p| board.contains(p) && board.get(p) != Some(side.opponent()));
                open.collect::<Vec<_>>()
                    .iter()
                    .rev()
                    .fold(1, |code, &p| code << 1 | usize::from(board.get(p).is_some()))
            };
            let row = NETWORK.patterns[arm(-1) * 64 + arm(1)];
            (0..LANES)
                .for_each(|lane| sum.0[(lane + side.index() * CHANNELS) % LANES] += row.0[lane]);
        }
        sum
    }

    #[test]
    fn stone_by_stone_equals_a_plain_scan() {
        let mut random = Random::new(6);
        for size in [6, 11, 19] {
            let mut board = Board::new(size).unwrap();
            let mut evaluator = Evaluator::new(&board);
            for _ in 0..150 {
                let empty: Vec<Point> = board.empty_points().collect();
                if random.below(4) == 0 || board.status().is_over() {
                    board.undo_turn();
                } else {
                    for _ in 0..=random.below(3) {
                        let _ = board.place(empty[random.below(empty.len())]);
                    }
                }
                let mut pooled = [0; LANES];
                let mut stones: Vec<_> =
                    board.empty_points().map(|point| Rated { point, logit: 0 }).collect();
                evaluator.rate(&board, &mut stones);
                for stone in &stones {
                    let sum = plain_sum(&board, stone.point);
                    assert_eq!(evaluator.accumulator.sums[stone.point.index()], sum);
                    (0..LANES).for_each(|lane| pooled[lane] += i32::from(clipped(&sum).0[lane]));
                }
                // Outside the dispatched functions, the layers compile to the portable path.
                let expected = NETWORK.evaluate(&pooled, board.mover().index());
                assert_eq!(evaluator.evaluate(&board), expected);
                assert_eq!(Evaluator::new(&board).evaluate(&board), expected);
            }
        }
    }
}
