//! Bilinear sampling and downscaling of images.

use crate::core::meter::Meter;
use crate::jigsaw::measured::Image;
use crate::jigsaw::measured::plane::Point;
use crate::{Size, Stop};

/// The largest factor by which an image is downscaled in one pass. With a larger one, the sum of
/// the pixels that are averaged into one would overflow 16 bits.
pub(super) const MAX_ZOOM: usize = 16;

/// The mean colour of four bilinear samples, each `reach` pixels from `centre`.
pub(crate) fn patch(image: &Image, centre: Point, reach: f64) -> [u8; 3] {
    let around = [Point::ONE, Point::I, -Point::ONE, -Point::I];
    let colours = around.map(|way| bilinear(image, centre + way * reach));
    [0, 1, 2].map(|c| (colours.iter().map(|colour| colour[c]).sum::<f32>() / 4.0 + 0.5) as u8)
}

/// The colour at `point`, by bilinear interpolation. Pixel (0, 0) covers the square from (0, 0) to
/// (1, 1), and points outside the image are clamped to its edge.
pub(super) fn bilinear(image: &Image, point: Point) -> [f32; 3] {
    let size = image.size();
    interpolate(size, point, |x, y| image.pixels()[y * size.width() + x].map(f32::from))
}

/// The colour at `point` in a grid of `size`, interpolated bilinearly between the cells' centres.
/// `colour_of` gives the colour of the cell at (x, y).
#[inline]
pub(super) fn interpolate(
    size: Size,
    point: Point,
    colour_of: impl Fn(usize, usize) -> [f32; 3],
) -> [f32; 3] {
    let between = |at: f64, count: usize| {
        let at = (at - 0.5).clamp(0.0, (count - 1) as f64);
        let first = at as usize;
        let part = (at - first as f64) as f32;
        [(first, 1.0 - part), ((first + 1).min(count - 1), part)]
    };
    let mut sum = [0.0; 3];
    for (y, down) in between(point.im, size.height()) {
        for (x, across) in between(point.re, size.width()) {
            let colour = colour_of(x, y);
            (0..3).for_each(|c| sum[c] += colour[c] * down * across);
        }
    }
    sum
}

/// Downscales `image` by a box filter: each new pixel is the mean of a square of `zoom` by `zoom`.
/// `zoom` must be from 2 to [`MAX_ZOOM`] and fit in the image. Rows and columns that fill no square
/// are dropped.
pub(super) fn shrink(image: &Image, zoom: usize, meter: &mut Meter) -> Result<Image, Stop> {
    let width = image.size().width();
    let size = Size::new(width / zoom, image.size().height() / zoom);
    let scale = (1_usize << 16).div_ceil(zoom * zoom) as u16;
    let mut pixels = Vec::with_capacity(size.area());
    let mut columns = vec![0_u16; 3 * width];
    let mut squares = vec![0_u16; 3 * width];
    let mut means = vec![[0; 3]; width];
    for band in image.pixels().chunks_exact(width * zoom) {
        meter.poll(band.len())?;
        // A square is summed at every column, although only one in `zoom` is used, because loops
        // over whole rows vectorise.
        columns.fill(0);
        band.chunks(width).for_each(|row| add(&mut columns, row.as_flattened()));
        squares.fill(0);
        (0..zoom).for_each(|shift| add(&mut squares, &columns[3 * shift..]));
        for (mean, &sum) in means.as_flattened_mut().iter_mut().zip(&squares) {
            *mean = ((u32::from(sum) * u32::from(scale)) >> 16) as u8;
        }
        pixels.extend(means.chunks_exact(zoom).map(|square| square[0]));
    }
    Ok(Image::from_pixels(size, pixels))
}

fn add(sums: &mut [u16], values: &[impl Copy + Into<u16>]) {
    sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += value.into());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::core::random::Random;

    #[test]
    fn shrinking_gives_the_mean_of_each_square() {
        let mut random = Random::new(1);
        let size = Size::new(37, 23);
        let pixels = size.cells().map(|_| [255, random.below(256) as u8, 0]);
        let image = Image::from_pixels(size, pixels.collect());
        for zoom in 2..=16 {
            let small = shrink(&image, zoom, &mut Meter::start(&Limits::new())).unwrap();
            assert_eq!(small.size(), Size::new(37 / zoom, 23 / zoom));
            for (cell, &[red, green, blue]) in small.size().cells().zip(small.pixels()) {
                let square = size.cells().zip(image.pixels());
                let square = square.filter(|(at, _)| (at.x() / zoom, at.y() / zoom) == cell.into());
                let sum: usize = square.map(|(_, pixel)| usize::from(pixel[1])).sum();
                assert!(usize::from(green).abs_diff(sum / (zoom * zoom)) <= 1);
                assert_eq!((red, blue), (255, 0));
            }
        }
    }
}
