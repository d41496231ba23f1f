//! The NNUE accumulator: the network's first layer, which is updated incrementally for each stone.
//!
//! Each empty point sums the embeddings of its eight line patterns, one for each of four lines and
//! two sides. A clipped ReLU of that sum gives the point's features.

use std::array;

use multiversion::multiversion;

use super::architecture::{LANES, MAX_FEATURE};
use super::network::Network;
use super::patterns::{REACH, Strips};
use super::row::Row;
use crate::connect6::model::lines::{LINES, bits, crossings, point_at};
use crate::connect6::model::{Board, POINTS, Point};

/// The most points whose line patterns one stone can change: five in each of eight directions.
const NEIGHBOURS: usize = 8 * REACH;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Accumulator {
    strips: Strips,
    empty: [u32; LINES],
    sums: [Row; POINTS],
    /// The features of all empty points, summed.
    pub(super) pooled: [i32; LANES],
}

/// The undo record of one stone: the old accumulator rows of the points that it changed.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub(super) stone: Point,
    pooled: [i32; LANES],
    count: usize,
    points: [Point; NEIGHBOURS],
    sums: [Row; NEIGHBOURS],
}

impl Change {
    pub(super) const NONE: Self = Self {
        stone: Point::from_index(0),
        pooled: [0; LANES],
        count: 0,
        points: [Point::from_index(0); NEIGHBOURS],
        sums: [Row::ZERO; NEIGHBOURS],
    };
}

impl Accumulator {
    pub(super) fn new(network: &Network, board: &Board) -> Box<Self> {
        let mut accumulator = Box::new(Self {
            strips: Strips::of(board),
            empty: array::from_fn(|line| board.lines().line(line).empty()),
            sums: [network.point_bias(); POINTS],
            pooled: [0; LANES],
        });
        add_patterns(network, &mut accumulator, board);
        accumulator
    }

    /// The features of an empty point.
    #[inline(always)]
    pub(super) fn features(&self, point: Point) -> Row {
        self.sums[point.index()].clipped(MAX_FEATURE)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn add_patterns(network: &Network, accumulator: &mut Accumulator, board: &Board) {
    for point in board.empty_points() {
        let mut sum = accumulator.sums[point.index()];
        for patterns in accumulator.strips.patterns(point) {
            sum = sum.plus(&network.line_row(patterns));
        }
        accumulator.sums[point.index()] = sum;
        sum.clipped(MAX_FEATURE).add_to(&mut accumulator.pooled);
    }
}

/// Places `stone` for `side`, and updates the accumulator row of each empty point within five steps
/// along a line: the embeddings of its old line patterns are subtracted, and those of the new ones
/// added. `change` records the old rows.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn place(
    network: &Network,
    accumulator: &mut Accumulator,
    stone: Point,
    side: usize,
    change: &mut Change,
) {
    let mut gain = Row::ZERO.minus(&accumulator.features(stone));
    let mut count = 0;
    for crossing in crossings(stone) {
        let line = crossing.line();
        let place = crossing.place();
        let old = accumulator.strips.0[line];
        let new = old.with_stone(place, side);
        accumulator.strips.0[line] = new;
        accumulator.empty[line] ^= 1 << place;
        for near in bits(accumulator.empty[line] & 0x7ff << place >> REACH) {
            let point = point_at(line, near);
            let sum = &mut accumulator.sums[point.index()];
            let before = *sum;
            change.points[count] = point;
            change.sums[count] = before;
            count += 1;

            let gained = network.line_row(new.patterns(near));
            let after = before.plus(&gained).minus(&network.line_row(old.patterns(near)));
            *sum = after;
            gain = gain.plus(&after.clipped(MAX_FEATURE)).minus(&before.clipped(MAX_FEATURE));
        }
    }
    change.stone = stone;
    change.count = count;
    change.pooled = accumulator.pooled;
    gain.add_to(&mut accumulator.pooled);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn undo(accumulator: &mut Accumulator, change: &Change) {
    for crossing in crossings(change.stone) {
        let line = crossing.line();
        let place = crossing.place();
        accumulator.strips.0[line] = accumulator.strips.0[line].cleared(place);
        accumulator.empty[line] ^= 1 << place;
    }
    for (point, sum) in change.points.iter().zip(&change.sums).take(change.count) {
        accumulator.sums[point.index()] = *sum;
    }
    accumulator.pooled = change.pooled;
}
