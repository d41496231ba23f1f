//! Bitboards for every row, column and diagonal, with incremental counts of the stones in each
//! window of six points, so that threats are found without a scan.
//!
//! A *line* is a whole row, column or diagonal, and a *place* is an index along a line. A *run* is
//! a window of six consecutive places, identified by its first place. Sets of places and sets of
//! runs are both bit masks.

use std::iter;

use super::point::{POINTS, Point, SIDE, Turn};
use crate::Player;

/// The number of stones in a row that wins, by the rules of Connect6.
pub(crate) const RUN: usize = 6;
/// One more than the highest index that a row, column or diagonal may have. Rows and falling
/// diagonals are numbered from 0, and columns and rising diagonals from 64, so each direction falls
/// within one word of a [`LineSet`].
pub(crate) const LINES: usize = 128;
/// A window of six points with this many stones of one side and none of the other is a threat: the
/// two stones of one turn can complete it.
pub(crate) const THREAT: usize = 4;

/// One of the four lines (row, column, two diagonals) through a point, and the point's index along
/// that line. The getters return each value modulo the length of the arrays that it indexes, so
/// that the compiler can drop the bounds checks.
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

/// Look-up tables for the 19x19 grid, computed at compile time. Smaller boards use them too.
struct Geometry {
    crossings: [[Crossing; 4]; POINTS],
    points: [[Point; 32]; LINES],
    /// For each index along a line, the 16-bit mask of the six-point windows that contain it. The
    /// mask is repeated four times, to match the four lanes of a word of [`Line::tallies`].
    lanes: [u64; 32],
    /// The Zobrist key for each point and side.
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
        geometry.lanes[x] = runs_holding(x) as u16 as u64 * (u64::MAX / 0xffff);
        geometry.keys[index] = [splitmix64(2 * index as u64), splitmix64(2 * index as u64 + 1)];
        index += 1;
    }
    geometry
};

/// The `SplitMix64` mixing function. It is `const`, so that Zobrist keys are computed at compile
/// time.
pub(crate) const fn splitmix64(input: u64) -> u64 {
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

/// The Zobrist key of a stone, which is XORed into [`Lines::key`] when the stone is placed or
/// removed.
#[inline]
pub(crate) fn zobrist(point: Point, player: Player) -> u64 {
    GEOMETRY.keys[point.index()][player.index()]
}

/// The mask of the six-point windows that contain index `place` of a line, including windows that
/// run off the board. Bit `i` stands for the window that starts at index `i`.
#[inline]
pub(crate) const fn runs_holding(place: usize) -> u32 {
    0x3f << place >> (RUN - 1)
}

/// The mask of the points on a line that are covered by the six-point windows in `runs`. Bit `i` of
/// `runs` stands for the window that starts at index `i`.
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

/// A bit set of rows, columns and diagonals. As an iterator it yields their indices in ascending
/// order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LineSet([u64; 2]);

impl LineSet {
    pub(crate) const ALL: Self = Self([u64::MAX; 2]);

    /// The lines through either stone of `turn`.
    #[inline]
    pub(crate) fn through(turn: Turn) -> Self {
        let mut set = Self::default();
        for point in turn.ends() {
            for (direction, crossing) in crossings(point).into_iter().enumerate() {
                set.0[direction / 2] |= 1 << (crossing.line() % 64);
            }
        }
        set
    }

    #[inline]
    pub(crate) const fn contains(self, line: usize) -> bool {
        self.0[line / 64 % 2] >> (line % 64) & 1 == 1
    }

    #[inline]
    pub(crate) const fn intersection(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    /// The lines that pass `test`. Unlike `filter`, this has no branch to mispredict for each line.
    #[inline(always)]
    pub(crate) fn subset(mut self, test: impl Fn(usize) -> bool) -> Self {
        for (first, word) in [0, 64].into_iter().zip(&mut self.0) {
            let mut rest = *word;
            while rest != 0 {
                let bit = rest.trailing_zeros();
                *word ^= u64::from(!test(first + bit as usize)) << bit;
                rest &= rest - 1;
            }
        }
        self
    }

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
#[repr(align(64))]
pub(crate) struct Line {
    /// For each side, the number of its stones in every six-point window, as bit-sliced unary
    /// counters in eight lanes of 16 bits. Lane `k` is the mask of the windows that lie on the
    /// board and hold at least `k` of the side's stones, so one masked shift counts a new stone in
    /// all its windows. The even lanes are in one word and the odd lanes in the other, so that no
    /// shift carries between words.
    tallies: [[u64; 2]; 2],
    stones: [u32; 2],
    on_board: u32,
}

impl Line {
    /// The mask of the six-point windows with at least `stones` stones of `player` and none of the
    /// opponent.
    #[inline]
    pub(crate) fn runs(&self, player: Player, stones: usize) -> u32 {
        let own = self.tallies[player.index()][stones % 2] >> (16 * (stones / 2));
        let spoilt = self.tallies[player.opponent().index()][1];
        u32::from((own & !spoilt) as u16)
    }

    #[inline]
    pub(crate) const fn runs_on_board(&self) -> u32 {
        self.tallies[0][0] as u16 as u32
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

/// The bitboards of all rows, columns and diagonals of a board. It does not track whose turn it is,
/// and does not check that moves are legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lines {
    lines: [Line; LINES],
    /// For each side, the lines where some six-point window has two or more of its stones and none
    /// of the opponent's. Only on those lines can the side make a threat in one turn.
    promising: [LineSet; 2],
    /// For each side, the lines where it has a threat: a six-point window with four or more of its
    /// stones and none of the opponent's.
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
            line.tallies = [[runs.into(), 0]; 2];
        }
        let key = splitmix64((2 * POINTS + size) as u64);
        Self { lines, promising: Default::default(), threatening: Default::default(), key }
    }

    /// Puts a stone on an empty point.
    #[inline]
    pub(crate) fn put(&mut self, point: Point, player: Player) {
        self.add_stone(point, player);
        self.classify_lines_through(point);
    }

    /// Removes the stone of `player` from `point`.
    #[inline]
    pub(crate) fn take(&mut self, point: Point, player: Player) {
        self.remove_stone(point, player);
        self.classify_lines_through(point);
    }

    /// Places `stones` for `player`, runs `work`, and removes them again. This is faster than `put`
    /// and `take`, since the cached sets of lines (`promising` and `threatening`) are restored from
    /// a copy instead of recomputed.
    #[inline]
    pub(crate) fn with<T>(
        &mut self,
        stones: &[Point],
        player: Player,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let saved = (self.promising, self.threatening);
        stones.iter().for_each(|&point| self.put(point, player));
        let result = work(self);
        stones.iter().for_each(|&point| self.remove_stone(point, player));
        (self.promising, self.threatening) = saved;
        result
    }

    /// A faster [`with`](Self::with), for `stones` that are known to block every threat of the
    /// opponent. It does not update [`promising`](Self::promising), the set of lines where the
    /// opponent could make a threat. So during `work` that set may include lines that the stones
    /// have blocked.
    #[inline(always)]
    pub(crate) fn with_block<T>(
        &mut self,
        stones: &[Point],
        player: Player,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let saved = (self.promising, self.threatening);
        let mut promising = self.promising(player);
        let mut threatening = self.threatening(player);
        for &point in stones {
            self.add_stone(point, player);
            for (direction, crossing) in crossings(point).into_iter().enumerate() {
                let line = &self.lines[crossing.line()];
                let bit =
                    |stones| u64::from(line.runs(player, stones) != 0) << (crossing.line() % 64);
                promising.0[direction / 2] |= bit(2);
                threatening.0[direction / 2] |= bit(THREAT);
            }
        }
        self.threatening = Default::default();
        self.promising[player.index()] = promising;
        self.threatening[player.index()] = threatening;
        let result = work(self);
        for &point in stones {
            self.remove_stone(point, player);
        }
        (self.promising, self.threatening) = saved;
        result
    }

    #[inline(always)]
    fn add_stone(&mut self, point: Point, player: Player) {
        self.toggle(point, player, |[even, odd], runs| {
            [even | odd << 16 & runs, odd | even & runs]
        });
    }

    #[inline(always)]
    fn remove_stone(&mut self, point: Point, player: Player) {
        self.toggle(point, player, |[even, odd], runs| {
            [even & (odd | !runs), odd & (even >> 16 | !runs)]
        });
    }

    /// Adds or removes the stone of `player` on `point`, in the hash and in the four lines through
    /// it. `recount` updates a line's stone counts per six-point window ([`Line::tallies`]), given
    /// the old counts and the mask of the windows that contain the point.
    #[inline(always)]
    fn toggle(
        &mut self,
        point: Point,
        player: Player,
        recount: impl Fn([u64; 2], u64) -> [u64; 2],
    ) {
        self.key ^= zobrist(point, player);
        for crossing in crossings(point) {
            let line = &mut self.lines[crossing.line()];
            line.stones[player.index()] ^= 1 << crossing.place();
            let tally = &mut line.tallies[player.index()];
            *tally = recount(*tally, GEOMETRY.lanes[crossing.place()]);
        }
    }

    /// Reclassifies the four lines through `point`, for both sides: whether the side has a threat
    /// on the line (`threatening`), and whether it has a window there with two or more stones and
    /// none of the opponent's (`promising`).
    #[inline]
    fn classify_lines_through(&mut self, point: Point) {
        for (direction, crossing) in crossings(point).into_iter().enumerate() {
            let line = &self.lines[crossing.line()];
            let bit = 1 << (crossing.line() % 64);
            let update = |set: &mut LineSet, runs: u32| {
                let word = &mut set.0[direction / 2];
                *word = *word & !bit | if runs == 0 { 0 } else { bit };
            };
            for side in [Player::First, Player::Second] {
                update(&mut self.promising[side.index()], line.runs(side, 2));
                update(&mut self.threatening[side.index()], line.runs(side, THREAT));
            }
        }
    }

    #[inline]
    pub(crate) const fn line(&self, line: usize) -> &Line {
        &self.lines[line % LINES]
    }

    /// The lines where some six-point window has two or more stones of `player` and none of the
    /// opponent.
    #[inline]
    pub(crate) const fn promising(&self, player: Player) -> LineSet {
        self.promising[player.index()]
    }

    /// The lines where `player` has a threat: a six-point window that one turn can complete.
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
