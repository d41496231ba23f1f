//! Finds the frame's grid on the box's picture, and compares each piece with each of its cells.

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

/// A grid is judged by at most this many pieces. So many are also compared with the cells at a time.
const BATCH: usize = 24;
/// Without a size, the frame has this many cells for each piece that was traced.
const CELLS_PER_PIECE: std::ops::RangeInclusive<f64> = 0.9..=1.25;
/// The most by which a cell is wider than high, or higher than wide.
const MAX_ASPECT: f64 = 1.45;
/// Each edge of the grid is first sought in so many steps to either side of the picture's edge, each
/// this part of the picture. Then it is sought near there, in steps of a part of a cell.
const COARSE_STEPS: (i32, f64) = (8, 0.005);
const FINE_STEPS: (i32, f64) = (3, 0.08);
/// With fewer pieces, chance would find a better fit than the true edges.
const MIN_PIECES_FOR_MARGINS: usize = 12;
/// Real cuts stray from the grid, so each cell is also tried in up to three steps to every side, each
/// this part of a cell. Large puzzles get fewer steps, to keep the comparisons near the last number.
const SHIFT: f64 = 0.05;
const MAX_SHIFTS: usize = 3;
const COMPARISONS: usize = 9_000_000;
/// No correlation is taken to be nearer than this to perfect.
const MIN_MISMATCH: f32 = 0.05;

/// The pieces, in the form in which they are compared with the picture.
pub(super) struct Pieces<'a> {
    scan: &'a Scan,
    may_turn: bool,
    flats: usize,
    /// A column for each piece in each of its four turns.
    features: DMatrix<f32>,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(sheets: &'a Sheets, may_turn: bool, meter: &mut Meter) -> Result<Self, Stop> {
        let columns = 4 * sheets.scan().pieces();
        meter.keep(columns * FEATURES * size_of::<f32>())?;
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

    /// How many sides of `laid` are flat within a frame of `size`, or are not flat on its rim. A
    /// forbidden turn counts as far more than any piece can have.
    pub(super) fn faults(&self, laid: Placement, size: Size) -> usize {
        let is_fault = |&&side: &&Side| {
            self.scan.is_flat(laid.facing(side)) == side.neighbour(laid.cell(), size).is_some()
        };
        match self.flats {
            _ if !self.may_turn && laid.turns() != 0 => 1000,
            // The puzzle may have no flat rim.
            0 => 0,
            _ => Side::ALL.iter().filter(is_fault).count(),
        }
    }
}

/// The cells of a frame on a picture.
#[derive(Clone)]
pub(super) struct Grid<'a> {
    pub(super) size: Size,
    picture: &'a Image,
    /// How far the left, top, right and bottom edge lie inside the picture's, in parts of it.
    margins: [f64; 4],
}

impl<'a> Grid<'a> {
    /// The grid that suits the pieces best, of the `given` size either way round. `None` if no frame
    /// for so many pieces has the picture's shape.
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
        // Coordinate descent over the four edges.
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

    /// The one of `grids` in which a sample of the pieces has the highest sum of best scores.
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
            for (&piece, correlations) in sample.iter().zip(all.as_slice().chunks(4 * all.nrows()))
            {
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

    /// For each piece, its score in each of its [`poses`].
    pub(super) fn scores(
        &self,
        pieces: &Pieces<'_>,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&Meter, usize),
    ) -> Result<Vec<f32>, Stop> {
        let count = pieces.scan.pieces();
        let per_piece = 4 * self.size.area();
        meter.keep(count.saturating_mul(per_piece * size_of::<f32>()))?;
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

    /// A row of features for each cell, moved by `shift` cells.
    fn cells(&self, shift: Point, meter: &mut Meter) -> Result<DMatrix<f32>, Stop> {
        meter.hold(self.size.area().saturating_mul((FEATURES + 4 * BATCH) * size_of::<f32>()))?;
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

/// `picture` at one to two pixels for each sample of a frame of `cells`, so that no detail aliases.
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

/// Every place for `piece` in a frame of `size`: each cell unturned, then each after one turn, and so on.
pub(super) fn poses(piece: usize, size: Size) -> impl Iterator<Item = Placement> {
    (0..4).flat_map(move |turns| size.cells().map(move |cell| Placement::new(cell, piece, turns)))
}

/// The logarithm of the squared distance between two unit vectors, negated, as in a Gaussian
/// likelihood whose variance is not known.
fn score(correlation: f32) -> f32 {
    -(1.0 + MIN_MISMATCH - correlation).ln()
}

/// The frames that `pieces` may have on a `picture`.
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
    // If the pieces and their flat sides add up to a frame, none is missing.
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
