//! The cost for a photograph that is cut into square tiles.
//!
//! It is Gallagher's Mahalanobis gradient compatibility (MGC): each side expects the pixels beyond it
//! to continue its own gradient, and measures the error against how much that gradient varies. As
//! Son and others do, it also measures how the error changes along the side, which tells texture
//! from a change of light. Errors are summed unsquared, so that a few pixels cannot outvote the rest.

use std::array::from_fn;

use super::edge_cost::EdgeCost;
use crate::Size;
use crate::jigsaw::measured::error::MAX_PIECES;
use crate::jigsaw::measured::image::Image;
use crate::jigsaw::model::PieceSide;

/// This much of the last step in colour is expected to go on beyond a side.
const CARRIED: f32 = 0.7;
/// The variance that rounding and compression add, which keeps a plain side's from being zero.
const NOISE: f64 = 0.15;
/// A descriptor holds the mean colours of at most this many stretches of a side.
const STRETCHES: usize = 7;
/// In a descriptor hue counts this much more than brightness, as it varies less within an object.
const HUE: f32 = 4.0;
const LANES: usize = 4;

type Colour = [f32; 3];
/// The red, green and blue of a few pixels, laid out for vector instructions.
type Run = [[f32; LANES]; 3];

/// A photograph as a shuffled mosaic of square tiles, which are numbered by rows.
///
/// As an [`EdgeCost`], it says how badly the colours run on from one tile into another. It has
/// descriptors, so time grows about as the tiles do.
///
/// ```
/// use gridplay::jigsaw::{Assembler, Image, Tiles};
///
/// // A ramp from dark to light, with its left and right halves swapped.
/// let row = [80, 100, 120, 140, 0, 20, 40, 60];
/// let tiles = Tiles::new(Image::from_grey((8, 4), &row.repeat(4))?, 4)?;
/// let assembler = Assembler::new().size(tiles.size()).complete(true).turns(false);
/// let assembly = assembler.assemble(&tiles)?.solved().unwrap();
/// assert!(tiles.to_image(&assembly)?.pixels()[..8].is_sorted());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tiles {
    image: Image,
    side: usize,
    /// By side.
    models: Vec<SideModel>,
}

impl Tiles {
    /// Cuts `image` into tiles of `side` by `side` pixels.
    ///
    /// # Errors
    ///
    /// If `side` is below 2 or does not divide the image's width and height, or if there would be
    /// too many tiles.
    pub fn new(image: Image, side: usize) -> Result<Self, TilesError> {
        let size = image.size();
        if side < 2 {
            return Err(TilesError::TooSmall);
        }
        if !size.width().is_multiple_of(side) || !size.height().is_multiple_of(side) {
            return Err(TilesError::Uneven { size, side });
        }
        let mut tiles = Self { image, side, models: Vec::new() };
        if tiles.pieces() > MAX_PIECES {
            return Err(TilesError::TooManyTiles);
        }
        let model = |at| SideModel::new(&tiles.row(at, 0), &tiles.row(at, 1));
        tiles.models = (0..4 * tiles.pieces()).map(PieceSide::at).map(model).collect();
        Ok(tiles)
    }

    /// The mosaic's width and height in tiles, which are those of the photograph too.
    pub const fn size(&self) -> Size {
        Size::new(self.image.size().width() / self.side, self.image.size().height() / self.side)
    }

    /// The width and height of a tile, in pixels.
    pub(crate) const fn side(&self) -> usize {
        self.side
    }

    /// The pixel at (`x`, `y`) of `tile`, once that is given `turns`.
    pub(crate) fn pixel(&self, tile: usize, turns: u8, x: usize, y: usize) -> [u8; 3] {
        let (last, cell) = (self.side - 1, self.size().cell_at(tile));
        let ways = [(x, y), (y, last - x), (last - x, last - y), (last - y, x)];
        let (x, y) = ways[usize::from(turns % 4)];
        let row = (cell.y() * self.side + y) * self.image.size().width();
        self.image.pixels()[row + cell.x() * self.side + x]
    }

    /// The pixels at `depth` behind a side, clockwise.
    fn row(&self, at: PieceSide, depth: usize) -> Vec<Colour> {
        let pixel = |x| self.pixel(at.piece(), 4 - at.side() as u8, x, depth).map(f32::from);
        (0..self.side).map(pixel).collect()
    }

    fn model(&self, at: PieceSide) -> Option<&SideModel> {
        (at.piece() < self.models.len() / 4).then(|| &self.models[at.index()])
    }
}

/// No side is flat. A side of a tile that the mosaic does not have fits nothing.
impl EdgeCost for Tiles {
    fn pieces(&self) -> usize {
        self.size().area()
    }

    fn is_flat(&self, _: PieceSide) -> bool {
        false
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        let both = self.model(a).zip(self.model(b));
        both.map_or(f64::INFINITY, |(a, b)| f64::from(a.surprise(b) + b.surprise(a)))
    }

    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.model(side).iter().flat_map(|model| model.stretches.concat()).collect()
    }

    fn mate_descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.descriptor(side).rchunks(3).flatten().copied().collect()
    }
}

/// What a side expects of its mate, and what it shows to it.
#[derive(Clone, Debug, PartialEq)]
struct SideModel {
    colours: Expectation,
    /// The differences between neighbouring pixels along the side.
    changes: Expectation,
    stretches: Box<[Colour]>,
}

impl SideModel {
    /// `outer` is the last row of pixels, and `inner` the one before it.
    fn new(outer: &[Colour], inner: &[Colour]) -> Self {
        let gradients: Vec<_> = outer.iter().zip(inner).map(|(&a, &b)| minus(a, b)).collect();
        let beyond = |part: f32| -> Vec<Colour> {
            let step =
                |(pixel, gradient): (&Colour, &Colour)| from_fn(|c| pixel[c] + part * gradient[c]);
            outer.iter().zip(&gradients).map(step).collect()
        };
        let changes = |row: &[Colour]| -> Vec<_> {
            row.windows(2).map(|two| minus(two[1], two[0])).collect()
        };
        // A mate runs the other way.
        let (shown, expected): (Vec<_>, _) =
            (outer.iter().rev().copied().collect(), beyond(CARRIED));
        Self {
            colours: Expectation::new(&expected, &shown, &gradients),
            changes: Expectation::new(&changes(&expected), &changes(&shown), &changes(&gradients)),
            stretches: stretches(&beyond(CARRIED / 2.0)),
        }
    }

    fn surprise(&self, mate: &Self) -> f32 {
        self.colours.surprise(&mate.colours) + self.changes.surprise(&mate.changes)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Expectation {
    /// What the mate's row should be, and this side's own row as the mate meets it.
    runs: Box<[[Run; 2]]>,
    /// The inverse of the errors' covariance `L·Lᵀ`, as the rows of the lower triangle `L⁻¹`.
    whitening: [f32; 6],
}

impl Expectation {
    /// `errors` are the side's own gradients, which show how far off `expected` may be.
    fn new(expected: &[Colour], shown: &[Colour], errors: &[Colour]) -> Self {
        let run =
            |pixels: &[Colour]| from_fn(|c| from_fn(|lane| pixels.get(lane).map_or(0.0, |p| p[c])));
        let runs = expected.chunks(LANES).zip(shown.chunks(LANES)).map(|(a, b)| [run(a), run(b)]);
        Self { runs: runs.collect(), whitening: whitening(errors) }
    }

    /// The sum of the Mahalanobis distances between what this expects and what `mate` shows.
    fn surprise(&self, mate: &Self) -> f32 {
        let (w, mut sums) = (self.whitening, [0.0; LANES]);
        for ([expected, _], [_, shown]) in self.runs.iter().zip(&mate.runs) {
            let [r, g, b]: Run = from_fn(|c| from_fn(|lane| shown[c][lane] - expected[c][lane]));
            sums = from_fn(|i| {
                let x = w[0] * r[i];
                let y = w[1] * r[i] + w[2] * g[i];
                let z = w[3] * r[i] + w[4] * g[i] + w[5] * b[i];
                sums[i] + (x * x + y * y + z * z).sqrt()
            });
        }
        sums.iter().sum()
    }
}

/// Inverts the Cholesky factor of the second moments of `errors`.
fn whitening(errors: &[Colour]) -> [f32; 6] {
    let moment = |a: usize, b: usize| {
        let sum: f64 = errors.iter().map(|error| f64::from(error[a] * error[b])).sum();
        sum / errors.len() as f64 + if a == b { NOISE } else { 0.0 }
    };
    let a = moment(0, 0).sqrt();
    let (b, d) = (moment(1, 0) / a, moment(2, 0) / a);
    let c = (moment(1, 1) - b * b).sqrt();
    let e = (moment(2, 1) - d * b) / c;
    let f = (moment(2, 2) - d * d - e * e).sqrt();
    [1.0 / a, -b / (a * c), 1.0 / c, (b * e - c * d) / (a * c * f), -e / (c * f), 1.0 / f]
        .map(|w| w as f32)
}

/// The brightness and two opponent colours of each stretch of `row`. A reversed row has the same
/// stretches, in reverse.
fn stretches(row: &[Colour]) -> Box<[Colour]> {
    let count = STRETCHES.min(row.len());
    let stretch = |place: usize| {
        let part = &row[place * row.len() / count..((place + 1) * row.len()).div_ceil(count)];
        let [r, g, b] =
            from_fn(|c| part.iter().map(|pixel| pixel[c]).sum::<f32>() / part.len() as f32);
        [(r + g + b) / 3.0, HUE * (r - b) / 2.5, HUE * (r + b - 2.0 * g) / 4.0]
    };
    (0..count).map(stretch).collect()
}

fn minus(a: Colour, b: Colour) -> Colour {
    from_fn(|c| a[c] - b[c])
}

/// Why an image cannot be cut into [`Tiles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TilesError {
    /// The side is 0 or 1.
    #[error("a tile is at least 2 pixels wide")]
    TooSmall,
    /// The side does not divide the image's width and height.
    #[error("an image of {size} pixels is not made of whole tiles of {side}x{side}")]
    Uneven {
        /// The image's size.
        size: Size,
        /// The side that was asked for.
        side: usize,
    },
    /// There would be more than [`Assembler::MAX_PIECES`](crate::jigsaw::Assembler::MAX_PIECES).
    #[error("there are more tiles than the limit of {MAX_PIECES}")]
    TooManyTiles,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    /// The length of `error` under the moments of `errors`, by Cramer's rule.
    fn plain_distance(error: Colour, errors: &[Colour]) -> f64 {
        let moments: [[f64; 3]; 3] = from_fn(|a| {
            let sum = |b: usize| errors.iter().map(|e| f64::from(e[a] * e[b])).sum::<f64>();
            from_fn(|b| sum(b) / errors.len() as f64 + if a == b { NOISE } else { 0.0 })
        });
        let determinant = |[a, b, c]: [[f64; 3]; 3]| -> f64 {
            (0..3)
                .map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]))
                .sum()
        };
        let error = error.map(f64::from);
        let solved = |row| determinant(from_fn(|i| if i == row { error } else { moments[i] }));
        ((0..3).map(|row| error[row] * solved(row)).sum::<f64>() / determinant(moments)).sqrt()
    }

    #[test]
    fn the_surprise_is_a_sum_of_plain_mahalanobis_distances() {
        let mut random = Random::new(1);
        for length in 1..30 {
            let mut row = || -> Vec<Colour> {
                (0..length).map(|_| from_fn(|_| random.below(40) as f32)).collect()
            };
            let (expected, shown, errors) = (row(), row(), row());
            let distances =
                shown.iter().zip(&expected).map(|(&a, &b)| plain_distance(minus(a, b), &errors));
            let side = Expectation::new(&expected, &shown, &errors);
            assert!((f64::from(side.surprise(&side)) / distances.sum::<f64>() - 1.0).abs() < 1e-4);
        }
    }
}
