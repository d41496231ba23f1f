//! Segments: the lines that a side can build threats on.
//!
//! A *segment* is all the runs of one line that hold two or more stones of one side and none of the
//! other. Attacks go from one segment to the next, so the network judges each as a whole.

use crate::Player;
use crate::connect6::model::lines::{THREAT, bits, places_of, point_at, runs_holding};
use crate::connect6::model::{Board, Point};

/// More of a segment's fullest runs than this are not told apart.
const MAX_COUNT: usize = 4;
/// [`Segment::kind`] is below this.
pub const SEGMENT_KINDS: usize = 2 * KINDS_OF_A_SIDE;
const KINDS_OF_A_SIDE: usize = (THREAT - 1) * MAX_COUNT;

/// The runs that a side can build on in one line.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// The side whose stones they hold.
    pub owner: Player,
    /// Tells whether it is the mover's, whether its fullest runs hold two stones, three or more, and
    /// how many such runs there are.
    pub kind: usize,
    line: usize,
    runs: u32,
    gaps: u32,
}

impl Segment {
    /// The segments of `owner`.
    #[inline(always)]
    pub fn all(board: &Board, owner: Player) -> impl Iterator<Item = Self> {
        let first_kind = if owner == board.mover() { 0 } else { KINDS_OF_A_SIDE };
        board.lines().promising(owner).map(move |index| {
            let line = board.lines().line(index);
            let runs = [2, 3, THREAT].map(|stones| line.runs(owner, stones));
            let fullest = usize::from(runs[1] != 0) + usize::from(runs[2] != 0);
            let count = (runs[fullest].count_ones() as usize).min(MAX_COUNT);
            let kind = first_kind + fullest * MAX_COUNT + count - 1;
            let gaps = places_of(runs[0]) & line.empty();
            Self { owner, kind, line: index, runs: runs[0], gaps }
        })
    }

    /// The empty points, each with the number of the runs that hold it.
    #[inline(always)]
    pub fn gaps(self) -> impl Iterator<Item = (Point, i16)> {
        bits(self.gaps).map(move |place| {
            (point_at(self.line, place), (self.runs & runs_holding(place)).count_ones() as i16)
        })
    }
}
