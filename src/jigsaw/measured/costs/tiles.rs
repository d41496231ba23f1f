//! The cost for a photograph that is cut into square tiles.
//!
//! It is Gallagher's Mahalanobis gradient compatibility (MGC): each side expects the pixels beyond it
//! to continue its own gradient, and measures the error against how much that gradient varies. As
//! Son and others do, it also measures how the error changes along the side, which tells texture
//! from a change of light. Errors are summed unsquared, so that a few pixels cannot outvote the rest.
//!
//! A JPEG of the mosaic smears each tile's chroma into its neighbours' outermost pixels, and rings
//! along the borders. There the chroma is taken from one pixel further in, and the noise is averaged out.

use std::array::from_fn;
use std::sync::OnceLock;

use nalgebra::{Matrix3, Vector3};

use super::edge_cost::EdgeCost;
use crate::core::meter::Meter;
use crate::jigsaw::measured::error::MAX_PIECES;
use crate::jigsaw::measured::image::Image;
use crate::jigsaw::model::PieceSide;
use crate::{Limits, Size, Stop};

/// This much of the last step in colour is expected to go on beyond a side.
const CARRIED: f32 = 0.7;
/// The variance that rounding adds, in squared levels. It keeps a plain side's from being zero.
const ROUNDING_NOISE: f64 = 0.15;
/// A mosaic was compressed if the chroma is this many times rougher at its tiles' borders than in
/// their middles. Of 20 photographs, no lossless mosaic was above 1.1.
const COMPRESSED_ROUGHNESS: f64 = 1.5;
/// In a compressed mosaic, the weight of chroma beside brightness, and the least variance of the
/// noise in squared levels. These put the true mate first most often, at qualities of 80 and 95.
const COMPRESSED_CHROMA: f32 = 0.35;
const MIN_COMPRESSED_NOISE: f64 = 4.0;
/// A tile of fewer pixels across has no middle to compare its border with.
const MIN_COMPRESSED_SIDE: usize = 10;
/// The pixels of the tiles' sides from which compression is judged.
const SAMPLED_PIXELS: usize = 1 << 15;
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
#[derive(Clone, Debug)]
pub struct Tiles {
    image: Image,
    side: usize,
    /// By side. They are made on first use, which the assembler does within its limits.
    models: OnceLock<Vec<SideModel>>,
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        self.side == other.side && self.image == other.image
    }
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
        let tiles = Self { image, side, models: OnceLock::new() };
        if tiles.pieces() > MAX_PIECES { Err(TilesError::TooManyTiles) } else { Ok(tiles) }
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

    fn make_models(&self, meter: &mut Meter) -> Result<Vec<SideModel>, Stop> {
        let noise = self.compression_noise();
        let model = |at| {
            meter.poll(128 * self.side)?;
            Ok(match noise {
                Some(noise) => {
                    SideModel::compressed(&from_fn(|depth| self.unsmeared_row(at, depth)), noise)
                }
                None => SideModel::lossless(&from_fn(|depth| self.row(at, depth))),
            })
        };
        (0..4 * self.pieces()).map(PieceSide::at).map(model).collect()
    }

    /// A [`row`](Self::row) whose chroma is damped, and taken from no pixel on the tile's border.
    fn unsmeared_row(&self, at: PieceSide, depth: usize) -> Vec<Colour> {
        let inner = self.row(at, depth + 1);
        let mix = |(x, own): (usize, Colour)| {
            chroma(inner[x.clamp(1, self.side - 2)])
                .map(|part| luma(own) + COMPRESSED_CHROMA * part)
        };
        self.row(at, depth).into_iter().enumerate().map(mix).collect()
    }

    /// The variance that compressing the shuffled mosaic added just inside the tiles' borders, in
    /// squared levels; `None` if the chroma is as smooth on the borders as in the middles.
    fn compression_noise(&self) -> Option<f64> {
        if self.side < MIN_COMPRESSED_SIDE {
            return None;
        }
        let sides = 4 * self.pieces();
        let stride = (sides * self.side).div_ceil(SAMPLED_PIXELS) | 1;
        // The middle is at a multiple of 4, where a JPEG that the photograph once was is in phase.
        let [border, inside, middle] = [0, 1, (self.side / 2 - 1) / 4 * 4].map(|depth| {
            let roughness = |at| {
                let steps = self.row(at, depth).into_iter().zip(self.row(at, depth + 1));
                let steps = steps.flat_map(|(outer, inner)| chroma(minus(outer, inner)));
                steps.map(|step| f64::from(step * step)).sum::<f64>() / self.side as f64
            };
            let mut all: Vec<_> =
                (0..sides).step_by(stride).map(PieceSide::at).map(roughness).collect();
            all.sort_unstable_by(f64::total_cmp);
            all[all.len() / 2]
        });
        let is_compressed = border > COMPRESSED_ROUGHNESS * (middle + ROUNDING_NOISE);
        is_compressed.then_some((inside - middle).max(MIN_COMPRESSED_NOISE))
    }

    fn model(&self, at: PieceSide) -> Option<&SideModel> {
        let models = self.models.get_or_init(|| {
            let meter = &mut Meter::start(&Limits::unlimited());
            self.make_models(meter).expect("nothing limits the models")
        });
        (at.piece() < models.len() / 4).then(|| &models[at.index()])
    }
}

/// No side is flat. A side of a tile that the mosaic does not have fits nothing.
#[expect(private_interfaces)]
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

    fn set_up(&self, meter: &mut Meter) -> Result<(), Stop> {
        if self.models.get().is_none() {
            let models = self.make_models(meter)?;
            self.models.get_or_init(|| models);
        }
        Ok(())
    }
}

/// What a side expects of its mate, and what it shows to it.
#[derive(Clone, Debug)]
struct SideModel {
    colours: Expectation,
    /// The same at another scale: the changes from pixel to pixel along the side or, where
    /// compression has drowned those, the means of its stretches.
    rescaled: Expectation,
    /// The descriptor: the brightness and two opponent colours of each stretch.
    stretches: Box<[Colour]>,
}

impl SideModel {
    /// `rows` are the last rows of pixels, the outermost first.
    fn lossless(rows: &[Vec<Colour>; 2]) -> Self {
        let [expected, shown, gradients] = continuation(rows)
            .map(|row| -> Vec<_> { row.windows(2).map(|two| minus(two[1], two[0])).collect() });
        Self::new(
            rows,
            ROUNDING_NOISE,
            Expectation::new(&expected, &shown, &gradients, ROUNDING_NOISE),
        )
    }

    /// Averaging two rows and a stretch takes off most of the `noise`, which a smooth sky needs.
    fn compressed(rows: &[Vec<Colour>; 4], noise: f64) -> Self {
        let coarse = [0, 2].map(|depth| {
            let both = means(&rows[depth]).zip(means(&rows[depth + 1]));
            both.map(|(a, b)| from_fn(|c| a[c].midpoint(b[c]))).collect()
        });
        let [expected, shown, gradients] = continuation(&coarse);
        let pixels_each = rows[0].len() as f32 / expected.len() as f32;
        let mut coarse =
            Expectation::new(&expected, &shown, &gradients, noise / f64::from(2.0 * pixels_each));
        // A stretch counts for as much as its pixels do.
        coarse.whitening = coarse.whitening.map(|weight| weight * pixels_each);
        Self::new(rows, noise, coarse)
    }

    fn new(rows: &[Vec<Colour>], noise: f64, rescaled: Expectation) -> Self {
        let [expected, shown, gradients] = continuation(rows);
        let halfway: Vec<_> = beyond(rows, CARRIED / 2.0).collect();
        let opponents = |[r, g, b]: Colour| {
            [(r + g + b) / 3.0, HUE * (r - b) / 2.5, HUE * (r + b - 2.0 * g) / 4.0]
        };
        Self {
            colours: Expectation::new(&expected, &shown, &gradients, noise),
            rescaled,
            stretches: means(&halfway).map(opponents).collect(),
        }
    }

    fn surprise(&self, mate: &Self) -> f32 {
        self.colours.surprise(&mate.colours) + self.rescaled.surprise(&mate.rescaled)
    }
}

/// The outermost of `rows`, with this `part` of its last step in colour added.
fn beyond(rows: &[Vec<Colour>], part: f32) -> impl Iterator<Item = Colour> {
    let step = move |(outer, inner): (&Colour, &Colour)| {
        from_fn(|c| outer[c] + part * (outer[c] - inner[c]))
    };
    rows[0].iter().zip(&rows[1]).map(step)
}

/// The row that is expected beyond `rows`, the outermost as a mate meets it, which is in reverse,
/// and the last steps in colour.
fn continuation(rows: &[Vec<Colour>]) -> [Vec<Colour>; 3] {
    let gradients = rows[0].iter().zip(&rows[1]).map(|(&outer, &inner)| minus(outer, inner));
    [beyond(rows, CARRIED).collect(), rows[0].iter().rev().copied().collect(), gradients.collect()]
}

#[derive(Clone, Debug)]
struct Expectation {
    /// What the mate's row should be, and this side's own row as the mate meets it.
    runs: Box<[[Run; 2]]>,
    /// The inverse of the errors' covariance `L·Lᵀ`, as the rows of the lower triangle `L⁻¹`.
    whitening: [f32; 6],
}

impl Expectation {
    /// `errors` are the side's own gradients, which show how far off `expected` may be.
    fn new(expected: &[Colour], shown: &[Colour], errors: &[Colour], noise: f64) -> Self {
        let run =
            |pixels: &[Colour]| from_fn(|c| from_fn(|lane| pixels.get(lane).map_or(0.0, |p| p[c])));
        let runs = expected.chunks(LANES).zip(shown.chunks(LANES)).map(|(a, b)| [run(a), run(b)]);
        Self { runs: runs.collect(), whitening: whitening(errors, noise) }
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

/// Inverts the Cholesky factor of the second moments of `errors`, with `noise` on their diagonal.
fn whitening(errors: &[Colour], noise: f64) -> [f32; 6] {
    let errors = errors.iter().map(|error| Vector3::from(error.map(f64::from)));
    let count = errors.len() as f64;
    let moments = errors.map(|error| error * error.transpose()).sum::<Matrix3<f64>>() / count;
    let factor = (moments + Matrix3::identity() * noise).cholesky();
    let inverse = factor.and_then(|factor| factor.l().try_inverse());
    let inverse = inverse.expect("the noise makes the moments positive definite");
    [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2)].map(|at| inverse[at] as f32)
}

/// The mean colour of each stretch of `row`. A reversed row has the same stretches, in reverse.
fn means(row: &[Colour]) -> impl Iterator<Item = Colour> {
    let count = STRETCHES.min(row.len());
    (0..count).map(move |place| {
        let part = &row[place * row.len() / count..((place + 1) * row.len()).div_ceil(count)];
        from_fn(|c| part.iter().map(|pixel| pixel[c]).sum::<f32>() / part.len() as f32)
    })
}

/// The brightness as JPEG defines it.
fn luma([red, green, blue]: Colour) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

fn chroma(colour: Colour) -> Colour {
    colour.map(|channel| channel - luma(colour))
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
            from_fn(|b| sum(b) / errors.len() as f64 + if a == b { ROUNDING_NOISE } else { 0.0 })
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
            let side = Expectation::new(&expected, &shown, &errors, ROUNDING_NOISE);
            assert!((f64::from(side.surprise(&side)) / distances.sum::<f64>() - 1.0).abs() < 1e-4);
        }
    }
}
