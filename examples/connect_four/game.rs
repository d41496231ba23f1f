//! Connect Four: drop discs into seven columns of six, and line up four.

use std::fmt;

use gridplay::{Game, Player, Rules, Score, Status};

const COLUMNS: u8 = 7;
const ROWS: u8 = 6;
/// The spare bit above each column keeps lines from wrapping into the next.
const STRIDE: u8 = ROWS + 1;
const BOTTOM_ROW: u64 = ((1 << (COLUMNS * STRIDE)) - 1) / ((1 << STRIDE) - 1);
const ALL_CELLS: u64 = BOTTOM_ROW * ((1 << ROWS) - 1);
/// How far apart neighbours are: in a column, in a row and on the two diagonals.
const DIRECTIONS: [u8; 4] = [1, STRIDE, STRIDE - 1, STRIDE + 1];

pub struct ConnectFour;

/// A bit for each disc of each player, by columns from the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rack {
    discs: [u64; 2],
    pub to_move: Player,
}

impl Rack {
    pub const EMPTY: Self = Self { discs: [0; 2], to_move: Player::First };

    fn filled(&self) -> u64 {
        self.discs[0] | self.discs[1]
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
}

/// Scores each empty cell that would complete a four, and each disc in the middle column.
#[inline]
pub fn judge(rack: &Rack) -> Score {
    const MIDDLE_COLUMN: u64 = cell(3, ROWS) - cell(3, 0);
    let points = |discs: u64| {
        let threats = completing_cells(discs) & ALL_CELLS & !rack.filled();
        i64::from(4 * threats.count_ones() + (discs & MIDDLE_COLUMN).count_ones())
    };
    Score::new(points(rack.discs[0]) - points(rack.discs[1]))
}

fn completing_cells(discs: u64) -> u64 {
    DIRECTIONS.into_iter().fold(0, |cells, step| {
        let (behind, ahead) = (|n: u8| discs << (n * step), |n: u8| discs >> (n * step));
        let two_behind = behind(1) & behind(2) & (behind(3) | ahead(1));
        let two_ahead = ahead(1) & ahead(2) & (ahead(3) | behind(1));
        cells | two_behind | two_ahead
    })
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
