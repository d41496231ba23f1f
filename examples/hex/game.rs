//! Hex on 7x7: X links the top to the bottom, and O the left to the right.

use std::{fmt, iter};

use gridplay::{Game, Player, Rules, Status};

const SIDE: u8 = 7;
/// The spare bit after each row keeps neighbours from wrapping into the next.
const STRIDE: u8 = SIDE + 1;
const TOP: u64 = (1 << SIDE) - 1;
const LEFT: u64 = ((1 << (SIDE * STRIDE)) - 1) / ((1 << STRIDE) - 1);
const ALL_CELLS: u64 = TOP * LEFT;
/// The two edges of each player.
const EDGES: [[u64; 2]; 2] = [[TOP, TOP << (STRIDE * (SIDE - 1))], [LEFT, LEFT << (SIDE - 1)]];

pub struct Hex;

/// A bit for each stone of each player, by rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    stones: [u64; 2],
    status: Status,
}

impl Board {
    pub const EMPTY: Self = Self { stones: [0; 2], status: Status::Turn(Player::First) };
}

/// The number of a cell's bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u8);

/// The `stones` that are linked to `seed`, by flood fill.
fn group_of(seed: u64, stones: u64) -> u64 {
    let mut group = seed;
    loop {
        let before = group >> 1 | group >> SIDE | group >> STRIDE;
        let after = group << 1 | group << SIDE | group << STRIDE;
        let grown = (group | before | after) & stones;
        if grown == group {
            return group;
        }
        group = grown;
    }
}

impl Rules for Hex {
    type State = Board;
    type Move = Cell;

    #[inline]
    fn moves(&self, board: &Board, out: &mut Vec<Cell>) {
        if !board.status.is_over() {
            let mut empty = ALL_CELLS & !(board.stones[0] | board.stones[1]);
            let count = empty.count_ones() as usize;
            let take_lowest = || {
                let cell = Cell(empty.trailing_zeros() as u8);
                empty &= empty - 1;
                cell
            };
            out.extend(iter::repeat_with(take_lowest).take(count));
        }
    }

    #[inline]
    fn apply(&self, board: &mut Board, Cell(bit): Cell) {
        let Status::Turn(player) = board.status else { return };
        board.stones[player.index()] |= 1 << bit;
        let group = group_of(1 << bit, board.stones[player.index()]);
        let links = EDGES[player.index()].iter().all(|edge| group & edge != 0);
        board.status = if links { Status::Won(player) } else { Status::Turn(player.opponent()) };
    }
}

impl Game for Hex {
    #[inline]
    fn status(&self, board: &Board) -> Status {
        board.status
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0 % STRIDE), self.0 / STRIDE + 1)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  a b c d e f g")?;
        for row in 0..SIDE {
            write!(f, "{:>indent$}", row + 1, indent = usize::from(row) + 1)?;
            for bit in row * STRIDE..row * STRIDE + SIDE {
                f.write_str(match self.stones.map(|stones| stones >> bit & 1) {
                    [1, _] => " X",
                    [_, 1] => " O",
                    _ => " .",
                })?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
