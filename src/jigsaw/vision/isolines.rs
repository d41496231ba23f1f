//! Marching squares: traces the contours of the regions of a map that are above a threshold.

use super::contour::Contour;
use super::contrast::Contrast;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::Point;

/// The number of pixels that are tested together, so that the compiler can use one vector
/// instruction.
const CHUNK: usize = 16;
/// The unit steps left, up, right and down. Each is a quarter turn clockwise from the one before.
const STEPS: [(isize, isize); 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];

/// Calls `found` with each contour of a region above `threshold` whose signed area is at least
/// `min_area`. A positive `min_area` excludes holes, but not the regions that lie inside them.
pub(super) fn outer_contours(
    map: &Contrast,
    threshold: u8,
    min_area: f64,
    meter: &mut Meter,
    mut found: impl FnMut(Contour, &mut Meter) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let stride = map.stride();
    let values = map.bordered();
    let mut walker = Walker { map, threshold, seen: vec![0; values.len().div_ceil(64)] };
    for (y, row) in values.chunks(stride).enumerate() {
        meter.poll(stride / 8)?;
        let mut x = 0;
        while let Some(ground) = run_length(&row[x..], |value| value <= threshold) {
            x += ground;
            let pixel = y * stride + x;
            if walker.seen[pixel / 64] >> (pixel % 64) & 1 == 0 {
                let contour = walker.follow(pixel, meter)?;
                if contour.area() >= min_area {
                    found(contour, meter)?;
                }
            }
            x += run_length(&row[x..], |value| value > threshold).unwrap_or(1);
        }
    }
    Ok(())
}

/// The number of leading `values` that pass `test`, or `None` if all of them pass.
#[inline]
fn run_length(values: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    let all_pass = |chunk: &&[u8; CHUNK]| chunk.iter().fold(true, |all, &value| all & test(value));
    let passed = CHUNK * values.as_chunks().0.iter().take_while(all_pass).count();
    Some(passed + values[passed..].iter().position(|&value| !test(value))?)
}

struct Walker<'a> {
    map: &'a Contrast,
    threshold: u8,
    /// A bitset of the pixels whose left edge lies on a contour that was already traced.
    seen: Vec<u64>,
}

impl Walker<'_> {
    /// Traces one contour by crack following: walks along the edges between pixels from the left
    /// edge of `start`, keeping the region on the right. Each edge contributes the interpolated
    /// point at which the values cross the threshold.
    fn follow(&mut self, start: usize, meter: &mut Meter) -> Result<Contour, Stop> {
        let values = self.map.bordered();
        let stride = self.map.stride();
        let offsets = STEPS.map(|(x, y)| x + y * stride as isize);
        let step = |pixel: usize, way: usize| pixel.wrapping_add_signed(offsets[way % 4]);
        // The current edge between two pixels. `pixel` is the one inside the region, and
        // `STEPS[out]` leads from it to the one outside.
        let mut pixel = start;
        let mut out = 0;
        let mut points = Vec::new();
        while points.is_empty() || (pixel, out) != (start, 0) {
            meter.poll(4)?;
            self.seen[pixel / 64] |= u64::from(out == 0) << (pixel % 64);
            let (inner, outer) = (f64::from(values[pixel]), f64::from(values[step(pixel, out)]));
            let part = (inner - f64::from(self.threshold) - 0.5) / (inner - outer);
            let (x, y) = (pixel as u32 % stride as u32, pixel as u32 / stride as u32);
            let centre = Point::new(f64::from(x) - 0.5, f64::from(y) - 0.5);
            points.push(centre + Point::new(STEPS[out].0 as f64, STEPS[out].1 as f64) * part);

            let ahead = step(pixel, out + 1);
            (pixel, out) = if values[ahead] <= self.threshold {
                (pixel, (out + 1) % 4)
            } else if values[step(ahead, out)] <= self.threshold {
                (ahead, out)
            } else {
                (step(ahead, out), (out + 3) % 4)
            };
        }
        Ok(Contour::new(points))
    }
}
