//! Runs the network on the positions of one search: their values, and the policy for their stones.
//!
//! The value comes from the features of all points and segments together. A stone's logit comes
//! from those of its own point, and of the segments through it.

use std::hint::black_box;
use std::sync::Arc;

use multiversion::multiversion;

use super::accumulator::{self, Accumulator, Change};
use super::architecture::{FEATURE_ONE, LANES, MAX_SEGMENT_FEATURE, RUN_DIVISOR};
use super::layer::UNIT_ONE;
use super::network::{Evaluation, NETWORK, Network};
use super::row::Row;
use super::segments::Segment;
use crate::connect6::model::{BLACK, Board, POINTS, Point, WHITE, player_on};

/// The fixed-point scale of log-probabilities: this many units are one bit, a factor of 2 in
/// probability. Policy logits, move costs and search depths all use it.
pub(crate) const BIT: i32 = 16;

/// A stone with its policy logit, in fixed point: adding [`BIT`] makes the stone twice as likely.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rated {
    pub(crate) point: Point,
    pub(crate) logit: i32,
}

/// The network's state for one board in a search. The accumulator is updated lazily, only when a
/// position is evaluated.
#[derive(Clone, Debug)]
pub(crate) struct Nnue {
    network: Arc<Network>,
    accumulator: Box<Accumulator>,
    /// The length of the board's history at the root of the search.
    root_stones: usize,
    /// The index of the root position's next stone in the cycle Black, Black, White, White. It
    /// gives the colours of the later stones.
    root_phase: usize,
    /// The first `placed` entries are the undo records of the stones placed since the root. The
    /// rest are stale, and are kept for reuse.
    changes: Vec<Change>,
    placed: usize,
    /// The cache key of `segments` and `hidden`: the board's hash, and which stone of the turn (0
    /// or 1) is next. They are cached because an inner node needs them for both its value and its
    /// policy.
    cached: Option<(u64, usize)>,
    segments: Vec<(Segment, Row)>,
    hidden: Row,
}

impl Nnue {
    pub(crate) fn new(board: &Board) -> Self {
        Self::with_network(board, &NETWORK)
    }

    pub(crate) fn with_network(board: &Board, network: &Arc<Network>) -> Self {
        Self {
            network: Arc::clone(network),
            accumulator: Accumulator::new(network, board),
            root_stones: board.stones().len(),
            root_phase: board.phase(),
            changes: Vec::new(),
            placed: 0,
            cached: None,
            segments: Vec::new(),
            hidden: Row::ZERO,
        }
    }

    /// The evaluation for the side to move, as if it had two stones to place.
    pub(crate) fn evaluate(&mut self, board: &Board) -> Evaluation {
        self.catch_up(board);
        evaluate(self, board)
    }

    /// Sets the logit of each of `stones` as the next stone to place.
    pub(crate) fn rate(&mut self, board: &Board, stones: &mut [Rated]) {
        self.catch_up(board);
        rate(self, board, stones);
    }

    /// Undoes and places stones in the accumulator until it matches `board`.
    fn catch_up(&mut self, board: &Board) {
        let wanted = &board.stones()[self.root_stones..];
        let placed = self.changes[..self.placed].iter().map(|change| &change.stone);
        let shared = placed.zip(wanted).take_while(|(a, b)| a == b).count();
        for change in self.changes[shared..self.placed].iter().rev() {
            accumulator::undo(&mut self.accumulator, change);
        }
        if self.changes.len() < wanted.len() {
            self.changes.resize(wanted.len(), Change::NONE);
        }
        for (index, &stone) in wanted.iter().enumerate().skip(shared) {
            let side = player_on(self.root_phase + index).index();
            let change = &mut self.changes[index];
            accumulator::place(&self.network, &mut self.accumulator, stone, side, change);
        }
        self.placed = wanted.len();
    }

    /// Computes the features of the segments, and the hidden units for `stone` (0 or 1) of the turn.
    #[inline(always)]
    fn compute_hidden(&mut self, board: &Board, stone: usize) {
        if self.cached.replace((board.key(), stone)) == self.cached {
            return;
        }
        self.segments.clear();
        let mut pooled = [0; LANES];
        for owner in [BLACK, WHITE] {
            for segment in Segment::all(board, owner) {
                let features = segment_features(&self.network, &self.accumulator, segment);
                features.add_to(&mut pooled);
                self.segments.push((segment, features));
            }
        }
        let pooled = [&self.accumulator.pooled, &pooled];
        self.hidden = self.network.hidden(pooled, board.mover().index(), stone);
    }
}

/// Message passing from points to a segment: sums the features of its empty points, each weighted
/// by the number of the segment's six-point windows that hold the point.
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
fn evaluate(nnue: &mut Nnue, board: &Board) -> Evaluation {
    nnue.compute_hidden(board, 0);
    nnue.network.evaluate(&nnue.hidden)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn rate(nnue: &mut Nnue, board: &Board, stones: &mut [Rated]) {
    /// Dividing by this converts a logit from the network's fixed-point nats to units of 1/[`BIT`]
    /// of a bit.
    const PER_COST: i32 = (std::f64::consts::LN_2 * (FEATURE_ONE * UNIT_ONE / BIT) as f64) as i32;
    let stone = board.phase() % 2;
    nnue.compute_hidden(board, stone);
    let Nnue { network, accumulator, segments, hidden, .. } = nnue;
    let [of_points, of_segments] = &network.policy_weights(hidden, board.mover().index(), stone);

    // `black_box` keeps the dot products on 16-bit multiply-adds. Without it, the compiler widens
    // the weights before each loop and packs them again inside.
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

    /// A point's accumulator row, found by walking its lines on the board without look-up tables.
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
            let row = NETWORK.pattern_row(arm(-1) * 64 + arm(1));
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
            let mut nnue = Nnue::new(&board);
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
                let evaluation = nnue.evaluate(&board);
                for point in board.empty_points() {
                    let features = plain_sum(&board, point).clipped(MAX_FEATURE);
                    assert_eq!(nnue.accumulator.features(point), features);
                    (0..LANES).for_each(|lane| pooled[lane] += i32::from(features.0[lane]));
                }
                assert_eq!(nnue.accumulator.pooled, pooled);
                // Called outside the `multiversion` functions, the layers compile to portable code,
                // so this checks the vectorised result against it.
                nnue.cached = None;
                nnue.compute_hidden(&board, 0);
                assert_eq!(evaluation, NETWORK.evaluate(&nnue.hidden));
                assert_eq!(evaluation, Nnue::new(&board).evaluate(&board));
            }
        }
    }
}
