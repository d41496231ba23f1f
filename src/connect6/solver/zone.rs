//! Relevance zones: where extra stones of the defender could spoil a win.
//!
//! A win still holds against extra stones that avoid the zone's `points`, unless they help to make
//! a counter-threat. So each *run*, or window of six points, also has a *room*: the number of extra
//! stones that the defender may have in it without spoiling the win.

use crate::Player;
use crate::connect6::model::lines::{
    LINES, Lines, THREAT, bits, crossings, places_of, point_at, runs_holding,
};
use crate::connect6::model::{Point, PointSet};

#[derive(Clone, Debug)]
pub(super) struct Zone {
    /// The points on which an extra stone of the defender could spoil the win directly: those that
    /// the attacker plays on, and the empty points of its threats.
    pub(super) points: PointSet,
    /// `tight[n][line]` is the bit mask of the six-point windows on that line in which the win
    /// tolerates at most `n` extra stones of the defender.
    tight: [[u16; LINES]; THREAT],
}

impl Zone {
    pub(super) fn new() -> Self {
        Self { points: PointSet::default(), tight: [[0; LINES]; THREAT] }
    }

    /// Records, for each six-point window of `line`, how many extra stones of `defender` the win
    /// tolerates there. The extra stones and those already in the window must total fewer than
    /// four, since four make a threat.
    #[inline]
    pub(super) fn forbid_threats(&mut self, lines: &Lines, line: usize, defender: Player) {
        for (room, tight) in self.tight.iter_mut().enumerate() {
            tight[line] |= lines.line(line).runs(defender, THREAT - 1 - room) as u16;
        }
    }

    /// Merges in `later`, the relevance zone of a child node of the strategy. On the way to that
    /// child the defender places `free_stones` stones that may lie anywhere. So each six-point
    /// window tolerates that many fewer extra stones of the defender than it does in `later`.
    pub(super) fn absorb(&mut self, later: &Self, free_stones: usize) {
        self.points |= later.points;
        for (room, tight) in self.tight.iter_mut().enumerate() {
            let later = &later.tight[(room + free_stones).min(THREAT - 1)];
            tight.iter_mut().zip(later).for_each(|(runs, later)| *runs |= later);
        }
    }

    /// The points on which a single extra stone of the defender could spoil the win.
    pub(super) fn spoilers(&self) -> PointSet {
        let mut spoilers = self.points;
        for (line, &runs) in self.tight[0].iter().enumerate() {
            spoilers.extend(points_of(line, runs.into()));
        }
        spoilers
    }

    /// The points where an extra stone of the defender, together with another on `point`, could
    /// spoil the win by making a threat. They are the points of the six-point windows through
    /// `point` that tolerate at most one extra stone.
    pub(super) fn spoilers_with(&self, point: Point) -> impl Iterator<Item = Point> {
        crossings(point).into_iter().flat_map(|crossing| {
            let runs = u32::from(self.tight[1][crossing.line()]) & runs_holding(crossing.place());
            points_of(crossing.line(), runs)
        })
    }
}

fn points_of(line: usize, runs: u32) -> impl Iterator<Item = Point> {
    bits(places_of(runs)).map(move |place| point_at(line, place))
}
