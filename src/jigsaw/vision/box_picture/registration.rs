//! Image registration: aligns the puzzle's grid with the picture on the box, and correlates each
//! piece with each cell.

use std::borrow::Cow;

use nalgebra::DMatrix;

use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::Point;
use crate::jigsaw::measured::{EdgeCost, Image, Scan};
use crate::jigsaw::model::{Placement, Side};
use crate::jigsaw::vision::sampling;
use crate::jigsaw::vision::stack::Sheets;
use crate::jigsaw::vision::thumbnail::{FEATURES, GRID, Thumbnail};
use crate::{Size, Stop};

/// The number of pieces that one matrix product correlates with all cells of the box's picture. A
/// candidate grid for that picture is also scored on a sample of this many pieces.
const BATCH: usize = 24;
/// If the puzzle's size is unknown, a size is tried only if its number of cells, divided by the
/// number of pieces found in the images, is in this range.
const CELLS_PER_PIECE: std::ops::RangeInclusive<f64> = 0.9..=1.25;
/// The greatest ratio of a grid cell's longer side to its shorter side.
const MAX_ASPECT: f64 = 1.45;
/// The coarse search for where each edge of the puzzle's grid lies on the box's picture: the number
/// of steps to either side of the picture's edge, and the step as a fraction of the picture's width
/// or height.
const COARSE_STEPS: (i32, f64) = (8, 0.005);
/// The fine search for where each edge of the puzzle's grid lies on the box's picture: the number
/// of steps to either side of the coarse result, and the step as a fraction of a cell.
const FINE_STEPS: (i32, f64) = (3, 0.08);
/// With fewer pieces than this, the puzzle's grid is taken to fill the box's picture exactly. So
/// few pieces would often match wrong margins round the grid better than the true margins.
const MIN_PIECES_FOR_MARGINS: usize = 12;
/// Each cell of the box's picture is shifted in search of a better match with a piece, since real
/// cuts stray from a regular grid. This is the step of that shift, as a fraction of a cell.
const SHIFT: f64 = 0.05;
/// The most steps of `SHIFT` by which a cell of the box's picture is moved left, right, up or down
/// in search of a better match with a piece.
const MAX_SHIFTS: usize = 3;
/// The budget of comparisons between a piece and a shifted cell of the box's picture. On a large
/// puzzle the cells are shifted less far, to stay near the budget, but always one step each way.
const COMPARISONS: usize = 9_000_000;
/// Added to `1 - correlation` before its logarithm is taken, so that a perfect match has a finite
/// score.
const MIN_MISMATCH: f32 = 0.05;

/// The pieces as feature vectors, ready to be correlated with the picture on the box.
pub(super) struct Pieces<'a> {
    scan: &'a Scan,
    may_turn: bool,
    flats: usize,
    /// One column for each piece and each of its four rotations: the feature vector of its print.
    features: DMatrix<f32>,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(sheets: &'a Sheets, may_turn: bool, meter: &mut Meter) -> Result<Self, Stop> {
        let columns = 4 * sheets.scan().pieces();
        meter.charge(columns * FEATURES * size_of::<f32>())?;
        let mut features = Vec::with_capacity(columns * FEATURES);
        for look in sheets.sheets().iter().flat_map(|sheet| sheet.looks()) {
            meter.poll(4 * FEATURES)?;
            let turns =
                std::iter::successors(Some(look.thumbnail.clone()), |last| Some(last.turned()));
            features.extend(turns.take(4).flat_map(|turned| turned.features()));
        }
        let features = DMatrix::from_vec(FEATURES, columns, features);
        let sides = sheets.scan().outlines().as_flattened();
        let flats = sides.iter().filter(|side| side.is_flat()).count();
        Ok(Self { scan: sheets.scan(), may_turn, flats, features })
    }

    /// Counts the sides of the placed piece `laid` that are flat but face into a puzzle of `size`,
    /// or lie on its border but are not flat. Returns a prohibitive 1000 if the piece is rotated
    /// although the rules forbid that.
    pub(super) fn faults(&self, laid: Placement, size: Size) -> usize {
        let is_fault = |&&side: &&Side| {
            self.scan.is_flat(laid.facing(side)) == side.neighbour(laid.cell(), size).is_some()
        };
        match self.flats {
            _ if !self.may_turn && laid.turns() != 0 => 1000,
            // No piece has a flat side, so the puzzle may have no straight border at all.
            0 => 0,
            _ => Side::ALL.iter().filter(is_fault).count(),
        }
    }
}

/// The puzzle's grid of cells, laid over the picture on the box.
pub(super) struct Grid<'a> {
    pub(super) size: Size,
    picture: &'a Image,
    /// How far the grid's left, top, right and bottom edges lie inside the picture's, as fractions
    /// of its width or height.
    margins: [f64; 4],
}

impl<'a> Grid<'a> {
    /// The grid that matches the pieces best. If a size is `given`, it is tried in both
    /// orientations. `None` if no grid for this many pieces has the picture's aspect ratio.
    pub(super) fn find(
        pieces: &Pieces<'_>,
        picture: &'a Image,
        given: Option<Size>,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let count = pieces.scan.pieces();
        let whole = |size| Self { size, picture, margins: [0.0; 4] };
        let grids = frames(pieces, picture.size(), given).into_iter().map(whole);
        let Some(mut best) = Self::best(grids, pieces, meter)? else { return Ok(None) };
        // Coordinate descent over the positions of the grid's four edges: a coarse pass, then a
        // fine one.
        for round in (0..8).filter(|_| count >= MIN_PIECES_FOR_MARGINS) {
            let edge = round % 4;
            let cells = [best.size.width(), best.size.height()][edge % 2] as f64;
            let (steps, step) =
                if round < 4 { COARSE_STEPS } else { (FINE_STEPS.0, FINE_STEPS.1 / cells) };
            let moved = |steps: i32| {
                let mut margins = best.margins;
                margins[edge] += f64::from(steps) * step;
                Self { margins, ..best }
            };
            best = Self::best((-steps..=steps).map(moved), pieces, meter)?.unwrap_or(best);
        }
        Ok(Some(best))
    }

    /// The one of `grids` that fits the pieces best. A grid's fit is the sum, over a sample of the
    /// pieces, of each piece's match score in its best cell and rotation.
    fn best(
        grids: impl Iterator<Item = Self>,
        pieces: &Pieces<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let count = pieces.scan.pieces();
        let sample: Vec<_> = (0..count).step_by(count.div_ceil(BATCH)).collect();
        let columns: Vec<_> = sample.iter().flat_map(|piece| 4 * piece..4 * piece + 4).collect();
        let features = pieces.features.select_columns(&columns);
        let mut best = (f32::MIN, None);
        for grid in grids {
            let all = grid.cells(Point::ZERO, meter)? * &features;
            let mut total = 0.0;
            let by_piece = all.as_slice().chunks(4 * all.nrows());
            for (&piece, correlations) in sample.iter().zip(by_piece) {
                meter.spend(all.nrows() as u64)?;
                let fitting = poses(piece, grid.size).zip(correlations);
                let fitting = fitting.filter(|(laid, _)| pieces.faults(*laid, grid.size) == 0);
                total += score(fitting.map(|(_, &value)| value).fold(0.0, f32::max));
            }
            if total > best.0 {
                best = (total, Some(grid));
            }
        }
        Ok(best.1)
    }

    /// The match score of each piece against the picture, in each cell and rotation. The list has
    /// all scores of the first piece, in the order of [`poses`], then those of the next. Each score
    /// is the best over several small shifts of the cell.
    pub(super) fn scores(
        &self,
        pieces: &Pieces<'_>,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&Meter, usize),
    ) -> Result<Vec<f32>, Stop> {
        let count = pieces.scan.pieces();
        let per_piece = 4 * self.size.area();
        meter.charge(count.saturating_mul(per_piece * size_of::<f32>()))?;
        let mut best = vec![-1.0_f32; count * per_piece];
        let steps = ((COMPARISONS / (count * self.size.area())).isqrt().max(3) - 1) / 2;
        let steps = steps.min(MAX_SHIFTS);
        let shifts = Size::new(2 * steps + 1, 2 * steps + 1);
        for (round, shift) in shifts.cells().enumerate() {
            let [x, y] = [shift.x(), shift.y()].map(|at| (at as f64 - steps as f64) * SHIFT);
            let shift = Point::new(x, y);
            let cells = self.cells(shift, meter)?;
            for (first, best) in (0..).step_by(BATCH).zip(best.chunks_mut(BATCH * per_piece)) {
                meter.spend(best.len() as u64 / 4)?;
                let batch = pieces.features.columns(4 * first, 4 * best.len() / per_piece);
                for (best, &value) in best.iter_mut().zip(&(&cells * batch)) {
                    *best = best.max(value);
                }
                progress(meter, (round * count + first) / shifts.area());
            }
        }
        for best in best.chunks_mut(per_piece) {
            meter.poll(4 * per_piece)?;
            best.iter_mut().for_each(|best| *best = score(*best));
        }
        Ok(best)
    }

    /// A matrix whose rows are the feature vectors of the picture's cells. The grid is first moved
    /// by `shift`, which is measured in cells.
    fn cells(&self, shift: Point, meter: &mut Meter) -> Result<DMatrix<f32>, Stop> {
        let row_bytes = (FEATURES + 4 * BATCH) * size_of::<f32>();
        meter.check_fits(self.size.area().saturating_mul(row_bytes))?;
        let pixels = self.picture.size();
        let scaled = |point: Point, by: Point| Point::new(point.re * by.re, point.im * by.im);
        let whole = Point::new(pixels.width() as f64, pixels.height() as f64);
        let [left, top, right, bottom] = self.margins;
        let cell = Point::new(
            (1.0 - left - right) / self.size.width() as f64,
            (1.0 - top - bottom) / self.size.height() as f64,
        );
        let mut cells = DMatrix::zeros(self.size.area(), FEATURES);
        for (mut row, at) in cells.row_iter_mut().zip(self.size.cells()) {
            meter.poll(8 * FEATURES)?;
            let corner = Point::new(left, top)
                + scaled(Point::new(at.x() as f64, at.y() as f64) + shift, cell);
            let thumbnail =
                Thumbnail::of_cell(self.picture, scaled(corner, whole), scaled(cell, whole));
            row.copy_from_slice(&thumbnail.features());
        }
        Ok(cells)
    }
}

/// Downscales `picture` to one or two pixels per thumbnail sample, for a puzzle of `cells` cells,
/// so that sampling it does not alias.
pub(super) fn shrunk(picture: &Image, cells: usize, meter: &mut Meter) -> Result<Image, Stop> {
    let mut small = Cow::Borrowed(picture);
    loop {
        let size = small.size();
        let zoom = (size.area() / (cells * GRID * GRID)).isqrt();
        match zoom.min(size.width()).min(size.height()).min(sampling::MAX_ZOOM) {
            0 | 1 => return Ok(small.into_owned()),
            zoom => small = Cow::Owned(sampling::shrink(&small, zoom, meter)?),
        }
    }
}

/// Every placement of `piece` in a grid of `size`: all cells unrotated, then all after one quarter
/// turn, and so on.
pub(super) fn poses(piece: usize, size: Size) -> impl Iterator<Item = Placement> {
    (0..4).flat_map(move |turns| size.cells().map(move |cell| Placement::new(cell, piece, turns)))
}

/// Converts a correlation into a match score: the negative log of the squared distance between the
/// two unit vectors, as in a Gaussian likelihood of unknown variance.
fn score(correlation: f32) -> f32 {
    -(1.0 + MIN_MISMATCH - correlation).ln()
}

/// The sizes of grid that a puzzle of `pieces` may have, given the aspect ratio of its `picture`.
fn frames(pieces: &Pieces<'_>, picture: Size, given: Option<Size>) -> Vec<Size> {
    let has_shape = |size: &Size| {
        let cell_width = picture.width() as f64 / size.width() as f64;
        let aspect = cell_width * size.height() as f64 / picture.height() as f64;
        (MAX_ASPECT.recip()..=MAX_ASPECT).contains(&aspect)
    };
    if let Some(size) = given {
        return preferring(vec![size, Size::new(size.height(), size.width())], has_shape);
    }
    let count = pieces.scan.pieces();
    let most = (count as f64 * CELLS_PER_PIECE.end()) as usize;
    let sizes =
        (1..=most).flat_map(|width| (1..=most / width).map(move |high| Size::new(width, high)));
    let has_room = |size: &Size| CELLS_PER_PIECE.contains(&(size.area() as f64 / count as f64));
    // A grid is preferred if it implies that no piece is missing: it has one cell per piece, and
    // its perimeter in cells is about the number of the pieces' flat sides.
    let flats = pieces.flats;
    let adds_up = |size: &Size| {
        size.area() == count && flats.abs_diff(2 * (size.width() + size.height())) <= 1 + flats / 10
    };
    preferring(sizes.filter(has_room).filter(has_shape).collect(), adds_up)
}

/// Those of `sizes` that pass `test`, or all of them if none does.
fn preferring(sizes: Vec<Size>, test: impl Fn(&Size) -> bool) -> Vec<Size> {
    if sizes.iter().any(&test) { sizes.into_iter().filter(test).collect() } else { sizes }
}
