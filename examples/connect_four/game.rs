//! Connect Four: drop discs into seven columns of six, and line up four.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use gridplay::{Game, Player, Rules, Score, Status};

const COLUMNS: u8 = 7;
const ROWS: u8 = 6;
/// The spare bit above each column keeps lines from wrapping into the next.
const STRIDE: u8 = ROWS + 1;
pub const BOTTOM_ROW: u64 = ((1 << (COLUMNS * STRIDE)) - 1) / ((1 << STRIDE) - 1);
pub const ALL_CELLS: u64 = BOTTOM_ROW * ((1 << ROWS) - 1);
/// How far apart neighbours are: in a column, in a row and on the two diagonals.
const DIRECTIONS: [u8; 4] = [1, STRIDE, STRIDE - 1, STRIDE + 1];

pub struct ConnectFour;

/// A bit for each disc of each player, by columns from the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rack {
    pub discs: [u64; 2],
    pub to_move: Player,
}

impl Rack {
    pub const EMPTY: Self = Self { discs: [0; 2], to_move: Player::First };

    fn filled(&self) -> u64 {
        self.discs[0] | self.discs[1]
    }

    /// The lowest empty cell of each column. Adding a column's bottom bit carries up to it.
    fn playable(&self) -> u64 {
        (self.filled() + BOTTOM_ROW) & ALL_CELLS
    }

    /// How many empty cells would complete a four for `player`.
    #[inline]
    fn threats(&self, player: Player) -> u32 {
        (completing_cells(self.discs[player.index()]) & ALL_CELLS & !self.filled()).count_ones()
    }
}

const fn cell(column: u8, row: u8) -> u64 {
    1 << (column * STRIDE + row)
}

fn has_four(discs: u64) -> bool {
    DIRECTIONS.into_iter().any(|step| {
        let pairs = discs & (discs >> step);
        pairs & (pairs >> (2 * step)) != 0
    })
}

impl Rules for ConnectFour {
    type State = Rack;
    /// A column, from 0.
    type Move = u8;

    /// Central columns come first: they are most often best, and alpha-beta gains by that.
    #[inline]
    fn moves(&self, rack: &Rack, out: &mut Vec<u8>) {
        if !self.status(rack).is_over() {
            let has_room = |&column: &u8| rack.filled() & cell(column, ROWS - 1) == 0;
            out.extend([3, 2, 4, 1, 5, 0, 6].into_iter().filter(has_room));
        }
    }

    /// Adding a column's bottom bit carries up to its lowest empty cell.
    #[inline]
    fn apply(&self, rack: &mut Rack, column: u8) {
        let disc = (rack.filled() + cell(column, 0)) & !rack.filled();
        rack.discs[rack.to_move.index()] |= disc;
        rack.to_move = rack.to_move.opponent();
    }
}

impl Game for ConnectFour {
    #[inline]
    fn status(&self, rack: &Rack) -> Status {
        let moved_last = rack.to_move.opponent();
        if has_four(rack.discs[moved_last.index()]) {
            Status::Won(moved_last)
        } else if rack.filled() == ALL_CELLS {
            Status::Draw
        } else {
            Status::Turn(rack.to_move)
        }
    }

    /// A side that cannot win at once wins with its second disc at the soonest.
    #[inline]
    fn score_bounds(&self, rack: &Rack) -> RangeInclusive<Score> {
        if completing_cells(rack.discs[rack.to_move.index()]) & rack.playable() != 0 {
            return Score::win_in(1)..=Score::win_in(1);
        }
        Score::loss_in(2)..=Score::win_in(3)
    }

    /// Counts the empty cells that would complete a four after this move.
    #[inline]
    fn move_priority(&self, rack: &Rack, column: u8) -> i32 {
        let mut next = *rack;
        self.apply(&mut next, column);
        next.threats(rack.to_move) as i32
    }
}

/// Scores each empty cell that would complete a four, and each disc in the middle column.
#[inline]
pub fn judge(rack: &Rack) -> Score {
    const MIDDLE_COLUMN: u64 = cell(3, ROWS) - cell(3, 0);
    let points = |player: Player| {
        let in_the_middle = (rack.discs[player.index()] & MIDDLE_COLUMN).count_ones();
        i64::from(4 * rack.threats(player) + in_the_middle)
    };
    Score::new(points(Player::First) - points(Player::Second))
}

#[inline]
pub fn completing_cells(discs: u64) -> u64 {
    DIRECTIONS.into_iter().fold(0, |cells, step| {
        let (behind, ahead) = (|n: u8| discs << (n * step), |n: u8| discs >> (n * step));
        let two_behind = behind(1) & behind(2) & (behind(3) | ahead(1));
        let two_ahead = ahead(1) & ahead(2) & (ahead(3) | behind(1));
        cells | two_behind | two_ahead
    })
}

/// Reads the columns that were played, from 1 to 7.
impl FromStr for Rack {
    type Err = String;

    fn from_str(columns: &str) -> Result<Self, String> {
        let mut rack = Self::EMPTY;
        for (digit, number) in columns.chars().zip(1..) {
            let column = "1234567".find(digit).ok_or_else(|| format!("{digit:?} is no column"))?;
            let played = ConnectFour.try_apply(&mut rack, column as u8);
            played.map_err(|_| format!("move {number} is in a full column or a finished game"))?;
        }
        Ok(rack)
    }
}

impl fmt::Display for Rack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in (0..ROWS).rev() {
            for column in 0..COLUMNS {
                f.write_str(match self.discs.map(|discs| discs & cell(column, row) != 0) {
                    [true, _] => " X",
                    [_, true] => " O",
                    _ => " .",
                })?;
            }
            writeln!(f)?;
        }
        writeln!(f, " 0 1 2 3 4 5 6")
    }
}
