//! Splits a piece's contour at its corners into the outlines of its four sides.

use super::contour::Contour;
use super::corners::Cornered;
use super::sampling;
use crate::jigsaw::measured::plane::{Point, direction, length};
use crate::jigsaw::measured::{Image, Outline, OutlineError};

/// A side is flat if none of its points is further from its chord than this fraction of the chord's
/// length.
const FLATNESS: f64 = 0.08;
/// Edge colours are sampled this fraction of the piece's width inside its contour, to avoid the
/// bevel and the colour that bleeds in from the background.
const DEPTH: f64 = 0.025;
/// Edge colours are sampled at least this many pixels inside the contour.
const MIN_DEPTH: f64 = 2.5;

impl Outline {
    /// The four sides of the piece within a closed `contour`, such as OpenCV's `findContours`
    /// gives. It may start anywhere and run either way round.
    ///
    /// The side that faces up comes first. A side is flat if it keeps within 8% of its length from
    /// a straight line.
    ///
    /// ```
    /// use gridplay::jigsaw::Outline;
    ///
    /// let tab = [[60.0, 24.0], [72.0, 20.0], [78.0, 30.0], [72.0, 40.0], [60.0, 36.0]];
    /// let body = [[60.0, 60.0], [0.0, 60.0], [0.0, 0.0], [60.0, 0.0]];
    /// let sides = Outline::from_contour(tab.into_iter().chain(body))?;
    /// assert_eq!(sides.map(|side| side.is_flat()), [true, false, true, true]);
    /// # Ok::<(), gridplay::jigsaw::ContourError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are too many points, a coordinate is not a number within ±10¹², or no four turns
    /// are like a piece's corners.
    pub fn from_contour(
        contour: impl IntoIterator<Item = [f64; 2]>,
    ) -> Result<[Self; 4], ContourError> {
        let given: Vec<_> = contour.into_iter().take(Self::MAX_POINTS + 1).collect();
        match Self::new(given.iter().copied()) {
            Err(OutlineError::BadCoordinate { point }) => {
                return Err(ContourError::BadCoordinate { point });
            }
            Err(OutlineError::TooFewPoints) => return Err(ContourError::NoCorners),
            Err(OutlineError::TooManyPoints) => return Err(ContourError::TooManyPoints),
            _ => {}
        }
        let mut points: Vec<_> = given.into_iter().map(|[x, y]| Point::new(x, y)).collect();
        if Contour::new(points.clone()).area() < 0.0 {
            points.reverse();
        }
        let shape = Cornered::find(&Contour::new(points)).ok_or(ContourError::NoCorners)?;
        outlines(&shape, 1.0, |outline, _| outline).map_err(|_| ContourError::NoCorners)
    }
}

/// The four sides of `shape`, with edge colours sampled from the `image` on which it was traced,
/// and with their coordinates multiplied by `zoom`.
pub(super) fn coloured(
    shape: &Cornered,
    image: &Image,
    zoom: f64,
) -> Result<[Outline; 4], OutlineError> {
    let depth = (DEPTH * shape.span()).max(MIN_DEPTH);
    let colour = |index: usize| {
        let centre = shape.traced.after(index, 0) - shape.traced.outwards(index, 3) * depth;
        sampling::patch(image, centre, depth / 4.0)
    };
    outlines(shape, zoom, |outline, side| outline.with_colours(shape.side(side).map(colour)))
}

/// The outlines of the top, right, bottom and left sides of `shape`, scaled by `zoom`. `finish`
/// post-processes each outline, and is also given the index of its side in `shape`.
fn outlines(
    shape: &Cornered,
    zoom: f64,
    finish: impl Fn(Outline, usize) -> Outline,
) -> Result<[Outline; 4], OutlineError> {
    let rightwards = |side: usize| direction(chord(shape, side).1).re;
    let top =
        (1..4).fold(0, |top, side| if rightwards(side) > rightwards(top) { side } else { top });
    let outline = |turns: usize| {
        let side = (top + turns) % 4;
        let points = shape.side(side).map(|index| shape.contour.after(index, 0) * zoom);
        let points = points.map(|point| [point.re, point.im]).collect();
        Outline::checked(is_flat(shape, side), points).map(|outline| finish(outline, side))
    };
    Ok([outline(0)?, outline(1)?, outline(2)?, outline(3)?])
}

/// A side's first corner, and the vector from there to its last corner.
fn chord(shape: &Cornered, side: usize) -> (Point, Point) {
    let [start, end] = [side, (side + 1) % 4].map(|at| shape.contour.points()[shape.corners[at]]);
    (start, end - start)
}

pub(super) fn is_flat(shape: &Cornered, side: usize) -> bool {
    let (start, chord) = chord(shape, side);
    let level = direction(chord).conj() / length(chord);
    shape.side(side).all(|i| ((shape.contour.after(i, 0) - start) * level).im.abs() <= FLATNESS)
}

/// Why a contour does not give the four sides of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ContourError {
    /// A coordinate is NaN or too large.
    #[error("point {point} of the contour has a coordinate that is not a number within ±1e12")]
    BadCoordinate {
        /// The index of the offending point in the contour, from 0.
        point: usize,
    },
    /// The contour has more than [`Outline::MAX_POINTS`] points.
    #[error("the contour has more points than the limit of {}", Outline::MAX_POINTS)]
    TooManyPoints,
    /// The contour has no four bends that could be the corners of a piece.
    #[error("the contour does not have the four corners of a piece")]
    NoCorners,
}
