//! Decides which joins of a layout are sure.
//!
//! Where nearly every side has found its mate, the layout is judged as a whole, by elimination: a
//! rival that is needed elsewhere does not count. Otherwise a side's true mate may be missing or
//! mislaid, and its best rival wins by default. There each join needs evidence that chance could not
//! have given: a loop of best buddies, or a lead that survives a Bonferroni correction.

use super::calibration::{Calibration, NAT, Signal};
use super::evidence::Evidence;
use super::metered_cost::MeteredCost;
use super::nearest_mates::MateLists;
use super::partial_assembly::{Join, PartialAssembly};
use super::segments::{JOIN_CREDIT, SURE_LEAD, Segments};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::PieceSide;

// These were chosen on some 700 puzzles that were cut from six real ones and distorted, as the
// values that left the fewest wrong joins sure without doubting many more right ones.
/// The percentage of the sides that elimination must settle for its verdict to stand.
const MIN_SETTLED_PERCENT: usize = 85;
/// In a whole frame of which it settles this percentage, as under a plain sky, any loop of settled
/// joins is sure. Elsewhere they must all be best buddies.
const MIN_ANCHORED_PERCENT: usize = 50;
/// With no signal, a whole frame is still believed if this percentage of its sides lie against
/// their best mates. A small puzzle has too few sides to show a signal in any other way.
const MIN_BEST_MATES_PERCENT: usize = 80;
/// The most that one join counts against its piece, as its side may be damaged.
const MAX_DEFICIT: i32 = 2 * NAT;
/// The lead, beyond the logarithm of the number of open sides, that a join outside any loop needs.
const LONE_MARGIN: i32 = 2 * NAT;
const MAX_ROUNDS: usize = 8;

/// A set of joins, as a flag for each of their sides.
pub(super) struct JoinSet(Vec<bool>);

impl JoinSet {
    fn new(pieces: usize, joins: impl Iterator<Item = Join>) -> Self {
        let mut set = Self(vec![false; 4 * pieces]);
        joins.flat_map(|join| join.sides).for_each(|side| set.0[side.index()] = true);
        set
    }

    pub(super) fn has(&self, side: PieceSide) -> bool {
        self.0[side.index()]
    }

    fn sides(&self) -> usize {
        self.0.iter().filter(|&&is_in| is_in).count()
    }
}

pub(super) struct Judge<'a> {
    layout: &'a PartialAssembly,
    mates: &'a MateLists,
    calibration: &'a Calibration,
    /// How many sides would be joined if the puzzle were solved.
    joinable: usize,
    is_whole: bool,
    has_signal: bool,
}

impl<'a> Judge<'a> {
    /// The layout `is_whole` if it has every piece in a full frame with the puzzle's rim.
    pub(super) fn new(
        costs: &MeteredCost<'_>,
        evidence: &'a Evidence,
        layout: &'a PartialAssembly,
        is_whole: bool,
    ) -> Self {
        let Evidence { mates, calibration, .. } = evidence;
        let joinable = if is_whole {
            layout.iter().map(|laid| laid.joins().count()).sum()
        } else {
            (0..costs.pieces()).flat_map(|piece| costs.joinable(piece)).count()
        };
        let is_best = |&[side, mate]: &[PieceSide; 2]| {
            mates.of(side).next().is_some_and(|(best, _)| best == mate)
        };
        let with_best_mate =
            layout.joins().flat_map(|Join { sides: [a, b], .. }| [[a, b], [b, a]]).filter(is_best);
        let has_signal = calibration.signal != Signal::None
            || (is_whole && 100 * with_best_mate.count() >= MIN_BEST_MATES_PERCENT * joinable);
        Self { layout, mates, calibration: calibration.ranked(), joinable, is_whole, has_signal }
    }

    /// By how much `join` beats the best other mate of either of its sides.
    pub(super) fn lead(&self, join: Join) -> i32 {
        self.calibration.lead(join.cost, self.mates.rival_cost(join.sides, |_, _| true))
    }

    pub(super) fn sure_joins(&self, meter: &mut Meter) -> Result<JoinSet, Stop> {
        if !self.has_signal {
            return Ok(self.select(|_| false));
        }
        let settled = self.by_elimination(meter)?;
        let is_settled = |join: Join| settled.has(join.sides[0]) && !self.is_misfit(join);
        let sure = self.select(is_settled);
        let percent = 100 * sure.sides() / self.joinable.max(1);
        if percent >= MIN_SETTLED_PERCENT {
            return Ok(sure);
        }
        let is_anchored = self.is_whole && percent >= MIN_ANCHORED_PERCENT;
        let is_candidate =
            |join: Join| sure.has(join.sides[0]) && (is_anchored || self.lead(join) > 0);
        Ok(self.beyond_chance(&self.select(is_candidate)))
    }

    /// The verdict on a search that was halted, which has no time for elimination.
    pub(super) fn quickly_sure_joins(&self) -> JoinSet {
        self.beyond_chance(&self.select(|join| self.has_signal && self.lead(join) > 0))
    }

    fn select(&self, is_in: impl Fn(Join) -> bool) -> JoinSet {
        JoinSet::new(self.layout.pieces(), self.layout.joins().filter(|&join| is_in(join)))
    }

    /// The joins within segments whose joins lead their rivals. A side is no rival if it fits its own
    /// neighbour better, or was settled in the last round.
    fn by_elimination(&self, meter: &mut Meter) -> Result<JoinSet, Stop> {
        let mut settled = self.select(|_| false);
        for _ in 0..MAX_ROUNDS {
            let is_rival = |side, cost| {
                !settled.has(side) && self.layout.cost_at(side).is_none_or(|own| own >= cost)
            };
            let weight = |join: Join| {
                let rival = self.mates.rival_cost(join.sides, is_rival);
                self.calibration.lead(join.cost, rival).max(-MAX_DEFICIT) + JOIN_CREDIT
            };
            let segments = Segments::contract(self.layout, weight, SURE_LEAD, meter)?;
            // One lucky join can tie a piece to a segment before its bad joins are counted.
            let mut support = vec![0; self.layout.pieces()];
            for join in self.layout.joins().filter(|&join| segments.holds(join)) {
                meter.poll(64)?;
                let weight = weight(join);
                join.sides.iter().for_each(|side| support[side.piece()] += weight);
            }
            let is_supported = |side: &PieceSide| support[side.piece()] > SURE_LEAD;
            let next =
                self.select(|join| segments.holds(join) && join.sides.iter().all(is_supported));
            if next.sides() <= settled.sides() || next.sides() == self.joinable {
                return Ok(next);
            }
            settled = next;
        }
        Ok(settled)
    }

    /// Whether `join`, or either of its pieces on the whole, fits about as badly as a random pair.
    fn is_misfit(&self, join: Join) -> bool {
        let mut pieces = join.spots.into_iter().filter_map(|spot| self.layout.at(spot));
        self.calibration.is_misfit([join.cost])
            || pieces.any(|laid| self.calibration.is_misfit(laid.joins()))
    }

    /// Those of the `candidates` that close a loop with each other, or lead by more than the luckiest
    /// of all the other sides would.
    fn beyond_chance(&self, candidates: &JoinSet) -> JoinSet {
        let loops = self
            .layout
            .loops()
            .filter(|joins| joins.iter().all(|join| candidates.has(join.sides[0])));
        let looped = JoinSet::new(self.layout.pieces(), loops.flatten());
        let open = self.joinable.saturating_sub(looped.sides()).max(1);
        let needed = ((open as f64).ln() * f64::from(NAT)) as i32 + LONE_MARGIN;
        self.select(|join| {
            looped.has(join.sides[0]) || (candidates.has(join.sides[0]) && self.lead(join) > needed)
        })
    }
}
