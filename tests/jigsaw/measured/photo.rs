//! Generated photographs, and their shuffled tiles.

use gridplay::jigsaw::{Image, Seam, Tiles};
use gridplay::{Cell, Size};

use super::cut::{Dice, is_one_cut};

/// The pixels along a tile.
pub const TILE: usize = 16;

/// Clouds of colour at several scales, with some grain: value noise.
pub fn clouds(tiles: impl Into<Size>, seed: u64) -> Image {
    let (tiles, mut dice) = (tiles.into(), Dice::new(seed));
    let size = Size::new(tiles.width() * TILE, tiles.height() * TILE);
    let mut levels = vec![128.0; 3 * size.area()];
    for (spacing, reach) in [(61, 70.0), (19, 35.0), (5, 14.0), (1, 3.0)] {
        let columns = size.width() / spacing + 2;
        let knots = 3 * columns * (size.height() / spacing + 2);
        let knots: Vec<_> = (0..knots).map(|_| dice.within(reach)).collect();
        for (pixel, (x, y)) in levels.chunks_mut(3).zip(size.cells().map(<(_, _)>::from)) {
            let [across, down] = [x, y].map(|at| (at % spacing) as f64 / spacing as f64);
            for (channel, level) in pixel.iter_mut().enumerate() {
                let knot =
                    |dx, dy| knots[3 * ((y / spacing + dy) * columns + x / spacing + dx) + channel];
                let row = |dy| knot(0, dy) * (1.0 - across) + knot(1, dy) * across;
                *level += row(0) * (1.0 - down) + row(1) * down;
            }
        }
    }
    Image::from_rgb(size, levels.into_iter().map(|level| level as u8).collect()).unwrap()
}

/// A shuffled photograph.
pub struct Mosaic {
    pub image: Image,
    /// For each tile, its cell in the photograph and the turns that bring it upright.
    homes: Vec<(Cell, u8)>,
}

impl Mosaic {
    pub fn new(photo: &Image, turns: bool) -> Self {
        let (size, mut dice) = (photo.size(), Dice::new(0));
        let tiles = Size::new(size.width() / TILE, size.height() / TILE);
        let ways = if turns { 4 } else { 1 };
        let mut homes: Vec<_> = tiles.cells().map(|cell| (cell, dice.below(ways) as u8)).collect();
        (1..homes.len()).rev().for_each(|last| homes.swap(last, dice.below(last + 1)));
        let pixel = |(x, y): (usize, usize)| {
            let (home, turns) = homes[y / TILE * tiles.width() + x / TILE];
            let (x, y) = (0..turns).fold((x % TILE, y % TILE), |(x, y), _| (TILE - 1 - y, x));
            photo.pixels()[(home.y() * TILE + y) * size.width() + home.x() * TILE + x]
        };
        let rgb = size.cells().map(Into::into).flat_map(pixel).collect();
        Self { image: Image::from_rgb(size, rgb).unwrap(), homes }
    }

    pub fn tiles(&self) -> Tiles {
        Tiles::new(self.image.clone(), TILE).unwrap()
    }

    pub fn is_true(&self, join: Seam) -> bool {
        is_one_cut(join, |tile| Some(self.homes[tile]))
    }
}
