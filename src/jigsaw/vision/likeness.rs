//! Compares sides by shape at any scale, which works before the sheets' cameras are known.
//!
//! Both searches use Lowe's ratio test: a match counts if it is far nearer than the runner-up.

use num_complex::Complex;

use super::sheet::Sheet;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::Outline;
use crate::jigsaw::measured::plane::{Point, mean, resample};
use crate::jigsaw::model::PieceSide;

const POINTS: usize = 16;
/// Mates are sought for at most this many sides, which keeps the time linear in the pieces.
const MAX_QUERIES: usize = 2000;
/// The greatest ratio of squared distances for a likely mate, and for the same piece seen again.
const MATE_RATIO: f32 = 0.6;
const TWIN_RATIO: f32 = 0.25;
/// So many of a sheet's pieces are looked for on the earlier sheets. Fewer than the second number
/// prove nothing, since large puzzles repeat their cut.
const PROBES: usize = 8;
const MIN_TWINS: usize = 3;

/// Points at equal steps along a side, about their centre, and scaled to a norm of 1.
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

    /// The square of the full Procrustes distance, which ignores place, angle and scale.
    fn distance(&self, other: &Self) -> f32 {
        let products = self.points.iter().zip(&other.points).map(|(a, b)| a * b.conj());
        (1.0 - products.sum::<Complex<f32>>().norm_sqr()).max(f32::EPSILON)
    }
}

/// Pairs of sides of which most are mates. `shapes` has four sides for each piece.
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
        let mate = clear_nearest(distances, MATE_RATIO);
        pairs.extend(mate.map(|mate| [mate.min(*side), mate.max(*side)]));
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

/// For each sheet, the earlier one whose pieces it shows again, as a copy or as a second photograph.
pub(super) fn repeats(sheets: &[Sheet], meter: &mut Meter) -> Result<Vec<Option<usize>>, Stop> {
    // Each piece of the sheets so far that repeat none, with its sheet.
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
            let distances = others.map(|(sheet, other)| (*sheet, apart(&known[probe].1, other)));
            votes.push(clear_nearest(distances, TWIN_RATIO));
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

/// The distance between two pieces, in the turn that suits them best.
fn apart(a: &[Shape; 4], b: &[Shape; 4]) -> f32 {
    let turned = |turns| (0..4).map(|side| a[side].distance(&b[(side + turns) % 4])).sum();
    (0..4).map(turned).fold(f32::INFINITY, f32::min)
}

/// The nearest item, if its distance is below `ratio` times that of the runner-up.
fn clear_nearest<T>(distances: impl Iterator<Item = (T, f32)>, ratio: f32) -> Option<T> {
    let mut nearest = None;
    let [mut least, mut next] = [f32::INFINITY; 2];
    for (item, distance) in distances {
        next = next.min(distance.max(least));
        if distance < least {
            (nearest, least) = (Some(item), distance);
        }
    }
    nearest.filter(|_| next.is_finite() && least < ratio * next)
}
