//! Combines the traced images (sheets) of one puzzle into one set of pieces, corrected for each
//! camera's tilt and distance.

use super::camera::{self, Camera};
use super::likeness;
use super::sheet::{Sheet, centre, usual_span};
use crate::core::meter::Meter;
use crate::jigsaw::measured::{Outline, Scan, ScanError};
use crate::{Limits, Stop};

/// The traced photographs or scans (sheets) of one puzzle. Their pieces are numbered from 0, sheet
/// after sheet.
///
/// ```
/// # #[cfg(feature = "image")] {
/// use gridplay::jigsaw::{self, Image, Sheets};
///
/// let image = Image::decode(&std::fs::read("docs/pictures/sheet-1.jpg")?)?;
/// let sheets = Sheets::new([jigsaw::trace(&image)?])?;
/// assert_eq!(sheets.sources().count(), 6);
///
/// let assembly = jigsaw::assemble(sheets.scan())?.best().unwrap();
/// let picture = sheets.to_image(&assembly, [image])?;
/// assert!(picture.to_png().starts_with(b"\x89PNG"));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Sheets {
    sheets: Vec<Sheet>,
    /// The fitted camera of each sheet.
    cameras: Vec<Camera>,
    /// For each sheet, the index of an earlier sheet that shows the same pieces, if any.
    originals: Vec<Option<usize>>,
    scan: Scan,
    span: f64,
}

/// Where a piece was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The sheet's number, from 0.
    pub sheet: usize,
    /// The middle of the piece, as `[x, y]` in the image's pixels.
    pub centre: [usize; 2],
}

impl Sheets {
    /// Combines sheets, each photographed from its own angle and distance, or all scanned flat.
    ///
    /// A sheet that [repeats](Self::repeats) an earlier one keeps its number, but loses its pieces.
    /// [`Tracer::combine`](super::Tracer::combine) does the same within limits.
    ///
    /// # Errors
    ///
    /// If they have no pieces, or too many.
    pub fn new(sheets: impl IntoIterator<Item = Sheet>) -> Result<Self, SheetsError> {
        Self::within(sheets.into_iter().collect(), &mut Meter::start(&Limits::new()), &mut |_| {})
    }

    pub(super) fn within(
        mut sheets: Vec<Sheet>,
        meter: &mut Meter,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Self, SheetsError> {
        let originals = likeness::repeats(&sheets, meter)?;
        for (sheet, _) in sheets.iter_mut().zip(&originals).filter(|(_, first)| first.is_some()) {
            *sheet = Sheet::empty(sheet.size());
        }
        let span = usual_span(sheets.iter().flat_map(Sheet::outlines));
        let cameras = camera::fit(&sheets, span, meter, progress)?;
        let pieces = sheets.iter().zip(&cameras).flat_map(|(sheet, camera)| {
            let rectify = move |side| rectified(side, camera);
            sheet.outlines().iter().map(move |sides| sides.each_ref().map(rectify))
        });
        let scan = Scan::new(pieces)?;
        Ok(Self { sheets, cameras, originals, scan, span })
    }

    /// The sheets, in the order in which they were given.
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// If sheet number `sheet` is a copy or a second photograph of an earlier sheet, the index of
    /// that earlier sheet.
    pub fn repeats(&self, sheet: usize) -> Option<usize> {
        *self.originals.get(sheet)?
    }

    /// All the pieces for the [`Assembler`](crate::jigsaw::Assembler), as seen from straight above
    /// and at one scale.
    pub const fn scan(&self) -> &Scan {
        &self.scan
    }

    /// Where each piece was found, in the order of their numbers.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.sheets.iter().enumerate().flat_map(|(sheet, found)| {
            let centres = found.outlines().iter().map(centre);
            centres.map(move |at| Source { sheet, centre: [at.re as usize, at.im as usize] })
        })
    }

    /// The median distance between neighbouring corners of a piece, in pixels.
    pub(crate) const fn span(&self) -> f64 {
        self.span
    }

    pub(crate) fn cameras(&self) -> &[Camera] {
        &self.cameras
    }
}

fn rectified(side: &Outline, camera: &Camera) -> Outline {
    let points = side.trace().map(|pixel| camera.rectify(pixel)).map(|at| [at.re, at.im]);
    match Outline::checked(side.is_flat(), points.collect()) {
        Ok(moved) if !camera.is_identity() => moved.with_colours(side.colours().iter().copied()),
        _ => side.clone(),
    }
}

/// Why [`Sheets`] cannot be put together or drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SheetsError {
    /// There are no pieces, or too many.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// A limit was reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The image to draw from is missing, or differs in size from the one that was traced.
    #[error("the image of sheet {} is missing, or is not the one that was traced", sheet + 1)]
    WrongImage {
        /// The sheet's number, from 0. The message counts from 1.
        sheet: usize,
    },
}
