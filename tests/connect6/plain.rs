//! Connect6 by its definitions, with no tables: the oracle for the fast code.

use gridplay::connect6::{BLACK, Board, Point, Setup, Turn, WHITE};
use gridplay::{Player, Status};
use proptest::prelude::*;

use crate::exhaustive::Position;

pub fn points(text: &str) -> Vec<Point> {
    text.split_whitespace().map(|point| point.parse().unwrap()).collect()
}

pub fn turn(text: &str) -> Turn {
    text.parse().unwrap()
}

/// A full-size position with Black to move.
pub fn position(black: &str, white: &str) -> Board {
    Setup::new(19).stones(BLACK, points(black)).stones(WHITE, points(white)).build().unwrap()
}

pub fn game(stones: &str) -> Board {
    let mut board = Board::default();
    points(stones).into_iter().for_each(|point| board.place(point).unwrap());
    board
}

/// Random stones on a board of one of `sizes`, until `share` of it is full or the game ends.
pub fn random_game(
    sizes: std::ops::RangeInclusive<usize>,
    share: std::ops::Range<f64>,
) -> impl Strategy<Value = Board> {
    (sizes, share).prop_flat_map(|(size, share)| {
        let empty = Board::new(size).unwrap();
        Just(empty.empty_points().collect::<Vec<_>>()).prop_shuffle().prop_map(move |order| {
            let mut board = empty.clone();
            let count = (share * order.len() as f64).ceil() as usize;
            let _ = order.iter().take(count).try_for_each(|&point| board.place(point));
            board
        })
    })
}

/// As [`random_game`], but never over, and mostly without a six to be made at once.
pub fn open_game(
    sizes: std::ops::RangeInclusive<usize>,
    share: std::ops::Range<f64>,
) -> impl Strategy<Value = Board> {
    (random_game(sizes, share), 0..8).prop_map(|(mut board, die)| {
        let is_decided = |board: &Board| match board.status().to_move() {
            Some(mover) => die > 0 && !board.threats(mover).runs().is_empty(),
            None => true,
        };
        while is_decided(&board) {
            board.undo();
        }
        board
    })
}

#[derive(Clone)]
pub struct Plain {
    runs: Vec<[Point; 6]>,
    owners: [[Option<Player>; 19]; 19],
    pub empty: Vec<Point>,
}

impl Plain {
    pub fn new(board: &Board) -> Self {
        let size = board.size() as isize;
        let point = |x: isize, y: isize| {
            Point::new(x as usize, y as usize).filter(|&point| board.contains(point))
        };
        let mut runs = Vec::new();
        for (x, y) in (0..size).flat_map(|x| (0..size).map(move |y| (x, y))) {
            for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                let run: Vec<_> = (0..6).filter_map(|i| point(x + i * dx, y + i * dy)).collect();
                runs.extend(<[Point; 6]>::try_from(run));
            }
        }
        let mut owners = [[None; 19]; 19];
        for (side, turn) in board.turns() {
            turn.points().iter().for_each(|point| owners[point.y()][point.x()] = Some(side));
        }
        let all = (0..size * size).filter_map(|at| point(at % size, at / size));
        Self { runs, empty: all.filter(|p| owners[p.y()][p.x()].is_none()).collect(), owners }
    }

    fn at(&self, point: Point) -> Option<Player> {
        self.owners[point.y()][point.x()]
    }

    /// The empty points of each run with at least `stones` of `side` and none of the other.
    pub fn gaps(&self, side: Player, stones: usize) -> Vec<Vec<Point>> {
        let count =
            |run: &[Point; 6], side| run.iter().filter(|&&p| self.at(p) == Some(side)).count();
        let runs = self
            .runs
            .iter()
            .filter(|run| count(run, side) >= stones && count(run, side.opponent()) == 0);
        runs.map(|run| run.iter().copied().filter(|&p| self.at(p).is_none()).collect()).collect()
    }

    pub fn status(&self, stones: usize) -> Status {
        match [BLACK, WHITE].into_iter().find(|&side| !self.gaps(side, 6).is_empty()) {
            Some(winner) => Status::Won(winner),
            None if self.empty.is_empty() => Status::Draw,
            None => Status::Turn([BLACK, WHITE][stones.div_ceil(2) % 2]),
        }
    }

    pub fn line_score(&self, weights: [i32; 5]) -> i64 {
        let total = |side| {
            self.gaps(side, 1).iter().map(|gap| i64::from(weights[5 - gap.len()])).sum::<i64>()
        };
        total(BLACK) - total(WHITE)
    }

    /// Every turn of exactly `stones` stones.
    pub fn turns(&self, stones: usize) -> Vec<Turn> {
        let pairs = self.empty.iter().flat_map(|&a| self.empty.iter().map(move |&b| (a, b)));
        let wanted = pairs.filter(|(a, b)| if stones == 1 { a == b } else { a < b });
        wanted.map(|(a, b)| Turn::pair(a, b)).collect()
    }

    /// The turns of `stones` stones that leave `side` no threat.
    pub fn blocks(&self, side: Player, stones: usize) -> Vec<Turn> {
        let threats = self.gaps(side, 4);
        let blocks =
            |turn: &Turn| threats.iter().all(|gap| gap.iter().any(|p| turn.points().contains(p)));
        self.turns(stones).into_iter().filter(blocks).collect()
    }

    pub fn can_make_six(&self, side: Player, due: usize) -> bool {
        !self.gaps(side, 6 - due).is_empty()
    }

    /// The same position as bit masks, with `mover` to move. The board must be 11x11 at most.
    pub fn masks(&self, mover: Player) -> Position {
        let mask = |points: &mut dyn Iterator<Item = &Point>| {
            points.map(|p| 1 << (11 * p.y() + p.x())).sum()
        };
        let gaps = |side| self.gaps(side, 0).iter().map(|gap| mask(&mut gap.iter())).collect();
        Position {
            own: gaps(mover),
            other: gaps(mover.opponent()),
            empty: mask(&mut self.empty.iter()),
        }
    }
}
