//! Small resampled images of a piece's print, or of one cell of the picture on the box, and the
//! feature vectors by which the two are compared.

use std::array;

use super::contrast::Contrast;
use super::sampling::bilinear;
use crate::jigsaw::measured::Image;
use crate::jigsaw::measured::plane::Point;

/// The side of a thumbnail, in samples. Finer detail would not line up, as pieces are cut unevenly.
pub(super) const GRID: usize = 16;
const SAMPLES: usize = GRID * GRID;
/// Each sample of a piece's thumbnail averages this many points along each axis, to reduce
/// aliasing.
const OVERSAMPLING: usize = 2;
/// The length of a feature vector: three channels for each sample, three for the mean colour, and
/// one constant for the noise floor.
pub(super) const FEATURES: usize = 3 * (SAMPLES + 1) + 1;
/// The weight of a thumbnail's mean colour in its feature vector, relative to its fine detail. It
/// is low because a piece's lighting and ink differ from those of the box.
const MEAN_WEIGHT: f32 = 0.1;
/// A high-pass filter subtracts this fraction of the local mean from each sample. Smooth shading is
/// alike in many parts of a picture, whereas fine detail tells them apart.
const HIGH_PASS: f32 = 0.8;
/// The radius of the high-pass filter's local mean, in samples.
const HIGH_PASS_REACH: usize = 2;
/// The noise floor, in 8-bit levels. It enters each feature vector as a constant, so that
/// normalising does not amplify fainter detail into a pattern.
const NOISE: f32 = 3.0;

/// A square grid of colours in row-major order. A sample is `None` where it misses the piece, as in
/// the socket (blank) for a neighbour's tab.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Thumbnail([Option<[u8; 3]>; SAMPLES]);

impl Thumbnail {
    /// Samples the piece whose `corners` in `image` are given clockwise from its top left. `taken`
    /// is a mask that is 1 on pieces.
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

    /// Samples the rectangle of `size` whose top left is `corner`. `picture` must already be scaled
    /// to about one pixel per sample.
    pub(super) fn of_cell(picture: &Image, corner: Point, size: Point) -> Self {
        Self(array::from_fn(|sample| {
            let [x, y] = [sample % GRID, sample / GRID].map(|at| (at as f64 + 0.5) / GRID as f64);
            Some(bilinear(picture, corner + Point::new(x * size.re, y * size.im)).map(|c| c as u8))
        }))
    }

    /// The thumbnail rotated a quarter turn clockwise.
    pub(super) fn turned(&self) -> Self {
        Self(array::from_fn(|at| self.0[(GRID - 1 - at % GRID) * GRID + at / GRID]))
    }

    /// The mean absolute deviation of the colours, in 8-bit levels.
    pub(super) fn detail(&self) -> f32 {
        let (colours, _) = self.centred();
        colours.as_flattened().iter().map(|gap| gap.abs()).sum::<f32>() / (3 * SAMPLES) as f32
    }

    /// Converts the samples to an opponent colour space: brightness, with mid-grey as 0, and two
    /// chroma channels. Returns each sample's difference from the mean colour (zero for a missing
    /// sample), and that mean.
    fn centred(&self) -> ([[f32; 3]; SAMPLES], [f32; 3]) {
        let opponent = |[red, green, blue]: [f32; 3]| {
            let brightness = (red + green + blue) / 3.0 - 128.0;
            [brightness, (red - blue) * 0.75, (red + blue) * 0.375 - green * 0.75]
        };
        let colours = self.0.map(|colour| colour.map(|colour| opponent(colour.map(f32::from))));
        let count = colours.iter().flatten().count().max(1) as f32;
        let mean = [0, 1, 2].map(|c| colours.iter().flatten().map(|at| at[c]).sum::<f32>() / count);
        let centred = |colour: [f32; 3]| [0, 1, 2].map(|c| colour[c] - mean[c]);
        (colours.map(|colour| colour.map_or([0.0; 3], centred)), mean)
    }

    /// The thumbnail's feature vector. It has unit length, so the dot product of two such vectors
    /// is their normalised cross-correlation.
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

/// One pass of a separable box filter: sums the samples within `HIGH_PASS_REACH` rows of each, and
/// transposes the result so that a second pass sums along the other axis.
fn sum_down_and_transpose(samples: &[[f32; 4]; SAMPLES]) -> [[f32; 4]; SAMPLES] {
    array::from_fn(|at| {
        let (x, y) = (at / GRID, at % GRID);
        let rows = y.saturating_sub(HIGH_PASS_REACH)..GRID.min(y + HIGH_PASS_REACH + 1);
        rows.fold([0.0; 4], |sum, row| array::from_fn(|c| sum[c] + samples[row * GRID + x][c]))
    })
}
