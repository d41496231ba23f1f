//! Points of the plane as complex numbers, and rigid motions.

use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

impl Point {
    pub(super) const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(super) fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// Multiplying by this undoes a turn by `self`.
    pub(super) const fn conjugate(self) -> Self {
        Self::new(self.x, -self.y)
    }

    /// The point in the same direction at distance 1; to the right, if there is no direction.
    pub(super) fn direction(self) -> Self {
        let inverse = self.length().recip();
        if inverse.is_finite() { self * inverse } else { Self::new(1.0, 0.0) }
    }

    pub(super) fn mean(points: &[Self]) -> Self {
        points.iter().copied().sum::<Self>() * (points.len() as f64).recip()
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self::new(x, y)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul for Point {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.x * other.x - self.y * other.y, self.x * other.y + self.y * other.x)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Sum for Point {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::default(), Add::add)
    }
}

/// A turn about the origin, and then a shift.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    turn: Point,
    shift: Point,
}

impl Motion {
    pub(super) const NONE: Self = Self { turn: Point::new(1.0, 0.0), shift: Point::new(0.0, 0.0) };

    /// The motion that brings each of `from` nearest to its partner in `to`, by least squares.
    pub(super) fn aligning(from: &[Point], to: &[Point]) -> Self {
        let (from_centre, to_centre) = (Point::mean(from), Point::mean(to));
        let agreement =
            |(&a, &b): (&Point, &Point)| (b - to_centre) * (a - from_centre).conjugate();
        let turn = from.iter().zip(to).map(agreement).sum::<Point>().direction();
        Self { turn, shift: to_centre - from_centre * turn }
    }

    pub(super) fn apply(self, point: Point) -> Point {
        point * self.turn + self.shift
    }
}

/// `N` points at equal steps along the line through `points`, from its first to its last.
pub(super) fn resample<const N: usize>(points: &[Point]) -> [Point; N] {
    let length = |segment: usize| (points[segment + 1] - points[segment]).length();
    let last = points.len() - 2;
    let step = (0..=last).map(length).sum::<f64>() / (N - 1) as f64;
    let (mut segment, mut start, mut span) = (0, 0.0, length(0));
    std::array::from_fn(|index| {
        let along = step * index as f64;
        while segment < last && start + span < along {
            (segment, start, span) = (segment + 1, start + span, length(segment + 1));
        }
        let part = if span > 0.0 { ((along - start) / span).min(1.0) } else { 0.0 };
        points[segment] + (points[segment + 1] - points[segment]) * part
    })
}
