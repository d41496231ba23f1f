//! Points of the plane as complex numbers, and rigid motions.

/// A point or vector of the plane: `re` is x and `im` is y. Multiplying by a unit vector rotates
/// about the origin.
pub(crate) type Point = num_complex::Complex<f64>;

/// The Euclidean length of a vector. It is several times faster than `Complex::norm`, which guards
/// against an overflow that outlines cannot cause.
pub(crate) fn length(point: Point) -> f64 {
    point.norm_sqr().sqrt()
}

/// The unit vector in the direction of `point`, or (1, 0) if `point` is zero.
pub(crate) fn direction(point: Point) -> Point {
    let inverse = length(point).recip();
    if inverse.is_finite() { point * inverse } else { Point::ONE }
}

pub(crate) fn mean(points: &[Point]) -> Point {
    points.iter().sum::<Point>() * (points.len() as f64).recip()
}

/// A rigid motion of the plane: a rotation about the origin, followed by a translation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    turn: Point,
    shift: Point,
}

impl Motion {
    pub(crate) const NONE: Self = Self { turn: Point::ONE, shift: Point::ZERO };

    /// Procrustes alignment: the rigid motion that minimises the sum of squared distances from the
    /// points of `from` to the corresponding points of `to`.
    pub(crate) fn aligning(from: &[Point], to: &[Point]) -> Self {
        let (from_centre, to_centre) = (mean(from), mean(to));
        let agreement = |(&a, &b): (&Point, &Point)| (b - to_centre) * (a - from_centre).conj();
        let turn = direction(from.iter().zip(to).map(agreement).sum());
        Self { turn, shift: to_centre - from_centre * turn }
    }

    pub(crate) fn apply(self, point: Point) -> Point {
        point * self.turn + self.shift
    }

    /// This motion, and then `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        Self { turn: self.turn * next.turn, shift: next.apply(self.shift) }
    }

    pub(crate) fn inverse(self) -> Self {
        Self { turn: self.turn.conj(), shift: -self.shift * self.turn.conj() }
    }
}

/// Resamples the polyline `points` to `count` points at equal steps of arc length, including both
/// ends. There must be at least two `points`, and `count` must be at least 2.
pub(crate) fn equal_steps(points: &[Point], count: usize) -> impl Iterator<Item = Point> {
    let length = move |segment: usize| length(points[segment + 1] - points[segment]);
    let last = points.len() - 2;
    let step = (0..=last).map(length).sum::<f64>() / (count - 1) as f64;
    let mut segment = 0;
    let mut start = 0.0;
    let mut span = length(0);
    (0..count).map(move |index| {
        let along = step * index as f64;
        while segment < last && start + span < along {
            segment += 1;
            start += span;
            span = length(segment);
        }
        let part = if span > 0.0 { ((along - start) / span).min(1.0) } else { 0.0 };
        points[segment] + (points[segment + 1] - points[segment]) * part
    })
}

/// Resamples the polyline `points` to an array of `N` points at equal steps of arc length.
pub(crate) fn resample<const N: usize>(points: &[Point]) -> [Point; N] {
    let mut resampled = [Point::ZERO; N];
    equal_steps(points, N).enumerate().for_each(|(index, point)| resampled[index] = point);
    resampled
}
