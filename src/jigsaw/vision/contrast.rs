//! Background subtraction: a map of how far each pixel's colour is from the background (the
//! ground).

use std::ops::Range;

use multiversion::multiversion;

use super::contour::Contour;
use super::ground::Ground;
use crate::core::meter::Meter;
use crate::jigsaw::measured::Image;
use crate::jigsaw::measured::plane::Point;
use crate::{Size, Stop};

/// The background colour is interpolated once for each block of `RUN` columns by `BAND` rows of
/// pixels, to save time.
const RUN: usize = 16;
const BAND: usize = 8;
/// The fixed-point value of full illumination.
const FULL_LIGHT: i32 = 1024;
/// The illumination, out of `FULL_LIGHT`, in the darkest shadow on a grey background.
const DEEPEST_SHADOW: i32 = 600;
/// How much darker, out of `FULL_LIGHT`, a shadow may be on a fully saturated background than on
/// grey.
const VIVID_SHADOW: i32 = 100;
/// The contrast of a pixel that might be only shadowed background is divided by this, so that
/// shadows stand out less than other changes of colour.
const SHADOW_DISCOUNT: i32 = 2;
/// An outer row or column of the image belongs to the scanner's rim, not to the background, if
/// nearly all its pixels differ from the background by more than the noise plus this many 8-bit
/// levels.
const RIM_CONTRAST: u8 = 12;
/// An outer row or column still counts as the scanner's rim if up to one in this many of its pixels
/// look like background.
const RIM_GAPS: usize = 10;

/// A greyscale map of how much each pixel differs from the background; 0 means not at all. A
/// one-pixel border of zeros makes every contour closed.
#[derive(Clone)]
pub(super) struct Contrast {
    size: Size,
    values: Vec<u8>,
    /// The ranges of the columns and of the rows that lie inside the scanner's rim.
    within_rim: [Range<usize>; 2],
}

impl Contrast {
    pub(super) fn new(image: &Image, ground: &Ground, meter: &mut Meter) -> Result<Self, Stop> {
        let mut map = Self::blank(image.size());
        let width = image.size().width();
        let mut grounds = Vec::new();
        for (y, pixels) in image.pixels().chunks(width).enumerate() {
            meter.spend(width as u64)?;
            if y % BAND == 0 {
                let runs = (0..width).step_by(RUN);
                grounds = runs.map(|x| ground.at(x + RUN / 2, y + BAND / 2)).collect();
            }
            compare(pixels, &grounds, map.row_mut(y));
        }
        map.blur(meter)?;
        map.clear_rim(ground.noise.saturating_add(RIM_CONTRAST));
        Ok(map)
    }

    pub(super) fn blank(size: Size) -> Self {
        let values = vec![0; (size.width() + 2) * (size.height() + 2)];
        Self { size, values, within_rim: [0..size.width(), 0..size.height()] }
    }

    /// The size of the map without its border of zeros.
    pub(super) const fn size(&self) -> Size {
        self.size
    }

    /// All values, including the border of zeros, in rows of length [`stride`](Self::stride).
    pub(super) fn bordered(&self) -> &[u8] {
        &self.values
    }

    pub(super) const fn stride(&self) -> usize {
        self.size.width() + 2
    }

    pub(super) fn row(&self, y: usize) -> &[u8] {
        &self.values[(y + 1) * self.stride() + 1..][..self.size.width()]
    }

    pub(super) fn row_mut(&mut self, y: usize) -> &mut [u8] {
        let start = (y + 1) * self.stride() + 1;
        &mut self.values[start..][..self.size.width()]
    }

    /// Sets each pixel inside `shape` to `value`.
    pub(super) fn fill(&mut self, shape: &Contour, value: u8) {
        for (y, columns) in shape.spans(self.size) {
            self.row_mut(y)[columns].fill(value);
        }
    }

    /// The value at any point, by bilinear interpolation.
    #[inline]
    pub(super) fn at(&self, point: Point) -> f32 {
        let x = (point.re + 0.5).clamp(0.0, self.size.width() as f64 + 0.999);
        let y = (point.im + 0.5).clamp(0.0, self.size.height() as f64 + 0.999);
        let (column, row) = (x as u32, y as u32);
        let (across, down) = ((x - f64::from(column)) as f32, (y - f64::from(row)) as f32);
        let mix = |a: f32, b: f32, part: f32| a + (b - a) * part;
        let along = |row: u32| {
            let pair = &self.values[row as usize * self.stride() + column as usize..][..2];
            mix(pair[0].into(), pair[1].into(), across)
        };
        mix(along(row), along(row + 1), down)
    }

    /// The distance in pixels from `point` to the edge of the image, or to the scanner's rim if the
    /// image shows one.
    pub(super) fn depth(&self, point: Point) -> f64 {
        let [columns, rows] = &self.within_rim;
        let along =
            |at: f64, lines: &Range<usize>| (at - lines.start as f64).min(lines.end as f64 - at);
        along(point.re, columns).min(along(point.im, rows))
    }

    /// Clears the outer rows and columns that are nearly all above `threshold`: the scanner's rim,
    /// or the table round the paper.
    fn clear_rim(&mut self, threshold: u8) {
        let (width, height) = (self.size.width(), self.size.height());
        let within = |lines: usize, length: usize, value: &dyn Fn(usize, usize) -> u8| {
            let is_ground = |&line: &usize| {
                let mut ground = (0..length).filter(|&along| value(line, along) <= threshold);
                ground.nth(length / RIM_GAPS).is_some()
            };
            let first = (0..lines).find(is_ground).unwrap_or(0);
            first..(0..lines).rfind(is_ground).map_or(0, |last| last + 1)
        };
        let columns = within(width, height, &|x, y| self.row(y)[x]);
        let rows = within(height, width, &|y, x| self.row(y)[x]);
        for y in 0..height {
            let kept = if rows.contains(&y) { columns.clone() } else { 0..0 };
            self.row_mut(y)[..kept.start].fill(0);
            self.row_mut(y)[kept.end..].fill(0);
        }
        self.within_rim = [columns, rows];
    }

    /// Applies a 3x3 binomial filter, which suppresses noise and the print's halftone dots.
    fn blur(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let stride = self.stride();
        let mut above = vec![0; stride];
        let mut sums = vec![0; stride];
        for y in 0..self.size.height() {
            meter.poll(stride)?;
            let (here, below) = self.values[(y + 1) * stride..].split_at(stride);
            for (((sum, &a), &b), &c) in sums.iter_mut().zip(&above).zip(here).zip(below) {
                *sum = u16::from(a) + 2 * u16::from(b) + u16::from(c);
            }
            above.copy_from_slice(here);
            for (value, three) in self.row_mut(y).iter_mut().zip(sums.windows(3)) {
                *value = ((three[0] + 2 * three[1] + three[2] + 8) / 16) as u8;
            }
        }
        Ok(())
    }
}

/// Writes the contrast of one row of `pixels` into `values`. A pixel's difference from the
/// background is split into two parts: a shadow, which dims all channels alike, and a residual. The
/// shadow counts for less. `grounds` has one background colour for each `RUN` pixels.
#[multiversion(targets("x86_64+avx2"))]
fn compare(pixels: &[[u8; 3]], grounds: &[[u8; 3]], values: &mut [u8]) {
    for ((pixels, values), ground) in pixels.chunks(RUN).zip(values.chunks_mut(RUN)).zip(grounds) {
        let ground = [i32::from(ground[0]), i32::from(ground[1]), i32::from(ground[2])];
        let per_light = (FULL_LIGHT << 8) / (ground[0] + ground[1] + ground[2]).max(1) + 1;
        // On a grey background, grey print looks like a shadow, so a darker pixel must still add
        // contrast. Hardly any print has the hue of a saturated background, so there a darker pixel
        // of that hue adds little.
        let least = ground[0].min(ground[1]).min(ground[2]);
        let most = ground[0].max(ground[1]).max(ground[2]).max(1);
        let shadow_cost = least * least / (most * SHADOW_DISCOUNT);
        let deepest = DEEPEST_SHADOW - VIVID_SHADOW * (most - least) / most;
        for (value, pixel) in values.iter_mut().zip(pixels) {
            let pixel = [i32::from(pixel[0]), i32::from(pixel[1]), i32::from(pixel[2])];
            let light = ((pixel[0] + pixel[1] + pixel[2]) * per_light) >> 8;
            let light = light.clamp(deepest, FULL_LIGHT);
            let rest = |c: usize| (pixel[c] * FULL_LIGHT - ground[c] * light).abs();
            let sum = rest(0).max(rest(1)).max(rest(2)) + (FULL_LIGHT - light) * shadow_cost;
            *value = (sum as u32 / FULL_LIGHT as u32).min(255) as u8;
        }
    }
}
