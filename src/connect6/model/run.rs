//! Six points in a line.

use std::{array, fmt};

use super::lines::{Lines, RUN, bits, point_at};
use super::point::Point;
use crate::Player;

/// A window of six neighbouring points in a line. Each is empty or holds a stone of one side, the
/// owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    points: [Point; RUN],
    owner: Player,
    /// Bit `i` is set if `points[i]` is empty.
    gaps: u8,
}

impl Run {
    /// The six-point windows on the row, column or diagonal with index `line` that hold at least
    /// `stones` stones of `owner` and none of the opponent.
    pub(crate) fn on_line(
        lines: &Lines,
        line: usize,
        owner: Player,
        stones: usize,
    ) -> impl Iterator<Item = Self> {
        let empty = lines.line(line).empty();
        bits(lines.line(line).runs(owner, stones)).map(move |start| Self {
            points: array::from_fn(|step| point_at(line, start + step)),
            owner,
            gaps: (empty >> start & 0x3f) as u8,
        })
    }

    /// The six points, from one end to the other.
    pub const fn points(&self) -> [Point; 6] {
        self.points
    }

    /// The side whose stones lie on these six points.
    pub const fn owner(&self) -> Player {
        self.owner
    }

    /// How many of the six points hold a stone, from 1 to 6.
    pub const fn stone_count(&self) -> usize {
        RUN - self.gaps.count_ones() as usize
    }

    /// The points that are still empty.
    pub fn gaps(&self) -> impl Iterator<Item = Point> + use<> {
        let points = self.points;
        bits(self.gaps.into()).map(move |step| points[step])
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.points[0], self.points[RUN - 1])
    }
}
