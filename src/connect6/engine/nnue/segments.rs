//! Segments: the lines that a side can build threats on.
//!
//! A *run* is a window of six points. A *segment* is all the runs of one line that hold two or more
//! stones of one side and none of the other. Attacks go from one segment to the next, so the
//! network judges each as a whole.

use crate::Player;
use crate::connect6::model::lines::{THREAT, bits, places_of, point_at, runs_holding};
use crate::connect6::model::{Board, Point};

/// A segment (the six-point windows of a line in which one side can build threats) is classified
/// partly by how many of those windows tie for the most stones. That count is capped at this
/// number.
const MAX_COUNT: usize = 4;
/// The number of classes of [`Segment`], each of which has its own bias in the network. The class
/// depends on whose stones the segment holds, and on how full its six-point windows are.
pub const SEGMENT_KINDS: usize = 2 * KINDS_OF_A_SIDE;
const KINDS_OF_A_SIDE: usize = (THREAT - 1) * MAX_COUNT;

/// The six-point windows of one line that hold two or more stones of one side and none of the other.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// The side whose stones the windows hold.
    pub owner: Player,
    /// The index of the segment's bias. It encodes whether the owner is to move, whether the fullest
    /// windows hold two stones, three, or more, and how many such windows there are.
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

    /// The segment's empty points, each with the number of its windows that hold the point.
    #[inline(always)]
    pub fn gaps(self) -> impl Iterator<Item = (Point, i16)> {
        bits(self.gaps).map(move |place| {
            (point_at(self.line, place), (self.runs & runs_holding(place)).count_ones() as i16)
        })
    }
}
