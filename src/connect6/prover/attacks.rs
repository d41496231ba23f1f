//! Move generation for the threat search: the pairs of stones that may make a double threat.
//!
//! A *run* is a window of six points. The attacker has no threat yet, so a new threat is either a
//! run with three stones that gains one stone of the pair, or a run with two that gains both. The
//! stones needed to block are summed line by line, which overcounts where lines cross, so the
//! search verifies each pair on the board.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::Player;
use crate::connect6::model::lines::{Lines, bits, crossings, places_of, point_at, runs_holding};
use crate::connect6::model::{POINTS, Point, SIDE, ThreatSet, Turn};

/// A candidate turn for the attacker, which may make a double threat.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attack {
    pub(super) turn: Turn,
    /// Whether the turn's threats may need three stones to block. The defender has only two, so the
    /// turn would win outright.
    pub(super) may_win: bool,
    /// The amount by which this attack reduces the search's depth budget.
    pub(super) cost: u16,
    /// A heuristic score for move ordering; higher is tried first. See [`promise`].
    promise: i16,
}

/// The surcharges on the depth budget for less likely attacks, on top of the base cost of 1. They
/// act as depth reductions. Most wins are chains in which each threat uses a stone of the previous
/// turn, so iterative deepening should reach such chains first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    /// The surcharge for an attack whose threats use no stone of the attacker's previous turn.
    pub(crate) unrelated: u16,
    /// If one stone makes a double threat alone, the turn's other stone is spare and may go
    /// anywhere. This many of the best-ranked points for the spare stone carry no surcharge.
    pub(crate) free_spares: usize,
    /// The surcharge for putting a spare stone on a point outside the best `free_spares`.
    pub(crate) other_spare: u16,
}

impl Prices {
    /// No surcharges: every attack costs 1, so the depth budget is a number of turns.
    pub(super) const EVEN: Self = Self { unrelated: 0, free_spares: POINTS, other_spare: 0 };
    /// Prices that favour long chains in which each threat builds on the previous turn, as most
    /// wins do. The surcharge of 1000 exceeds any budget, so a spare stone is tried only on its
    /// best point.
    pub(crate) const CHAINS: Self = Self { unrelated: 3, free_spares: 1, other_spare: 1000 };
}

/// An empty point where one stone of the attacker makes a threat by itself. Points where a stone
/// does not are called *quiet*.
#[derive(Clone, Copy, Debug)]
struct ThreatStone {
    point: Point,
    /// How many stones the defender needs to block this stone's threats, summed over its lines.
    blocks: u8,
    /// Whether one of the stone's threats uses a stone of the attacker's previous turn.
    is_related: bool,
    promise: i16,
}

/// Candidate points for the stone that a double threat leaves spare, each with its move-ordering
/// score, best first.
type Spares = SmallVec<[(Reverse<i16>, Point); 8]>;

pub(super) struct AttackGenerator<'a> {
    pub(super) lines: &'a Lines,
    pub(super) attacker: Player,
    /// The defender's threats, which every attack must block.
    pub(super) defender_threats: &'a ThreatSet,
    /// The attacker's previous turn. Attacks that do not build on it pay a surcharge; with `None`,
    /// no attack does.
    pub(super) last: Option<Turn>,
    pub(super) prices: Prices,
    pub(super) budget: u16,
    pub(super) out: &'a mut Vec<Attack>,
    /// Set if an attack may have been skipped because it exceeds the budget. A failure to win is
    /// then no disproof.
    pub(super) is_partial: bool,
}

impl AttackGenerator<'_> {
    /// Appends the attacks that are within the budget to `out`, in the order in which to try them.
    pub(super) fn generate(&mut self) {
        let first = self.out.len();
        let threat_stones = self.threat_stones();
        let mut threat_rows = [0; SIDE];
        threat_stones.iter().for_each(|stone| threat_rows[stone.point.y()] |= 1 << stone.point.x());
        let is_quiet = |point: Point| threat_rows[point.y()] >> point.x() & 1_u32 == 0;
        for (index, a) in threat_stones.iter().enumerate() {
            for b in &threat_stones[..index] {
                let extra = self.price_unless(a.is_related || b.is_related);
                let turn = Turn::pair(a.point, b.point);
                self.offer(turn, a.blocks + b.blocks, extra, a.promise + b.promise);
            }
            self.offer_with_partners(a, is_quiet);
        }
        for line in self.lines.promising(self.attacker) {
            self.offer_quiet_pairs_on(line, is_quiet);
        }
        self.offer_with_spares(&threat_stones);
        self.out[first..].sort_unstable_by_key(Attack::sort_key);
    }

    /// Finds the empty points where one stone turns a window with three of the attacker's stones
    /// into a threat.
    fn threat_stones(&self) -> SmallVec<[ThreatStone; 16]> {
        let mut threat_stones = SmallVec::<[ThreatStone; 16]>::new();
        for index in self.lines.promising(self.attacker) {
            let line = self.lines.line(index);
            let threes = line.runs(self.attacker, 3);
            if threes == 0 {
                continue;
            }
            let related = self.related_runs(index);
            for place in bits(places_of(threes) & line.empty()) {
                let fours = threes & runs_holding(place);
                let blocks = stones_to_block(fours, line.empty() ^ 1 << place);
                let point = point_at(index, place);
                let is_related = fours & related != 0;
                if let Some(known) = threat_stones.iter_mut().find(|known| known.point == point) {
                    known.blocks += blocks;
                    known.is_related |= is_related;
                } else {
                    let promise = promise(self.lines, point, self.attacker, Some(index));
                    threat_stones.push(ThreatStone { point, blocks, is_related, promise });
                }
            }
        }
        threat_stones
    }

    /// Generates the attacks that pair `stone`, which makes a threat alone, with a quiet stone,
    /// which does not. The two must share a six-point window that already holds two of the
    /// attacker's stones.
    fn offer_with_partners(&mut self, stone: &ThreatStone, is_quiet: impl Fn(Point) -> bool) {
        for crossing in crossings(stone.point) {
            let index = crossing.line();
            let a = crossing.place();
            let line = self.lines.line(index);
            let [twos, threes] = [2, 3].map(|n| line.runs(self.attacker, n) & runs_holding(a));
            if twos == threes {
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
                    self.offer_on(index, Turn::pair(stone.point, partner), blocks, extra);
                }
            }
        }
    }

    /// Generates the double threats on the line `index` in which neither stone makes a threat
    /// alone. Two six-point windows need one blocking stone each only if they share no empty point
    /// afterwards, so the pair must fill all the empty points of their overlap.
    fn offer_quiet_pairs_on(&mut self, index: usize, is_quiet: impl Fn(Point) -> bool) {
        let line = self.lines.line(index);
        let twos = line.runs(self.attacker, 2) & !line.runs(self.attacker, 3);
        for first in bits(twos & (twos >> 2 | twos >> 3 | twos >> 4)) {
            // The lower window has four empty points. The overlap is at its upper end, so the pair
            // must be the highest two of them.
            let gaps = line.empty() & 0x3f << first;
            let pair = without_lowest(without_lowest(gaps));
            let [a, b] = [pair.trailing_zeros(), pair.ilog2()].map(|place| place as usize);
            let fours = twos & runs_holding(a) & runs_holding(b);
            let overlap = gaps & 0x3f << fours.ilog2();
            let [a, b] = [a, b].map(|place| point_at(index, place));
            let is_lowest_window = fours.trailing_zeros() as usize == first;
            if overlap == pair && is_lowest_window && is_quiet(a) && is_quiet(b) {
                let blocks = stones_to_block(fours, line.empty() ^ pair);
                let extra = self.price_unless(fours & self.related_runs(index) != 0);
                self.offer_on(index, Turn::pair(a, b), blocks, extra);
            }
        }
    }

    /// Generates the attacks in which one stone makes a double threat alone. The spare stone blocks
    /// the defender's remaining threats if there are any, and otherwise goes on a point that makes
    /// no threat.
    fn offer_with_spares(&mut self, threat_stones: &[ThreatStone]) {
        let mut spares = Spares::new();
        for stone in threat_stones.iter().filter(|stone| stone.blocks >= 2) {
            let extra = self.price_unless(stone.is_related);
            if !self.defender_threats.are_blocked_by(Turn::single(stone.point)) {
                for block in self.defender_threats.points() {
                    let turn = Turn::pair(stone.point, block);
                    self.offer(turn, stone.blocks, extra, stone.promise);
                }
                continue;
            }
            // Budget pruning: skip ranking the spare stones if the attack is too costly and cannot
            // win outright.
            if extra >= self.budget && stone.blocks < 3 {
                self.is_partial = true;
                continue;
            }
            if spares.is_empty() {
                spares = self.spares(threat_stones);
            }
            for (rank, &(Reverse(promise), spare)) in spares.iter().enumerate() {
                let price =
                    if rank < self.prices.free_spares { 0 } else { self.prices.other_spare };
                let turn = Turn::pair(stone.point, spare);
                self.offer(turn, stone.blocks, extra + price, stone.promise + promise);
            }
        }
    }

    /// The candidate points for a spare stone that are within the budget, best first. The points in
    /// `threat_stones` are left out, since those pairs are generated separately.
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
                let spare = (Reverse(promise(lines, point, attacker, None)), point);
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

    /// Whether an attack with the surcharge `extra` is within the budget. If unrelated attacks have
    /// no surcharge, the budget is a number of turns and every attack is allowed: even the last
    /// turn must try them all, since the estimate of blocking stones can miss an outright win.
    const fn affords(&self, extra: u16) -> bool {
        extra < self.budget || self.prices.unrelated == 0
    }

    const fn price_unless(&self, is_related: bool) -> u16 {
        if is_related { 0 } else { self.prices.unrelated }
    }

    /// Adds an attack whose two stones both lie on the line `index`, if it is admitted. Its
    /// move-ordering score counts only the other lines through the stones.
    fn offer_on(&mut self, index: usize, turn: Turn, blocks: u8, extra: u16) {
        if self.admits(turn, blocks, extra) {
            let [a, b] = turn.ends();
            let score = promise(self.lines, a, self.attacker, Some(index))
                + promise(self.lines, b, self.attacker, Some(index));
            self.out.push(Attack::pair(turn, blocks, extra, score));
        }
    }

    #[inline]
    fn offer(&mut self, turn: Turn, blocks: u8, extra: u16, promise: i16) {
        if self.admits(turn, blocks, extra) {
            self.out.push(Attack::pair(turn, blocks, extra, promise));
        }
    }

    /// Whether to generate an attack that takes `blocks` stones to block. It must block all of the
    /// defender's threats, and either be within the budget or possibly win outright.
    #[inline]
    fn admits(&mut self, turn: Turn, blocks: u8, extra: u16) -> bool {
        let is_safe = self.defender_threats.are_blocked_by(turn);
        let is_cheap = self.affords(extra);
        self.is_partial |= is_safe && !is_cheap && blocks < 3;
        is_safe && (is_cheap || blocks >= 3)
    }
}

impl Attack {
    const fn pair(turn: Turn, blocks: u8, extra: u16, promise: i16) -> Self {
        Self { turn, may_win: blocks >= 3, cost: 1 + extra, promise }
    }

    /// An attack of one stone, for a turn that has only one stone left to place. The search tries
    /// every point there, so these attacks are not ranked.
    pub(super) const fn single(point: Point) -> Self {
        Self { turn: Turn::single(point), may_win: true, cost: 1, promise: 0 }
    }

    /// The key for move ordering, packed into one word for speed: possible outright wins first,
    /// then the lowest cost, then the highest heuristic score.
    fn sort_key(&self) -> u64 {
        let rank = u64::from(!self.may_win) << 32 | u64::from(self.cost) << 16;
        (rank | (i16::MAX - self.promise) as u64) << 18 | u64::from(self.turn.code())
    }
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
pub(crate) fn promise(lines: &Lines, point: Point, player: Player, except: Option<usize>) -> i16 {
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
    let mut promise = 0;
    for crossing in crossings(point) {
        let line = lines.line(crossing.line());
        let count_runs = |stones: usize| {
            POPCOUNT[(line.runs(player, stones) << 5 >> crossing.place() & 0x3f) as usize]
        };
        promise += (count_runs(1) + 2 * count_runs(2)) * i16::from(Some(crossing.line()) != except);
    }
    promise
}
