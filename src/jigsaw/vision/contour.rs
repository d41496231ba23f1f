//! Closed polygons, such as the boundary of a piece in an image.

use std::ops::Range;

use crate::Size;
use crate::jigsaw::measured::plane::{Point, direction, equal_steps, length};

/// A closed polygon of at least one point. The boundary of a piece runs clockwise, with y
/// downwards.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contour(Vec<Point>);

impl Contour {
    pub(crate) const fn new(points: Vec<Point>) -> Self {
        Self(points)
    }

    pub(crate) fn points(&self) -> &[Point] {
        &self.0
    }

    /// The point that lies `steps` after point `index`, wrapping round the polygon.
    #[inline]
    pub(super) fn after(&self, index: usize, steps: isize) -> Point {
        let at = index as isize + steps;
        // The modulo is slow, so it is taken only when the index is out of range.
        let wrapped = || &self.0[at.rem_euclid(self.0.len() as isize) as usize];
        *self.0.get(at as usize).unwrap_or_else(wrapped)
    }

    /// The outward unit normal at point `index`, estimated from the points `reach` before and after
    /// it.
    pub(super) fn outwards(&self, index: usize, reach: isize) -> Point {
        direction(self.after(index, reach) - self.after(index, -reach)) * -Point::I
    }

    /// The change of direction at point `index`, between chords to the points `reach` steps before
    /// and after it. It is a complex number whose argument is the turning angle, which is positive
    /// where a clockwise contour is convex.
    pub(super) fn bend(&self, index: usize, reach: isize) -> Point {
        let here = self.0[index];
        (self.after(index, reach) - here) * (here - self.after(index, -reach)).conj()
    }

    fn segments(&self) -> impl Iterator<Item = (Point, Point)> {
        self.0.iter().copied().zip(self.0[1..].iter().copied().chain([self.0[0]]))
    }

    pub(super) fn perimeter(&self) -> f64 {
        self.segments().map(|(from, to)| length(to - from)).sum()
    }

    /// A fan triangulation from the first point: the signed area and the centroid of each triangle.
    fn triangles(&self) -> impl Iterator<Item = (f64, Point)> {
        let first = self.0[0];
        self.segments().map(move |(from, to)| {
            (((from - first).conj() * (to - first)).im / 2.0, (first + from + to) / 3.0)
        })
    }

    /// The signed area, which is negative if the contour runs anticlockwise, as round a hole.
    pub(super) fn area(&self) -> f64 {
        self.triangles().map(|(area, _)| area).sum()
    }

    /// The centroid of the enclosed area. That area must not be zero.
    pub(super) fn centroid(&self) -> Point {
        self.triangles().map(|(area, centre)| centre * area).sum::<Point>() / self.area()
    }

    /// The contour resampled to `count` points at equal steps of arc length.
    pub(super) fn resampled(&self, count: usize) -> Self {
        let closed = [&self.0[..], &self.0[..1]].concat();
        Self(equal_steps(&closed, count + 1).take(count).collect())
    }

    /// Scanline fill: the pixels whose centres lie inside the contour, as runs of a row and a range
    /// of columns, clipped to an image of `size`.
    pub(crate) fn spans(&self, size: Size) -> Vec<(usize, Range<usize>)> {
        let first_pixel = |at: f64, count: usize| ((at - 0.5).ceil() as usize).min(count);
        let mut crossings = Vec::new();
        for (from, to) in self.segments() {
            let [a, b] = [from, to].map(|end| first_pixel(end.im, size.height()));
            crossings.extend((a.min(b)..a.max(b)).map(|y| {
                let part = (y as f64 + 0.5 - from.im) / (to.im - from.im);
                (y, first_pixel(from.re + part * (to.re - from.re), size.width()))
            }));
        }
        crossings.sort_unstable();
        crossings.as_chunks().0.iter().map(|&[(y, start), (_, end)]| (y, start..end)).collect()
    }
}

/// Non-maximum suppression on a cyclic sequence: the indices of the `values` that are the highest
/// within `reach` places to either side.
pub(super) fn peaks(values: &[f64], reach: usize) -> impl Iterator<Item = usize> {
    let count = values.len();
    (0..count).filter(move |&at| {
        (1..=reach.min(count)).all(|steps| {
            values[at] > values[(at + steps) % count]
                && values[at] >= values[(at + count - steps) % count]
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_and_fills_a_notched_square() {
        let corners = [(1, 1), (2, 1), (2, 2), (3, 2), (3, 1), (4, 1), (4, 4), (1, 4)];
        let notched = Contour::new(corners.map(|(x, y)| Point::new(x.into(), y.into())).into());
        assert_eq!((notched.area(), notched.perimeter()), (8.0, 14.0));
        assert!(length(notched.centroid() - Point::new(2.5, 2.625)) < 1e-9);
        assert_eq!(notched.spans(Size::new(9, 3)), [(1, 1..2), (1, 3..4), (2, 1..4)]);
    }
}
