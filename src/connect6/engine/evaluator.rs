//! Judges positions and stones by the line patterns of the empty points, kept stone by stone.

use std::sync::LazyLock;

use super::patterns::{PATTERNS, REACH, Strip, runs_by_stones};
use super::picker::{BIT, Rated};
use crate::Player;
use crate::connect6::board::Board;
use crate::connect6::lines::{LINES, Lines, bits, crossings, point_at};
use crate::connect6::point::{POINTS, Point};

/// What a run with 0 to 5 stones adds to each of its empty points.
const LADDER: [i32; 6] = [0, 2, 10, 30, 40, 40];

static WORTH: LazyLock<Vec<i32>> = LazyLock::new(|| {
    let worth = |pattern| {
        runs_by_stones(pattern).iter().zip(LADDER).map(|(&runs, w)| i32::from(runs) * w).sum()
    };
    (0..PATTERNS).map(worth).collect()
});

#[derive(Clone, Debug)]
pub(super) struct Evaluator {
    strips: [Strip; LINES],
    worth: [[i32; 2]; POINTS],
    totals: [i32; 2],
    stones: Vec<(Point, Player)>,
    root: usize,
    lines: Lines,
}

impl Evaluator {
    pub(super) fn new(board: &Board) -> Self {
        let mut evaluator = Self {
            strips: [Strip::WALL; LINES],
            worth: [[0; 2]; POINTS],
            totals: [0; 2],
            stones: Vec::new(),
            root: board.stones().len(),
            lines: Lines::new(board.size()),
        };
        let points = (0..POINTS).map(Point::from_index).filter(|&point| board.contains(point));
        for crossing in points.clone().flat_map(crossings) {
            let strip = &mut evaluator.strips[crossing.line()];
            *strip = strip.cleared(crossing.place());
        }
        for (point, player) in points.filter_map(|point| Some((point, board.at(point)?))) {
            evaluator.toggle(point, player);
        }
        evaluator
    }

    /// The value for the side to move, who has two stones to place.
    pub(super) fn value(&mut self, board: &Board) -> i32 {
        self.follow(board);
        let mover = board.mover();
        (self.totals[mover.index()] * 3 - self.totals[mover.opponent().index()] * 2) / 8
    }

    /// Rates each of `stones` as the next.
    pub(super) fn rate(&mut self, board: &Board, stones: &mut [Rated]) {
        self.follow(board);
        let mover = board.mover();
        for stone in stones {
            let worth = self.worth[stone.point.index()];
            let sum = 5 * worth[mover.index()] + 4 * worth[mover.opponent().index()] + 16;
            let whole = sum.ilog2() as i32;
            stone.logit = 3 * (whole * BIT + (sum * BIT >> whole) - BIT);
        }
    }

    fn follow(&mut self, board: &Board) {
        let wanted = &board.stones()[self.root..];
        let shared = self.stones.iter().zip(wanted).take_while(|(a, b)| a.0 == **b).count();
        while self.stones.len() > shared {
            if let Some((point, player)) = self.stones.pop() {
                self.toggle(point, player);
            }
        }
        for &point in &wanted[shared..] {
            let player = board.at(point).unwrap_or(Player::First);
            self.toggle(point, player);
            self.stones.push((point, player));
        }
    }

    fn toggle(&mut self, point: Point, player: Player) {
        let is_new = self.lines.is_empty(point);
        if is_new {
            self.lines.put(point, player)
        } else {
            self.lines.take(point, player)
        }
        for side in 0..2 {
            self.totals[side] += self.worth[point.index()][side] * if is_new { -1 } else { 1 };
        }
        let table = &WORTH[..PATTERNS];
        for crossing in crossings(point) {
            let (line, place) = (crossing.line(), crossing.place());
            let old = self.strips[line];
            let new =
                if is_new { old.with_stone(place, player.index()) } else { old.cleared(place) };
            self.strips[line] = new;
            for near in bits(self.lines.line(line).empty() & (0x7df_u32 << place >> REACH)) {
                let worth = &mut self.worth[point_at(line, near).index()];
                for side in 0..2 {
                    let change = table[new.patterns(near)[side]] - table[old.patterns(near)[side]];
                    worth[side] += change;
                    self.totals[side] += change;
                }
            }
        }
    }
}
