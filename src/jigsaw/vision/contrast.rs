//! How far each pixel is from the colour of the ground.

use std::ops::Range;

use multiversion::multiversion;

use super::contour::Contour;
use super::ground::Ground;
use crate::core::meter::Meter;
use crate::jigsaw::measured::Image;
use crate::jigsaw::measured::plane::Point;
use crate::{Size, Stop};

/// This many pixels of a row share one colour of the ground, and so do this many rows.
const RUN: usize = 16;
const BAND: usize = 8;
/// Light in fixed point, and the least that a shadow leaves of it.
const FULL_LIGHT: i32 = 1024;
const DEEPEST_SHADOW: i32 = 600;
/// On a fully saturated ground, a shadow may take this much more.
const VIVID_SHADOW: i32 = 100;
/// A darkening that might be a shadow counts so many times less than any other change.
const SHADOW_DISCOUNT: i32 = 2;
/// A line of the rim has this contrast beyond the noise, but for one pixel in so many.
const RIM_CONTRAST: u8 = 12;
const RIM_GAPS: usize = 10;

/// A value for each pixel, 0 on the ground. A border of zeros closes every contour.
#[derive(Clone)]
pub(super) struct Contrast {
    size: Size,
    values: Vec<u8>,
    /// The columns and the rows.
    within_rim: [Range<usize>; 2],
}

impl Contrast {
    pub(super) fn new(image: &Image, ground: &Ground, meter: &mut Meter) -> Result<Self, Stop> {
        let mut map = Self::blank(image.size());
        let (width, mut grounds) = (image.size().width(), Vec::new());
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

    /// The size without the border.
    pub(super) const fn size(&self) -> Size {
        self.size
    }

    /// The values with the border, in rows of [`stride`](Self::stride).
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

    /// Gives each pixel within `shape` the `value`.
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

    /// How far `point` is from the edge of the image, or from the rim if there is one.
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

    /// A 3x3 binomial filter, against noise and the dots of the print.
    fn blur(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let stride = self.stride();
        let (mut above, mut sums) = (vec![0; stride], vec![0; stride]);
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

/// Splits each pixel's difference from the ground into a shadow, which dims all channels alike, and
/// the rest. `grounds` has a colour for each run of the row.
#[multiversion(targets("x86_64+avx2"))]
fn compare(pixels: &[[u8; 3]], grounds: &[[u8; 3]], values: &mut [u8]) {
    for ((pixels, values), ground) in pixels.chunks(RUN).zip(values.chunks_mut(RUN)).zip(grounds) {
        let ground = [i32::from(ground[0]), i32::from(ground[1]), i32::from(ground[2])];
        let per_light = (FULL_LIGHT << 8) / (ground[0] + ground[1] + ground[2]).max(1) + 1;
        // A grey print looks like a shadow on a grey ground, but hardly any has a vivid ground's hue.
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
