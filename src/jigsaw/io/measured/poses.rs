//! Where to draw each outline of an assembly.
//!
//! Laying each piece against the last would add up their errors. So each starts in its cell of a
//! grid, and then settles against all its neighbours.

use crate::jigsaw::measured::plane::{Motion, Point, mean, resample};
use crate::jigsaw::measured::{Outline, Scan, Seam, is_closed};
use crate::jigsaw::model::{Placement, Side};
use crate::{Cell, Size};

const SETTLINGS: usize = 16;
/// Points of a side that are laid against its neighbour's.
const MARKS: usize = 8;

/// The lines between the columns and between the rows, as far apart as their pieces are large.
#[derive(Debug)]
pub(super) struct Grid {
    columns: Vec<f64>,
    rows: Vec<f64>,
}

impl Grid {
    pub(super) fn new(scan: &Scan, size: Size, placements: &[Placement]) -> Self {
        let lines = |count: usize, line_of: fn(Cell) -> usize, side: Side| {
            let mut spans = vec![(0.0, 0_u32); count];
            for &laid in placements {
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
            columns: lines(size.width(), Cell::x, Side::Top),
            rows: lines(size.height(), Cell::y, Side::Left),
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

/// A piece in the picture. Its sides go by the way that they now face.
#[derive(Clone, Debug)]
pub(super) struct Pose<'a> {
    sides: [(&'a Outline, Motion); 4],
    marks: [[Point; MARKS]; 4],
    settled: Motion,
}

impl<'a> Pose<'a> {
    /// The piece of `laid` with its corners near `corners`.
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
        let marks = sides.map(|(outline, motion)| {
            resample(&outline.trace().map(|point| motion.apply(point)).collect::<Vec<_>>())
        });
        Self { sides, marks, settled: Motion::NONE }
    }

    pub(super) fn side(&self, side: Side) -> impl Iterator<Item = Point> {
        let (outline, motion) = self.sides[side as usize];
        outline.trace().map(move |point| self.settled.apply(motion.apply(point)))
    }

    /// The motion of its top side, which is that of all if they were traced in one.
    pub(super) fn motion(&self) -> Motion {
        self.sides[0].1.then(self.settled)
    }

    pub(super) fn centre(&self) -> Point {
        self.settled.apply(mean(&self.marks.map(|marks| marks[0])))
    }
}

fn outline(scan: &Scan, laid: Placement, side: Side) -> &Outline {
    &scan.outlines()[laid.piece()][side.unturned(laid.turns()) as usize]
}

/// Moves each of `poses`, which go by piece, against the neighbours that it surely fits.
pub(super) fn settle(poses: &mut [Option<Pose<'_>>], joins: impl Iterator<Item = Seam>) {
    let mut neighbours = vec![[None; 4]; poses.len()];
    for seam in joins.filter(|seam| !seam.is_doubtful()) {
        let [first, second] = seam.placements();
        let across = seam.sides()[0].side().turned(first.turns());
        if first.piece().max(second.piece()) < poses.len() {
            neighbours[first.piece()][across as usize] = Some(second.piece());
            neighbours[second.piece()][across.opposite() as usize] = Some(first.piece());
        }
    }
    let (mut from, mut to) = (Vec::new(), Vec::new());
    for piece in (0..SETTLINGS).flat_map(|_| 0..neighbours.len()) {
        let Some(pose) = &poses[piece] else { continue };
        from.clear();
        to.clear();
        for (side, other) in Side::ALL.into_iter().zip(neighbours[piece]) {
            let Some(other) = other.and_then(|other| poses[other].as_ref()) else { continue };
            from.extend(pose.marks[side as usize]);
            let theirs = other.marks[side.opposite() as usize].into_iter().rev();
            to.extend(theirs.map(|mark| other.settled.apply(mark)));
        }
        if let Some(pose) = poses[piece].as_mut().filter(|_| !from.is_empty()) {
            pose.settled = Motion::aligning(&from, &to);
        }
    }
}
