//! Chooses each piece's contour from those at all thresholds.

use nalgebra::{Matrix3, Vector3};

use super::contour::Contour;
use super::contrast::Contrast;
use super::corners::Cornered;
use super::{edges, isolines, pinches, sides};
use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::length;
use crate::{Size, Stop};

pub(super) const THRESHOLDS: [u8; 9] = [5, 8, 12, 18, 27, 40, 60, 90, 135];
/// In pixels. Nothing smaller shows the shape of a tab.
const MIN_AREA: f64 = 250.0;
/// What the oddest shape costs, beside an edge's quality.
const ODDNESS_WEIGHT: f64 = 0.25;
/// What each radian of roughness costs, beside that quality.
const ROUGHNESS_WEIGHT: f64 = 0.005;
/// Tabs and blanks make a piece's area differ from the usual by up to the first factor. The second
/// is too odd for any piece, and less than two pieces together have.
const AREA_FACTORS: [f64; 2] = [1.35, 1.8];
/// In usual spans. Two pieces that are joined look much like one with a span of 1.41.
const MAX_SPAN: f64 = 1.28;
/// The standard deviation of the logarithm of a piece's area about the trend across its sheet.
const AREA_SPREAD: f64 = 0.3;
/// About eight pieces give this many. With fewer, the trend would bend to fit a pair that touches.
const MIN_CANDIDATES_FOR_TREND: usize = 64;
/// A contour with more of its points at the image's edge goes on beyond it.
const MAX_AT_EDGE: f64 = 0.04;
/// In pixels. The blur draws a contour up to so far in from that edge.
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
        self.quality - ODDNESS_WEIGHT * self.shape.oddness - ROUGHNESS_WEIGHT * self.roughness
    }
}

/// Adds the candidates at one threshold to `found`.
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
            // With four flat sides, it is a label.
            if let Some(shape) = whole.as_ref().and_then(Cornered::find)
                && !(0..4).all(|side| sides::is_flat(&shape, side))
            {
                meter.keep(2 * size_of_val(shape.contour.points()))?;
                let (area, quality) = (shape.contour.area(), edges::quality(&shape.traced, map));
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

/// The pieces of a sheet.
pub(super) struct Selection {
    pub(super) pieces: Vec<Candidate>,
    /// The usual span of a piece.
    pub(super) span: f64,
    /// 1 at each pixel of a piece.
    pub(super) taken: Contrast,
}

impl Selection {
    /// Non-maximum suppression: takes the candidates of the usual size by merit, unless a better
    /// one lies there. `None` if there are none.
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
            candidate.shape.oddness += (excess / (most - usual)).powi(2);
            candidate.shape.oddness <= 1.0
                && candidate.shape.span() <= MAX_SPAN * span * growth.sqrt()
        });
        candidates.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
        let (mut pieces, mut taken) = (Vec::new(), Contrast::blank(size));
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

    /// About the span of one piece, even if most of the selected ones are two that touch: the mean
    /// distance across them, the shorter way.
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

/// How many times the `usual` area a piece should have where it lies, since a tilted camera sees near
/// pieces larger. It fits a plane to the logarithm, by ridge regression with Welsch's robust weights.
fn growth(candidates: &[Candidate], usual: f64, size: Size) -> impl Fn(&Candidate) -> f64 + use<> {
    let place = move |candidate: &Candidate| {
        let centre = candidate.shape.quadrilateral().centroid();
        let [x, y] = [centre.re / size.width() as f64, centre.im / size.height() as f64];
        Vector3::new(1.0, x - 0.5, y - 0.5)
    };
    let points: Vec<_> = candidates.iter().map(|at| (place(at), (at.area / usual).ln())).collect();
    let mut plane = Vector3::zeros();
    for _ in (0..8).filter(|_| points.len() >= MIN_CANDIDATES_FOR_TREND) {
        let (mut normal, mut sums) = (Matrix3::identity(), Vector3::zeros());
        for (place, log_area) in &points {
            let weight = (-((log_area - plane.dot(place)) / AREA_SPREAD).powi(2) / 2.0).exp();
            normal += weight * place * place.transpose();
            sums += weight * log_area * place;
        }
        plane = normal.cholesky().map_or(plane, |factors| factors.solve(&sums));
    }
    move |candidate| plane.dot(&place(candidate)).exp()
}

/// The median area and span. They are weighted by size, so that many small letters do not outvote a
/// few pieces.
fn usual_size(candidates: &mut [Candidate]) -> Option<(f64, f64)> {
    candidates.sort_by(|a, b| a.area.total_cmp(&b.area));
    let mut to_go = candidates.iter().map(|candidate| candidate.area.sqrt()).sum::<f64>() / 2.0;
    let median = candidates.iter().find(|candidate| {
        to_go -= candidate.area.sqrt();
        to_go <= 0.0
    })?;
    Some((median.area, median.shape.span()))
}
