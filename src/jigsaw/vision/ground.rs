//! Estimates the colour of the background (the ground) that the pieces lie on.
//!
//! Lighting is never even, so each tile of the image has its own estimate. The first estimate is
//! the commonest colour, in the tile that has most of it. Mean shift then propagates it from tile
//! to tile, always to the neighbour with the most background next, so that the estimate spreads
//! round the pieces and not through them.

use std::collections::BinaryHeap;

use super::sampling::interpolate;
use crate::jigsaw::measured::Image;
use crate::jigsaw::measured::plane::Point;
use crate::jigsaw::model::Side;
use crate::{Cell, Size};

/// The background is estimated from about this many pixels, whatever the size of the image.
const SAMPLES: usize = 50_000;
/// The background colour is estimated for each square tile of the image. A tile has this many
/// sampled pixels along each side.
const TILE: usize = 8;
/// An image tile in which fewer sampled pixels than this are background takes its background colour
/// from the neighbouring tiles.
const MIN_SUPPORT: usize = 10;
/// How much the background may change from one tile to the next beyond its noise, in 8-bit levels.
const DRIFT: u8 = 10;
/// How many passes of neighbour averaging fill in the background colour of the image tiles that are
/// hidden by pieces.
const RELAXATIONS: usize = 12;

type Colour = [u8; 3];

/// A sparse grid of an image's pixels. As an iterator, it yields hypotheses for the background, the
/// commonest colour first.
pub(super) struct Samples {
    tiles: Size,
    /// The side of a tile, in pixels.
    pitch: usize,
    /// For each tile of the image, the sampled colours that match none of the background estimates
    /// that the iterator has yielded so far.
    colours: Vec<Vec<Colour>>,
    /// The typical difference between neighbouring samples of the background, in 8-bit levels.
    pub(super) noise: u8,
}

/// An estimate of the background's colour at every pixel, stored as one colour per tile.
pub(super) struct Ground {
    tiles: Size,
    pitch: usize,
    colours: Vec<[f32; 3]>,
    /// The typical difference between neighbouring samples of the background, in 8-bit levels.
    pub(super) noise: u8,
}

impl Samples {
    pub(super) fn new(image: &Image) -> Self {
        let size = image.size();
        let stride = (size.area() / SAMPLES).isqrt().max(1);
        let pitch = stride * TILE;
        let tiles = Size::new(size.width().div_ceil(pitch), size.height().div_ceil(pitch));
        let mut colours = vec![Vec::new(); tiles.area()];
        for (y, row) in image.pixels().chunks(size.width()).enumerate().step_by(stride) {
            for (x, &pixel) in row.iter().enumerate().step_by(stride) {
                colours[tiles.index_of(Cell::new(x / pitch, y / pitch))].push(pixel);
            }
        }
        // The noise is estimated as twice the lower quartile of the differences between
        // neighbouring samples. The pieces' print would inflate the median.
        let pairs = colours.iter().flat_map(|tile| tile.windows(2));
        let mut steps: Vec<_> = pairs.map(|pair| difference(pair[0], pair[1])).chain([0]).collect();
        let quartile = steps.len() / 4;
        let noise = steps.select_nth_unstable(quartile).1.saturating_mul(2);
        Self { tiles, pitch, colours, noise }
    }

    fn tolerance(&self) -> u8 {
        DRIFT.saturating_add(self.noise.saturating_mul(2))
    }

    /// Finds the image's commonest colour by a coarse histogram. Returns the index of the tile with
    /// the most samples of that colour, and one of those samples.
    fn seed(&self) -> Option<(usize, Colour)> {
        let bin = |colour: &Colour| colour.iter().fold(0, |bin, &c| bin * 16 + usize::from(c / 16));
        let mut counts = vec![0_u32; 16 * 16 * 16];
        self.colours.iter().flatten().for_each(|colour| counts[bin(colour)] += 1);
        let commonest = (0..counts.len()).max_by_key(|&bin| counts[bin])?;
        let alike = |tile: usize| self.colours[tile].iter().filter(|c| bin(c) == commonest);
        let tile = (0..self.tiles.area()).max_by_key(|&tile| alike(tile).count())?;
        Some((tile, *alike(tile).next()?))
    }

    /// One step of mean shift. Returns the number of samples of `tile` whose colour is near
    /// `guess`, and their mean colour. If they are too few, the colour returned is `guess`.
    fn shift(&self, tile: usize, guess: Colour) -> (usize, Colour) {
        let tolerance = self.tolerance();
        let mut support = 0;
        let mut sums = [0; 3];
        for colour in self.colours[tile].iter().filter(|&&c| difference(c, guess) <= tolerance) {
            support += 1;
            (0..3).for_each(|c| sums[c] += usize::from(colour[c]));
        }
        let mean = |sum: usize| ((sum + support / 2) / support) as u8;
        (support, if support < MIN_SUPPORT { guess } else { sums.map(mean) })
    }

    /// Propagates the background colour to all tiles by best-first flood fill. `seed` is the first
    /// tile's index and colour. Returns, for each tile, the number of its samples that are
    /// background, and their mean colour.
    fn flood(&self, seed: (usize, Colour)) -> Vec<(usize, Colour)> {
        let mut settled = vec![None; self.tiles.area()];
        let mut queue = BinaryHeap::from([(0, seed)]);
        while let Some((_, (tile, guess))) = queue.pop() {
            if settled[tile].is_none() {
                let &mut (_, colour) = settled[tile].insert(self.shift(tile, guess));
                for next in neighbours(self.tiles, tile).filter(|&next| settled[next].is_none()) {
                    let (support, shifted) = self.shift(next, colour);
                    queue.push((support, (next, shifted)));
                }
            }
        }
        settled.into_iter().flatten().collect()
    }
}

impl Iterator for Samples {
    type Item = Ground;

    fn next(&mut self) -> Option<Ground> {
        let found = self.flood(self.seed()?);
        let tolerance = self.tolerance();
        for (samples, &(_, ground)) in self.colours.iter_mut().zip(&found) {
            samples.retain(|&colour| difference(colour, ground) > tolerance);
        }
        let mut colours: Vec<_> = found.iter().map(|(_, colour)| colour.map(f32::from)).collect();
        let covered = (0..found.len()).filter(|&tile| found[tile].0 < MIN_SUPPORT);
        for tile in (0..RELAXATIONS).flat_map(|_| covered.clone()) {
            let around = neighbours(self.tiles, tile).chain([tile]);
            let sum = |c: usize| around.clone().map(|other| colours[other][c]).sum::<f32>();
            colours[tile] = [0, 1, 2].map(|c| sum(c) / around.clone().count() as f32);
        }
        Some(Ground { tiles: self.tiles, pitch: self.pitch, colours, noise: self.noise })
    }
}

impl Ground {
    /// The colour at a pixel, interpolated between the centres of the tiles.
    pub(super) fn at(&self, x: usize, y: usize) -> Colour {
        let point = Point::new(x as f64, y as f64) / self.pitch as f64;
        let of_tile = |x, y| self.colours[self.tiles.index_of(Cell::new(x, y))];
        interpolate(self.tiles, point, of_tile).map(|channel| (channel + 0.5) as u8)
    }
}

fn difference(a: Colour, b: Colour) -> u8 {
    (0..3).map(|c| a[c].abs_diff(b[c])).fold(0, u8::max)
}

fn neighbours(tiles: Size, tile: usize) -> impl Iterator<Item = usize> + Clone {
    let beside =
        move |side: Side| Some(tiles.index_of(side.neighbour(tiles.cell_at(tile), tiles)?));
    [Side::Left, Side::Right, Side::Top, Side::Bottom].into_iter().filter_map(beside)
}
