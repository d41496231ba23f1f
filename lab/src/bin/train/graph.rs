//! A position as the network sees it: a bipartite graph of empty points and the line segments
//! through them.

use std::ops::Range;

use gridplay::Player;
use gridplay::connect6::lab::architecture::RUN_DIVISOR;
use gridplay::connect6::lab::patterns::Strips;
use gridplay::connect6::lab::{self, segments};
use gridplay::connect6::{Board, Point};

use crate::model::FACTORS;

/// A node of the graph: an empty point that has a stone in one of its line patterns, or is a
/// candidate for the next stone.
#[derive(Clone, Debug)]
pub struct Spot {
    rows: [u16; 8],
    row_count: usize,
    /// Whether the point is a candidate for the next stone.
    pub is_open: bool,
}

impl Spot {
    /// The indices of the point's non-zero embeddings in the flattened
    /// [`pattern_table`](crate::model::Model::pattern_table).
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.rows[..self.row_count].iter().map(|&row| row.into())
    }
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub kind: usize,
    pub is_opponents: bool,
    gaps: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub spots: Vec<Spot>,
    pub segments: Vec<Segment>,
    /// Whether the next stone must block a threat.
    pub must_block: bool,
    /// For each point by row and column, its index in `spots`.
    spot_at: [[Option<u16>; 19]; 19],
    gaps: Vec<(usize, f32)>,
}

impl Graph {
    /// Makes this the graph of `board`, as `mover` sees it.
    pub fn set(&mut self, board: &Board, mover: Player) {
        self.set_spots(board, mover);
        self.segments.clear();
        self.gaps.clear();
        for owner in [mover, mover.opponent()] {
            for segment in segments::Segment::all(board, owner) {
                let first = self.gaps.len();
                self.gaps.extend(segment.gaps().filter_map(|(point, runs)| {
                    let spot = self.spot_at[point.y()][point.x()]?;
                    Some((spot.into(), f32::from(runs) / f32::from(RUN_DIVISOR)))
                }));
                let gaps = first..self.gaps.len();
                self.segments.push(Segment {
                    kind: segment.kind,
                    is_opponents: owner != mover,
                    gaps,
                });
            }
        }
    }

    fn set_spots(&mut self, board: &Board, mover: Player) {
        let strips = Strips::of(board);
        let row_of = &FACTORS.row_of;
        let mut open = [[false; 19]; 19];
        self.must_block = lab::open_stones(board, |stone| open[stone.y()][stone.x()] = true);
        self.spot_at = Default::default();
        self.spots.clear();
        for point in board.empty_points() {
            let mut spot = Spot { rows: [0; 8], row_count: 0, is_open: open[point.y()][point.x()] };
            for patterns in strips.patterns(point) {
                for is_opponents in 0..2 {
                    let row = row_of[patterns[mover.index() ^ is_opponents]];
                    spot.rows[spot.row_count] = 2 * row + is_opponents as u16;
                    spot.row_count += usize::from(row != 0);
                }
            }
            if spot.is_open || spot.row_count > 0 {
                self.spot_at[point.y()][point.x()] = Some(self.spots.len() as u16);
                self.spots.push(spot);
            }
        }
    }

    /// The index in `spots` of `point`, if that point is a candidate for the next stone.
    pub fn open_spot(&self, point: Point) -> Option<usize> {
        self.spot_at[point.y()][point.x()].map(usize::from).filter(|&spot| self.spots[spot].is_open)
    }

    /// The graph's edges at `segment`: for each of its empty points, the index in `spots` and the
    /// edge's weight in message passing.
    #[inline(always)]
    pub fn gaps(&self, segment: &Segment) -> &[(usize, f32)] {
        &self.gaps[segment.gaps.clone()]
    }
}
