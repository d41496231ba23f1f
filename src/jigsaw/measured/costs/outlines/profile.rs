//! The profile of a side: its outline smoothed, resampled and normalised for fast comparison.

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::outline::Outline;
use crate::jigsaw::measured::plane::{Point, direction, mean, resample};

/// The floor on the distance between the shapes of two sides, in side lengths, before its logarithm
/// is taken. A smaller distance is only rounding error.
pub(super) const MIN_GAP: f32 = 1e-4;
/// The number of points in a profile, which is a side's outline resampled at equal steps.
pub(super) const POINTS: usize = 32;
/// The number of points at which an outline is smoothed before the final resampling. Unsmoothed
/// noise would lengthen some parts of the curve more than others, and so shift the samples.
const FINE_POINTS: usize = 96;
/// How many times a three-point moving average is applied to an outline.
const SMOOTHING_PASSES: usize = 8;
/// In the distance between two sides' shapes, the weight of the squared error along the outline,
/// relative to that across it. An error along the outline comes mostly from mislocated corners;
/// only an error across it keeps pieces from fitting.
const TANGENTIAL_WEIGHT: f32 = 0.2;
/// The number of DCT frequencies in a side's descriptor, each with a coefficient for x and one for
/// y.
const DESCRIPTOR_WAVES: usize = 8;
/// How many DCT frequencies of a side's shape are used as features for metric learning. Ten did
/// better than 8 or 14 on scans of the printed faces of real pieces.
const FEATURE_WAVES: usize = 10;
/// The number of `f32` values that one vector instruction is expected to process.
const LANES: usize = 8;

static COSINES: LazyLock<[[f32; POINTS]; FEATURE_WAVES + 1]> = LazyLock::new(|| {
    let angle = |wave: usize, i: usize| PI * wave as f64 * (i as f64 + 0.5) / POINTS as f64;
    std::array::from_fn(|wave| std::array::from_fn(|i| angle(wave, i).cos() as f32))
});

/// A side as equally spaced points, in units of the median side length, centred on their mean and
/// rotated to run from left to right.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    x: [f32; POINTS],
    y: [f32; POINTS],
}

/// An outline that is resampled to [`FINE_POINTS`] points and smoothed by a moving average.
pub(super) struct Smoothed([Point; FINE_POINTS]);

impl Smoothed {
    pub(super) fn new(outline: &Outline) -> Self {
        let mut fine: [Point; FINE_POINTS] = resample(&outline.trace().collect::<Vec<_>>());
        for _ in 0..SMOOTHING_PASSES {
            let rough = fine;
            for (point, three) in fine[1..].iter_mut().zip(rough.windows(3)) {
                *point = (three[0] + three[1] + three[2]) * (1.0 / 3.0);
            }
        }
        Self(fine)
    }

    /// The outline's profile, with lengths divided by `unit`, after each point is moved along its
    /// normal into the piece by the distance `inwards`.
    pub(super) fn profile(&self, unit: f64, inwards: f64) -> Profile {
        let moved = |i: usize| {
            let tangent = self.0[(i + 1).min(FINE_POINTS - 1)] - self.0[i.saturating_sub(1)];
            self.0[i] + direction(tangent) * Point::I * inwards
        };
        let fine = if inwards == 0.0 { self.0 } else { std::array::from_fn(moved) };
        let points: [Point; POINTS] = resample(&fine);
        let centre = mean(&points);
        let heading: Point =
            points.iter().zip(COSINES[1]).map(|(&p, c)| (centre - p) * f64::from(c)).sum();
        let level = direction(heading).conj() * unit.recip();
        let points = points.map(|point| (point - centre) * level);
        Profile { x: points.map(|point| point.re as f32), y: points.map(|point| point.im as f32) }
    }
}

impl Profile {
    /// The profile of a perfect mate: the same curve, traced from the other end and turned half a
    /// turn.
    pub(super) fn mate(&self) -> Self {
        let mut mate = self.clone();
        for i in 0..POINTS {
            (mate.x[i], mate.y[i]) = (-self.x[POINTS - 1 - i], -self.y[POINTS - 1 - i]);
        }
        mate
    }

    /// The weighted root mean square gap between this profile and `other`, after a Procrustes
    /// rotation of `other`.
    ///
    /// Both profiles are centred, so the best rotation is the direction of the sum of `self ·
    /// conj(other)`. Each gap is then split into its components across and along the two curves'
    /// mean tangent, and the second is weighted by [`TANGENTIAL_WEIGHT`].
    pub(super) fn distance(&self, other: &Self) -> f32 {
        let cos = sum(|i| self.x[i] * other.x[i] + self.y[i] * other.y[i]);
        let sin = sum(|i| self.y[i] * other.x[i] - self.x[i] * other.y[i]);
        let turn = direction(Point::new(cos.into(), sin.into()));
        let (cos, sin) = (turn.re as f32, turn.im as f32);
        let x: [f32; POINTS] = std::array::from_fn(|i| other.x[i] * cos - other.y[i] * sin);
        let y: [f32; POINTS] = std::array::from_fn(|i| other.x[i] * sin + other.y[i] * cos);
        let (tangent_x, tangent_y) = (tangent(&self.x, &x), tangent(&self.y, &y));
        let squares = sum(|i| {
            let (dx, dy) = (self.x[i] - x[i], self.y[i] - y[i]);
            let across = dx * tangent_y[i] - dy * tangent_x[i];
            let tangent = tangent_x[i] * tangent_x[i] + tangent_y[i] * tangent_y[i];
            (1.0 - TANGENTIAL_WEIGHT) * across * across / (tangent + f32::MIN_POSITIVE)
                + TANGENTIAL_WEIGHT * (dx * dx + dy * dy)
        });
        (squares / POINTS as f32).sqrt()
    }

    /// The profile's lowest DCT coefficients, for nearest-neighbour search. The distance between
    /// two descriptors is roughly proportional to that between the profiles' points.
    pub(super) fn descriptor(&self) -> Vec<f32> {
        self.waves(DESCRIPTOR_WAVES).collect()
    }

    /// The profile's features for metric learning: its lowest DCT coefficients, of which there are
    /// more here than in the [`descriptor`](Self::descriptor).
    pub(super) fn features(&self) -> impl Iterator<Item = f32> {
        self.waves(FEATURE_WAVES)
    }

    fn waves(&self, count: usize) -> impl Iterator<Item = f32> {
        (1..=count).flat_map(|wave| [&self.x, &self.y].map(|values| cosine_transform(values, wave)))
    }

    /// How far the side's centroid lies outside the line between its corners, in side lengths:
    /// positive for a tab, negative for a blank.
    pub(super) const fn bulge(&self) -> f32 {
        self.y[0].midpoint(self.y[POINTS - 1])
    }
}

/// The coefficient at frequency `wave` of the discrete cosine transform (DCT-II) of `values`, not
/// normalised.
pub(super) fn cosine_transform(values: &[f32; POINTS], wave: usize) -> f32 {
    let cosines = &COSINES[wave];
    sum(|i| cosines[i] * values[i])
}

/// The central differences of `a + b`, where `a` and `b` are one coordinate of two curves. This is
/// that coordinate of the sum of the curves' tangents, not normalised.
#[inline]
fn tangent(a: &[f32; POINTS], b: &[f32; POINTS]) -> [f32; POINTS] {
    let mut padded = [0.0; POINTS + 2];
    (0..POINTS).for_each(|i| padded[i + 1] = a[i] + b[i]);
    (padded[0], padded[POINTS + 1]) = (padded[1], padded[POINTS]);
    std::array::from_fn(|i| padded[i + 2] - padded[i])
}

/// Sums `term` over the point indices, in [`LANES`] partial sums so that the compiler can vectorise
/// the loop.
#[inline]
fn sum(term: impl Fn(usize) -> f32) -> f32 {
    let terms: [f32; POINTS] = std::array::from_fn(term);
    let mut sums = [0.0; LANES];
    for chunk in terms.as_chunks::<LANES>().0 {
        (0..LANES).for_each(|lane| sums[lane] += chunk[lane]);
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;
    use crate::jigsaw::measured::plane::Motion;

    fn plain_distance(a: &Profile, b: &Profile) -> f64 {
        let points = |profile: &Profile| -> Vec<_> {
            (0..POINTS).map(|i| Point::new(profile.x[i].into(), profile.y[i].into())).collect()
        };
        let (a, b) = (points(a), points(b));
        let motion = Motion::aligning(&b, &a);
        let b: Vec<_> = b.into_iter().map(|point| motion.apply(point)).collect();
        let square = |i: usize| {
            let (before, after) = (i.saturating_sub(1), (i + 1).min(POINTS - 1));
            let tangent = direction(a[after] + b[after] - a[before] - b[before]);
            let gap = (a[i] - b[i]) * tangent.conj();
            f64::from(TANGENTIAL_WEIGHT) * gap.re * gap.re + gap.im * gap.im
        };
        ((0..POINTS).map(square).sum::<f64>() / POINTS as f64).sqrt()
    }

    #[test]
    fn the_distance_is_that_of_a_plain_alignment() {
        let mut random = Random::new(1);
        let mut profile = || {
            let points = (0..9).map(|x| [10 * x + random.below(25), random.below(40)]);
            let outline = Outline::new(points.map(|point| point.map(|at| at as f64)));
            Smoothed::new(&outline.unwrap()).profile(80.0, 0.0)
        };
        for _ in 0..200 {
            let (a, b) = (profile(), profile());
            assert!((f64::from(a.distance(&b)) - plain_distance(&a, &b)).abs() < 1e-5);
        }
    }
}
