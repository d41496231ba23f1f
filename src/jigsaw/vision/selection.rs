//! Chooses the best contour for each piece from the candidates traced at all thresholds.

use nalgebra::{Matrix3, Vector3};

use super::contour::Contour;
use super::contrast::Contrast;
use super::corners::Cornered;
use super::{edges, isolines, pinches, sides};
use crate::core::meter::Meter;
use crate::core::sort::SortByNumber;
use crate::jigsaw::measured::plane::length;
use crate::{Size, Stop};

/// The contrasts, in 8-bit levels, at which contours are traced. Each is about 1.5 times the last.
pub(super) const THRESHOLDS: [u8; 9] = [5, 8, 12, 18, 27, 40, 60, 90, 135];
/// The least area of a piece, in pixels. Nothing smaller shows the shape of a tab.
const MIN_AREA: f64 = 250.0;
/// The weight of the shape penalty, from 0 to 1, in a candidate contour's merit. The merit is the
/// contour's mean edge strength, also from 0 to 1, minus the weighted penalties.
const PENALTY_WEIGHT: f64 = 0.25;
/// The weight of roughness as a penalty in a candidate contour's merit (a score of at most 1).
/// Roughness is the amount by which the contour turns more sharply than a die-cut side would, in
/// radians, summed along its sides.
const ROUGHNESS_WEIGHT: f64 = 0.005;
/// Factors by which a piece's area may differ from the median. Up to the first, tabs and blanks
/// explain the difference and there is no penalty. At the second, which is still less than two
/// pieces together, the candidate is rejected.
const AREA_FACTORS: [f64; 2] = [1.35, 1.8];
/// The greatest width of a candidate contour, in median piece widths. A width is the square root of
/// the area between the corners, so two joined pieces have about 1.41.
const MAX_SPAN: f64 = 1.28;
/// The standard deviation of the log of a piece's area about the trend that perspective causes
/// across the image.
const AREA_SPREAD: f64 = 0.3;
/// The fewest candidate contours for which the change of piece area across the image is fitted.
/// About eight pieces give this many, as each is traced at several thresholds. With fewer, two
/// touching pieces that were traced as one would distort the fit.
const MIN_CANDIDATES_FOR_TREND: usize = 64;
/// A contour with more than this fraction of its points at the image's edge is taken to be cut off.
const MAX_AT_EDGE: f64 = 0.04;
/// A point within this many pixels of the image's edge counts as lying on it, since the blur pulls
/// a contour inwards that far.
const EDGE_DEPTH: f64 = 1.5;

/// A contour that is shaped like a piece.
pub(super) struct Candidate {
    pub(super) shape: Cornered,
    threshold: u8,
    area: f64,
    quality: f64,
    pub(super) roughness: f64,
}

impl Candidate {
    fn merit(&self) -> f64 {
        self.quality - PENALTY_WEIGHT * self.shape.penalty - ROUGHNESS_WEIGHT * self.roughness
    }
}

/// Traces `map` at one `threshold`, and adds the contours that are shaped like pieces to `found`.
pub(super) fn gather(
    map: &Contrast,
    threshold: u8,
    found: &mut Vec<Candidate>,
    meter: &mut Meter,
) -> Result<(), Stop> {
    isolines::outer_contours(map, threshold, MIN_AREA, meter, |contour, meter| {
        for part in pinches::cut(contour, MIN_AREA, meter)? {
            meter.check()?;
            let whole = Some(part).filter(|part| !is_cut_off(part, map));
            // A shape with four flat sides is a paper label, not a piece.
            if let Some(shape) = whole.as_ref().and_then(Cornered::find)
                && !(0..4).all(|side| sides::is_flat(&shape, side))
            {
                meter.charge(2 * size_of_val(shape.contour.points()))?;
                let area = shape.contour.area();
                let quality = edges::quality(&shape.traced, map);
                let roughness = shape.roughness();
                found.push(Candidate { shape, threshold, area, quality, roughness });
            }
        }
        Ok(())
    })
}

fn is_cut_off(contour: &Contour, map: &Contrast) -> bool {
    let at_edge = contour.points().iter().filter(|&&point| map.depth(point) <= EDGE_DEPTH).count();
    at_edge as f64 > MAX_AT_EDGE * contour.points().len() as f64
}

/// The candidates that were chosen as the pieces of one image.
pub(super) struct Selection {
    pub(super) pieces: Vec<Candidate>,
    /// The median distance between neighbouring corners of a piece, in pixels.
    pub(super) span: f64,
    /// A mask that is 1 at each pixel of a chosen piece.
    pub(super) taken: Contrast,
}

impl Selection {
    /// Chooses one contour for each piece by non-maximum suppression. It takes the `candidates` of
    /// about the median size, the best first, and skips any that overlaps one already taken. `size`
    /// is that of the image. `None` if no candidate is taken.
    pub(super) fn new(
        mut candidates: Vec<Candidate>,
        size: Size,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let Some((area, span)) = usual_size(&mut candidates) else { return Ok(None) };
        let growth = growth(&candidates, area, size);
        let [usual, most] = AREA_FACTORS.map(f64::ln);
        candidates.retain_mut(|candidate| {
            let growth = growth(candidate);
            let excess = ((candidate.area / (area * growth)).ln().abs() - usual).max(0.0);
            candidate.shape.penalty += (excess / (most - usual)).powi(2);
            candidate.shape.penalty <= 1.0
                && candidate.shape.span() <= MAX_SPAN * span * growth.sqrt()
        });
        candidates.sort_by_number(|candidate| -candidate.merit());
        let mut pieces = Vec::new();
        let mut taken = Contrast::blank(size);
        for candidate in candidates {
            meter.check()?;
            let corners = candidate.shape.quadrilateral();
            let centre = corners.centroid();
            let probes = corners.points().iter().map(|corner| (corner + centre) / 2.0);
            if probes.chain([centre]).all(|probe| taken.at(probe) == 0.0) {
                taken.fill(&candidate.shape.contour, 1);
                pieces.push(candidate);
            }
        }
        Ok((!pieces.is_empty()).then_some(Self { pieces, span, taken }))
    }

    /// The mean length of the shorter sides of the selected pieces. This estimates the width of one
    /// piece even if most of the selected contours are pairs of touching pieces.
    pub(super) fn breadth(&self) -> f64 {
        let breadth = |piece: &Candidate| {
            let corners = piece.shape.quadrilateral();
            let side = |from| length(corners.after(from, 1) - corners.after(from, 0));
            (side(0) + side(2)).min(side(1) + side(3)) / 2.0
        };
        self.pieces.iter().map(breadth).sum::<f64>() / self.pieces.len() as f64
    }

    /// The median of the thresholds at which the pieces were traced.
    pub(super) fn threshold(&self) -> u8 {
        let mut thresholds: Vec<_> = self.pieces.iter().map(|piece| piece.threshold).collect();
        thresholds.sort_unstable();
        thresholds[thresholds.len() / 2]
    }

    pub(super) fn merit(&self) -> f64 {
        self.pieces.iter().map(Candidate::merit).sum()
    }
}

/// Returns a function that gives the expected area of a piece at a candidate's position, as a
/// multiple of the `usual` area. The area varies because a tilted camera sees near pieces larger. A
/// plane is fitted to the log areas by ridge regression with Welsch's robust weights.
fn growth(candidates: &[Candidate], usual: f64, size: Size) -> impl Fn(&Candidate) -> f64 + use<> {
    let place = move |candidate: &Candidate| {
        let centre = candidate.shape.quadrilateral().centroid();
        let [x, y] = [centre.re / size.width() as f64, centre.im / size.height() as f64];
        Vector3::new(1.0, x - 0.5, y - 0.5)
    };
    let points: Vec<_> = candidates.iter().map(|at| (place(at), (at.area / usual).ln())).collect();
    let mut plane = Vector3::zeros();
    for _ in (0..8).filter(|_| points.len() >= MIN_CANDIDATES_FOR_TREND) {
        let mut normal = Matrix3::identity();
        let mut sums = Vector3::zeros();
        for (place, log_area) in &points {
            let weight = (-((log_area - plane.dot(place)) / AREA_SPREAD).powi(2) / 2.0).exp();
            normal += weight * place * place.transpose();
            sums += weight * log_area * place;
        }
        plane = normal.cholesky().map_or(plane, |factors| factors.solve(&sums));
    }
    move |candidate| plane.dot(&place(candidate)).exp()
}

/// The area and the width of the candidate contour of median area. The median is weighted by size,
/// so that many small letters in the image do not outvote a few pieces.
fn usual_size(candidates: &mut [Candidate]) -> Option<(f64, f64)> {
    candidates.sort_by_number(|candidate| candidate.area);
    let mut to_go = candidates.iter().map(|candidate| candidate.area.sqrt()).sum::<f64>() / 2.0;
    let median = candidates.iter().find(|candidate| {
        to_go -= candidate.area.sqrt();
        to_go <= 0.0
    })?;
    Some((median.area, median.shape.span()))
}
