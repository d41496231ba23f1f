//! Move generation for the threat search: the pairs of stones that may make a double threat.
//!
//! A *run* is a window of six points. The attacker has no threat yet, so a new threat is either a
//! run with three stones that gains one stone of the pair, or a run with two that gains both. The
//! number of stones that the defender needs to block is summed line by line. That overcounts where
//! one stone blocks two crossing lines, so the search verifies each pair on the board.

use std::cell::OnceCell;
use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::Player;
use crate::connect6::model::lines::{
    LineSet, Lines, bits, crossings, places_of, point_at, runs_holding,
};
use crate::connect6::model::{POINTS, Point, SIDE, ThreatSet, Turn};

/// The move-ordering penalty for an attack that makes threats on two lines. Such an attack uses up
/// more of the attacker's open windows than a double threat on one line does. The penalty is in the
/// units of [`ordering_score`], and was tuned to find the most wins in 6,000 positions from
/// self-play.
const SECOND_LINE_PENALTY: i16 = 7;
/// The move-ordering penalty for each counter-threat that the defender could make by blocking an
/// attack. It is in the units of [`ordering_score`], and was tuned with [`SECOND_LINE_PENALTY`].
const COUNTER_THREAT_PENALTY: i16 = 8;

/// A candidate turn for the attacker, which may make a double threat.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attack {
    pub(super) turn: Turn,
    /// Whether the turn's threats may need three stones to block. The defender has only two, so the
    /// turn would win outright.
    pub(super) may_win: bool,
    /// The amount by which this attack reduces the search's depth budget.
    pub(super) cost: u16,
    /// The key for move ordering, packed into one word for speed: possible outright wins first,
    /// then the lowest cost, then the highest [`ordering_score`].
    sort_key: u64,
}

/// The extra depth budget that less promising attacks use up, on top of the base cost of 1. These
/// surcharges act as depth reductions. Most wins are chains in which each threat uses a stone of
/// the previous turn, so iterative deepening should reach such chains first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    /// The extra depth budget used up by an attack whose threats include no stone of the attacker's
    /// previous turn.
    pub(crate) unrelated: u16,
    /// The number of points, best first, on which a spare stone costs no extra depth budget. A turn
    /// has a spare stone, which may go anywhere, if its other stone makes a double threat alone.
    pub(crate) free_spares: usize,
    /// The extra depth budget that a turn uses up if its spare stone, the one that the double
    /// threat does not need, is not on one of the `free_spares` best points.
    pub(crate) other_spare: u16,
    /// The late move reduction: the extra depth budget that an attack uses up for each doubling of
    /// its rank in the move ordering, in quarters of a turn. A value above 0 gives a limited
    /// discrepancy search, and also turns on the move-ordering penalties.
    pub(crate) late: u16,
}

impl Prices {
    /// Depth costs with which every attack costs 1, so that the depth budget is a number of turns.
    pub(super) const EVEN: Self =
        Self { unrelated: 0, free_spares: POINTS, other_spare: 0, late: 0 };
    /// Depth costs that favour long chains in which each threat builds on the previous turn, as
    /// most wins do. If one stone makes the double threat alone, the other is tried only on its
    /// best point: any other point costs 1000, which exceeds every depth budget.
    pub(crate) const CHAINS: Self =
        Self { unrelated: 3, free_spares: 1, other_spare: 1000, late: 0 };
}

/// An empty point where one stone of the attacker makes a threat by itself. Points where a stone
/// does not are called *quiet*.
#[derive(Debug)]
struct ThreatStone {
    point: Point,
    /// How many stones the defender needs to block this stone's threats. They are counted
    /// separately for each line through the stone, and summed.
    blocks: u8,
    /// Whether one of the stone's threats uses a stone of the attacker's previous turn.
    is_related: bool,
    /// The first row, column or diagonal on which the stone makes a threat. `place` is the stone's
    /// index along it.
    line: u8,
    place: u8,
    /// Whether the stone makes threats on two or more lines.
    is_fork: bool,
    /// The stone's move-ordering score. It is computed on first use, since most threat stones never
    /// become part of a generated attack.
    score: OnceCell<i16>,
}

/// Candidate points for the stone that a double threat leaves spare, each with its move-ordering
/// score, best first.
type Spares = SmallVec<[(Reverse<i16>, Point); 8]>;

pub(super) struct AttackGenerator<'a> {
    pub(super) lines: &'a Lines,
    pub(super) attacker: Player,
    /// The defender's threats, which every attack must block.
    pub(super) defender_threats: &'a ThreatSet,
    /// The attacker's previous turn. An attack whose threats include none of its stones costs extra
    /// depth budget; with `None`, no attack does.
    pub(super) last: Option<Turn>,
    pub(super) prices: Prices,
    pub(super) budget: u16,
    pub(super) out: &'a mut Vec<Attack>,
    /// Set if an attack may have been skipped because it exceeds the depth budget. Finding no win
    /// then does not prove that there is none.
    pub(super) is_partial: bool,
}

impl AttackGenerator<'_> {
    /// Appends to `out` the attacks that the depth budget allows, in the order in which to try
    /// them.
    pub(super) fn generate(&mut self) {
        let first = self.out.len();
        let threat_stones = self.threat_stones();
        let mut threat_rows = [0; SIDE];
        threat_stones.iter().for_each(|stone| threat_rows[stone.point.y()] |= 1 << stone.point.x());
        let is_quiet = |point: Point| threat_rows[point.y()] >> point.x() & 1_u32 == 0;
        let blocking = self.defender_threats.blocking_lines();
        for (index, a) in threat_stones.iter().enumerate() {
            for b in &threat_stones[..index] {
                self.offer_both(a, b);
            }
            self.offer_with_partners(a, blocking, is_quiet);
        }
        self.offer_with_spares(&threat_stones);

        let Self { lines, attacker, .. } = *self;
        let open = lines.promising(attacker).intersection(blocking);
        // Budget pruning: on a line without a stone of the attacker's previous turn, every attack
        // costs `prices.unrelated` extra. If the depth budget does not allow that, scanning such
        // lines could only set `is_partial`, so they are skipped once it is set.
        let open = match self.last {
            Some(last) if self.is_partial && !self.affords(self.prices.unrelated) => {
                open.intersection(LineSet::through(last))
            }
            _ => open,
        };
        for line in open.subset(|line| open_twos(lines, line, attacker) != 0) {
            self.offer_quiet_pairs_on(line, is_quiet);
        }
        self.out[first..].sort_unstable_by_key(|attack| attack.sort_key);
        self.charge_late_attacks(first);
    }

    /// Late move reductions: raises the depth cost of each attack in `out[first..]`, the more the
    /// later it comes in the move ordering. Then drops attacks from the end while they exceed the
    /// depth budget and cannot win outright.
    fn charge_late_attacks(&mut self, first: usize) {
        if self.prices.late == 0 {
            return;
        }
        for (rank, attack) in (1_u16..).zip(&mut self.out[first..]) {
            // The extra depth cost grows with log2(rank); `halves` is twice that logarithm.
            // Subtracting 1 from the cost favours the first few attacks, which found more wins in
            // positions from self-play.
            let halves = u32::from(rank).pow(2).ilog2() as u16;
            attack.cost += (halves * self.prices.late / 8).saturating_sub(1);
        }
        // The list is sorted, so nearly all costly attacks are at its end.
        while self.out[first..].last().is_some_and(|last| last.cost > self.budget && !last.may_win)
        {
            self.out.pop();
            self.is_partial = true;
        }
    }

    /// Generates the attack that plays both `a` and `b`, each of which makes a threat alone.
    #[inline]
    fn offer_both(&mut self, a: &ThreatStone, b: &ThreatStone) {
        let turn = Turn::pair(a.point, b.point);
        let extra = self.price_unless(a.is_related || b.is_related);
        if !self.admits(turn, a.blocks + b.blocks, extra) {
            return;
        }
        if a.line != b.line || a.is_fork || b.is_fork {
            let score = self.score(a) + self.score(b) - self.second_line_penalty(a.line != b.line);
            return self.push(turn, a.blocks + b.blocks, extra, score);
        }
        // Two threats on one line often share empty points, where one stone blocks both. So the
        // blocking stones are counted for both threats together.
        let line = self.lines.line(a.line.into());
        let [at_a, at_b] = [a, b].map(|stone| runs_holding(stone.place.into()));
        let [twos, threes] = [2, 3].map(|stones| line.runs(self.attacker, stones));
        let fours = threes & (at_a | at_b) | twos & at_a & at_b;
        let filled = 1 << a.place | 1 << b.place;
        let blocks = stones_to_block(fours, line.empty() ^ filled);
        if blocks >= 2 && self.admits(turn, blocks, extra) {
            let score = self.score_on(a.line.into(), turn, places_of(fours) ^ filled);
            self.push(turn, blocks, extra, score);
        }
    }

    /// The move-ordering score of `stone`. It is the stone's [`ordering_score`] on the three lines
    /// other than `stone.line`, minus the penalties for making a threat on a second line and for
    /// allowing counter-threats.
    #[inline]
    fn score(&self, stone: &ThreatStone) -> i16 {
        *stone.score.get_or_init(|| {
            let index = stone.line.into();
            let fours =
                self.lines.line(index).runs(self.attacker, 3) & runs_holding(stone.place.into());
            ordering_score(self.lines, stone.point, self.attacker, Some(index))
                - self.second_line_penalty(stone.is_fork)
                - self.counter_threat_penalty(index, places_of(fours) ^ 1 << stone.place)
        })
    }

    fn second_line_penalty(&self, has_second_line: bool) -> i16 {
        SECOND_LINE_PENALTY * i16::from(has_second_line && self.prices.late > 0)
    }

    /// The move-ordering penalty for the counter-threats that the defender could make by blocking
    /// on the line `index`. `places` is the bit mask of the points on that line to consider.
    #[inline]
    fn counter_threat_penalty(&self, index: usize, places: u32) -> i16 {
        if self.prices.late == 0 {
            return 0;
        }
        let mut threats = 0;
        for place in bits(places & self.lines.line(index).empty()) {
            for crossing in crossings(point_at(index, place)) {
                let threes = self.lines.line(crossing.line()).runs(self.attacker.opponent(), 3);
                threats += i16::from(threes & runs_holding(crossing.place()) != 0);
            }
        }
        COUNTER_THREAT_PENALTY * threats
    }

    /// Finds the empty points where one stone turns a window with three of the attacker's stones
    /// into a threat.
    fn threat_stones(&self) -> SmallVec<[ThreatStone; 16]> {
        let mut threat_stones = SmallVec::<[ThreatStone; 16]>::new();
        let has_threes = |index: usize| self.lines.line(index).runs(self.attacker, 3) != 0;
        for index in self.lines.promising(self.attacker).subset(has_threes) {
            let line = self.lines.line(index);
            let threes = line.runs(self.attacker, 3);
            let related = self.related_runs(index);
            for place in bits(places_of(threes) & line.empty()) {
                let fours = threes & runs_holding(place);
                let blocks = stones_to_block(fours, line.empty() ^ 1 << place);
                let point = point_at(index, place);
                let is_related = fours & related != 0;
                if let Some(known) = threat_stones.iter_mut().find(|known| known.point == point) {
                    known.blocks += blocks;
                    known.is_related |= is_related;
                    known.is_fork = true;
                } else {
                    let [line, place] = [index as u8, place as u8];
                    let stone = ThreatStone {
                        point,
                        blocks,
                        is_related,
                        line,
                        place,
                        is_fork: false,
                        score: OnceCell::new(),
                    };
                    threat_stones.push(stone);
                }
            }
        }
        threat_stones
    }

    /// Generates the attacks that pair `stone`, which makes a threat alone, with a quiet stone,
    /// which does not. The two must share a six-point window that already holds two of the
    /// attacker's stones. Only the lines in `blocking` are tried: those on which a turn could block
    /// the defender's threats.
    fn offer_with_partners(
        &mut self,
        stone: &ThreatStone,
        blocking: LineSet,
        is_quiet: impl Fn(Point) -> bool,
    ) {
        for crossing in crossings(stone.point) {
            let index = crossing.line();
            let a = crossing.place();
            let line = self.lines.line(index);
            let [twos, threes] = [2, 3].map(|n| line.runs(self.attacker, n) & runs_holding(a));
            if (twos == threes) | !blocking.contains(index) {
                continue;
            }
            let empty = line.empty() ^ 1 << a;
            let related = self.related_runs(index);
            let across = stone.blocks - stones_to_block(threes, empty);
            for b in bits(places_of(twos) & empty & !places_of(threes)) {
                let partner = point_at(index, b);
                let fours = threes | twos & runs_holding(b);
                let blocks = across + stones_to_block(fours, empty ^ 1 << b);
                if blocks >= 2 && is_quiet(partner) {
                    let extra = self.price_unless(stone.is_related || fours & related != 0);
                    let turn = Turn::pair(stone.point, partner);
                    if self.admits(turn, blocks, extra) {
                        let gaps = places_of(fours) ^ 1 << a ^ 1 << b;
                        let mut score = self.score_on(index, turn, gaps);
                        if index != usize::from(stone.line) {
                            // `stone` also makes a threat on another line. So leave that line out
                            // of the stone's score, and charge for the counter-threats that
                            // blocking there could make.
                            score += self.score(stone)
                                - ordering_score(self.lines, stone.point, self.attacker, None);
                        }
                        self.push(
                            turn,
                            blocks,
                            extra,
                            score - self.second_line_penalty(across > 0),
                        );
                    }
                }
            }
        }
    }

    /// Generates the double threats on the line `index` in which neither stone makes a threat
    /// alone. The pair turns two overlapping six-point windows into threats. It must fill every
    /// empty point of their overlap, or else one stone there would block both.
    fn offer_quiet_pairs_on(&mut self, index: usize, is_quiet: impl Fn(Point) -> bool) {
        let line = self.lines.line(index);
        let twos = line.runs(self.attacker, 2) & !line.runs(self.attacker, 3);
        for first in bits(open_twos(self.lines, index, self.attacker)) {
            // The six-point window that starts at `first` has four empty points. The two stones
            // must also lie in a window that starts further along the line, so they go on the last
            // two of the four.
            let gaps = line.empty() & 0x3f << first;
            let pair = without_lowest(without_lowest(gaps));
            let [a, b] = [pair.trailing_zeros(), pair.ilog2()].map(|place| place as usize);
            let fours = twos & runs_holding(a) & runs_holding(b);
            let overlap = gaps & 0x3f << fours.ilog2();
            let [a, b] = [a, b].map(|place| point_at(index, place));
            let is_lowest_window = fours.trailing_zeros() as usize == first;
            if overlap == pair && is_lowest_window && is_quiet(a) && is_quiet(b) {
                let extra = self.price_unless(fours & self.related_runs(index) != 0);
                let turn = Turn::pair(a, b);
                if self.admits(turn, 2, extra) {
                    self.push(turn, 2, extra, self.score_on(index, turn, places_of(fours) ^ pair));
                }
            }
        }
    }

    /// Generates the attacks in which one stone makes a double threat alone. The turn's other stone
    /// blocks the defender's remaining threats if there are any, and otherwise goes on a point
    /// where it makes no threat.
    fn offer_with_spares(&mut self, threat_stones: &[ThreatStone]) {
        let mut spares = Spares::new();
        for stone in threat_stones.iter().filter(|stone| stone.blocks >= 2) {
            let extra = self.price_unless(stone.is_related);
            if !self.defender_threats.are_blocked_by(Turn::single(stone.point)) {
                for block in self.defender_threats.points() {
                    let turn = Turn::pair(stone.point, block);
                    self.offer(stone, turn, extra, 0);
                }
                continue;
            }
            // Budget pruning: if the attack exceeds the depth budget and cannot win outright, do
            // not rank the points for its second stone.
            if extra >= self.budget && stone.blocks < 3 {
                self.is_partial = true;
                continue;
            }
            if spares.is_empty() {
                spares = self.spares(threat_stones);
            }
            for (rank, &(Reverse(score), spare)) in spares.iter().enumerate() {
                let price =
                    if rank < self.prices.free_spares { 0 } else { self.prices.other_spare };
                let turn = Turn::pair(stone.point, spare);
                self.offer(stone, turn, extra + price, score);
            }
        }
    }

    /// The candidate points, best first, for a turn's second stone when its first makes a double
    /// threat alone. Only the best `free_spares` points are returned, unless the depth budget
    /// covers the extra cost of the others. The points in `threat_stones` are left out, since pairs
    /// of those are generated separately.
    fn spares(&mut self, threat_stones: &[ThreatStone]) -> Spares {
        let Self { lines, attacker, .. } = *self;
        let takes_all = self.prices.other_spare < self.budget;
        self.is_partial |= !takes_all;
        let mut rows = [0_u32; SIDE];
        let mut mark = |point: Point| rows[point.y()] |= 1 << point.x();
        if takes_all {
            lines.empty_points().for_each(mark);
        } else {
            for index in lines.promising(attacker) {
                let line = lines.line(index);
                let places = places_of(line.runs(attacker, 2)) & line.empty();
                bits(places).for_each(|place| mark(point_at(index, place)));
            }
        }
        threat_stones.iter().for_each(|stone| rows[stone.point.y()] &= !(1 << stone.point.x()));

        let wanted = if takes_all { POINTS } else { self.prices.free_spares };
        let mut spares = Spares::new();
        for (y, row) in rows.into_iter().enumerate() {
            for point in bits(row).map(|x| point_at(y, x)) {
                let spare = (Reverse(ordering_score(lines, point, attacker, None)), point);
                if spares.len() < wanted || spares.last().is_some_and(|last| spare < *last) {
                    spares.insert(spares.partition_point(|better| *better < spare), spare);
                    spares.truncate(wanted);
                }
            }
        }
        spares
    }

    /// The mask of the six-point windows on `line` that hold a stone of the attacker's previous
    /// turn. If there is no such turn to build on, every window counts.
    fn related_runs(&self, line: usize) -> u32 {
        let Some(last) = self.last else { return u32::MAX };
        let on_line = last.ends().into_iter().flat_map(crossings).filter(|c| c.line() == line);
        on_line.fold(0, |runs, crossing| runs | runs_holding(crossing.place()))
    }

    /// Whether the depth budget allows an attack that costs `extra` on top of the base cost of 1.
    ///
    /// If `prices.unrelated` is 0, the budget only counts turns, and every attack is allowed, even
    /// with no budget left. The reason is that an attack may win outright although it was estimated
    /// to be blockable.
    const fn affords(&self, extra: u16) -> bool {
        extra < self.budget || self.prices.unrelated == 0
    }

    const fn price_unless(&self, is_related: bool) -> u16 {
        if is_related { 0 } else { self.prices.unrelated }
    }

    /// The move-ordering score of an attack whose two stones both lie on the line `index`. It is
    /// the sum of their [`ordering_score`] on the other lines, minus the penalty for
    /// counter-threats. `places` is the bit mask of the points in the attack's threats on that
    /// line, without the two stones.
    fn score_on(&self, index: usize, turn: Turn, places: u32) -> i16 {
        let [a, b] = turn.ends();
        ordering_score(self.lines, a, self.attacker, Some(index))
            + ordering_score(self.lines, b, self.attacker, Some(index))
            - self.counter_threat_penalty(index, places)
    }

    #[inline]
    fn push(&mut self, turn: Turn, blocks: u8, extra: u16, score: i16) {
        let may_win = blocks >= 3;
        // Attacks are sorted by depth cost, then by score. With late move reductions the cost is
        // left out of the sort key, since the sorted order then determines a part of it.
        let tier = if self.prices.late == 0 { extra } else { 0 };
        let rank =
            u64::from(!may_win) << 32 | u64::from(tier) << 16 | i16::MAX.abs_diff(score) as u64;
        let sort_key = rank << 18 | u64::from(turn.code());
        self.out.push(Attack { turn, may_win, cost: 1 + extra, sort_key });
    }

    /// Adds the attack `turn`, in which `stone` makes the double threat alone, if it passes
    /// [`admits`](Self::admits). `extra` is its depth cost above the base of 1, and `spare_score`
    /// is the move-ordering score of its other stone.
    #[inline]
    fn offer(&mut self, stone: &ThreatStone, turn: Turn, extra: u16, spare_score: i16) {
        if self.admits(turn, stone.blocks, extra) {
            self.push(turn, stone.blocks, extra, self.score(stone) + spare_score);
        }
    }

    /// Whether to generate the attack `turn`, which takes `blocks` stones to block and has a depth
    /// cost of `1 + extra`. The turn must block all of the defender's threats, and either be within
    /// the depth budget or possibly win outright.
    #[inline]
    fn admits(&mut self, turn: Turn, blocks: u8, extra: u16) -> bool {
        let is_safe = self.defender_threats.are_blocked_by(turn);
        let is_cheap = self.affords(extra);
        self.is_partial |= is_safe && !is_cheap && blocks < 3;
        is_safe && (is_cheap || blocks >= 3)
    }
}

impl Attack {
    /// An attack of one stone, for a turn that has only one stone left to place. In such a turn the
    /// search tries every empty point, so these attacks need no move ordering.
    pub(super) const fn single(point: Point) -> Self {
        Self { turn: Turn::single(point), may_win: true, cost: 1, sort_key: 0 }
    }
}

/// The bit mask of the six-point windows on `line` that hold exactly two stones of `player`, and
/// overlap another such window further along the line by two to four points. Only in these windows
/// can two more stones make an open four.
#[inline]
fn open_twos(lines: &Lines, line: usize, player: Player) -> u32 {
    let twos = lines.line(line).runs(player, 2) & !lines.line(line).runs(player, 3);
    twos & (twos >> 2 | twos >> 3 | twos >> 4)
}

const fn without_lowest(mask: u32) -> u32 {
    mask & (mask - 1)
}

/// The fewest stones on `empty` points that block all the six-point windows `runs` of one line.
/// This is the greedy algorithm for stabbing intervals, which is optimal: take the last empty point
/// of the first window that is still open.
#[inline]
fn stones_to_block(mut runs: u32, empty: u32) -> u8 {
    let mut stones = 0;
    while runs != 0 {
        let gaps = empty & 0x3f << runs.trailing_zeros();
        runs &= !runs_holding(gaps.ilog2() as usize);
        stones += 1;
    }
    stones
}

/// A move-ordering score for a stone of `player` on `point`. Each six-point window through the
/// point that is free of the opponent adds 1 if it holds one stone of `player`, and 3 if it holds
/// more. Windows on the line `except` are not counted.
#[inline(always)]
pub(crate) fn ordering_score(
    lines: &Lines,
    point: Point,
    player: Player,
    except: Option<usize>,
) -> i16 {
    /// A popcount table for 6-bit masks, since baseline x86-64 has no popcount instruction.
    const POPCOUNT: [i16; 64] = {
        let mut counts = [0; 64];
        let mut set = 1;
        while set < 64 {
            counts[set] = counts[set / 2] + set as i16 % 2;
            set += 1;
        }
        counts
    };
    let mut score = 0;
    for crossing in crossings(point) {
        let line = lines.line(crossing.line());
        let count_runs = |stones: usize| {
            POPCOUNT[(line.runs(player, stones) << 5 >> crossing.place() & 0x3f) as usize]
        };
        score += (count_runs(1) + 2 * count_runs(2)) * i16::from(Some(crossing.line()) != except);
    }
    score
}
