//! Relevance zones: where extra stones of the defender could spoil a win.
//!
//! A win still holds against extra stones that keep off its `points`, unless they help to make a
//! counter-threat. So each run also has a *room*: how many of them it may take.

use crate::Player;
use crate::connect6::model::lines::{
    LINES, Lines, THREAT, bits, crossings, places_of, point_at, runs_holding,
};
use crate::connect6::model::{Point, PointSet};

#[derive(Clone, Debug)]
pub(super) struct Zone {
    pub(super) points: PointSet,
    /// For each room and each line, the set of runs with at most that room.
    tight: [[u16; LINES]; THREAT],
}

impl Zone {
    pub(super) fn new() -> Self {
        Self { points: PointSet::default(), tight: [[0; LINES]; THREAT] }
    }

    /// Leaves each run of `line` too little room for a threat of the `defender`.
    #[inline]
    pub(super) fn bound_rooms(&mut self, lines: &Lines, line: usize, defender: Player) {
        for (room, tight) in self.tight.iter_mut().enumerate() {
            tight[line] |= lines.line(line).runs(defender, THREAT - 1 - room) as u16;
        }
    }

    /// Takes in the zone of a later node, before which the defender places `free_stones` anywhere.
    pub(super) fn absorb(&mut self, later: &Self, free_stones: usize) {
        self.points |= later.points;
        for (room, tight) in self.tight.iter_mut().enumerate() {
            let later = &later.tight[(room + free_stones).min(THREAT - 1)];
            tight.iter_mut().zip(later).for_each(|(runs, later)| *runs |= later);
        }
    }

    /// Where one extra stone could spoil the win.
    pub(super) fn barred(&self) -> PointSet {
        let mut barred = self.points;
        for (line, &runs) in self.tight[0].iter().enumerate() {
            barred.extend(points_of(line, runs.into()));
        }
        barred
    }

    /// The points of the runs through `point` that have no room for two extra stones.
    pub(super) fn crowded_with(&self, point: Point) -> impl Iterator<Item = Point> {
        crossings(point).into_iter().flat_map(|crossing| {
            let runs = u32::from(self.tight[1][crossing.line()]) & runs_holding(crossing.place());
            points_of(crossing.line(), runs)
        })
    }
}

fn points_of(line: usize, runs: u32) -> impl Iterator<Item = Point> {
    bits(places_of(runs)).map(move |place| point_at(line, place))
}
