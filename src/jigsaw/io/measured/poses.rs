//! Computes the pose (position and rotation) in which each piece of an assembly is drawn.
//!
//! Aligning each piece with the previous one would accumulate their errors. So each piece starts in
//! its cell of a grid, and is then repeatedly aligned with all its neighbours (Gauss-Seidel
//! relaxation).

use crate::Cell;
use crate::jigsaw::measured::plane::{Motion, Point, mean, resample};
use crate::jigsaw::measured::{Assembly, Outline, Scan, is_closed};
use crate::jigsaw::model::{Placement, Side};

/// How many times each piece is aligned with its neighbours.
const RELAXATION_SWEEPS: usize = 16;
/// The number of equally spaced points that are sampled on each side of a piece, to align it with
/// the facing side of its neighbour.
const LANDMARKS: usize = 8;

/// The coordinates of the lines of the grid in which assembled pieces are drawn. Each column is as
/// wide, and each row as high, as its pieces are on average.
#[derive(Debug)]
pub(super) struct Grid {
    columns: Vec<f64>,
    rows: Vec<f64>,
}

impl Grid {
    pub(super) fn new(scan: &Scan, block: &Assembly) -> Self {
        let lines = |count: usize, line_of: fn(Cell) -> usize, side: Side| {
            let mut spans = vec![(0.0, 0_u32); count];
            for laid in known(scan, block) {
                let (sum, sides) = &mut spans[line_of(laid.cell())];
                let span = |side| outline(scan, laid, side).span();
                *sum += span(side) + span(side.opposite());
                *sides += 2;
            }
            let mean = |(sum, sides)| if sides == 0 { scan.unit() } else { sum / f64::from(sides) };
            let mut lines = vec![0.0];
            spans.into_iter().for_each(|span| lines.push(lines[lines.len() - 1] + mean(span)));
            lines
        };
        Self {
            columns: lines(block.size().width(), Cell::x, Side::Top),
            rows: lines(block.size().height(), Cell::y, Side::Left),
        }
    }

    /// The corners of `cell`, clockwise from the top left.
    pub(super) fn corners(&self, cell: Cell) -> [Point; 4] {
        let corner = |(x, y): (usize, usize)| {
            Point::new(self.columns[cell.x() + x], self.rows[cell.y() + y])
        };
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner)
    }

    pub(super) fn far_corner(&self) -> Point {
        Point::new(self.columns[self.columns.len() - 1], self.rows[self.rows.len() - 1])
    }
}

/// The position of a piece in the drawing. Its arrays have an entry for each side, indexed by the
/// direction (top, right, bottom, left) that the side faces in the drawing.
#[derive(Clone, Debug)]
pub(crate) struct Pose<'a> {
    laid: Placement,
    sides: [(&'a Outline, Motion); 4],
    landmarks: [[Point; LANDMARKS]; 4],
    settled: Motion,
}

impl<'a> Pose<'a> {
    /// Poses the piece of `laid` so that its corners lie as near as possible to `corners`, which
    /// run clockwise from the top left.
    pub(super) fn new(scan: &'a Scan, laid: Placement, corners: [Point; 4]) -> Self {
        let outlines = Side::ALL.map(|side| outline(scan, laid, side));
        let whole = Motion::aligning(&outlines.map(|outline| outline.ends()[0]), &corners);
        let is_whole = is_closed(&scan.outlines()[laid.piece()]);
        let sides: [_; 4] = std::array::from_fn(|side| {
            let alone = || {
                Motion::aligning(&outlines[side].ends(), &[corners[side], corners[(side + 1) % 4]])
            };
            (outlines[side], if is_whole { whole } else { alone() })
        });
        let landmarks = sides.map(|(outline, motion)| {
            resample(&outline.trace().map(|point| motion.apply(point)).collect::<Vec<_>>())
        });
        Self { laid, sides, landmarks, settled: Motion::NONE }
    }

    pub(super) fn side(&self, side: Side) -> impl Iterator<Item = Point> {
        let (outline, motion) = self.sides[side as usize];
        outline.trace().map(move |point| self.settled.apply(motion.apply(point)))
    }

    /// The rigid motion from the coordinates of a traced outline to those of the drawing. The
    /// outline is that of the side which faces up in the drawing. The motion applies to the whole
    /// piece if all four sides were traced in one coordinate system.
    pub(crate) fn motion(&self) -> Motion {
        self.sides[0].1.then(self.settled)
    }

    pub(super) fn centre(&self) -> Point {
        self.settled.apply(mean(&self.landmarks.map(|landmarks| landmarks[0])))
    }
}

/// The placements in `block`, a group of joined pieces. Those with a piece number that `scan` does
/// not have are left out.
pub(super) fn known(scan: &Scan, block: &Assembly) -> impl Iterator<Item = Placement> {
    block.placements().filter(|laid| laid.piece() < scan.outlines().len())
}

fn outline(scan: &Scan, laid: Placement, side: Side) -> &Outline {
    &scan.outlines()[laid.piece()][side.unturned(laid.turns()) as usize]
}

/// Refines `poses`, which are indexed by piece, by repeatedly aligning each piece with the
/// neighbours that the sure (not doubtful) joins of `assembly` connect it to.
pub(super) fn settle(poses: &mut [Option<Pose<'_>>], assembly: &Assembly) {
    let mates = assembly.sure_mates();
    let mut from = Vec::new();
    let mut to = Vec::new();
    for piece in std::iter::repeat_n(0..poses.len(), RELAXATION_SWEEPS).flatten() {
        let Some(pose) = &poses[piece] else { continue };
        from.clear();
        to.clear();
        for side in Side::ALL {
            let mate = mates[pose.laid.facing(side).index()];
            let Some(Some(other)) = mate.and_then(|mate| poses.get(mate.piece())) else { continue };
            from.extend(pose.landmarks[side as usize]);
            let theirs = other.landmarks[side.opposite() as usize].into_iter().rev();
            to.extend(theirs.map(|mark| other.settled.apply(mark)));
        }
        if let Some(pose) = poses[piece].as_mut().filter(|_| !from.is_empty()) {
            pose.settled = Motion::aligning(&from, &to);
        }
    }
}
