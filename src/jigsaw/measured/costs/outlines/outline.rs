//! One side of a piece, as it was traced.

use crate::jigsaw::measured::plane::{Point, length};

/// The largest magnitude of a coordinate. The exact value is arbitrary; it keeps sums of squares
/// far from overflow.
const MAX_COORDINATE: f64 = 1e12;
/// The least distance between a side's two ends. The exact value is arbitrary; it keeps division by
/// that distance safe.
const MIN_SPAN: f64 = 1e-9;

/// One side of a piece: points from corner to corner, clockwise round the piece with y downwards.
///
/// The points may lie anywhere, at any angle and any spacing, but all the outlines of a
/// [`Scan`](super::Scan) have one scale.
///
/// ```
/// use gridplay::jigsaw::{Outline, OutlineError};
///
/// let tab = Outline::new([[0.0, 0.0], [4.0, 0.0], [5.0, -3.0], [6.0, 0.0], [10.0, 0.0]])?;
/// assert!(!tab.is_flat());
/// assert_eq!(Outline::flat([[1.0, 1.0], [1.0, 1.0]]), Err(OutlineError::NoSpan));
/// # Ok::<(), OutlineError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    flat: bool,
    points: Box<[[f64; 2]]>,
    colours: Box<[[u8; 3]]>,
}

impl Outline {
    /// The most points that one side's outline may have.
    pub const MAX_POINTS: usize = 1_000_000;

    /// A side that joins another piece, through these points, each `[x, y]`.
    ///
    /// # Errors
    ///
    /// If there are fewer than two points or over [`MAX_POINTS`](Self::MAX_POINTS), a coordinate is
    /// not a number within ±10¹², or the outline ends where it starts.
    pub fn new(points: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, OutlineError> {
        Self::checked(false, points.into_iter().take(Self::MAX_POINTS + 1).collect())
    }

    /// A flat side, which lies on the puzzle's rim, through these points, each `[x, y]`.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn flat(points: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, OutlineError> {
        Self::checked(true, points.into_iter().take(Self::MAX_POINTS + 1).collect())
    }

    pub(crate) fn checked(flat: bool, points: Box<[[f64; 2]]>) -> Result<Self, OutlineError> {
        let is_bad = |point: &[f64; 2]| !point.iter().all(|value| value.abs() <= MAX_COORDINATE);
        if points.len() < 2 {
            return Err(OutlineError::TooFewPoints);
        }
        if points.len() > Self::MAX_POINTS {
            return Err(OutlineError::TooManyPoints);
        }
        if let Some(point) = points.iter().position(is_bad) {
            return Err(OutlineError::BadCoordinate { point });
        }
        let outline = Self { flat, points, colours: Box::default() };
        if outline.span() < MIN_SPAN { Err(OutlineError::NoSpan) } else { Ok(outline) }
    }

    /// Adds the colours just inside the piece, each red, green and blue, at equal steps along the
    /// outline from its first point to its last. A few dozen are enough.
    ///
    /// ```
    /// use gridplay::jigsaw::Outline;
    ///
    /// let side = Outline::new([[0.0, 0.0], [9.0, 1.0]])?.with_colours([[200, 0, 0], [0, 0, 90]]);
    /// assert_eq!(side.colours()[1], [0, 0, 90]);
    /// # Ok::<(), gridplay::jigsaw::OutlineError>(())
    /// ```
    #[must_use]
    pub fn with_colours(self, colours: impl IntoIterator<Item = [u8; 3]>) -> Self {
        Self { colours: colours.into_iter().collect(), ..self }
    }

    /// Whether this side lies on the rim.
    pub const fn is_flat(&self) -> bool {
        self.flat
    }

    /// The points, as they were given.
    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    /// The colours along the side, as they were given; empty if none were.
    pub fn colours(&self) -> &[[u8; 3]] {
        &self.colours
    }

    pub(super) fn reverse(&mut self) {
        self.points.reverse();
        self.colours.reverse();
    }

    pub(crate) fn trace(&self) -> impl Iterator<Item = Point> {
        self.points.iter().map(|&[x, y]| Point::new(x, y))
    }

    pub(crate) fn ends(&self) -> [Point; 2] {
        [self.points[0], self.points[self.points.len() - 1]].map(|[x, y]| Point::new(x, y))
    }

    /// The straight-line distance between the side's two corners.
    pub(crate) fn span(&self) -> f64 {
        let [start, end] = self.ends();
        length(end - start)
    }
}

/// Why points are not an [`Outline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// There are fewer than two points.
    #[error("a side needs at least two points")]
    TooFewPoints,
    /// A coordinate is NaN or too large.
    #[error("point {point} of a side has a coordinate that is not a number within ±1e12")]
    BadCoordinate {
        /// The point's place in the list, from 0.
        point: usize,
    },
    /// The first and last points are less than 10⁻⁹ apart.
    #[error("a side ends where it starts; trace it from one corner to the next")]
    NoSpan,
    /// There are more points than [`Outline::MAX_POINTS`].
    #[error("a side has more points than the limit of {}", Outline::MAX_POINTS)]
    TooManyPoints,
}
