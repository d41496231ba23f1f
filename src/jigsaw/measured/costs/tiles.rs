//! The cost of joining two sides, for a photograph that is cut into square tiles.
//!
//! The cost is Gallagher's Mahalanobis gradient compatibility (MGC): each side predicts the pixels
//! beyond it by continuing its own gradient, and measures the error against the variation of that
//! gradient. Following Son and others, it also measures how the error changes along the side, which
//! tells texture from a change of light. Errors are summed unsquared, so that a few outlying pixels
//! cannot dominate.
//!
//! JPEG compression of the mosaic smears each tile's chroma into its neighbours' outermost pixels,
//! and causes ringing along the borders. For such a mosaic the chroma is taken from one pixel
//! further in, and the noise is reduced by averaging.

use std::array::from_fn;
use std::sync::OnceLock;

use nalgebra::{Matrix3, Vector3};

use super::edge_cost::EdgeCost;
use crate::core::meter::Meter;
use crate::jigsaw::measured::error::MAX_PIECES;
use crate::jigsaw::measured::image::Image;
use crate::jigsaw::model::PieceSide;
use crate::{Limits, Size, Stop};

/// The fraction of the colour gradient at a tile's edge that is predicted to continue into the
/// neighbouring tile.
const EXTRAPOLATION: f32 = 0.7;
/// The noise variance that is allowed for 8-bit rounding, in squared intensity levels (0 to 255).
/// It keeps the covariance of a uniformly coloured side invertible.
const ROUNDING_NOISE: f64 = 0.15;
/// The threshold for detecting JPEG compression in a mosaic of tiles. The median squared chroma
/// gradient at the tiles' borders must exceed that in their middles by this factor. On 20
/// photographs, the ratio was at most 1.1 for lossless mosaics.
const COMPRESSED_ROUGHNESS: f64 = 1.5;
/// The weight of chroma relative to brightness in a JPEG-compressed mosaic. With this value and
/// [`MIN_COMPRESSED_NOISE`], the true mate ranked first most often, at JPEG qualities 80 and 95.
const COMPRESSED_CHROMA: f32 = 0.35;
/// The floor on the estimated noise variance of a JPEG-compressed mosaic, in squared intensity
/// levels (0 to 255).
const MIN_COMPRESSED_NOISE: f64 = 4.0;
/// The least tile width, in pixels, at which a mosaic is tested for JPEG compression. A smaller
/// tile has no interior to compare its border with.
const MIN_COMPRESSED_SIDE: usize = 10;
/// About how many pixels along the tiles' sides are sampled, at most, to detect compression.
const SAMPLED_PIXELS: usize = 1 << 15;
/// The most stretches (runs of consecutive pixels) into which a side is divided. A descriptor holds
/// the mean colour of each.
const STRETCHES: usize = 7;
/// The weight of the opponent-colour channels relative to brightness in a descriptor. Hue varies
/// less than brightness within an object.
const HUE_WEIGHT: f32 = 4.0;
/// The number of `f32` values that one vector instruction is expected to process.
const LANES: usize = 4;

type Colour = [f32; 3];
/// The red, green and blue of a few pixels, laid out for vector instructions.
type Run = [[f32; LANES]; 3];

/// A photograph as a shuffled mosaic of square tiles, which are numbered by rows.
///
/// As an [`EdgeCost`], it measures how far the colours jump across the border of two tiles. It
/// gives each side a descriptor for nearest-neighbour search, so the time to assemble is about
/// linear in the number of tiles.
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
    /// The colour predictions and descriptor of each side, by side index. They are built on first
    /// use; the assembler counts that work against its time and memory limits.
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

    /// The pixel at (`x`, `y`) of `tile` after `turns` clockwise quarter turns.
    pub(crate) fn pixel(&self, tile: usize, turns: u8, x: usize, y: usize) -> [u8; 3] {
        let last = self.side - 1;
        let cell = self.size().cell_at(tile);
        let ways = [(x, y), (y, last - x), (last - x, last - y), (last - y, x)];
        let (x, y) = ways[usize::from(turns % 4)];
        let row = (cell.y() * self.side + y) * self.image.size().width();
        self.image.pixels()[row + cell.x() * self.side + x]
    }

    /// The row of pixels that runs parallel to the side `at`, `depth` pixels inside the tile, in
    /// clockwise order.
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

    /// Like [`row`](Self::row), for a JPEG-compressed mosaic: the chroma is scaled down, and taken
    /// from one pixel further in, since compression smears it across the tile's border.
    fn unsmeared_row(&self, at: PieceSide, depth: usize) -> Vec<Colour> {
        let inner = self.row(at, depth + 1);
        let mix = |(x, own): (usize, Colour)| {
            chroma(inner[x.clamp(1, self.side - 2)])
                .map(|part| luma(own) + COMPRESSED_CHROMA * part)
        };
        self.row(at, depth).into_iter().enumerate().map(mix).collect()
    }

    /// The noise variance that JPEG compression of the shuffled mosaic added just inside the tiles'
    /// borders, in squared intensity levels. `None` if no compression is detected: the tiles are
    /// too small to tell, or the chroma is about as smooth at their borders as in their middles.
    fn compression_noise(&self) -> Option<f64> {
        if self.side < MIN_COMPRESSED_SIDE {
            return None;
        }
        let sides = 4 * self.pieces();
        let stride = (sides * self.side).div_ceil(SAMPLED_PIXELS) | 1;
        // The middle of a tile is sampled at a multiple of 4 pixels from its border. If the
        // photograph was a JPEG before it was cut, both samples are then in phase with the JPEG's
        // block grid.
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

/// No side is flat. A side whose tile number is out of range has an infinite cost with any other.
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
        both.map_or(f64::INFINITY, |(a, b)| f64::from(a.mismatch(b) + b.mismatch(a)))
    }

    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.model(side).iter().flat_map(|model| model.stretches.concat()).collect()
    }

    fn mate_descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.descriptor(side).rchunks(3).flatten().copied().collect()
    }

    fn set_up(&self, meter: &mut Meter) -> Result<(), Stop> {
        // A side has two predictions, each with at most one `[Run; 2]` for every `LANES` pixels.
        let runs = 2 * self.side.div_ceil(LANES) * size_of::<[Run; 2]>();
        let model = size_of::<SideModel>() + runs + STRETCHES * size_of::<Colour>();
        meter.charge(model.saturating_mul(4 * self.pieces()))?;
        if self.models.get().is_none() {
            let models = self.make_models(meter)?;
            self.models.get_or_init(|| models);
        }
        Ok(())
    }
}

/// What the cost precomputes for one side of a tile: its predictions of a mate's pixels, and its
/// descriptor.
#[derive(Clone, Debug)]
struct SideModel {
    colours: Prediction,
    /// A second prediction about the mate's outermost row of pixels. It predicts the differences
    /// between adjacent pixels of that row. In a JPEG-compressed mosaic noise drowns those, so it
    /// predicts the mean colours of runs of pixels instead.
    rescaled: Prediction,
    /// The descriptor for nearest-neighbour search: the mean brightness and two opponent-colour
    /// channels of each stretch of pixels along the side.
    stretches: Box<[Colour]>,
}

impl SideModel {
    /// The model of a side in an uncompressed mosaic. `rows` are the two rows of pixels nearest the
    /// side, the outermost first.
    fn lossless(rows: &[Vec<Colour>; 2]) -> Self {
        let differences = continuation(rows)
            .map(|row| -> Vec<_> { row.windows(2).map(|two| minus(two[1], two[0])).collect() });
        Self::new(rows, ROUNDING_NOISE, Prediction::new(&differences, ROUNDING_NOISE))
    }

    /// The model of a side in a JPEG-compressed mosaic, from its four outermost `rows`. Besides the
    /// per-pixel prediction, it has a coarse one that averages over pairs of rows and stretches of
    /// pixels. The averaging removes most of the `noise` variance, which would hide the match in a
    /// smooth sky.
    fn compressed(rows: &[Vec<Colour>; 4], noise: f64) -> Self {
        let coarse = [0, 2].map(|depth| {
            let both = means(&rows[depth]).zip(means(&rows[depth + 1]));
            both.map(|(a, b)| from_fn(|c| a[c].midpoint(b[c]))).collect()
        });
        let coarse = continuation(&coarse);
        let pixels_each = rows[0].len() as f32 / coarse[0].len() as f32;
        let mut coarse = Prediction::new(&coarse, noise / f64::from(2.0 * pixels_each));
        // Weight each stretch by its number of pixels, to match the per-pixel prediction.
        coarse.whitening = coarse.whitening.map(|weight| weight * pixels_each);
        Self::new(rows, noise, coarse)
    }

    fn new(rows: &[Vec<Colour>], noise: f64, rescaled: Prediction) -> Self {
        let halfway: Vec<_> = beyond(rows, EXTRAPOLATION / 2.0).collect();
        let opponents = |[r, g, b]: Colour| {
            [(r + g + b) / 3.0, HUE_WEIGHT * (r - b) / 2.5, HUE_WEIGHT * (r + b - 2.0 * g) / 4.0]
        };
        Self {
            colours: Prediction::new(&continuation(rows), noise),
            rescaled,
            stretches: means(&halfway).map(opponents).collect(),
        }
    }

    fn mismatch(&self, mate: &Self) -> f32 {
        self.colours.mismatch(&mate.colours) + self.rescaled.mismatch(&mate.rescaled)
    }
}

/// Extrapolates past a tile's edge: the outermost of `rows`, plus the fraction `part` of the
/// gradient from the second row to it.
fn beyond(rows: &[Vec<Colour>], part: f32) -> impl Iterator<Item = Colour> {
    let step = move |(outer, inner): (&Colour, &Colour)| {
        from_fn(|c| outer[c] + part * (outer[c] - inner[c]))
    };
    rows[0].iter().zip(&rows[1]).map(step)
}

/// Returns three rows for a side whose pixel `rows` are given outermost first: the predicted row
/// beyond the edge, the outermost row reversed (as a mate meets it), and the gradients from the
/// second row to the outermost.
fn continuation(rows: &[Vec<Colour>]) -> [Vec<Colour>; 3] {
    let gradients = rows[0].iter().zip(&rows[1]).map(|(&outer, &inner)| minus(outer, inner));
    let shown = rows[0].iter().rev().copied();
    [beyond(rows, EXTRAPOLATION).collect(), shown.collect(), gradients.collect()]
}

/// A side's prediction of its mate's outermost row, with the covariance of the prediction's error.
#[derive(Clone, Debug)]
struct Prediction {
    /// For each group of [`LANES`] pixels: the predicted colours of the mate, and this side's own
    /// colours in the order in which a mate meets them.
    runs: Box<[[Run; 2]]>,
    /// The whitening matrix `L⁻¹`, where `L·Lᵀ` is the covariance of the errors, packed as the rows
    /// of its lower triangle.
    whitening: [f32; 6],
}

impl Prediction {
    /// Builds the prediction from three rows. `expected` is the predicted outermost row of the
    /// mate, and `shown` is this side's own outermost row, reversed. `errors` holds this side's own
    /// gradients, from which the error covariance is estimated; the variance `noise` is added to
    /// it.
    fn new([expected, shown, errors]: &[Vec<Colour>; 3], noise: f64) -> Self {
        let run =
            |pixels: &[Colour]| from_fn(|c| from_fn(|lane| pixels.get(lane).map_or(0.0, |p| p[c])));
        let runs = expected.chunks(LANES).zip(shown.chunks(LANES)).map(|(a, b)| [run(a), run(b)]);
        Self { runs: runs.collect(), whitening: whitening(errors, noise) }
    }

    /// The sum of the Mahalanobis distances between the predicted pixels and those of `mate`.
    fn mismatch(&self, mate: &Self) -> f32 {
        let w = self.whitening;
        let mut sums = [0.0; LANES];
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

/// Returns the packed lower triangle of `L⁻¹`, where `L·Lᵀ` is the second-moment matrix of `errors`
/// with the variance `noise` added to its diagonal.
fn whitening(errors: &[Colour], noise: f64) -> [f32; 6] {
    let errors = errors.iter().map(|error| Vector3::from(error.map(f64::from)));
    let count = errors.len() as f64;
    let moments = errors.map(|error| error * error.transpose()).sum::<Matrix3<f64>>() / count;
    let factor = (moments + Matrix3::identity() * noise).cholesky();
    let inverse = factor.and_then(|factor| factor.l().try_inverse());
    let inverse = inverse.expect("the noise makes the moments positive definite");
    [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2)].map(|at| inverse[at] as f32)
}

/// Divides `row` into at most [`STRETCHES`] stretches of pixels, and returns the mean colour of
/// each. The division is symmetric, so a reversed row gives the same means in reverse.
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
    /// The tile width asked for is 0 or 1 pixel.
    #[error("a tile is at least 2 pixels wide")]
    TooSmall,
    /// The tile width does not divide both the image's width and its height.
    #[error("an image of {size} pixels is not made of whole tiles of {side}x{side}")]
    Uneven {
        /// The image's size.
        size: Size,
        /// The tile width that was asked for, in pixels.
        side: usize,
    },
    /// There would be more tiles than
    /// [`Assembler::MAX_PIECES`](crate::jigsaw::Assembler::MAX_PIECES).
    #[error("there are more tiles than the limit of {MAX_PIECES}")]
    TooManyTiles,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    /// The Mahalanobis length of `error` under the second moments of `errors`, by Cramer's rule.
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
    fn the_mismatch_is_a_sum_of_plain_mahalanobis_distances() {
        let mut random = Random::new(1);
        for length in 1..30 {
            let mut row = || -> Vec<Colour> {
                (0..length).map(|_| from_fn(|_| random.below(40) as f32)).collect()
            };
            let rows = [row(), row(), row()];
            let [expected, shown, errors] = &rows;
            let distances =
                shown.iter().zip(expected).map(|(&a, &b)| plain_distance(minus(a, b), errors));
            let side = Prediction::new(&rows, ROUNDING_NOISE);
            assert!((f64::from(side.mismatch(&side)) / distances.sum::<f64>() - 1.0).abs() < 1e-4);
        }
    }
}
