//! What was found in one image.

use super::strays::Stray;
use crate::Size;
use crate::jigsaw::measured::Outline;
use crate::jigsaw::measured::plane::{Point, mean};

/// A piece starts a new row if it lies this many spans below the first of the last row.
const ROW_HEIGHT: f64 = 0.8;

/// The pieces that were traced in one image, and what else lies there. It keeps no pixels.
///
/// [`trace`](super::trace) makes it, and [`Sheets`](super::Sheets) puts several together.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    size: Size,
    span: f64,
    outlines: Vec<[Outline; 4]>,
    strays: Vec<Stray>,
}

impl Sheet {
    pub(super) fn new(
        size: Size,
        span: f64,
        mut outlines: Vec<[Outline; 4]>,
        strays: Vec<Stray>,
    ) -> Self {
        outlines.sort_by(|a, b| centre(a).im.total_cmp(&centre(b).im));
        let mut rest = &mut outlines[..];
        while let Some(top) = rest.first().map(|first| centre(first).im) {
            let count = rest.partition_point(|piece| centre(piece).im <= top + ROW_HEIGHT * span);
            let (row, below) = rest.split_at_mut(count);
            row.sort_by(|a, b| centre(a).re.total_cmp(&centre(b).re));
            rest = below;
        }
        Self { size, span, outlines, strays }
    }

    pub(super) fn empty(size: Size) -> Self {
        Self::new(size, 0.0, Vec::new(), Vec::new())
    }

    /// The size of the image.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The pieces in reading order, in the image's pixels. Each starts with the side that faces up.
    pub fn outlines(&self) -> &[[Outline; 4]] {
        &self.outlines
    }

    /// What was left out. Dust, writing and the scanner's rim are passed over in silence, and so is
    /// everything on a sheet without pieces.
    pub fn strays(&self) -> &[Stray] {
        &self.strays
    }

    /// The usual distance between two corners, in pixels; 0 without pieces.
    pub(super) const fn span(&self) -> f64 {
        self.span
    }
}

/// The middle of a piece's corners.
pub(crate) fn centre(sides: &[Outline; 4]) -> Point {
    mean(&sides.each_ref().map(|side| Point::new(side.points()[0][0], side.points()[0][1])))
}
