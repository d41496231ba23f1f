//! Turns edge costs of any scale into scores, using only the ranks of the costs.
//!
//! The *level* of a cost is the logarithm of the number of a side's non-mates that are expected to
//! cost that little or less. Two costs are therefore one nat apart if non-mates reach the lower one
//! `e` times less often. Each side is assumed to have the same curve of level against cost, up to
//! an added constant: a side in a plain sky has more lookalikes than one in a face. That is a
//! proportional hazards model. The Nelson-Aalen estimator fits the curve to the runners-up on each
//! side's list of best mates, which are taken to be non-mates.

use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::MateLists;
use crate::core::random::Random;
use crate::jigsaw::model::PieceSide;

/// One nat (a factor of `e` in likelihood) as a fixed-point integer. Levels, scores and leads are
/// all log-scale quantities in this unit.
pub(super) const NAT: i32 = 64;
/// The cap on a join's lead, which is its margin over the best competing mate.
pub(super) const MAX_LEAD: i32 = 10 * NAT;
/// The most sides whose lists of best mates are sampled to fit the calibration.
const MAX_SAMPLED_SIDES: usize = 4096;
/// The most random pairs of sides that are drawn to estimate the costs of non-mates.
const MAX_RANDOM_PAIRS: usize = 4096;
/// Sets the break-even cost, at which a join scores zero. On the calibrated log scale, that cost
/// lies this percentage of the way from a typical true join to a random pair of sides. It is over
/// 50, so that a piece gains more from one good join than it loses from one damaged side.
const BREAK_EVEN_PERCENT: i32 = 55;
/// The distance in nats that is assumed between the calibrated costs of true and false joins when
/// they do not overlap: that is, when every side's best mate costs less than any side's second
/// best. The ranks of the costs cannot measure such a distance.
const CLEAN_GAP: f64 = 6.0;
/// The number of 2x2 blocks of best buddies (mutual best mates) that rejects the null hypothesis
/// that no pieces fit. Unrelated pieces form under 0.1 such blocks on average.
const MIN_LOOPS: usize = 2;
/// Under the null hypothesis that no pieces fit, a side's best mate beats its second best by less
/// than `NULL_LEAD + NULL_SPREAD / sqrt(sides)` nats on average. Both values were checked on
/// simulated sets of 2 to 300 unrelated pieces, in which a side was modelled as a random point.
const NULL_LEAD: f64 = 2.1;
/// The allowance for sampling noise, in nats, in the test of whether any pieces fit. It is divided
/// by the square root of the number of sides, and added to [`NULL_LEAD`].
const NULL_SPREAD: f64 = 10.5;
/// The test of whether any pieces fit weights each side by the number of runners-up on its list of
/// best mates. A side with this many has full weight. A side with fewer counts in proportion, as
/// its best mate's margin over them is noisier.
const FULL_RUNNERS_UP: usize = 6;
/// The signal is [`Signal::Clear`] if a side's best mate beats its second best by at least this
/// many nats on average.
const CLEAR_LEAD: f64 = 3.5;

/// How well the costs tell a side's mate from other sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    /// The best mates lead the runners-up by no more than they would among unrelated pieces.
    None,
    /// Some pieces fit, but a side's best mate beats its second best by less than [`CLEAR_LEAD`] on
    /// average.
    Weak,
    /// Some pieces fit, and a side's best mate beats its second best by at least [`CLEAR_LEAD`] on
    /// average.
    Clear,
}

/// A monotone map from costs to integer levels and scores, in units of 1/[`NAT`] nat. A cost's
/// level is the logarithm of how often non-mates cost that little; its score falls as the level
/// rises.
#[derive(Debug)]
pub(super) struct Calibration {
    /// The costs, in ascending order, at which the level (the calibrated cost) rises by 1/[`NAT`]
    /// nat.
    steps: Vec<f64>,
    /// The level (calibrated cost) of a typical true join: the median pair of mutual best mates.
    typical: i32,
    /// The level (calibrated cost) of the median random pair of sides, raised if need be to 2 nats
    /// above `typical`.
    chance: i32,
    pub(super) signal: Signal,
    /// The rank-based calibration, kept when `self` is the linear fallback that replaces it.
    ranked: Option<Box<Self>>,
}

impl Calibration {
    pub(super) fn learn(costs: &mut MeteredCost<'_>, mates: &MateLists) -> Result<Self, Halt> {
        let sides = 4 * costs.pieces();
        let sample = (0..sides).step_by(sides.div_ceil(MAX_SAMPLED_SIDES) | 1).map(PieceSide::at);
        let lists = sample.clone().map(|side| mates.of(side).map(|(_, cost)| cost).collect());
        let lists: Vec<Vec<f64>> = lists.filter(|list: &Vec<_>| !list.is_empty()).collect();
        // Best buddies (two sides that are each other's best mate) serve as the sample of true
        // joins.
        let mut buddies: Vec<_> =
            sample.filter_map(|side| Some(mates.best_buddy(side)?.1)).collect();
        buddies.sort_unstable_by(f64::total_cmp);
        let typical = quantile(&buddies, 50).unwrap_or(0.0);
        let chance = chance_costs(costs, mates)?;
        if costs.pieces() == 2 && chance.is_empty() && buddies.len() > 2 {
            // Two pieces that may not be turned can meet in several ways, but no side has a
            // runner-up, so there are no ranks to fit.
            return Ok(Self::linear(buddies[0], &buddies));
        }

        let steps = nelson_aalen(&lists, &chance);
        let mut ranked = Self { steps, typical: 0, chance: 0, signal: Signal::None, ranked: None };
        ranked.signal = ranked.signal_in(&lists, mates.loops());
        ranked.typical = ranked.level(typical);
        let usual = quantile(&chance, 50).map_or(0, |cost| ranked.level(cost));
        ranked.chance = usual.max(ranked.typical + 2 * NAT);
        Ok(match ranked.signal {
            Signal::None => {
                Self { ranked: Some(Box::new(ranked)), ..Self::linear(typical, &chance) }
            }
            _ => ranked,
        })
    }

    /// The calibration that was fitted to the ranks of the costs, even if `self` is the linear
    /// fallback, which replaces it when no pieces can be shown to fit.
    pub(super) fn ranked(&self) -> &Self {
        self.ranked.as_deref().unwrap_or(self)
    }

    /// The fallback calibration, which is linear in the cost. Its scale runs from `typical`, the
    /// cost of a true join, to the upper quartile of `chance`, the sorted costs of random pairs.
    /// Where the best fits are all alike their ranks are noise, but the size of a cost still
    /// exposes a misfit, such as a tab against a tab.
    fn linear(typical: f64, chance: &[f64]) -> Self {
        let finite = &chance[..chance.partition_point(|cost| cost.is_finite())];
        let step = (quantile(finite, 75).unwrap_or(typical) - typical) / f64::from(MAX_LEAD);
        let steps = (1..2 * MAX_LEAD).map(|level| typical + step * f64::from(level));
        let steps = steps.filter(|&cost| cost > typical).collect();
        Self { steps, typical: 0, chance: MAX_LEAD, signal: Signal::None, ranked: None }
    }

    /// Tests the null hypothesis that no pieces fit. Either of two statistics rejects it: `loops`,
    /// the number of 2x2 blocks of mutual best mates, or the mean margin between the two lowest
    /// costs in each of `lists`. Both are needed, since a one-row puzzle has no 2x2 blocks and
    /// noisy costs give small margins.
    fn signal_in(&self, lists: &[Vec<f64>], loops: usize) -> Signal {
        let lead =
            |list: &Vec<f64>| self.lead(list[0], list.get(1).copied().unwrap_or(f64::INFINITY));
        let total = f64::from(lists.iter().map(lead).sum::<i32>()) / f64::from(NAT);
        let mean = total / lists.len().max(1) as f64;
        let runners_up = lists.iter().map(|list| (list.len() - 1).min(FULL_RUNNERS_UP));
        let count = runners_up.sum::<usize>() as f64 / FULL_RUNNERS_UP as f64;
        if loops < MIN_LOOPS && mean < NULL_LEAD + NULL_SPREAD / count.sqrt() {
            Signal::None
        } else if mean < CLEAR_LEAD {
            Signal::Weak
        } else {
            Signal::Clear
        }
    }

    /// The margin, in units of 1/[`NAT`] nat, by which a join at `cost` beats a competing join at
    /// the cost `rival`, capped at [`MAX_LEAD`]. `rival` is infinite if there is no competitor.
    pub(super) fn lead(&self, cost: f64, rival: f64) -> i32 {
        if rival.is_finite() {
            (self.level(rival) - self.level(cost)).min(MAX_LEAD)
        } else {
            MAX_LEAD
        }
    }

    fn level(&self, cost: f64) -> i32 {
        self.steps.partition_point(|&step| step <= cost) as i32
    }

    /// The score of a join at `cost`. Higher is better, and a positive score means that the join is
    /// more likely true than false.
    pub(super) fn score(&self, cost: f64) -> i32 {
        self.typical + self.typical_score() - self.level(cost)
    }

    /// The score above which a single join is enough to hold two blocks of pieces together.
    pub(super) fn good_score(&self) -> i32 {
        self.typical_score() / 3
    }

    /// The score of the median true join.
    fn typical_score(&self) -> i32 {
        (self.chance - self.typical) * BREAK_EVEN_PERCENT / 100
    }

    /// Whether joins at these `costs` fit, on average, about as badly as random pairs.
    pub(super) fn is_misfit(&self, costs: impl IntoIterator<Item = f64>) -> bool {
        costs.into_iter().map(|cost| self.lenient_score(cost)).sum::<i32>() < 0
    }

    /// Like [`score`](Self::score), but the break-even point, at which a join scores zero, is moved
    /// halfway towards a random pair of sides. Only clear misfits then score below zero.
    pub(super) fn lenient_score(&self, cost: f64) -> i32 {
        (self.typical + self.typical_score() + self.chance) / 2 - self.level(cost)
    }
}

/// Samples the costs of non-mates: random pairs of sides, of which neither is the other's best
/// mate. Returns the costs in ascending order.
fn chance_costs(costs: &mut MeteredCost<'_>, mates: &MateLists) -> Result<Vec<f64>, Halt> {
    let sides = 4 * costs.pieces();
    let mut random = Random::new(0);
    let draws = 0..MAX_RANDOM_PAIRS.min(sides.saturating_mul(4 * sides));
    let mut pairs: Vec<_> = draws.map(|_| [0; 2].map(|_| random.below(sides))).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let mut chance = Vec::new();
    for [a, b] in pairs.into_iter().map(|pair| pair.map(PieceSide::at)) {
        if costs.can_meet(a, b) && !mates.is_best(a, b) && !mates.is_best(b, a) {
            chance.push(costs.cost(a, b)?);
        }
    }
    chance.sort_unstable_by(f64::total_cmp);
    Ok(chance)
}

/// One non-mate's cost, as an event of the Nelson-Aalen estimator.
struct Event {
    cost: f64,
    /// How many costs this event adds to the estimator's risk set, which holds the costs seen so
    /// far on the lists of mates that have not yet ended.
    added: usize,
    /// How many costs leave the estimator's risk set after this event. If this cost is the last on
    /// its list of mates, all the costs of that list leave. Otherwise none does.
    ended: usize,
}

/// Estimates the level (the logarithm of how often non-mates cost that little) as a function of
/// cost, by the Nelson-Aalen method. Returns the costs at which it rises by 1/[`NAT`] nat. Each of
/// `lists` holds the costs of one side's best mates, and all but the first are runners-up. In order
/// of cost, each runner-up raises the level by `1 / n` nat, where `n` counts the runners-up seen so
/// far on lists that have not yet ended.
///
/// `chance`, the sorted costs of random pairs, extends the curve to high costs. It mixes all kinds
/// of sides, so it is used only from the cost at which 90% of the lists have ended.
fn nelson_aalen(lists: &[Vec<f64>], chance: &[f64]) -> Vec<f64> {
    let mut ends: Vec<_> = lists.iter().filter_map(|list| list.last().copied()).collect();
    ends.sort_unstable_by(f64::total_cmp);
    let joins_in = quantile(&ends, 90).unwrap_or(f64::NEG_INFINITY);
    let passed = chance.partition_point(|&cost| cost < joins_in);

    let mut events: Vec<Event> = Vec::new();
    for (list, passed) in lists.iter().map(|list| (&list[1..], 0)).chain([(chance, passed)]) {
        events.extend((1..).zip(list).skip(passed).map(|(place, &cost)| {
            let added = if place == passed + 1 { place } else { 1 };
            Event { cost, added, ended: if place == list.len() { place } else { 0 } }
        }));
    }
    events.sort_unstable_by(|a, b| {
        a.cost.total_cmp(&b.cost).then((a.ended, a.added).cmp(&(b.ended, b.added)))
    });
    let lowest = events.first().map_or(f64::INFINITY, |event| event.cost);
    let apart = lists.iter().filter(|list| list[0] < lowest).count() as f64;
    let mut level = CLEAN_GAP * (apart / lists.len().max(1) as f64).powi(2);
    let mut steps = Vec::new();
    let mut at_risk = 0;
    for Event { cost, added, ended } in events {
        at_risk += added;
        level += (at_risk as f64).recip();
        at_risk -= ended;
        steps.resize((level * f64::from(NAT)) as usize, cost);
    }
    steps
}

fn quantile(sorted: &[f64], percent: usize) -> Option<f64> {
    Some(sorted[sorted.len().checked_sub(1)? * percent / 100])
}
