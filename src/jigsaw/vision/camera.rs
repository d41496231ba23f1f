//! Metric rectification: estimates the camera's tilt and distance for each image (a sheet) from the
//! pieces in it.
//!
//! The pieces of a puzzle have about equal areas, their corners form about a rectangle, and two
//! sides that fit together (mates) have equal lengths. A pinhole camera for each sheet is fitted to
//! these cues by robust least squares: Gauss-Newton steps on a Cauchy loss, a sheet at a time. A
//! likelihood-ratio test then asks whether the cameras explain more than chance would, so that
//! flatbed scans are left unchanged.

use nalgebra::{SMatrix, SVector};

use super::likeness;
use super::sheet::{Sheet, corners};
use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::{Point, length};
use crate::jigsaw::model::PieceSide;
use crate::{Size, Stop};

/// The assumed focal length, in image diagonals. A phone's main lens has 0.6, and its zoom lens
/// 1.3.
const FOCAL_LENGTH: f64 = 0.75;
/// The standard deviation, in real puzzles, of the log of the area between a piece's corners.
const AREA_SPREAD: f64 = 0.08;
/// The standard deviation, in real puzzles, of the log ratio of a piece's two diagonals.
const DIAGONAL_SPREAD: f64 = 0.06;
/// The standard deviation, in real puzzles, of the log ratio of two mating sides' lengths.
const MATE_SPREAD: f64 = 0.012;
/// The standard deviations of the Gaussian prior on each of a [`Camera`]'s parameters.
const PRIOR_SPREADS: [f64; PARAMETERS] = [0.2, 0.2, 0.015, 0.015, 10.0];
const PARAMETERS: usize = 5;
/// The index of the logarithm of the scale among a camera's parameters.
const LOG_SCALE: usize = 4;
/// The squared z-score at which the Cauchy loss halves the weight of a residual.
const OUTLIER: f64 = 4.0;
/// The threshold of the likelihood-ratio test for using the fitted cameras. The statistic is the
/// loss of untilted cameras minus that of the fitted ones, which by chance alone is chi-squared. It
/// must exceed that distribution's mean by this many standard deviations.
const SIGNIFICANCE: f64 = 5.0;
/// Fitted cameras are used only if they lower the loss by this much per piece, on top of what the
/// significance test demands. People sort pieces into batches by edges or by colour, so the typical
/// piece area differs a little between images even on a flatbed scanner.
const SORTING_GAIN: f64 = 0.25;
/// How many times the camera fit alternates between two steps: finding the sides that fit together
/// on the rectified outlines, and refining the cameras.
const ROUNDS: usize = 2;
/// How many Gauss-Newton steps each image's camera takes whenever the cameras are refined.
const STEPS: usize = 12;

type Parameters = SVector<f64, PARAMETERS>;

/// A homography from an image's pixels to the plane of the table on which the pieces lie. It maps
/// the image's centre to itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    centre: Point,
    /// The distance from the pinhole to the image plane, in pixels.
    focal_length: f64,
    /// Parameters 0 and 1 are the tilt: a vector in the image that points to where the table is
    /// further away, and whose length is the tangent of the tilt angle. 2 and 3 are a small
    /// anisotropic stretch, which absorbs a wrong focal length or a cropped image. 4 is the
    /// logarithm of the scale.
    parameters: Parameters,
}

impl Camera {
    fn overhead(image: Size) -> Self {
        let diagonal = Point::new(image.width() as f64, image.height() as f64);
        let focal_length = FOCAL_LENGTH * length(diagonal);
        Self { centre: diagonal / 2.0, focal_length, parameters: Parameters::zeros() }
    }

    pub(super) fn is_identity(&self) -> bool {
        self.parameters == Parameters::zeros()
    }

    /// A vector in the image that points to where the table is further from the camera. Its length
    /// is the tangent of the angle between the camera's axis and the vertical.
    pub(super) fn tilt(&self) -> Point {
        Point::new(self.parameters[0], self.parameters[1])
    }

    /// The complex coefficients `[a, b]` of the homography's linear part `a * z + b * conj(z)`,
    /// which undoes the foreshortening along the tilt.
    fn linear_part(&self) -> [Point; 2] {
        let tilt = self.tilt();
        let half = 0.5 / (1.0 + (1.0 + tilt.norm_sqr()).sqrt());
        let stretch = Point::new(self.parameters[2], self.parameters[3]);
        [Point::from(1.0 + half * tilt.norm_sqr()), half * tilt * tilt + stretch]
            .map(|part| part * self.parameters[LOG_SCALE].exp())
    }

    /// The perspective term of a pixel at `offset` from the image's centre: 0 at the centre, and 1
    /// on the horizon.
    fn depth(&self, offset: Point) -> f64 {
        (offset * self.tilt().conj()).re / self.focal_length
    }

    /// The point of the table that `pixel` shows.
    pub(super) fn rectify(&self, pixel: Point) -> Point {
        let [a, b] = self.linear_part();
        let offset = pixel - self.centre;
        self.centre + (a * offset + b * offset.conj()) / (1.0 - self.depth(offset)).max(0.1)
    }

    /// The inverse of [`rectify`](Self::rectify), as a function.
    pub(crate) fn projection(self) -> impl Fn(Point) -> Point {
        let [a, b] = self.linear_part();
        move |point| {
            let offset = point - self.centre;
            let offset = (a * offset - b * offset.conj()) / (a.norm_sqr() - b.norm_sqr());
            self.centre + offset / (1.0 + self.depth(offset))
        }
    }
}

/// A geometric constraint that should hold after rectification. Each gives one residual of the
/// least-squares fit.
#[derive(Clone, Copy)]
enum Cue {
    UsualArea { piece: usize },
    EqualDiagonals { piece: usize },
    EqualLengths([PieceSide; 2]),
}

/// The observations to which the cameras are fitted: the corners of the pieces of all sheets.
struct Observed {
    /// Each piece's sheet, and its corners in that sheet's pixels.
    corners: Vec<(usize, [Point; 4])>,
    usual_area: f64,
}

/// Fits a camera to each of `sheets`, scaled so that neighbouring corners of a rectified piece are
/// about `span` apart. Returns identity cameras if the fit is not statistically significant.
pub(super) fn fit(
    sheets: &[Sheet],
    span: f64,
    meter: &mut Meter,
    progress: &mut dyn FnMut(f64),
) -> Result<Vec<Camera>, Stop> {
    let numbered = || {
        let pieces = |(number, sheet)| Sheet::outlines(sheet).iter().map(move |all| (number, all));
        sheets.iter().enumerate().flat_map(pieces)
    };
    let corners = numbered().map(|(sheet, sides)| (sheet, corners(sides))).collect();
    let pieces = Observed { corners, usual_area: span * span };
    let of_piece = |piece| [Cue::UsualArea { piece }, Cue::EqualDiagonals { piece }];
    let of_pieces: Vec<_> = (0..pieces.corners.len()).flat_map(of_piece).collect();

    let flat: Vec<_> = sheets.iter().map(|sheet| Camera::overhead(sheet.size())).collect();
    let mut cameras = flat.clone();
    // Each image that has pieces starts with a camera that scales its median piece to a width of
    // `span`. The number of such images also sets the degrees of freedom of the likelihood-ratio
    // test.
    let used = cameras.iter_mut().zip(sheets).filter(|(_, sheet)| sheet.span() > 0.0);
    let used =
        used.map(|(camera, sheet)| camera.parameters[LOG_SCALE] = (span / sheet.span()).ln());
    let freedom = (PARAMETERS * used.count()) as f64;
    let mut cues = of_pieces.clone();
    pieces.refine(&mut cameras, &cues, meter)?;
    for round in 1..=ROUNDS {
        let shapes = numbered().flat_map(|(sheet, sides)| {
            let camera = cameras[sheet];
            sides.iter().map(move |side| likeness::Shape::new(side, |at| camera.rectify(at)))
        });
        let mates = likeness::likely_mates(shapes, meter)?.into_iter().map(Cue::EqualLengths);
        cues = of_pieces.iter().copied().chain(mates).collect();
        pieces.refine(&mut cameras, &cues, meter)?;
        progress(round as f64 / ROUNDS as f64);
    }
    let gain = pieces.loss(&flat, &cues) - pieces.loss(&cameras, &cues);
    let by_chance = freedom + SIGNIFICANCE * (2.0 * freedom).sqrt();
    let is_significant = gain > by_chance + SORTING_GAIN * pieces.corners.len() as f64;
    Ok(if is_significant { cameras } else { flat })
}

impl Observed {
    /// The residual of `cue` under `cameras`, in standard deviations.
    fn z_score(&self, cue: Cue, cameras: &[Camera]) -> f64 {
        let line = |piece: usize, from: usize, steps: usize| {
            let (sheet, corners) = &self.corners[piece];
            let corner = |number: usize| cameras[*sheet].rectify(corners[number % 4]);
            corner(from + steps) - corner(from)
        };
        let log_ratio = |[a, b]: [Point; 2]| (a.norm_sqr() / b.norm_sqr()).ln() / 2.0;
        match cue {
            Cue::UsualArea { piece } => {
                let area = (line(piece, 0, 2).conj() * line(piece, 1, 2)).im.abs() / 2.0;
                (area / self.usual_area).ln() / AREA_SPREAD
            }
            Cue::EqualDiagonals { piece } => {
                log_ratio([0, 1].map(|from| line(piece, from, 2))) / DIAGONAL_SPREAD
            }
            Cue::EqualLengths(mates) => {
                log_ratio(mates.map(|at| line(at.piece(), at.side() as usize, 1))) / MATE_SPREAD
            }
        }
    }

    /// Twice the negative log posterior of `cameras`, up to a constant.
    fn loss(&self, cameras: &[Camera], cues: &[Cue]) -> f64 {
        let cauchy = |&cue| OUTLIER * (self.z_score(cue, cameras).powi(2) / OUTLIER).ln_1p();
        let spreads = Parameters::from(PRIOR_SPREADS);
        let prior = |camera: &Camera| camera.parameters.component_div(&spreads).norm_squared();
        cues.iter().map(cauchy).chain(cameras.iter().map(prior)).sum()
    }

    /// Minimises the loss by block coordinate descent, one camera at a time. A joint solve would be
    /// too large when each piece has an image of its own.
    fn refine(&self, cameras: &mut [Camera], cues: &[Cue], meter: &mut Meter) -> Result<(), Stop> {
        let mut by_sheet = vec![Vec::new(); cameras.len()];
        for &cue in cues {
            let pieces = match cue {
                Cue::UsualArea { piece } | Cue::EqualDiagonals { piece } => [piece; 2],
                Cue::EqualLengths(mates) => mates.map(PieceSide::piece),
            };
            let [first, second] = pieces.map(|piece| self.corners[piece].0);
            by_sheet[first].push(cue);
            by_sheet[second].extend((first != second).then_some(cue));
        }
        for (sheet, cues) in (0..STEPS).flat_map(|_| by_sheet.iter().enumerate()) {
            meter.check()?;
            self.step(cameras, sheet, cues);
        }
        Ok(())
    }

    /// Improves the camera of image number `sheet` by one step of iteratively reweighted least
    /// squares on `cues`. The derivatives are finite differences.
    fn step(&self, cameras: &mut [Camera], sheet: usize, cues: &[Cue]) {
        const NUDGE: f64 = 1e-6;
        let start = cameras[sheet];
        let precision = Parameters::from(PRIOR_SPREADS).map(|spread| spread.powi(-2));
        let mut normal = SMatrix::from_diagonal(&precision);
        let mut gradient = start.parameters.component_mul(&precision);
        for &cue in cues {
            let z_score = self.z_score(cue, cameras);
            let slopes = Parameters::from_fn(|parameter, _| {
                cameras[sheet].parameters[parameter] += NUDGE;
                let nudged = self.z_score(cue, cameras);
                cameras[sheet] = start;
                (nudged - z_score) / NUDGE
            });
            let weight = (1.0 + z_score * z_score / OUTLIER).recip();
            normal += weight * slopes * slopes.transpose();
            gradient += weight * z_score * slopes;
        }
        if let Some(factors) = normal.cholesky() {
            cameras[sheet].parameters -= factors.solve(&gradient);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectifying_undoes_a_pinhole_camera_and_projecting_redoes_it() {
        let mut camera = Camera::overhead(Size::new(400, 300));
        let (sin, cos) = 0.4_f64.sin_cos();
        camera.parameters[1] = sin / cos;
        let table = Point::new(-120.0, 90.0);
        let seen = Point::new(table.re, table.im * cos) / (1.0 + table.im * sin / 375.0);
        let pixel = camera.centre + seen;
        assert!(length(camera.rectify(pixel) - camera.centre - table) < 1e-9);
        camera.parameters = Parameters::from([0.3, -0.2, 0.02, -0.01, 0.5]);
        assert!(length(camera.projection()(camera.rectify(pixel)) - pixel) < 1e-9);
    }
}
