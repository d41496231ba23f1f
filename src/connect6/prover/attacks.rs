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
        for (index, a) in strikers.iter().enumerate() {
            for b in &strikers[..index] {
                let extra = self.price_unless(a.is_related || b.is_related);
                let turn = Turn::pair(a.point, b.point);
                self.offer(turn, a.blocks + b.blocks, extra, a.promise + b.promise);
            }
        }
        for line in self.lines.promising(self.attacker) {
            self.offer_pairs_on(line, &strikers);
        }
        self.offer_with_spares(&strikers);
        self.out[first..].sort_unstable_by_key(|attack| {
            (!attack.may_win, attack.cost, Reverse(attack.promise), attack.turn.code())
        });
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

    /// The pairs that share a run of two on one line, unless both are strikers.
    fn offer_pairs_on(&mut self, index: usize, strikers: &[Striker]) {
        let line = self.lines.line(index);
        let (twos, threes) = (line.runs(self.attacker, 2), line.runs(self.attacker, 3));
        // Without a striker's help, a double threat takes two runs.
        if strikers.is_empty() && twos.is_power_of_two() {
            return;
        }
        let related = self.related_runs(index);
        if strikers.is_empty() && twos & related == 0 && !self.affords(self.prices.unrelated) {
            self.is_partial = true;
            return;
        }
        let places = places_of(twos) & line.empty();
        let mut blocks_across = [0; 32];
        let (mut striking, mut related_strikers) = (0_u32, 0_u32);
        for striker in strikers {
            if let Some(crossing) = crossings(striker.point).iter().find(|c| c.line() == index) {
                let place = crossing.place();
                let along =
                    stones_to_block(threes & runs_holding(place), line.empty() ^ 1 << place);
                blocks_across[place] = striker.blocks - along;
                striking |= 1 << place;
                related_strikers |= u32::from(striker.is_related) << place;
            }
        }
        for a in bits(places) {
            let mut partners = places_of(twos & runs_holding(a)) & places & ((1 << a) - 1);
            if striking >> a & 1 == 1 {
                partners &= !striking;
            }
            for b in bits(partners) {
                let (with_a, with_b, pair) = (runs_holding(a), runs_holding(b), 1 << a | 1 << b);
                let fours = twos & with_a & with_b | threes & (with_a | with_b);
                let along = stones_to_block(fours, line.empty() ^ pair);
                let blocks = along + blocks_across[a] + blocks_across[b];
                if blocks >= 2 {
                    let extra = self.price_unless(fours & related | related_strikers & pair != 0);
                    let [a, b] = [a, b].map(|place| point_at(index, place));
                    let across =
                        |point: Point| promise(self.lines, point, self.attacker, Some(index));
                    self.offer(Turn::pair(a, b), blocks, extra, across(a) + across(b));
                }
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
                    self.offer(
                        Turn::pair(striker.point, block),
                        striker.blocks,
                        extra,
                        striker.promise,
                    );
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

    fn offer(&mut self, turn: Turn, blocks: u8, extra: u16, promise: i16) {
        if !self.danger.are_blocked_by(turn) {
            return;
        }
        let may_win = blocks >= 3;
        if may_win || self.affords(extra) {
            self.out.push(Attack { turn, may_win, cost: 1 + extra, promise });
        } else {
            self.is_partial = true;
        }
    }
}

impl Attack {
    /// The rest of a begun turn, where there are few enough to try every stone.
    pub(super) const fn single(point: Point) -> Self {
        Self { turn: Turn::single(point), may_win: true, cost: 1, promise: 0 }
    }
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
