//! A training example: a position at the start of a turn, with its labels from self-play.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use gridplay::connect6::{Board, Point};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    size: u8,
    stones: Box<[Stone]>,
    /// The labels from a search. `None` if the side to move has a win by double threats, which is then
    /// the only label.
    pub findings: Option<Findings>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The expected result of the side to move, from 0 to 1.
    pub value: f32,
    /// Whether the position follows a turn that the search did not choose, and so lies off the
    /// game's main line. Such a position is labelled by one short search.
    pub is_branch: bool,
    /// Whether the opponent would have a win by double threats, were it to move.
    pub is_in_danger: bool,
    /// The two stones that the search chose, as the policy's target, or `None` if every turn loses.
    /// A stone's flag is set if the opponent threatens a win by double threats, and still does once
    /// that stone alone is placed.
    pub choice: Option<[(Stone, bool); 2]>,
}

/// A point as its column and row, which keeps the files of examples small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stone(u8, u8);

impl From<Point> for Stone {
    fn from(point: Point) -> Self {
        Self(point.x() as u8, point.y() as u8)
    }
}

impl Stone {
    pub fn point(self) -> Result<Point> {
        Point::new(self.0.into(), self.1.into()).context("a stone is off the board")
    }
}

impl Example {
    pub fn new(board: &Board, findings: Option<Findings>) -> Self {
        let stones = board.stones().iter().map(|&point| point.into()).collect();
        Self { size: board.size() as u8, stones, findings }
    }

    pub fn board(&self) -> Result<Board> {
        // Copying an empty board is much faster than building one.
        static EMPTY: LazyLock<Vec<Option<Board>>> =
            LazyLock::new(|| (0..=19).map(|size| Board::new(size).ok()).collect());
        let empty = EMPTY.get(usize::from(self.size)).cloned().flatten();
        let mut board = empty.context("no board has that size")?;
        for stone in &self.stones {
            board.place(stone.point()?)?;
        }
        Ok(board)
    }
}
