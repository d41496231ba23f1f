//! A heap of traced pieces.

use super::outline::Outline;
use super::profile::Profile;
use crate::jigsaw::measured::cost::EdgeCost;
use crate::jigsaw::measured::error::MAX_PIECES;
use crate::jigsaw::measured::plane::{Point, length};
use crate::jigsaw::model::PieceSide;

/// Sides meet at a corner if their ends are within this part of their span.
const CORNER_GAP: f64 = 0.25;
/// No side spans more than this many times the usual, nor strays that far from its start.
const MAX_RATIO: f64 = 100.0;

/// Pieces that are known by their outlines, as from a scanner or a camera.
///
/// As an [`EdgeCost`], it spreads points evenly along two sides, lays the one against the other as
/// closely as a rigid motion can, and gives the root mean square gap, in the outlines' own unit.
/// It has descriptors, so time grows about as the pieces do.
///
/// ```
/// use gridplay::jigsaw::{self, Outline, Scan};
///
/// let flat = |from, to| Outline::flat([from, to]);
/// let left = [
///     flat([0.0, 0.0], [10.0, 0.0])?,
///     Outline::new([[10.0, 0.0], [13.0, 4.0], [10.0, 10.0]])?,
///     flat([10.0, 10.0], [0.0, 10.0])?,
///     flat([0.0, 10.0], [0.0, 0.0])?,
/// ];
/// let right = [
///     flat([50.0, 0.0], [60.0, 0.0])?,
///     flat([60.0, 0.0], [60.0, 10.0])?,
///     flat([60.0, 10.0], [50.0, 10.0])?,
///     Outline::new([[50.0, 10.0], [53.1, 4.0], [50.0, 0.0]])?,
/// ];
/// let scan = Scan::new([left, right])?;
/// let assembly = jigsaw::assemble(&scan)?.solved().unwrap();
/// assert!(assembly.is_full());
/// assert!(assembly.joins().all(|join| join.cost() < 0.1));
/// assert!(scan.to_svg(&assembly).starts_with("<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    outlines: Vec<[Outline; 4]>,
    profiles: Vec<Profile>,
    /// The median span of a side.
    unit: f64,
}

impl Scan {
    /// The pieces with these top, right, bottom and left sides.
    ///
    /// # Errors
    ///
    /// If there are no pieces or too many, if a piece is traced anticlockwise, or if a side is out
    /// of all proportion to the others.
    pub fn new(pieces: impl IntoIterator<Item = [Outline; 4]>) -> Result<Self, ScanError> {
        let outlines: Vec<_> = pieces.into_iter().take(MAX_PIECES + 1).collect();
        if outlines.len() > MAX_PIECES {
            return Err(ScanError::TooManyPieces);
        }
        let sides = outlines.as_flattened();
        let mut spans: Vec<_> = sides.iter().map(Outline::span).collect();
        if spans.is_empty() {
            return Err(ScanError::NoPieces);
        }
        let unit = *spans.select_nth_unstable_by(sides.len() / 2, f64::total_cmp).1;
        let is_too_large = |side: &Outline| {
            side.trace().any(|point| length(point - side.ends()[0]) > MAX_RATIO * unit)
        };
        if let Some(index) = sides.iter().position(is_too_large) {
            return Err(ScanError::OutOfScale { side: PieceSide::at(index) });
        }
        if let Some(piece) = outlines.iter().position(is_anticlockwise) {
            return Err(ScanError::Anticlockwise { piece });
        }
        let profiles = sides.iter().map(|side| Profile::new(side, unit)).collect();
        Ok(Self { outlines, profiles, unit })
    }

    /// The pieces, as they were listed.
    pub fn outlines(&self) -> &[[Outline; 4]] {
        &self.outlines
    }

    pub(super) const fn unit(&self) -> f64 {
        self.unit
    }

    fn profile(&self, side: PieceSide) -> Option<&Profile> {
        (side.piece() < self.outlines.len()).then(|| &self.profiles[side.index()])
    }
}

/// A side of a piece that the scan does not have is not flat, fits nothing and has no descriptor.
impl EdgeCost for Scan {
    fn pieces(&self) -> usize {
        self.outlines.len()
    }

    fn is_flat(&self, side: PieceSide) -> bool {
        self.outlines.get(side.piece()).is_some_and(|sides| sides[side.side() as usize].is_flat())
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        let both = self.profile(a).zip(self.profile(b));
        both.map_or(f64::INFINITY, |(a, b)| f64::from(a.distance(&b.mate())) * self.unit)
    }

    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.profile(side).map(Profile::descriptor).unwrap_or_default()
    }

    fn mate_descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.profile(side).map(|profile| profile.mate().descriptor()).unwrap_or_default()
    }
}

/// Whether each side starts where the last one ends, rather than in a place of its own.
pub(super) fn is_closed(sides: &[Outline; 4]) -> bool {
    (0..4).all(|side| {
        let gap = sides[(side + 1) % 4].ends()[0] - sides[side].ends()[1];
        length(gap) < CORNER_GAP * sides[side].span()
    })
}

fn is_anticlockwise(sides: &[Outline; 4]) -> bool {
    let [a, b, c, d]: [Point; 4] = sides.each_ref().map(|side| side.ends()[0]);
    is_closed(sides) && ((d - b) * (c - a).conj()).im < 0.0
}

/// Why outlines do not make a [`Scan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScanError {
    /// The list of pieces is empty.
    #[error("there are no pieces")]
    NoPieces,
    /// There are more than [`Assembler::MAX_PIECES`](crate::jigsaw::Assembler::MAX_PIECES).
    #[error("there are more measured pieces than the limit of {MAX_PIECES}")]
    TooManyPieces,
    /// A piece's sides run anticlockwise, as if it lay face down or y went upwards.
    #[error("piece {piece} is traced anticlockwise; trace it clockwise, with y downwards")]
    Anticlockwise {
        /// The piece's number.
        piece: usize,
    },
    /// A side is more than 100 times as large as the median one.
    #[error("{side} is over 100 times as large as most sides; give all at one scale")]
    OutOfScale {
        /// The side.
        side: PieceSide,
    },
}
