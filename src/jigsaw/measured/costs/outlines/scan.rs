//! [`Scan`]: a set of pieces given by their traced outlines, and its edge cost.

use std::sync::OnceLock;

use super::colours::{self, Colours};
use super::offset;
use super::order::{is_anticlockwise, put_in_order};
use super::outline::Outline;
use super::profile::{Profile, Smoothed};
use crate::core::meter::Meter;
use crate::jigsaw::measured::costs::edge_cost::{EdgeCost, Features};
use crate::jigsaw::measured::error::MAX_PIECES;
use crate::jigsaw::measured::plane::{direction, length};
use crate::jigsaw::model::PieceSide;
use crate::{Limits, Stop};

/// The limit on the distance of any point of a side from the side's start, as a multiple of the
/// median side length. It catches sides given at another scale.
const MAX_RATIO: f64 = 100.0;

/// Pieces that are known by their outlines, as from a scanner or a camera.
///
/// As an [`EdgeCost`], it spreads points evenly along two sides, lays the one against the other as
/// closely as a rigid motion can, and gives the root mean square gap, in the outlines' own unit. It
/// corrects for an [`offset`](Self::offset) by which all outlines are too large or too small, and
/// may scale the gap by the difference in [colours](Self::uses_colours). It gives each side a
/// descriptor for nearest-neighbour search, so the time to assemble is about linear in the number
/// of pieces. The offset and the weight of the colours are fitted to the pieces on first use; the
/// assembler counts that work against its limits.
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
#[derive(Clone, Debug)]
pub struct Scan {
    outlines: Vec<[Outline; 4]>,
    /// The median corner-to-corner length of a side, in the outlines' coordinates.
    unit: f64,
    fit: OnceLock<Fit>,
}

/// Compares only the outlines, since all else is computed from them.
impl PartialEq for Scan {
    fn eq(&self, other: &Self) -> bool {
        self.outlines == other.outlines
    }
}

/// What is precomputed from the outlines for the cost of a join: each side's resampled shape, the
/// distance by which all outlines lie outside the true edges, and the colour model if colours help.
#[derive(Clone, Debug)]
struct Fit {
    profiles: Vec<Profile>,
    offset: f64,
    colours: Option<Colours>,
}

impl Fit {
    fn new(sides: &[Outline], unit: f64, meter: &mut Meter) -> Result<Self, Stop> {
        let profiles_at = |offset, meter: &mut Meter| -> Result<Vec<_>, Stop> {
            let profile = |side: &Outline| {
                meter.poll(1024 + side.points().len())?;
                Ok(Smoothed::new(side).profile(unit, offset))
            };
            sides.iter().map(profile).collect()
        };
        meter.check_fits(sides.len() * size_of::<Profile>())?;
        let mut profiles = profiles_at(0.0, meter)?;
        let offset = offset::fit(sides, &profiles, unit, meter)?;
        if let Some(offset) = offset {
            drop(profiles);
            profiles = profiles_at(offset, meter)?;
        }
        let colours = Colours::fit(sides, &profiles, meter)?;
        Ok(Self { profiles, offset: offset.unwrap_or(0.0), colours })
    }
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
        Ok(Self { outlines, unit, fit: OnceLock::new() })
    }

    /// The pieces, as they were listed, with their sides in order.
    pub fn outlines(&self) -> &[[Outline; 4]] {
        &self.outlines
    }

    /// The estimated distance by which all outlines lie outside the pieces' true edges, in the
    /// outlines' own unit; negative if they lie inside. The cost of a join corrects for it.
    pub fn offset(&self) -> f64 {
        self.fit().offset
    }

    /// Whether the cost of a join depends on the sides' [colours](Outline::with_colours) as well as
    /// their shapes. It does if every side that is not flat has colours, and they help to tell
    /// mates from non-mates.
    pub fn uses_colours(&self) -> bool {
        self.fit().colours.is_some()
    }

    pub(crate) const fn unit(&self) -> f64 {
        self.unit
    }

    fn fit(&self) -> &Fit {
        self.fit.get_or_init(|| {
            let meter = &mut Meter::start(&Limits::unlimited().memory(usize::MAX));
            Fit::new(self.outlines.as_flattened(), self.unit, meter)
                .expect("nothing limits the fit")
        })
    }

    fn profile(&self, side: PieceSide) -> Option<&Profile> {
        (side.piece() < self.outlines.len()).then(|| &self.fit().profiles[side.index()])
    }
}

/// If a side's piece number is out of range, the side is not flat, has an infinite cost with any
/// other, and has an empty descriptor.
#[expect(private_interfaces)]
impl EdgeCost for Scan {
    fn pieces(&self) -> usize {
        self.outlines.len()
    }

    fn is_flat(&self, side: PieceSide) -> bool {
        self.outlines.get(side.piece()).is_some_and(|sides| sides[side.side() as usize].is_flat())
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        let Some((own, other)) = self.profile(a).zip(self.profile(b)) else { return f64::INFINITY };
        let factor =
            self.fit().colours.as_ref().map_or(1.0, |all| all.factor(a.index(), b.index()));
        f64::from(own.distance(&other.mate()) * factor) * self.unit
    }

    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        let Some(profile) = self.profile(side) else { return Vec::new() };
        let colours = self.fit().colours.iter().flat_map(|all| all.descriptor(side.index()));
        profile.descriptor().into_iter().chain(colours.flatten()).collect()
    }

    fn mate_descriptor(&self, side: PieceSide) -> Vec<f32> {
        let Some(profile) = self.profile(side) else { return Vec::new() };
        let colours = self.fit().colours.iter().flat_map(|all| all.descriptor(side.index()).rev());
        profile.mate().descriptor().into_iter().chain(colours.flatten()).collect()
    }

    fn set_up(&self, meter: &mut Meter) -> Result<(), Stop> {
        if self.fit.get().is_none() {
            let fit = Fit::new(self.outlines.as_flattened(), self.unit, meter)?;
            self.fit.get_or_init(|| fit);
        }
        Ok(())
    }

    fn features(&self, side: PieceSide) -> Option<Features> {
        let profile = self.profile(side)?;
        let outline = &self.outlines[side.piece()][side.side() as usize];
        let [own_colours, mate_colours] = colours::features(outline.colours());
        let [start, end] = outline.ends();
        Some(Features {
            own: profile.features().chain(own_colours).collect(),
            mate: profile.mate().features().chain(mate_colours).collect(),
            direction: direction(end - start),
            bulge: profile.bulge(),
        })
    }
}

/// Why outlines do not make a [`Scan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScanError {
    /// The list of pieces is empty.
    #[error("there are no pieces")]
    NoPieces,
    /// There are more pieces than [`Assembler::MAX_PIECES`](crate::jigsaw::Assembler::MAX_PIECES).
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
