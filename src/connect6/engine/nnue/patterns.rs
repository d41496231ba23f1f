//! Line patterns: what an empty point sees along one line.
//!
//! From an empty point, a line runs out in two *arms*. As one side sees it, an arm is up to five
//! points long, and ends early at an enemy stone or the edge. An arm's code has a bit for each
//! point, the nearest lowest, which is set for an own stone. A leading 1 marks its length. A
//! *pattern* is the codes of the two arms, concatenated.

use std::array;

use crate::connect6::model::lines::{LINES, Line, crossings};
use crate::connect6::model::{BLACK, Board, Point, WHITE};

/// The most points that a line pattern covers on each side of its centre: one less than the six in
/// a row that win.
pub(super) const REACH: usize = 5;
/// The number of pattern codes: 64 for the points before the centre, times 64 for those after.
pub const PATTERNS: usize = 64 * 64;

const EMPTY: usize = 0;

/// A look-up table that encodes an *arm*: the five points on one side of an empty point, along a
/// line. It is indexed by the arm (0 before the point, 1 after), by the arm's ten bits in a
/// [`Strip`], and by the player. An entry is that arm's half of the pattern code, shifted into
/// place.
static ARMS: [[[u16; 2]; 1 << (2 * REACH)]; 2] = {
    let mut arms = [[[0; 2]; 1 << (2 * REACH)]; 2];
    let mut entry = 0;
    while entry < 4 << (2 * REACH) {
        let is_after = entry & 1;
        let side = entry >> 1 & 1;
        let places = entry >> 2;
        let mut length = 0;
        let mut stones = 0;
        while length < REACH {
            let place = if is_after == 1 { length } else { REACH - 1 - length };
            match places >> (2 * place) & 3 {
                EMPTY => {}
                stone if stone == side + 1 => stones |= 1 << length,
                _ => break,
            }
            length += 1;
        }
        arms[is_after][places][side] = (1 << length | stones) << (6 * (1 - is_after));
        entry += 1;
    }
    arms
};

/// One row, column or diagonal, packed at two bits a point (empty, Black, White, off the board),
/// with [`REACH`] points of margin at each end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strip(u64);

impl Strip {
    fn of(line: &Line) -> Self {
        let [low, high] = [WHITE, BLACK].map(|side| !((line.stones(side) | line.empty()) << REACH));
        Self(spread(low) | spread(high) << 1)
    }

    /// The line with the stone on `place` removed.
    #[inline]
    pub(super) const fn cleared(self, place: usize) -> Self {
        Self(self.0 & !(3 << (2 * (place + REACH))))
    }

    /// The line with a stone of `side`, 0 for Black and 1 for White, on the empty `place`.
    #[inline]
    pub(super) const fn with_stone(self, place: usize, side: usize) -> Self {
        Self(self.0 | (side as u64 + 1) << (2 * (place + REACH)))
    }

    /// The pattern codes of the points around index `place` of this line, as Black sees them and as
    /// White does.
    #[inline]
    pub(super) fn patterns(self, place: usize) -> [usize; 2] {
        let around = (self.0 >> (2 * place)) as usize;
        let before = ARMS[0][around & 1023];
        let after = ARMS[1][around >> (2 * REACH + 2) & 1023];
        [0, 1].map(|side| usize::from(before[side] | after[side]) % PATTERNS)
    }
}

/// Interleaves `bits` with zeros, as for a Morton code: bit `i` moves to position `2 * i`.
fn spread(bits: u32) -> u64 {
    let halve = |bits: u64, width: u32| (bits | bits << width) & (u64::MAX / ((1 << width) + 1));
    [16, 8, 4, 2, 1].into_iter().fold(bits.into(), halve)
}

/// All rows, columns and diagonals of a board, packed for looking up line patterns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strips(pub(super) [Strip; LINES]);

impl Strips {
    /// The lines of `board`.
    pub fn of(board: &Board) -> Self {
        Self(array::from_fn(|line| Strip::of(board.lines().line(line))))
    }

    /// The patterns of Black and White on each of the four lines through an empty point.
    #[inline(always)]
    pub fn patterns(&self, point: Point) -> impl Iterator<Item = [usize; 2]> {
        let on_lines = crossings(point).into_iter();
        on_lines.map(|crossing| self.0[crossing.line()].patterns(crossing.place()))
    }
}

/// A histogram of the six-point windows through the centre of the line `pattern` that hold no enemy
/// stone. Entry `n` counts the windows with `n` own stones.
pub fn runs_by_stones(pattern: usize) -> [u8; 6] {
    let mut runs = [0; 6];
    let (before, after) = (pattern / 64, pattern % 64);
    for length in 0..=REACH {
        let rest = REACH - length;
        if before >> length != 0 && after >> rest != 0 {
            let stones = (before % (1 << length)).count_ones() + (after % (1 << rest)).count_ones();
            runs[stones as usize] += 1;
        }
    }
    runs
}
