//! Finds strays: the objects in an image that were not accepted as pieces.

use std::fmt;

use super::contour::Contour;
use super::contrast::Contrast;
use super::isolines;
use super::selection::Selection;
use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::Point;
use crate::{Size, Stop};

/// Strays (objects that were not accepted as pieces) are sought on a coarse grid with this many
/// cells per piece width. Only cells that are wholly foreground count. This acts as a morphological
/// erosion, which drops dust, writing and the scanner's rim.
const CELLS_PER_SPAN: f64 = 14.0;
/// An object that is not a piece is reported only if it fills at least this many cells of the
/// coarse search grid. A piece fills about 150.
const MIN_AREA: f64 = 20.0;
/// An object that fills more than this many cells of the coarse search grid is too large to be one
/// piece, which fills about 150.
const MAX_PIECE_AREA: f64 = 230.0;
/// The least ratio of squared perimeter to area for a clump of pieces. A label or a coin has less.
const MIN_RAGGEDNESS: f64 = 28.0;

/// Something on a [`Sheet`](super::Sheet) that was left out, since it is not one whole piece.
///
/// Its `Display` says what and where it is, and what to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stray {
    /// What the object seems to be.
    pub kind: StrayKind,
    /// The object's centroid, as `[x, y]` in the image's pixels.
    pub centre: [usize; 2],
}

/// What a [`Stray`] seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StrayKind {
    /// The object lacks the shape or the size of the sheet's pieces: a coin, a label, or a piece
    /// whose print is too like the background.
    NotAPiece,
    /// Two or more pieces that overlap, or that touch and could not be told apart.
    Touching,
    /// The object extends beyond the edge of the image.
    CutOff,
}

impl fmt::Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.centre;
        let what = match self.kind {
            StrayKind::NotAPiece => "is not a piece, or is too like the ground to trace",
            StrayKind::Touching => "seems to be pieces that touch; move them apart",
            StrayKind::CutOff => "is cut off by the edge of the image",
        };
        write!(f, "what lies at x {x}, y {y} {what}")
    }
}

/// Finds the objects that stand out from the background in `map` as much as the selected pieces do,
/// but were not selected. Their positions are multiplied by `zoom`, to give pixels of the original
/// image.
pub(super) fn find(
    map: &Contrast,
    selection: &Selection,
    zoom: f64,
    meter: &mut Meter,
) -> Result<Vec<Stray>, Stop> {
    let cell = (selection.span / CELLS_PER_SPAN).round().max(1.0) as usize;
    let cells = full_cells(map, selection, cell, meter)?;
    // The cell size was rounded to whole pixels, so the area thresholds are rescaled to match.
    let area_unit = (selection.span / CELLS_PER_SPAN / cell as f64).powi(2);
    let mut strays = Vec::new();
    isolines::outer_contours(&cells, u8::MAX / 2, MIN_AREA * area_unit, meter, |contour, _| {
        let is_cut_off =
            contour.points().iter().any(|at| map.depth(at * cell as f64) <= cell as f64);
        let is_rim = is_cut_off && 2.0 * contour.area() > cells.size().area() as f64;
        let kind = if is_cut_off { StrayKind::CutOff } else { classify(&contour, area_unit) };
        let Point { re, im } = contour.centroid() * (cell as f64 * zoom);
        strays.extend((!is_rim).then_some(Stray { kind, centre: [re as usize, im as usize] }));
        Ok(())
    })?;
    Ok(strays)
}

fn full_cells(
    map: &Contrast,
    selection: &Selection,
    cell: usize,
    meter: &mut Meter,
) -> Result<Contrast, Stop> {
    let threshold = selection.threshold();
    let (width, height) = (map.size().width(), map.size().height());
    let mut cells = Contrast::blank(Size::new(width.div_ceil(cell), height.div_ceil(cell)));
    for top in (0..height).step_by(cell) {
        meter.poll(width * cell)?;
        let mut is_full = vec![true; width];
        for y in top..height.min(top + cell) {
            let pixels = map.row(y).iter().zip(selection.taken.row(y));
            for (is_full, (&value, &taken)) in is_full.iter_mut().zip(pixels) {
                *is_full &= (value > threshold) & (taken == 0);
            }
        }
        for (value, columns) in cells.row_mut(top / cell).iter_mut().zip(is_full.chunks(cell)) {
            *value = if columns.contains(&false) { 0 } else { u8::MAX };
        }
    }
    Ok(cells)
}

fn classify(contour: &Contour, area_unit: f64) -> StrayKind {
    let is_ragged = contour.perimeter().powi(2) >= MIN_RAGGEDNESS * contour.area();
    let is_large = contour.area() > MAX_PIECE_AREA * area_unit;
    if is_ragged && is_large { StrayKind::Touching } else { StrayKind::NotAPiece }
}
