//! The 15-puzzle: slide the tiles of a 4x4 tray into order.

use std::fmt;

use gridplay::{Heuristic, Puzzle, Rules, Score, Scorer};

#[derive(Debug)]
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

/// Two of the hundred trays of Korf (1985), which take 55 and 45 slides. His goal has the gap
/// first, so here they are turned half round and numbered backwards.
pub const KORF_2: Tray = Tray::new([10, 5, 1, 0, 15, 9, 13, 14, 2, 8, 4, 7, 6, 12, 11, 3]);
pub const KORF_12: Tray = Tray::new([1, 3, 5, 6, 0, 13, 14, 9, 11, 4, 8, 12, 10, 7, 15, 2]);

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

    pub fn tile(self, cell: u8) -> u8 {
        (self.0 >> (4 * cell)) as u8 & 15
    }

    /// Subtracting one from every cell borrows first in the cell that holds 0.
    fn gap(self) -> u8 {
        const ONES: u64 = u64::MAX / 15;
        let borrowed = self.0.wrapping_sub(ONES) & !self.0 & (8 * ONES);
        borrowed.trailing_zeros() as u8 / 4
    }

    /// The Manhattan distance: the slides that each tile would need alone, all added up.
    #[inline]
    pub fn distance(self) -> i64 {
        (0..16).map(|cell| distance_from_home(self.tile(cell), cell)).sum()
    }
}

#[inline]
fn distance_from_home(tile: u8, cell: u8) -> i64 {
    const TABLE: [u8; 256] = {
        let (mut table, mut at) = ([0; 256], 16_usize);
        while at < 256 {
            let (home, cell) = (at / 16 - 1, at % 16);
            table[at] = ((home % 4).abs_diff(cell % 4) + (home / 4).abs_diff(cell / 4)) as u8;
            at += 1;
        }
        table
    };
    TABLE[usize::from(16 * tile + cell)].into()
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
    neighbours(to).map(move |from| Slide { from, to })
}

#[inline]
pub fn neighbours(cell: u8) -> impl Iterator<Item = u8> {
    #[rustfmt::skip]
    const TABLE: [&[u8]; 16] = [
        &[1, 4],     &[0, 2, 5],      &[1, 3, 6],      &[2, 7],
        &[0, 5, 8],  &[1, 4, 6, 9],   &[2, 5, 7, 10],  &[3, 6, 11],
        &[4, 9, 12], &[5, 8, 10, 13], &[6, 9, 11, 14], &[7, 10, 15],
        &[8, 13],    &[9, 12, 14],    &[10, 13, 15],   &[11, 14],
    ];
    TABLE[usize::from(cell)].iter().copied()
}

impl Puzzle for Fifteen {
    #[inline]
    fn is_solved(&self, tray: &Tray) -> bool {
        *tray == Tray::SOLVED
    }
}

/// Estimates the slides that are left by [`Tray::distance`], kept up to date slide by slide.
pub struct Manhattan;

impl Heuristic<Fifteen> for Manhattan {
    fn estimate(&mut self, _: &Fifteen, tray: &Tray) -> u64 {
        tray.distance() as u64
    }

    #[inline]
    fn estimate_after(&mut self, _: &Fifteen, tray: &Tray, slide: Slide, before: u64) -> u64 {
        before.wrapping_add_signed(added_distance(*tray, slide))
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

#[inline]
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
