//! The 15-puzzle: slide the tiles of a 4x4 tray into order.

use std::fmt;

use gridplay::{Puzzle, Rules, Score, Scorer};

pub struct Fifteen;

/// Four bits a cell, by rows from the lowest bits. The gap is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tray(u64);

/// The tile in the cell `from` slides into the gap at `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    from: u8,
    to: u8,
}

impl Tray {
    pub const SOLVED: Self = Self::new([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0]);

    /// The numbers 0 to 15 in any order, by rows.
    pub const fn new(tiles: [u8; 16]) -> Self {
        let (mut bits, mut cell) = (0, 0);
        while cell < 16 {
            bits |= (tiles[cell] as u64) << (4 * cell);
            cell += 1;
        }
        Self(bits)
    }

    fn tile(self, cell: u8) -> u8 {
        (self.0 >> (4 * cell)) as u8 & 15
    }

    /// Subtracting one from every cell borrows first in the cell that holds 0.
    fn gap(self) -> u8 {
        const ONES: u64 = u64::MAX / 15;
        let borrowed = self.0.wrapping_sub(ONES) & !self.0 & (8 * ONES);
        borrowed.trailing_zeros() as u8 / 4
    }

    /// The slides that each tile would need if no other were in its way, all added up.
    pub fn distance(self) -> i64 {
        (0..16).map(|cell| distance_from_home(self.tile(cell), cell)).sum()
    }
}

fn distance_from_home(tile: u8, cell: u8) -> i64 {
    let Some(home) = tile.checked_sub(1) else { return 0 };
    ((home % 4).abs_diff(cell % 4) + (home / 4).abs_diff(cell / 4)).into()
}

impl Rules for Fifteen {
    type State = Tray;
    type Move = Slide;

    #[inline]
    fn moves(&self, tray: &Tray, out: &mut Vec<Slide>) {
        out.extend(slides(*tray));
    }

    #[inline]
    fn apply(&self, tray: &mut Tray, Slide { from, to }: Slide) {
        let tile = u64::from(tray.tile(from));
        tray.0 ^= tile << (4 * from) | tile << (4 * to);
    }
}

#[inline]
pub fn slides(tray: Tray) -> impl Iterator<Item = Slide> {
    let to = tray.gap();
    let (x, y) = (to % 4, to / 4);
    let neighbours = [(y > 0, -4), (x > 0, -1), (x < 3, 1), (y < 3, 4)];
    let slide = move |step| Slide { from: to.wrapping_add_signed(step), to };
    neighbours.into_iter().filter(|&(exists, _)| exists).map(move |(_, step)| slide(step))
}

impl Puzzle for Fifteen {
    #[inline]
    fn is_solved(&self, tray: &Tray) -> bool {
        *tray == Tray::SOLVED
    }
}

/// Scores a tray by its [`Tray::distance`], kept up to date slide by slide.
#[derive(Clone, Copy, Default)]
pub struct Nearness {
    distance: i64,
}

impl Scorer<Fifteen> for Nearness {
    fn score(&mut self, _: &Fifteen, _: &Tray) -> Score {
        Score::new(-self.distance)
    }

    fn reset(&mut self, _: &Fifteen, tray: &Tray) {
        self.distance = tray.distance();
    }

    fn enter(&mut self, _: &Fifteen, tray: &Tray, slide: Slide) {
        self.distance += added_distance(*tray, slide);
    }

    fn leave(&mut self, _: &Fifteen, tray: &Tray, slide: Slide) {
        self.distance -= added_distance(*tray, slide);
    }
}

fn added_distance(after: Tray, Slide { from, to }: Slide) -> i64 {
    let tile = after.tile(to);
    distance_from_home(tile, to) - distance_from_home(tile, from)
}

/// An arrow in the direction that the tile moves.
impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.to as i8 - self.from as i8 {
            -4 => "↑",
            -1 => "←",
            1 => "→",
            _ => "↓",
        })
    }
}

impl fmt::Display for Tray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..4 {
            for cell in 4 * row..4 * row + 4 {
                match self.tile(cell) {
                    0 => write!(f, "  .")?,
                    tile => write!(f, "{tile:3}")?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
