//! Othello: outflank the opponent's discs to turn them over, and end with the most.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::str::FromStr;

use gridplay::{Game, Player, Rules, Score, Status};

const CELLS: u32 = 64;
const CORNERS: u64 = 0x8100_0000_0000_0081;
/// A disc in the first or last column cannot be outflanked along a row or a diagonal. Leaving those
/// out keeps a line from wrapping into the next row.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;
/// How far apart neighbours are along each kind of line, and the discs that can be outflanked there.
const LINES: [(u32, u64); 4] =
    [(1, INNER_COLUMNS), (7, INNER_COLUMNS), (8, u64::MAX), (9, INNER_COLUMNS)];

/// The move of a player who has no other.
pub const PASS: u8 = CELLS as u8;

pub struct Othello;

/// A bit for each cell, by rows. X is the first player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The discs of the side to move.
    own: u64,
    other: u64,
    pub to_move: Player,
}

/// The unbroken runs of `discs` that start next to one of `from`: towards higher cells, and towards
/// lower ones.
#[inline]
fn runs(from: u64, discs: u64, step: u32) -> (u64, u64) {
    let pairs = discs & discs << step;
    let (mut up, mut down) = (discs & from << step, discs & from >> step);
    up |= discs & up << step;
    down |= discs & down >> step;
    // A run has six discs at most, so two steps of two complete it.
    for _ in 0..2 {
        up |= pairs & up << (2 * step);
        down |= pairs >> step & down >> (2 * step);
    }
    (up, down)
}

/// The empty cells from which `own` outflanks a disc.
#[inline]
fn playable_cells(own: u64, other: u64) -> u64 {
    let beyond_runs = LINES.into_iter().fold(0, |cells, (step, inner)| {
        let (up, down) = runs(own, other & inner, step);
        cells | up << step | down >> step
    });
    beyond_runs & !(own | other)
}

impl Rules for Othello {
    type State = Board;
    /// A cell from 0 to 63, or [`PASS`].
    type Move = u8;

    #[inline]
    fn moves(&self, board: &Board, out: &mut Vec<u8>) {
        let mut cells = playable_cells(board.own, board.other);
        if cells == 0 && playable_cells(board.other, board.own) != 0 {
            out.push(PASS);
        }
        while cells != 0 {
            out.push(cells.trailing_zeros() as u8);
            cells &= cells - 1;
        }
    }

    #[inline]
    fn apply(&self, board: &mut Board, cell: u8) {
        let Board { own, other, to_move } = *board;
        let disc = 1_u64.checked_shl(cell.into()).unwrap_or(0);
        let turned = LINES.into_iter().fold(0, |turned, (step, inner)| {
            let (up, down) = runs(disc, other & inner, step);
            let if_outflanked = |run: u64, end: u64| if end & own != 0 { run } else { 0 };
            turned | if_outflanked(up, up << step) | if_outflanked(down, down >> step)
        });
        *board =
            Board { own: other ^ turned, other: own | turned | disc, to_move: to_move.opponent() };
    }
}

impl Game for Othello {
    #[inline]
    fn status(&self, &Board { own, other, to_move }: &Board) -> Status {
        if playable_cells(own, other) != 0 || playable_cells(other, own) != 0 {
            return Status::Turn(to_move);
        }
        match own.count_ones().cmp(&other.count_ones()) {
            Ordering::Greater => Status::Won(to_move),
            Ordering::Less => Status::Won(to_move.opponent()),
            Ordering::Equal => Status::Draw,
        }
    }

    /// The empty cells go to the winner.
    #[inline]
    fn margin(&self, board: &Board) -> Option<u32> {
        Some(CELLS - 2 * board.own.count_ones().min(board.other.count_ones()))
    }

    #[inline]
    fn score_bounds(&self, _: &Board) -> RangeInclusive<Score> {
        Score::LOSS.with_margin(CELLS)..=Score::WIN.with_margin(CELLS)
    }

    /// Fastest first: a move that leaves few replies, and no corner, has a small tree and is often best.
    #[inline]
    fn move_priority(&self, board: &Board, cell: u8) -> i32 {
        let mut next = *board;
        self.apply(&mut next, cell);
        let replies = playable_cells(next.own, next.other);
        -((replies.count_ones() + (replies & CORNERS).count_ones()) as i32)
    }
}

/// Reads 64 cells by rows as `X`, `O` or `-`, a space, and the side to move.
impl FromStr for Board {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let (cells, to_move, own, other) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [cells, "X"] => (cells, Player::First, b'X', b'O'),
            [cells, "O"] => (cells, Player::Second, b'O', b'X'),
            _ => return Err("expected the cells, a space, and X or O for the side to move"),
        };
        if cells.len() != CELLS as usize || cells.contains(|cell| !"XO-".contains(cell)) {
            return Err("expected 64 cells, each X, O or -");
        }
        let discs =
            |side| cells.bytes().rev().fold(0, |bits, cell| bits << 1 | u64::from(cell == side));
        Ok(Self { own: discs(own), other: discs(other), to_move })
    }
}
