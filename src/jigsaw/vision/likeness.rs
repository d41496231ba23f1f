//! Compares the sides of pieces by shape regardless of scale, which works before the images are
//! rectified. It finds sides that probably fit together (mates), and images that were given twice.
//!
//! Both searches use Lowe's ratio test: a match counts if it is far nearer than the runner-up.

use num_complex::Complex;

use super::sheet::Sheet;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::Outline;
use crate::jigsaw::measured::plane::{Point, mean, resample};
use crate::jigsaw::model::PieceSide;

/// The number of points to which a side is resampled for comparison.
const POINTS: usize = 16;
/// The most sides for which a side that fits them is sought. The cap keeps the time linear in the
/// number of pieces.
const MAX_QUERIES: usize = 2000;
/// The threshold of Lowe's ratio test, on squared distances, for two sides that probably fit
/// together.
const MATE_RATIO: f32 = 0.6;
/// The threshold of Lowe's ratio test, on squared distances, for one piece seen in two images.
const TWIN_RATIO: f32 = 0.25;
/// To detect that an image repeats an earlier one, at most this many of its pieces are looked for
/// in the earlier images.
const PROBES: usize = 8;
/// An image repeats another only if at least this many pieces match. Fewer prove nothing, since
/// large puzzles reuse their piece shapes.
const MIN_TWINS: usize = 3;

/// A side normalised for Procrustes analysis: points at equal steps along it, centred on the origin
/// and scaled to unit norm.
pub(super) struct Shape {
    points: [Complex<f32>; POINTS],
    is_flat: bool,
}

impl Shape {
    /// The shape of `side` once `map` has moved each of its points.
    pub(super) fn new(side: &Outline, map: impl Fn(Point) -> Point) -> Self {
        let points: [Point; POINTS] = resample(&side.trace().map(map).collect::<Vec<_>>());
        let centre = mean(&points);
        let norm = points.iter().map(|point| (point - centre).norm_sqr()).sum::<f64>().sqrt();
        let points = points.map(|point| (point - centre) / norm);
        let points = points.map(|point| Complex::new(point.re as f32, point.im as f32));
        Self { points, is_flat: side.is_flat() }
    }

    /// The squared full Procrustes distance, which ignores translation, rotation and scale.
    fn distance(&self, other: &Self) -> f32 {
        let products = self.points.iter().zip(&other.points).map(|(a, b)| a * b.conj());
        (1.0 - products.sum::<Complex<f32>>().norm_sqr()).max(f32::EPSILON)
    }
}

/// Pairs of sides that probably fit together; a minority may be false matches. `shapes` has four
/// sides for each piece.
pub(super) fn likely_mates(
    shapes: impl Iterator<Item = Shape>,
    meter: &mut Meter,
) -> Result<Vec<[PieceSide; 2]>, Stop> {
    let mut sides = Vec::new();
    for (index, shape) in shapes.enumerate().filter(|(_, shape)| !shape.is_flat) {
        meter.poll(1000)?;
        sides.push((PieceSide::at(index), shape));
    }
    let mut pairs = Vec::new();
    for (side, shape) in sides.iter().step_by(sides.len() / MAX_QUERIES + 1) {
        meter.poll(POINTS * sides.len())?;
        let mut wanted = Shape { ..*shape };
        wanted.points.reverse();
        let others = sides.iter().filter(|(other, _)| other.piece() != side.piece());
        let distances = others.map(|(other, shape)| (*other, wanted.distance(shape)));
        let mate = ratio_test(distances, MATE_RATIO);
        pairs.extend(mate.map(|mate| [mate.min(*side), mate.max(*side)]));
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

/// For each sheet that is a copy or a second photograph of an earlier sheet, the index of that
/// earlier sheet.
pub(super) fn repeats(sheets: &[Sheet], meter: &mut Meter) -> Result<Vec<Option<usize>>, Stop> {
    // The sheet index and side shapes of every piece so far, except those on repeated sheets.
    let mut known: Vec<(usize, [Shape; 4])> = Vec::new();
    let mut originals = Vec::new();
    for (number, sheet) in sheets.iter().enumerate() {
        let first = known.len();
        let shapes = |sides: &[Outline; 4]| sides.each_ref().map(|side| Shape::new(side, |at| at));
        known.extend(sheet.outlines().iter().map(|sides| (number, shapes(sides))));
        let mut votes = Vec::new();
        for probe in (first..known.len()).step_by(sheet.outlines().len() / PROBES + 1) {
            meter.poll(16 * POINTS * known.len())?;
            let others = known[..probe].iter().chain(&known[probe + 1..]);
            let distances =
                others.map(|(sheet, other)| (*sheet, piece_gap(&known[probe].1, other)));
            votes.push(ratio_test(distances, TWIN_RATIO));
        }
        let is_original = |&earlier: &usize| {
            let twins = votes.iter().filter(|&&vote| vote == Some(earlier)).count();
            (twins >= MIN_TWINS && 4 * twins >= 3 * votes.len()) || sheets[earlier] == *sheet
        };
        let original = (0..number).find(is_original).filter(|_| !votes.is_empty());
        if original.is_some() {
            known.truncate(first);
        }
        originals.push(original);
    }
    Ok(originals)
}

/// The shape distance between two pieces, summed over their sides and minimised over the four
/// rotations.
fn piece_gap(a: &[Shape; 4], b: &[Shape; 4]) -> f32 {
    let turned = |turns| (0..4).map(|side| a[side].distance(&b[(side + turns) % 4])).sum();
    (0..4).map(turned).fold(f32::INFINITY, f32::min)
}

/// Lowe's ratio test: the nearest item, if its distance is below `ratio` times the runner-up's.
fn ratio_test<T>(distances: impl Iterator<Item = (T, f32)>, ratio: f32) -> Option<T> {
    let mut nearest = None;
    let [mut least, mut next] = [f32::INFINITY; 2];
    for (item, distance) in distances {
        next = next.min(distance.max(least));
        if distance < least {
            nearest = Some(item);
            least = distance;
        }
    }
    nearest.filter(|_| next.is_finite() && least < ratio * next)
}
