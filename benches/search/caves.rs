//! A square map on which entering a cell costs 1 to 9, to be crossed from corner to corner.

use gridplay::{Puzzle, Rules};

const SIDE: u16 = 500;

pub struct Caves;

pub type Cell = (u16, u16);

#[inline]
pub fn neighbours((x, y): Cell) -> impl Iterator<Item = Cell> {
    let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
    around.into_iter().filter(|&(x, y)| x < SIDE && y < SIDE)
}

/// The steps that are left, each of which costs at least 1.
#[inline]
pub fn steps_left(&(x, y): &Cell) -> u64 {
    (2 * (SIDE - 1) - x - y).into()
}

impl Rules for Caves {
    type State = Cell;
    type Move = Cell;

    #[inline]
    fn moves(&self, &cell: &Cell, out: &mut Vec<Cell>) {
        out.extend(neighbours(cell));
    }

    #[inline]
    fn apply(&self, cell: &mut Cell, to: Cell) {
        *cell = to;
    }

    #[inline]
    fn cost_of_move(&self, _: &Cell, (x, y): Cell) -> u64 {
        let noise = (u64::from(x) << 16 | u64::from(y)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        1 + (noise.wrapping_mul(noise) >> 32) % 9
    }
}

impl Puzzle for Caves {
    #[inline]
    fn is_solved(&self, cell: &Cell) -> bool {
        steps_left(cell) == 0
    }
}
