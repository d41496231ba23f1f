//! Decides which joins of a layout are sure and which are doubtful.
//!
//! Where nearly every side has found its mate, the layout is judged as a whole, by elimination: a
//! competing mate (a rival) that is needed elsewhere does not count against a join. In a less
//! complete layout, a side's true mate may be missing or misplaced, so a non-mate may fit best.
//! Each join then needs evidence that chance could not have given: a 2x2 loop of best buddies
//! (mutual best mates), or a lead over its rivals that survives a Bonferroni correction.

use super::calibration::{Calibration, NAT, Signal};
use super::evidence::Evidence;
use super::metered_cost::MeteredCost;
use super::nearest_mates::MateLists;
use super::partial_assembly::{Join, JoinSet, PartialAssembly};
use super::segments::{JOIN_CREDIT, SURE_LEAD, Segments};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::assembly::Seam;
use crate::jigsaw::model::PieceSide;

// The thresholds below were tuned on distorted puzzles cut from six real ones, to mark the fewest
// wrong joins as sure without doubting many more right ones.

/// A join is settled if the competing mates of its sides fit worse or are needed elsewhere. If at
/// least this percentage of the sides that need a mate are in settled joins, all settled joins
/// count as sure. Otherwise each must also pass a significance test.
const MIN_SETTLED_PERCENT: usize = 85;
/// A join is settled if the competing mates of its sides fit worse or are needed elsewhere. If the
/// frame is completely filled and at least this percentage of its joins are settled, any four
/// settled joins that form a 2x2 block count as sure. Otherwise the four must also be between
/// mutual best mates. The looser rule helps in a picture with a plain sky.
const MIN_ANCHORED_PERCENT: usize = 50;
/// If the calibration cannot show that any pieces fit, every join is doubtful, unless the frame is
/// completely filled and at least this percentage of the joined sides lie against their best mates.
/// A small puzzle has too few sides to pass the calibration's significance test.
const MIN_BEST_MATES_PERCENT: usize = 80;
/// The cap on how much a join counts against its pieces' being surely placed, when a competing mate
/// fits better. It keeps one damaged side from outweighing the piece's other joins.
const MAX_DEFICIT: i32 = 2 * NAT;
/// A join that is in no 2x2 block of likely joins is sure only if it beats its best competing mate
/// by more than this plus `ln(n)` nats. The logarithm is a Bonferroni correction for the `n` sides
/// that are in no such block.
const LONE_MARGIN: i32 = 2 * NAT;
/// The most rounds of elimination. Each round accepts the joins that beat their competing mates,
/// and the sides of those joins no longer compete for other sides in the next round.
const MAX_ROUNDS: usize = 8;

/// Classifies the joins of one layout as sure or doubtful.
pub(super) struct Judge<'a> {
    layout: &'a PartialAssembly,
    mates: &'a MateLists,
    calibration: &'a Calibration,
    /// The number of sides that would be joined if the puzzle were solved.
    joinable: usize,
    is_whole: bool,
    has_signal: bool,
}

impl<'a> Judge<'a> {
    /// `is_whole` says that `layout` holds every piece and fills its frame, and that the frame's
    /// rim is known to be the puzzle's outer edge.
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
            costs.joinable_sides().count()
        };
        let is_best = |&[side, mate]: &[PieceSide; 2]| mates.is_best(side, mate);
        let with_best_mate =
            layout.joins().flat_map(|Join { sides: [a, b], .. }| [[a, b], [b, a]]).filter(is_best);
        let has_signal = calibration.signal != Signal::None
            || (is_whole && 100 * with_best_mate.count() >= MIN_BEST_MATES_PERCENT * joinable);
        Self { layout, mates, calibration: calibration.ranked(), joinable, is_whole, has_signal }
    }

    /// Fills in the cost of `seam`, a join of the layout, and its lead over the best competing
    /// mate. Marks it as doubtful unless it is among the `sure` joins.
    pub(super) fn rate(&self, seam: &mut Seam, sure: &JoinSet) {
        let join = self.layout.join_at(seam.sides()[0]).expect("neighbours in a layout are joined");
        seam.cost = join.cost;
        seam.lead = Some(f64::from(self.lead(join)) / f64::from(NAT));
        seam.is_doubtful = !sure.has(join.sides[0]);
    }

    /// The margin, in units of 1/[`NAT`] nat, by which `join` beats the best competing mate of
    /// either of its sides.
    fn lead(&self, join: Join) -> i32 {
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

    /// A cheaper form of [`Self::sure_joins`], for a search that a limit has stopped. It does not
    /// rule out the competing mates that are needed elsewhere in the layout.
    pub(super) fn quickly_sure_joins(&self) -> JoinSet {
        self.beyond_chance(&self.select(|join| self.has_signal && self.lead(join) > 0))
    }

    fn select(&self, is_in: impl Fn(Join) -> bool) -> JoinSet {
        JoinSet::new(self.layout.pieces(), self.layout.joins().filter(|&join| is_in(join)))
    }

    /// The joins that are settled by eliminating their competing mates. Each round clusters the
    /// pieces along the joins that beat their competitors, and settles the joins inside the
    /// clusters. A side is no competitor if it fits its present neighbour better, or if its own
    /// join was settled in the previous round.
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
            // One lucky join can tie a piece to a segment before its bad joins are counted. So the
            // weights of all the piece's joins within the segment must also add up to over
            // `SURE_LEAD`.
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

    /// Whether `join`, or the joins of either of its pieces on average, fit about as badly as a
    /// random pair of sides.
    fn is_misfit(&self, join: Join) -> bool {
        let mut pieces = join.spots.into_iter().filter_map(|spot| self.layout.at(spot));
        self.calibration.is_misfit([join.cost])
            || pieces.any(|laid| self.calibration.is_misfit(laid.joins()))
    }

    /// The joins among `candidates` that chance cannot explain: those in a 2x2 block whose four
    /// joins are all candidates, and those whose lead over the best competing mate is significant
    /// after a Bonferroni correction for the number of sides outside such blocks.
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
