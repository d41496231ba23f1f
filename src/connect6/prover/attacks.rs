//! Move generation for the threat search: the pairs of stones that may make a double threat.
//!
//! The attacker has no threat yet, so a new one is either a run of three that gains one stone of
//! the pair, or a run of two that gains both. Blocks are counted line by line, which overcounts
//! where lines cross; the search checks each pair on the board.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::Player;
use crate::connect6::model::lines::{Lines, bits, crossings, places_of, point_at, runs_holding};
use crate::connect6::model::{POINTS, Point, SIDE, ThreatSet, Turn};

#[derive(Clone, Copy, Debug)]
pub(super) struct Attack {
    pub(super) turn: Turn,
    /// Whether it may take three stones to block, and so win outright.
    pub(super) may_win: bool,
    /// What trying it takes from the search's budget.
    pub(super) cost: u16,
    promise: i16,
}

/// What each kind of attack costs beyond the 1 that all do. Wins are mostly chains in which each
/// threat uses a stone of the turn before, so those come first as the budget grows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    /// An attack that uses no stone of the attacker's last turn.
    pub(crate) unrelated: u16,
    /// Where one stone makes the double threat alone: how many of the best places for the spare
    /// stone are free, and the price of the others.
    pub(crate) free_spares: usize,
    pub(crate) other_spare: u16,
}

impl Prices {
    /// Every attack costs the same, so that a budget counts turns.
    pub(super) const EVEN: Self = Self { unrelated: 0, free_spares: POINTS, other_spare: 0 };
    /// Long chains of related threats are cheap, and most wins are such chains.
    pub(crate) const CHAINS: Self = Self { unrelated: 3, free_spares: 1, other_spare: 1000 };
}

/// A stone that makes a threat by itself.
#[derive(Clone, Copy, Debug)]
struct Striker {
    point: Point,
    blocks: u8,
    is_related: bool,
    promise: i16,
}

/// Places for a spare stone, each with its promise.
type Spares = SmallVec<[(Reverse<i16>, Point); 8]>;

pub(super) struct AttackGenerator<'a> {
    pub(super) lines: &'a Lines,
    pub(super) attacker: Player,
    /// The defender's threats, which every attack must block.
    pub(super) danger: &'a ThreatSet,
    /// The attacker's last turn, if attacks are to build on it.
    pub(super) last: Option<Turn>,
    pub(super) prices: Prices,
    pub(super) budget: u16,
    pub(super) out: &'a mut Vec<Attack>,
    /// Set if an attack may have been left out for its cost.
    pub(super) is_partial: bool,
}

impl AttackGenerator<'_> {
    /// Appends the attacks within the budget, the most promising first.
    pub(super) fn generate(&mut self) {
        let first = self.out.len();
        let strikers = self.strikers();
        let mut striking = [0; SIDE];
        strikers.iter().for_each(|striker| striking[striker.point.y()] |= 1 << striker.point.x());
        let is_quiet = |point: Point| striking[point.y()] >> point.x() & 1_u32 == 0;
        for (index, a) in strikers.iter().enumerate() {
            for b in &strikers[..index] {
                let extra = self.price_unless(a.is_related || b.is_related);
                let turn = Turn::pair(a.point, b.point);
                self.offer(turn, a.blocks + b.blocks, extra, a.promise + b.promise);
            }
            self.offer_with_partners(a, is_quiet);
        }
        for line in self.lines.promising(self.attacker) {
            self.offer_quiet_pairs_on(line, is_quiet);
        }
        self.offer_with_spares(&strikers);
        self.out[first..].sort_unstable_by_key(Attack::order);
    }

    fn strikers(&self) -> SmallVec<[Striker; 16]> {
        let mut strikers = SmallVec::<[Striker; 16]>::new();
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
                let (point, is_related) = (point_at(index, place), fours & related != 0);
                if let Some(known) = strikers.iter_mut().find(|known| known.point == point) {
                    known.blocks += blocks;
                    known.is_related |= is_related;
                } else {
                    let promise = promise(self.lines, point, self.attacker, Some(index));
                    strikers.push(Striker { point, blocks, is_related, promise });
                }
            }
        }
        strikers
    }

    /// Pairs `striker` with each quiet stone that shares a run of two with it.
    fn offer_with_partners(&mut self, striker: &Striker, is_quiet: impl Fn(Point) -> bool) {
        for crossing in crossings(striker.point) {
            let (index, a) = (crossing.line(), crossing.place());
            let line = self.lines.line(index);
            let [twos, threes] = [2, 3].map(|n| line.runs(self.attacker, n) & runs_holding(a));
            if twos == threes {
                continue;
            }
            let (empty, related) = (line.empty() ^ 1 << a, self.related_runs(index));
            let across = striker.blocks - stones_to_block(threes, empty);
            for b in bits(places_of(twos) & empty & !places_of(threes)) {
                let (partner, fours) = (point_at(index, b), threes | twos & runs_holding(b));
                let blocks = across + stones_to_block(fours, empty ^ 1 << b);
                if blocks >= 2 && is_quiet(partner) {
                    let extra = self.price_unless(striker.is_related || fours & related != 0);
                    self.offer_on(index, Turn::pair(striker.point, partner), blocks, extra);
                }
            }
        }
    }

    /// The double threats of two quiet stones. Two runs take a stone each to block if no empty place
    /// is left in both, so the pair must be all that is empty where they overlap.
    fn offer_quiet_pairs_on(&mut self, index: usize, is_quiet: impl Fn(Point) -> bool) {
        let line = self.lines.line(index);
        let twos = line.runs(self.attacker, 2) & !line.runs(self.attacker, 3);
        for first in bits(twos & (twos >> 2 | twos >> 3 | twos >> 4)) {
            // The first run has four empty places, so the pair is the last two of them.
            let gaps = line.empty() & 0x3f << first;
            let pair = without_lowest(without_lowest(gaps));
            let [a, b] = [pair.trailing_zeros(), pair.ilog2()].map(|place| place as usize);
            let fours = twos & runs_holding(a) & runs_holding(b);
            let overlap = gaps & 0x3f << fours.ilog2();
            let [a, b] = [a, b].map(|place| point_at(index, place));
            if overlap == pair
                && fours.trailing_zeros() as usize == first
                && is_quiet(a)
                && is_quiet(b)
            {
                let blocks = stones_to_block(fours, line.empty() ^ pair);
                let extra = self.price_unless(fours & self.related_runs(index) != 0);
                self.offer_on(index, Turn::pair(a, b), blocks, extra);
            }
        }
    }

    /// Pairs each stone that makes a double threat alone with a block, or with any quiet stone.
    fn offer_with_spares(&mut self, strikers: &[Striker]) {
        let mut spares = Spares::new();
        for striker in strikers.iter().filter(|striker| striker.blocks >= 2) {
            let extra = self.price_unless(striker.is_related);
            if !self.danger.are_blocked_by(Turn::single(striker.point)) {
                for block in self.danger.points() {
                    let turn = Turn::pair(striker.point, block);
                    self.offer(turn, striker.blocks, extra, striker.promise);
                }
                continue;
            }
            if extra >= self.budget && striker.blocks < 3 {
                self.is_partial = true;
                continue;
            }
            if spares.is_empty() {
                spares = self.spares(strikers);
            }
            for (rank, &(Reverse(promise), spare)) in spares.iter().enumerate() {
                let price =
                    if rank < self.prices.free_spares { 0 } else { self.prices.other_spare };
                let turn = Turn::pair(striker.point, spare);
                self.offer(turn, striker.blocks, extra + price, striker.promise + promise);
            }
        }
    }

    /// The places for a spare stone that the budget may reach, the most promising first.
    fn spares(&mut self, strikers: &[Striker]) -> Spares {
        let (lines, attacker) = (self.lines, self.attacker);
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
        strikers.iter().for_each(|striker| rows[striker.point.y()] &= !(1 << striker.point.x()));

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

    /// The runs of a line that hold a stone of the last turn; all, if any attack counts as related.
    fn related_runs(&self, line: usize) -> u32 {
        let Some(last) = self.last else { return u32::MAX };
        let on_line = last.ends().into_iter().flat_map(crossings).filter(|c| c.line() == line);
        on_line.fold(0, |runs, crossing| runs | runs_holding(crossing.place()))
    }

    /// Without a price on unrelated attacks the budget counts turns. The last turn then tries every
    /// double threat, since the count of blocks can miss one that wins outright.
    const fn affords(&self, extra: u16) -> bool {
        extra < self.budget || self.prices.unrelated == 0
    }

    const fn price_unless(&self, is_related: bool) -> u16 {
        if is_related { 0 } else { self.prices.unrelated }
    }

    /// Offers two stones on the line `index`, whose promise lies in the lines across it.
    fn offer_on(&mut self, index: usize, turn: Turn, blocks: u8, extra: u16) {
        if self.admits(turn, blocks, extra) {
            let ([a, b], except) = (turn.ends(), Some(index));
            let (lines, attacker) = (self.lines, self.attacker);
            let promise = promise(lines, a, attacker, except) + promise(lines, b, attacker, except);
            self.out.push(Attack::pair(turn, blocks, extra, promise));
        }
    }

    #[inline]
    fn offer(&mut self, turn: Turn, blocks: u8, extra: u16, promise: i16) {
        if self.admits(turn, blocks, extra) {
            self.out.push(Attack::pair(turn, blocks, extra, promise));
        }
    }

    /// Whether an attack that takes `blocks` stones to block is safe, and within the budget.
    #[inline]
    fn admits(&mut self, turn: Turn, blocks: u8, extra: u16) -> bool {
        let (is_safe, is_cheap) = (self.danger.are_blocked_by(turn), self.affords(extra));
        self.is_partial |= is_safe && !is_cheap && blocks < 3;
        is_safe && (is_cheap || blocks >= 3)
    }
}

impl Attack {
    const fn pair(turn: Turn, blocks: u8, extra: u16, promise: i16) -> Self {
        Self { turn, may_win: blocks >= 3, cost: 1 + extra, promise }
    }

    /// The rest of a begun turn, where there are few enough to try every stone.
    pub(super) const fn single(point: Point) -> Self {
        Self { turn: Turn::single(point), may_win: true, cost: 1, promise: 0 }
    }

    /// Possible wins first, then the cheapest, then the most promising; in one word, which sorts fast.
    fn order(&self) -> u64 {
        let rank = u64::from(!self.may_win) << 32 | u64::from(self.cost) << 16;
        (rank | (i16::MAX - self.promise) as u64) << 18 | u64::from(self.turn.code())
    }
}

const fn without_lowest(mask: u32) -> u32 {
    mask & (mask - 1)
}

/// The fewest stones on `empty` places that block all `runs` of one line. Taking the last empty
/// place of the first run that is left is optimal, as for any intervals.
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

/// How much a stone on `point` adds to `player`'s runs, leaving out the line `except`.
#[inline(always)]
pub(crate) fn promise(lines: &Lines, point: Point, player: Player, except: Option<usize>) -> i16 {
    /// The size of each set of six runs; the baseline x86-64 cannot count bits.
    const RUNS: [i16; 64] = {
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
        let through = |stones: usize| {
            RUNS[(line.runs(player, stones) << 5 >> crossing.place() & 0x3f) as usize]
        };
        promise += (through(1) + 2 * through(2)) * i16::from(Some(crossing.line()) != except);
    }
    promise
}
