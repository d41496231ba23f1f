//! Where to draw each piece of an assembly: the main block (group of joined pieces), the other
//! blocks below it, and then the pieces that are left over.

use super::poses::{Grid, Pose, known, settle};
use crate::jigsaw::measured::plane::Point;
use crate::jigsaw::measured::{Assembly, Scan};
use crate::jigsaw::model::Placement;

/// The gap in the drawing between groups of joined pieces or single pieces, as a multiple of the
/// length of a piece's side.
const GAP: f64 = 0.7;
/// Smaller groups and single pieces are drawn in rows below the main group. This is the least width
/// at which a row wraps, as a multiple of the length of a piece's side.
const MIN_ROW: f64 = 7.0;
const SQUARE: [Point; 4] = [Point::ZERO, Point::ONE, Point::new(1.0, 1.0), Point::I];

/// The position and rotation of every piece in a drawing. Lengths are in the same unit as the
/// pieces' outlines, and the origin is the top left corner of the main group of joined pieces.
#[derive(Debug)]
pub(crate) struct Arrangement<'a> {
    /// The pose of each piece, indexed by piece number.
    pub(crate) poses: Vec<Pose<'a>>,
    /// The bottom right corner of the main group of joined pieces.
    pub(crate) frame: Point,
    /// The bottom right corner of the whole drawing.
    pub(crate) far_corner: Point,
}

impl<'a> Arrangement<'a> {
    /// Arranges the pieces of `scan` as `assembly` lays them. Piece numbers that `scan` does not
    /// have are ignored.
    pub(crate) fn new(scan: &'a Scan, assembly: &Assembly) -> Self {
        let pieces = scan.outlines().len();
        let unit = scan.unit();
        let mut poses = vec![None; pieces];
        let main = Grid::new(scan, assembly);
        let frame = main.far_corner();
        let mut shelves = Shelves::below(frame, unit, pieces - known(scan, assembly).count());
        let mut pose_block = |block, grid: Grid, origin: Point| {
            for laid in known(scan, block) {
                let corners = grid.corners(laid.cell()).map(|corner| origin + corner);
                poses[laid.piece()] = Some(Pose::new(scan, laid, corners));
            }
        };
        pose_block(assembly, main, Point::ZERO);
        for block in assembly.other_groups() {
            let grid = Grid::new(scan, block);
            let origin = shelves.place(grid.far_corner());
            pose_block(block, grid, origin);
        }
        settle(&mut poses, assembly);

        let mut left_over = |piece| {
            let origin = shelves.place(SQUARE[2] * unit);
            Pose::new(scan, Placement::new((0, 0), piece, 0), SQUARE.map(|at| origin + at * unit))
        };
        let poses = (0..).zip(poses).map(|(piece, pose)| pose.unwrap_or_else(|| left_over(piece)));
        Self { poses: poses.collect(), frame, far_corner: shelves.far_corner }
    }
}

/// Shelf packing: rectangles go from left to right in rows below the frame.
struct Shelves {
    gap: f64,
    width: f64,
    /// The top left corner of the free space in the last row.
    next: Point,
    far_corner: Point,
}

impl Shelves {
    fn below(frame: Point, unit: f64, pieces: usize) -> Self {
        let width = frame.re.max(unit * MIN_ROW.max((1.0 + GAP) * (pieces as f64).sqrt()));
        Self { gap: GAP * unit, width, next: Point::new(0.0, frame.im), far_corner: frame }
    }

    /// Reserves room for a rectangle of `size`, starting a new row if need be, and returns its top
    /// left corner.
    fn place(&mut self, size: Point) -> Point {
        if self.next.re + size.re + self.gap > self.width {
            self.next = Point::new(0.0, self.far_corner.im);
        }
        let origin = self.next + Point::new(self.gap / 2.0, self.gap);
        self.next.re += size.re + self.gap;
        self.far_corner.re = self.far_corner.re.max(self.next.re);
        self.far_corner.im = self.far_corner.im.max(origin.im + size.im);
        origin
    }
}
