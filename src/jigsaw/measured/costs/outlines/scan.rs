//! A heap of traced pieces.

use super::colours::Colours;
use super::offset;
use super::order::{is_anticlockwise, put_in_order};
use super::outline::Outline;
use super::profile::{Profile, Smoothed};
use crate::jigsaw::measured::costs::edge_cost::EdgeCost;
use crate::jigsaw::measured::error::MAX_PIECES;
use crate::jigsaw::measured::plane::length;
use crate::jigsaw::model::PieceSide;

/// No side spans more than this many times the usual, nor strays that far from its start.
const MAX_RATIO: f64 = 100.0;

/// Pieces that are known by their outlines, as from a scanner or a camera.
///
/// As an [`EdgeCost`], it spreads points evenly along two sides, lays the one against the other as
/// closely as a rigid motion can, and gives the root mean square gap, in the outlines' own unit.
/// It allows for an [`offset`](Self::offset) of all outlines, and may weigh the gap by the
/// [colours](Self::uses_colours). It has descriptors, so time grows about as the pieces do.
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
    offset: f64,
    colours: Option<Colours>,
}

impl Scan {
    /// The pieces with these top, right, bottom and left sides.
    ///
    /// Sides that are listed out of order or traced backwards are put right, if their ends meet. The
    /// first side stays the top.
    ///
    /// # Errors
    ///
    /// If there are no pieces or too many, if a piece is traced anticlockwise, or if a side is out
    /// of all proportion to the others.
    pub fn new(pieces: impl IntoIterator<Item = [Outline; 4]>) -> Result<Self, ScanError> {
        let mut outlines: Vec<_> = pieces.into_iter().take(MAX_PIECES + 1).collect();
        if outlines.len() > MAX_PIECES {
            return Err(ScanError::TooManyPieces);
        }
        outlines.iter_mut().for_each(put_in_order);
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
        let profile = |side, offset| Smoothed::new(side).profile(unit, offset);
        let mut profiles: Vec<_> = sides.iter().map(|side| profile(side, 0.0)).collect();
        let offset = offset::fit(sides, &profiles, unit);
        if let Some(offset) = offset {
            profiles.iter_mut().zip(sides).for_each(|(old, side)| *old = profile(side, offset));
        }
        let colours = Colours::fit(sides, &profiles);
        Ok(Self { outlines, profiles, unit, offset: offset.unwrap_or(0.0), colours })
    }

    /// The pieces, as they were listed, with their sides in order.
    pub fn outlines(&self) -> &[[Outline; 4]] {
        &self.outlines
    }

    /// How far all outlines were found to lie outside the true ones, in their unit; negative if
    /// inside. The cost allows for it.
    pub const fn offset(&self) -> f64 {
        self.offset
    }

    /// Whether the cost goes by the sides' [colours](Outline::with_colours) too. It does if every
    /// side that is not flat has them, and they tell mates apart better than the shapes alone.
    pub const fn uses_colours(&self) -> bool {
        self.colours.is_some()
    }

    pub(crate) const fn unit(&self) -> f64 {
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
        let Some((own, other)) = self.profile(a).zip(self.profile(b)) else { return f64::INFINITY };
        let factor = self.colours.as_ref().map_or(1.0, |all| all.factor(a.index(), b.index()));
        f64::from(own.distance(&other.mate()) * factor) * self.unit
    }

    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        let Some(profile) = self.profile(side) else { return Vec::new() };
        let colours = self.colours.iter().flat_map(|all| all.descriptor(side.index()));
        profile.descriptor().into_iter().chain(colours.flatten()).collect()
    }

    fn mate_descriptor(&self, side: PieceSide) -> Vec<f32> {
        let Some(profile) = self.profile(side) else { return Vec::new() };
        let colours = self.colours.iter().flat_map(|all| all.descriptor(side.index()).rev());
        profile.mate().descriptor().into_iter().chain(colours.flatten()).collect()
    }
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
