//! The stones of a position, kept line by line so that runs of six can be found without a scan.
//!
//! A *line* is a whole row, column or diagonal, and a *place* is a position along it. A *run* is six
//! places in a row, named by the first. Sets of places and sets of runs are both bit masks.

use std::iter;

use super::point::{POINTS, Point, SIDE};
use crate::Player;

pub(crate) const RUN: usize = 6;
/// Lines are numbered below this: rows and falling diagonals from 0, the others from 64.
pub(crate) const LINES: usize = 128;
/// A run with this many stones of one side and none of the other can be completed in one turn.
pub(crate) const THREAT: usize = 4;

/// Where a point lies on one of its four lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    line: u8,
    place: u8,
}

impl Crossing {
    #[inline]
    pub(crate) const fn line(self) -> usize {
        self.line as usize % LINES
    }

    #[inline]
    pub(crate) const fn place(self) -> usize {
        self.place as usize % 32
    }
}

struct Geometry {
    crossings: [[Crossing; 4]; POINTS],
    points: [[Point; 32]; LINES],
    /// For each place, the runs that hold it, repeated in all eight lanes of a tally.
    lanes: [u128; 32],
    keys: [[u64; 2]; POINTS],
}

static GEOMETRY: Geometry = {
    let mut geometry = Geometry {
        crossings: [[Crossing { line: 0, place: 0 }; 4]; POINTS],
        points: [[Point::from_index(0); 32]; LINES],
        lanes: [0; 32],
        keys: [[0; 2]; POINTS],
    };
    let mut index = 0;
    while index < POINTS {
        let (x, y) = (index % SIDE, index / SIDE);
        let lines = [(y, x), (2 * SIDE - 1 + x - y, x), (64 + x, y), (64 + SIDE + x + y, x)];
        let mut direction = 0;
        while direction < 4 {
            let (line, place) = lines[direction];
            geometry.crossings[index][direction] =
                Crossing { line: line as u8, place: place as u8 };
            geometry.points[line][place] = Point::from_index(index);
            direction += 1;
        }
        geometry.lanes[x] = runs_holding(x) as u16 as u128 * (u128::MAX / 0xffff);
        geometry.keys[index] = [scramble(2 * index as u64), scramble(2 * index as u64 + 1)];
        index += 1;
    }
    geometry
};

/// The `SplitMix64` function: unrelated bits for each input, also at compile time.
pub(crate) const fn scramble(input: u64) -> u64 {
    let mut bits = input.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[inline]
pub(crate) fn crossings(point: Point) -> [Crossing; 4] {
    GEOMETRY.crossings[point.index()]
}

#[inline]
pub(crate) fn point_at(line: usize, place: usize) -> Point {
    GEOMETRY.points[line % LINES][place % 32]
}

/// The Zobrist key of a stone: what it changes in [`Lines::key`].
#[inline]
pub(crate) fn zobrist(point: Point, player: Player) -> u64 {
    GEOMETRY.keys[point.index()][player.index()]
}

/// The runs that hold `place`, whether or not they fit on the board.
#[inline]
pub(crate) const fn runs_holding(place: usize) -> u32 {
    0x3f << place >> (RUN - 1)
}

/// The places that any of `runs` hold.
#[inline]
pub(crate) const fn places_of(runs: u32) -> u32 {
    let three = runs | runs << 1 | runs << 2;
    three | three << 3
}

/// The positions of the set bits, from the lowest.
#[inline]
pub(crate) fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// A set of lines, which yields their numbers from the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LineSet([u64; 2]);

impl LineSet {
    #[inline]
    pub(crate) const fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] == 0
    }
}

impl Iterator for LineSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let set = u128::from(self.0[1]) << 64 | u128::from(self.0[0]);
        let rest = set & set.checked_sub(1)?;
        self.0 = [rest as u64, (rest >> 64) as u64];
        Some(set.trailing_zeros() as usize)
    }
}

/// One row, column or diagonal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line {
    /// For each side, eight lanes of 16 bits. Lane `k` is the set of runs that lie on the board
    /// and hold at least `k` of its stones, so a stone moves its runs up a lane in one shift.
    tallies: [u128; 2],
    stones: [u32; 2],
    on_board: u32,
}

impl Line {
    /// The runs with at least `stones` of `player` and none of the opponent.
    #[inline]
    pub(crate) fn runs(&self, player: Player, stones: usize) -> u32 {
        let own = self.tallies[player.index()] >> (16 * stones);
        let spoilt = self.tallies[player.opponent().index()] >> 16;
        u32::from((own & !spoilt) as u16)
    }

    #[inline]
    pub(crate) const fn runs_on_board(&self) -> u32 {
        self.tallies[0] as u16 as u32
    }

    #[inline]
    pub(crate) const fn stones(&self, player: Player) -> u32 {
        self.stones[player.index()]
    }

    #[inline]
    pub(crate) const fn empty(&self) -> u32 {
        self.on_board & !(self.stones[0] | self.stones[1])
    }
}

/// All the lines of a board. It knows nothing of turns, and checks nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lines {
    lines: [Line; LINES],
    /// For each side, the lines on which it has a run with two stones or more.
    promising: [LineSet; 2],
    /// For each side, the lines on which it has a threat.
    threatening: [LineSet; 2],
    key: u64,
}

impl Lines {
    pub(crate) fn new(size: usize) -> Self {
        let mut lines = [Line::default(); LINES];
        let points = (0..POINTS).map(Point::from_index).filter(|p| p.x() < size && p.y() < size);
        for crossing in points.flat_map(crossings) {
            lines[crossing.line()].on_board |= 1 << crossing.place();
        }
        for line in &mut lines {
            let runs = (0..RUN).fold(u32::MAX, |runs, step| runs & line.on_board >> step);
            line.tallies = [runs.into(); 2];
        }
        let key = scramble((2 * POINTS + size) as u64);
        Self { lines, promising: Default::default(), threatening: Default::default(), key }
    }

    /// Puts a stone on an empty point.
    #[inline]
    pub(crate) fn put(&mut self, point: Point, player: Player) {
        self.drop_on(point, player);
        self.classify_lines_through(point);
    }

    /// Takes a stone of `player` away.
    #[inline]
    pub(crate) fn take(&mut self, point: Point, player: Player) {
        self.lift(point, player);
        self.classify_lines_through(point);
    }

    /// Does `work` while `stones` lie on the board, more cheaply than by taking them away.
    #[inline]
    pub(crate) fn with<T>(
        &mut self,
        stones: &[Point],
        player: Player,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let sets = (self.promising, self.threatening);
        stones.iter().for_each(|&point| self.put(point, player));
        let result = work(self);
        stones.iter().for_each(|&point| self.lift(point, player));
        (self.promising, self.threatening) = sets;
        result
    }

    /// As [`with`](Self::with) for `stones` that block every threat of the opponent, and cheaper still.
    /// Meanwhile [`promising`](Self::promising) also keeps the lines that they have spoilt.
    #[inline(always)]
    pub(crate) fn with_block<T>(
        &mut self,
        stones: &[Point],
        player: Player,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let sets = (self.promising, self.threatening);
        let (mut promising, mut threatening) = (sets.0[player.index()], sets.1[player.index()]);
        for &point in stones {
            self.drop_on(point, player);
            for (direction, crossing) in crossings(point).into_iter().enumerate() {
                let line = &self.lines[crossing.line()];
                let bit =
                    |stones| u64::from(line.runs(player, stones) != 0) << (crossing.line() % 64);
                promising.0[direction / 2] |= bit(2);
                threatening.0[direction / 2] |= bit(THREAT);
            }
        }
        self.threatening = Default::default();
        (self.promising[player.index()], self.threatening[player.index()]) =
            (promising, threatening);
        let result = work(self);
        for &point in stones {
            self.lift(point, player);
        }
        (self.promising, self.threatening) = sets;
        result
    }

    #[inline(always)]
    fn drop_on(&mut self, point: Point, player: Player) {
        self.toggle(point, player, |tally, runs| tally | (tally << 16 & runs));
    }

    #[inline(always)]
    fn lift(&mut self, point: Point, player: Player) {
        self.toggle(point, player, |tally, runs| tally & (tally >> 16 | !runs));
    }

    #[inline(always)]
    fn toggle(&mut self, point: Point, player: Player, recount: impl Fn(u128, u128) -> u128) {
        self.key ^= zobrist(point, player);
        for crossing in crossings(point) {
            let line = &mut self.lines[crossing.line()];
            line.stones[player.index()] ^= 1 << crossing.place();
            let tally = &mut line.tallies[player.index()];
            *tally = recount(*tally, GEOMETRY.lanes[crossing.place()]);
        }
    }

    /// Puts the four lines into the sets that they belong in, and out of the others.
    #[inline]
    fn classify_lines_through(&mut self, point: Point) {
        for (direction, crossing) in crossings(point).into_iter().enumerate() {
            let (line, bit) = (&self.lines[crossing.line()], 1 << (crossing.line() % 64));
            let note = |set: &mut LineSet, runs: u32| {
                let word = &mut set.0[direction / 2];
                *word = *word & !bit | if runs == 0 { 0 } else { bit };
            };
            for side in [Player::First, Player::Second] {
                note(&mut self.promising[side.index()], line.runs(side, 2));
                note(&mut self.threatening[side.index()], line.runs(side, THREAT));
            }
        }
    }

    #[inline]
    pub(crate) const fn line(&self, line: usize) -> &Line {
        &self.lines[line % LINES]
    }

    /// The set of lines on which `player` has a run with two stones or more.
    #[inline]
    pub(crate) const fn promising(&self, player: Player) -> LineSet {
        self.promising[player.index()]
    }

    /// The set of lines on which `player` has a threat.
    #[inline]
    pub(crate) const fn threatening(&self, player: Player) -> LineSet {
        self.threatening[player.index()]
    }

    #[inline]
    pub(crate) fn has_six(&self, player: Player) -> bool {
        self.threatening(player).any(|line| self.line(line).runs(player, RUN) != 0)
    }

    #[inline]
    pub(crate) fn is_empty(&self, point: Point) -> bool {
        let [row, ..] = crossings(point);
        self.line(row.line()).empty() >> row.place() & 1 == 1
    }

    pub(crate) fn owner(&self, point: Point) -> Option<Player> {
        let holds = |&side: &Player| self.line(point.y()).stones(side) >> point.x() & 1 == 1;
        [Player::First, Player::Second].into_iter().find(holds)
    }

    /// The empty points, row by row.
    #[inline]
    pub(crate) fn empty_points(&self) -> impl Iterator<Item = Point> {
        (0..SIDE).flat_map(|y| bits(self.line(y).empty()).map(move |x| point_at(y, x)))
    }

    /// The Zobrist hash of the size and the stones.
    #[inline]
    pub(crate) const fn key(&self) -> u64 {
        self.key
    }
}
