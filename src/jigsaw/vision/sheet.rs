//! What was found in one image.

use super::contour::Contour;
use super::strays::Stray;
use super::thumbnail::Thumbnail;
use crate::Size;
use crate::core::sort::SortByNumber;
use crate::jigsaw::measured::Outline;
use crate::jigsaw::measured::plane::{Point, mean};

/// When pieces are sorted into reading order, a piece starts a new row if it lies more than this
/// many piece widths below the top piece of the current row.
const ROW_HEIGHT: f64 = 0.8;

/// The pieces that were traced in one image, and what else lies there. It keeps no pixels but
/// a thumbnail of each piece.
///
/// [`trace`](super::trace) makes it, and [`Sheets`](super::Sheets) puts several together.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    size: Size,
    span: f64,
    outlines: Vec<[Outline; 4]>,
    /// The appearance of each piece, in the same order as `outlines`.
    looks: Vec<Look>,
    strays: Vec<Stray>,
}

/// What the image shows of a piece besides its outlines.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Look {
    pub(super) thumbnail: Thumbnail,
    pub(super) has_shadow: bool,
    /// Whether the contour is so jagged that it has probably strayed from the piece's true edge.
    pub(super) is_rough: bool,
}

impl Sheet {
    pub(super) fn new(
        size: Size,
        mut pieces: Vec<([Outline; 4], Look)>,
        strays: Vec<Stray>,
    ) -> Self {
        let span = usual_span(pieces.iter().map(|(sides, _)| sides));
        let centre = |(sides, _): &([Outline; 4], Look)| centre(sides);
        pieces.sort_by_number(|piece| centre(piece).im);
        let mut rest = &mut pieces[..];
        while let Some(top) = rest.first().map(|first| centre(first).im) {
            let count = rest.partition_point(|piece| centre(piece).im <= top + ROW_HEIGHT * span);
            let (row, below) = rest.split_at_mut(count);
            row.sort_by_number(|piece| centre(piece).re);
            rest = below;
        }
        let (outlines, looks) = pieces.into_iter().unzip();
        Self { size, span, outlines, looks, strays }
    }

    pub(super) fn empty(size: Size) -> Self {
        Self::new(size, Vec::new(), Vec::new())
    }

    /// The size of the image.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The four side outlines of each piece, in the image's pixels. The pieces are in reading
    /// order, and each starts with its top side.
    pub fn outlines(&self) -> &[[Outline; 4]] {
        &self.outlines
    }

    /// The objects in the image that were not accepted as pieces. Dust, writing and the scanner's
    /// rim are not listed, and nor is anything on a sheet without pieces.
    pub fn strays(&self) -> &[Stray] {
        &self.strays
    }

    pub(super) fn looks(&self) -> &[Look] {
        &self.looks
    }

    /// The median distance between neighbouring corners of a piece, in pixels; 0 without pieces.
    pub(super) const fn span(&self) -> f64 {
        self.span
    }
}

/// The median width of `pieces`, or 0 if there are none. A piece's width is the square root of the
/// area between its corners.
pub(super) fn usual_span<'a>(pieces: impl IntoIterator<Item = &'a [Outline; 4]>) -> f64 {
    let area = |sides| Contour::new(corners(sides).into()).area();
    let mut areas: Vec<_> = pieces.into_iter().map(area).collect();
    areas.sort_unstable_by(f64::total_cmp);
    areas.get(areas.len() / 2).map_or(0.0, |area| area.abs().sqrt())
}

/// A piece's corners, clockwise from the start of its first side.
pub(crate) fn corners(sides: &[Outline; 4]) -> [Point; 4] {
    sides.each_ref().map(|side| side.ends()[0])
}

/// The mean of a piece's four corners.
pub(crate) fn centre(sides: &[Outline; 4]) -> Point {
    mean(&corners(sides))
}
