//! Evaluates the positions of one search, and rates their stones.
//!
//! The value comes from the features of all points and segments together. A stone's logit comes
//! from those of its own point, and of the segments through it.

use std::hint::black_box;
use std::sync::Arc;

use multiversion::multiversion;

use super::accumulator::{self, Accumulator, Change};
use super::architecture::{FEATURE_ONE, LANES, MAX_SEGMENT_FEATURE, RUN_DIVISOR};
use super::network::{Evaluation, NETWORK, Network, UNIT_ONE};
use super::row::Row;
use super::segments::Segment;
use crate::connect6::model::{BLACK, Board, POINTS, Point, WHITE, player_on};

/// The difference in logits, or in costs, that halves a probability.
pub(crate) const BIT: i32 = 16;

/// A stone, with the logarithm of its probability up to a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rated {
    pub(crate) point: Point,
    pub(crate) logit: i32,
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
    /// Room for the segments of a position, with their features.
    segments: Vec<(Segment, Row)>,
}

impl Evaluator {
    pub(crate) fn new(board: &Board) -> Self {
        Self::with_network(board, &NETWORK)
    }

    pub(crate) fn with_network(board: &Board, network: &Arc<Network>) -> Self {
        Self {
            network: Arc::clone(network),
            accumulator: Accumulator::new(network, board),
            root: (board.stones().len(), board.phase()),
            changes: Vec::new(),
            placed: 0,
            segments: Vec::new(),
        }
    }

    /// The evaluation for the side to move, as if it had two stones to place.
    pub(crate) fn evaluate(&mut self, board: &Board) -> Evaluation {
        self.catch_up(board);
        evaluate(&self.network, &self.accumulator, board)
    }

    /// Rates each of `stones` as the next.
    pub(crate) fn rate(&mut self, board: &Board, stones: &mut [Rated]) {
        self.catch_up(board);
        rate(self, board, stones);
    }

    fn catch_up(&mut self, board: &Board) {
        let wanted = &board.stones()[self.root.0..];
        let placed = self.changes[..self.placed].iter().map(|change| &change.stone);
        let shared = placed.zip(wanted).take_while(|(a, b)| a == b).count();
        for change in self.changes[shared..self.placed].iter().rev() {
            accumulator::undo(&mut self.accumulator, change);
        }
        if self.changes.len() < wanted.len() {
            self.changes.resize(wanted.len(), Change::NONE);
        }
        for (index, &stone) in wanted.iter().enumerate().skip(shared) {
            let (side, change) = (player_on(self.root.1 + index).index(), &mut self.changes[index]);
            accumulator::place(&self.network, &mut self.accumulator, stone, side, change);
        }
        self.placed = wanted.len();
    }
}

/// The hidden units for `stone` (0 or 1) of the turn. Each segment is shown to `visit` on the way.
#[inline(always)]
fn hidden(
    network: &Network,
    accumulator: &Accumulator,
    board: &Board,
    stone: usize,
    mut visit: impl FnMut(Segment, Row),
) -> Row {
    let mut pooled = [0; LANES];
    for owner in [BLACK, WHITE] {
        for segment in Segment::all(board, owner) {
            let features = segment_features(network, accumulator, segment);
            features.add_to(&mut pooled);
            visit(segment, features);
        }
    }
    network.hidden([&accumulator.pooled, &pooled], board.mover().index(), stone)
}

/// Message passing: each run of `segment` adds the features of its gaps.
#[inline(always)]
fn segment_features(network: &Network, accumulator: &Accumulator, segment: Segment) -> Row {
    let mut sum = Row::ZERO;
    for (point, runs) in segment.gaps() {
        let features = accumulator.features(point);
        sum = Row::from_fn(|lane| sum.0[lane] + runs * features.0[lane]);
    }
    let bias = network.segment_bias(segment.kind).for_side(segment.owner.index());
    Row::from_fn(|lane| (sum.0[lane] >> RUN_DIVISOR.ilog2()) + bias.0[lane])
        .clipped(MAX_SEGMENT_FEATURE)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn evaluate(network: &Network, accumulator: &Accumulator, board: &Board) -> Evaluation {
    network.evaluate(&hidden(network, accumulator, board, 0, |_, _| {}))
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn rate(evaluator: &mut Evaluator, board: &Board, stones: &mut [Rated]) {
    /// The network's logits are natural logarithms.
    const PER_COST: i32 = (std::f64::consts::LN_2 * (FEATURE_ONE * UNIT_ONE / BIT) as f64) as i32;
    let Evaluator { network, accumulator, segments, .. } = evaluator;
    let (mover, stone) = (board.mover().index(), board.phase() % 2);
    segments.clear();
    let keep = |segment: Segment, features: Row| segments.push((segment, features));
    let hidden = hidden(network, accumulator, board, stone, keep);
    let [of_points, of_segments] = &network.policy_weights(&hidden, mover, stone);

    // Without `black_box`, the compiler widens the weights before each loop and packs them again in it.
    let mut from_segments = [0_i32; POINTS];
    for (segment, features) in segments.iter() {
        let per_run = features.dot(black_box(of_segments)) / i32::from(RUN_DIVISOR);
        for (point, runs) in segment.gaps() {
            let sum = &mut from_segments[point.index()];
            *sum = sum.wrapping_add(per_run.wrapping_mul(runs.into()));
        }
    }
    for Rated { point, logit } in stones {
        let own = accumulator.features(*point).dot(black_box(of_points));
        *logit = own.wrapping_add(from_segments[point.index()]) / PER_COST;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::connect6::engine::nnue::architecture::{CHANNELS, MAX_FEATURE};
    use crate::core::random::Random;

    /// A point's sum by walking its arms on the board, without strips, tables or vectors.
    fn plain_sum(board: &Board, point: Point) -> Row {
        let mut sum = NETWORK.point_bias();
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
                let evaluation = evaluator.evaluate(&board);
                for point in board.empty_points() {
                    let features = plain_sum(&board, point).clipped(MAX_FEATURE);
                    assert_eq!(evaluator.accumulator.features(point), features);
                    (0..LANES).for_each(|lane| pooled[lane] += i32::from(features.0[lane]));
                }
                assert_eq!(evaluator.accumulator.pooled, pooled);
                // Outside the dispatched functions, the layers compile to the portable path.
                let hidden = hidden(&NETWORK, &evaluator.accumulator, &board, 0, |_, _| {});
                assert_eq!(evaluation, NETWORK.evaluate(&hidden));
                assert_eq!(evaluation, Evaluator::new(&board).evaluate(&board));
            }
        }
    }
}
