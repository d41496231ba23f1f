//! The sheets of one puzzle.

use super::sheet::{Sheet, centre};
use crate::jigsaw::measured::{Scan, ScanError};

/// A sheet whose pieces differ from the usual size by this factor has another scale.
const MAX_SCALE_GAP: f64 = 1.45;

/// The traced sheets of one puzzle. Their pieces are numbered from 0, sheet after sheet.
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
    /// Puts together sheets that were scanned at one scale.
    ///
    /// # Errors
    ///
    /// If they have no pieces or too many, or if a sheet clearly has another scale.
    pub fn new(sheets: impl IntoIterator<Item = Sheet>) -> Result<Self, SheetsError> {
        let sheets: Vec<_> = sheets.into_iter().collect();
        let spans = sheets.iter().flat_map(|sheet| sheet.outlines().iter().map(|_| sheet.span()));
        let mut spans: Vec<_> = spans.collect();
        spans.sort_by(f64::total_cmp);
        let span = *spans.get(spans.len() / 2).ok_or(ScanError::NoPieces)?;
        let is_odd = |sheet: &Sheet| {
            !sheet.outlines().is_empty() && (sheet.span() / span).ln().abs() > MAX_SCALE_GAP.ln()
        };
        if let Some(sheet) = sheets.iter().position(is_odd) {
            return Err(SheetsError::OtherScale { sheet });
        }
        let scan = Scan::new(sheets.iter().flat_map(Sheet::outlines).cloned())?;
        Ok(Self { sheets, scan, span })
    }

    /// The sheets, as they were listed.
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// All the pieces, for the [`Assembler`](crate::jigsaw::Assembler).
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

    /// The usual distance between two corners, in pixels.
    pub(crate) const fn span(&self) -> f64 {
        self.span
    }
}

/// Why [`Sheets`] cannot be put together or drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SheetsError {
    /// There are no pieces, or too many.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// A sheet's pieces are about half as large again as most, or that much smaller.
    #[error("the pieces of sheet {} have another size; scan all sheets at one scale", sheet + 1)]
    OtherScale {
        /// The sheet's number, from 0. The message counts from 1.
        sheet: usize,
    },
    /// The image to draw from is missing, or has not the size of the one that was traced.
    #[error("the image of sheet {} is missing, or is not the one that was traced", sheet + 1)]
    WrongImage {
        /// The sheet's number, from 0. The message counts from 1.
        sheet: usize,
    },
}
