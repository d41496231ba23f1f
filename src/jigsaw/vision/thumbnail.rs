//! The print between a piece's corners, or in a cell of the box's picture, in a few colours.

use std::array;

use super::contrast::Contrast;
use super::sampling::bilinear;
use crate::jigsaw::measured::Image;
use crate::jigsaw::measured::plane::Point;

/// Samples along each side. Finer detail does not survive the unevenness of the cut.
pub(super) const GRID: usize = 16;
const SAMPLES: usize = GRID * GRID;
/// A piece's sample is the mean of a square with this many points along each side.
const OVERSAMPLING: usize = 2;
/// The length of a feature vector: three channels of each sample and of their mean, and the noise.
pub(super) const FEATURES: usize = 3 * (SAMPLES + 1) + 1;
/// What the mean colour counts for beside the detail, since light and ink differ from the box's.
const MEAN_WEIGHT: f32 = 0.1;
/// A high-pass filter takes off this share of the mean within so many samples. Smooth shading is
/// alike in many cells, and fine detail in few.
const HIGH_PASS: f32 = 0.8;
const HIGH_PASS_REACH: usize = 2;
/// In levels of 255. Fainter detail is noise, and is not scaled up to match a pattern.
const NOISE: f32 = 3.0;

/// Colours in reading order; `None` in a blank.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Thumbnail([Option<[u8; 3]>; SAMPLES]);

impl Thumbnail {
    /// The piece with these `corners` in `image`, clockwise from its top left. `taken` is 1 on pieces.
    pub(super) fn of_piece(corners: [Point; 4], image: &Image, taken: &Contrast) -> Self {
        let mix = |from: Point, to: Point, step: usize| {
            from + (to - from) * ((step as f64 + 0.5) / (GRID * OVERSAMPLING) as f64)
        };
        Self(array::from_fn(|sample| {
            let mut sum = [0.0; 3];
            for part in 0..OVERSAMPLING * OVERSAMPLING {
                let x = sample % GRID * OVERSAMPLING + part % OVERSAMPLING;
                let y = sample / GRID * OVERSAMPLING + part / OVERSAMPLING;
                let at = mix(mix(corners[0], corners[1], x), mix(corners[3], corners[2], x), y);
                let colour = (taken.at(at) > 0.5).then(|| bilinear(image, at))?;
                (0..3).for_each(|channel| sum[channel] += colour[channel]);
            }
            Some(sum.map(|sum| (sum / (OVERSAMPLING * OVERSAMPLING) as f32) as u8))
        }))
    }

    /// The rectangle of `size` at `corner` in a `picture` that has about a pixel for each sample.
    pub(super) fn of_cell(picture: &Image, corner: Point, size: Point) -> Self {
        Self(array::from_fn(|sample| {
            let [x, y] = [sample % GRID, sample / GRID].map(|at| (at as f64 + 0.5) / GRID as f64);
            Some(bilinear(picture, corner + Point::new(x * size.re, y * size.im)).map(|c| c as u8))
        }))
    }

    /// After a quarter turn clockwise.
    pub(super) fn turned(&self) -> Self {
        Self(array::from_fn(|at| self.0[(GRID - 1 - at % GRID) * GRID + at / GRID]))
    }

    /// How far the colours are from their mean on average, in levels of 255.
    pub(super) fn detail(&self) -> f32 {
        let (colours, _) = self.centred();
        colours.as_flattened().iter().map(|gap| gap.abs()).sum::<f32>() / (3 * SAMPLES) as f32
    }

    /// Each sample's difference from the mean, which is zero in a blank, and that mean. A colour is
    /// its brightness about mid-grey, and two opponent hues.
    fn centred(&self) -> ([[f32; 3]; SAMPLES], [f32; 3]) {
        let opponent = |[red, green, blue]: [f32; 3]| {
            [
                (red + green + blue) / 3.0 - 128.0,
                (red - blue) * 0.75,
                (red + blue) * 0.375 - green * 0.75,
            ]
        };
        let colours = self.0.map(|colour| colour.map(|colour| opponent(colour.map(f32::from))));
        let count = colours.iter().flatten().count().max(1) as f32;
        let mean = [0, 1, 2].map(|c| colours.iter().flatten().map(|at| at[c]).sum::<f32>() / count);
        (
            colours.map(|colour| colour.map_or([0.0; 3], |at| [0, 1, 2].map(|c| at[c] - mean[c]))),
            mean,
        )
    }

    /// A unit vector, so that the dot product of two is their normalised cross-correlation.
    pub(super) fn features(&self) -> [f32; FEATURES] {
        let (colours, mean) = self.centred();
        let weighted: [[f32; 4]; SAMPLES] = array::from_fn(|at| {
            let [a, b, c] = colours[at];
            [a, b, c, f32::from(self.0[at].is_some())]
        });
        let sums = sum_down_and_transpose(&sum_down_and_transpose(&weighted));
        let mut features = [0.0; FEATURES];
        let (triples, _) = features.as_chunks_mut();
        for at in (0..SAMPLES).filter(|&at| self.0[at].is_some()) {
            let share = HIGH_PASS / sums[at][3];
            triples[at] = [0, 1, 2].map(|c| colours[at][c] - share * sums[at][c]);
        }
        triples[SAMPLES] = mean.map(|channel| channel * MEAN_WEIGHT * GRID as f32);
        features[FEATURES - 1] = NOISE * GRID as f32;
        let norm = features.iter().map(|value| value * value).sum::<f32>().sqrt();
        features.map(|value| value / norm)
    }
}

/// One pass of a separable box filter.
fn sum_down_and_transpose(samples: &[[f32; 4]; SAMPLES]) -> [[f32; 4]; SAMPLES] {
    array::from_fn(|at| {
        let (x, y) = (at / GRID, at % GRID);
        let rows = y.saturating_sub(HIGH_PASS_REACH)..GRID.min(y + HIGH_PASS_REACH + 1);
        rows.fold([0.0; 4], |sum, row| array::from_fn(|c| sum[c] + samples[row * GRID + x][c]))
    })
}
