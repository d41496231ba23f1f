//! Sets up arbitrary positions, and defines the `serde` form of a board.

use super::board::Board;
use super::lines::{Lines, RUN};
use super::point::{Point, SIDE};
use super::{BLACK, WHITE};
use crate::Player;

/// Builds a position that need not have come from a game, such as a problem.
///
/// ```
/// use gridplay::Status;
/// use gridplay::connect6::{BLACK, Setup, WHITE};
///
/// let board = Setup::new(13)
///     .stones(BLACK, ["f6".parse()?, "g6".parse()?, "h6".parse()?])
///     .stones(WHITE, ["g7".parse()?])
///     .to_move(WHITE)
///     .build()?;
/// assert_eq!((board.status(), board.stones_due()), (Status::Turn(WHITE), 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Setup {
    size: usize,
    stones: [Vec<Point>; 2],
    to_move: Player,
    stones_due: Option<usize>,
}

impl Setup {
    /// An empty board of `size` by `size` points, with Black to move.
    pub const fn new(size: usize) -> Self {
        Self { size, stones: [Vec::new(), Vec::new()], to_move: BLACK, stones_due: None }
    }

    /// Adds stones of `player`.
    pub fn stones(mut self, player: Player, points: impl IntoIterator<Item = Point>) -> Self {
        self.stones[player.index()].extend(points);
        self
    }

    /// Sets the side to move.
    pub const fn to_move(mut self, player: Player) -> Self {
        self.to_move = player;
        self
    }

    /// Sets how many stones the side to move has left to place: by default 1 on an empty board,
    /// else 2.
    pub const fn stones_due(mut self, stones: usize) -> Self {
        self.stones_due = Some(stones);
        self
    }

    /// Builds the board. If one side has six in a line, the game is already over.
    ///
    /// # Errors
    ///
    /// If no board can hold the position; [`SetupError`] lists the causes.
    pub fn build(&self) -> Result<Board, SetupError> {
        let size = self.size;
        if !(RUN..=SIDE).contains(&size) {
            return Err(SetupError::Size(size));
        }
        let mut lines = Lines::new(size);
        for player in [BLACK, WHITE] {
            for &point in &self.stones[player.index()] {
                match lines.owner(point) {
                    Some(_) => return Err(SetupError::Twice(point)),
                    None if lines.is_empty(point) => lines.put(point, player),
                    None => return Err(SetupError::OffBoard { point, size }),
                }
            }
        }
        if lines.has_six(BLACK) && lines.has_six(WHITE) {
            return Err(SetupError::TwoWinners);
        }
        let is_empty = self.stones.iter().all(Vec::is_empty);
        let next_turn_phase = 2 * self.to_move.index() + 2;
        match self.stones_due.unwrap_or(if is_empty { 1 } else { 2 }) {
            due @ (1 | 2) => Ok(Board::starting_from(size, lines, next_turn_phase - due)),
            due => Err(SetupError::StonesDue(due)),
        }
    }
}

impl Board {
    /// The position before the first played stone, as a [`Setup`].
    pub(crate) fn start(&self) -> Setup {
        let board = self.rewound();
        let stones_of = |side: Player| {
            board.occupied().filter_map(|(point, owner)| (owner == side).then_some(point)).collect()
        };
        Setup {
            size: board.size(),
            stones: [BLACK, WHITE].map(stones_of),
            to_move: board.mover(),
            stones_due: Some(2 - board.phase() % 2),
        }
    }

    /// Whether the game began from a custom position, instead of the standard start: an empty
    /// board, with Black to place one stone.
    pub(crate) fn is_set_up(&self) -> bool {
        self.start() != Setup::new(self.size()).stones_due(1)
    }
}

/// Why a board size or a set-up position is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The size is not from 6 to 19.
    #[error("a board has 6 to 19 points a side, not {0}")]
    Size(usize),
    /// A stone is not on a board of this size.
    #[error("{point} is off the {size}x{size} board")]
    OffBoard {
        /// The point that is off the board.
        point: Point,
        /// The size of the board.
        size: usize,
    },
    /// A point is given two stones.
    #[error("{0} is given two stones")]
    Twice(Point),
    /// The number of stones that the side to move has left to place is not 1 or 2.
    #[error("1 or 2 stones can be due, not {0}")]
    StonesDue(usize),
    /// Both sides have six in a line.
    #[error("both sides have six in a line")]
    TwoWinners,
}

#[cfg(feature = "serde")]
mod stored {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Board, Player, Point, Setup};

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct StoredBoard {
        size: usize,
        #[serde(default)]
        setup: Option<StoredSetup>,
        stones: Vec<Point>,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct StoredSetup {
        black: Vec<Point>,
        white: Vec<Point>,
        to_move: Player,
        stones_due: Option<usize>,
    }

    impl Serialize for Board {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Setup { size, stones: [black, white], to_move, stones_due } = self.start();
            let setup =
                self.is_set_up().then_some(StoredSetup { black, white, to_move, stones_due });
            StoredBoard { size, setup, stones: self.stones().to_vec() }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Board {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let stored = StoredBoard::deserialize(deserializer)?;
            let mut start = Setup::new(stored.size);
            if let Some(StoredSetup { black, white, to_move, stones_due }) = stored.setup {
                start = Setup { stones: [black, white], to_move, stones_due, ..start };
            }
            let mut board = start.build().map_err(D::Error::custom)?;
            for (number, point) in (1_usize..).zip(stored.stones) {
                board.place(point).map_err(|e| D::Error::custom(format!("stone {number}: {e}")))?;
            }
            Ok(board)
        }
    }
}
