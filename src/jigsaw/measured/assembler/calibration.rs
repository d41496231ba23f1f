//! Turns costs of any scale into scores, by their ranks alone.
//!
//! A cost's *level* is the logarithm of how many false mates of a side cost as little. So two costs
//! are one nat apart if chance reaches the lower `e` times less often. Sides differ by a constant in
//! level, as a plain sky has more lookalikes than a face. That is a proportional hazards model, and
//! the Nelson-Aalen estimator learns its curve from the runners-up on the sides' lists.

use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::MateLists;
use crate::core::random::Random;
use crate::jigsaw::model::PieceSide;

/// Levels and scores are whole numbers, with this many to a nat.
pub(super) const NAT: i32 = 64;
/// No lead over a rival counts for more than this.
pub(super) const MAX_LEAD: i32 = 10 * NAT;
/// The most sides whose lists are read, and the most random pairs that are drawn.
const SIDES: usize = 4096;
const PAIRS: usize = 4096;
/// A join scores zero at this percentage of the way from a true join to a chance one. It is over
/// half, so that one good side outweighs one damaged side.
const BREAK_EVEN_PERCENT: i32 = 55;
/// Ranks cannot show a gap between true and false costs. If every side's best cost is below all
/// false ones, the gap is taken to be this many nats.
const CLEAN_GAP: f64 = 6.0;
/// This many blocks of 2x2 best buddies are a signal. A heap of unrelated pieces closes under 0.1 on
/// average, whatever its size.
const MIN_LOOPS: usize = 2;
/// Under the null hypothesis that no pieces fit, the best mates' mean lead stays below the first of
/// these plus the second over the root of the number of sides. Both are in nats, and come from
/// simulated heaps of 2 to 1,500 pieces whose sides were random points in 1 to 20 dimensions.
const NULL_LEAD: f64 = 2.1;
const NULL_SPREAD: f64 = 10.5;
/// A side with fewer runners-up than this counts as that part of a side, as its lead says less.
const FULL_RUNNERS_UP: usize = 6;
/// From this mean lead on, in nats, the signal is clear.
const CLEAR_LEAD: f64 = 3.5;

/// How well the costs tell a side's mate from other sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    /// The best mates lead by no more than chance would have them.
    None,
    Weak,
    Clear,
}

#[derive(Debug)]
pub(super) struct Calibration {
    /// The costs at which the level rises by one.
    steps: Vec<f64>,
    /// The levels of a usual true join, and of a usual random pair.
    typical: i32,
    chance: i32,
    pub(super) signal: Signal,
    /// The calibration by ranks, if this is the linear one that stands in for it.
    ranked: Option<Box<Self>>,
}

impl Calibration {
    pub(super) fn learn(costs: &mut MeteredCost<'_>, mates: &MateLists) -> Result<Self, Halt> {
        let sides = 4 * costs.pieces();
        let sample = (0..sides).step_by(sides.div_ceil(SIDES) | 1).map(PieceSide::at);
        let lists = sample.clone().map(|side| mates.of(side).map(|(_, cost)| cost).collect());
        let lists: Vec<Vec<f64>> = lists.filter(|list: &Vec<_>| !list.is_empty()).collect();
        // Best buddies, two sides that each fit the other best, stand for true joins.
        let mut buddies: Vec<_> =
            sample.filter_map(|side| Some(mates.best_buddy(side)?.1)).collect();
        buddies.sort_unstable_by(f64::total_cmp);
        let typical = quantile(&buddies, 50).unwrap_or(0.0);
        let chance = chance_costs(costs, mates)?;
        if costs.pieces() == 2 && chance.is_empty() && buddies.len() > 2 {
            // Two upright pieces can meet in several ways, but no side has a runner-up to rank by.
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

    /// The calibration by ranks, even if the signal is too weak for the search to go by it.
    pub(super) fn ranked(&self) -> &Self {
        self.ranked.as_deref().unwrap_or(self)
    }

    /// Where the best fits are all alike, their ranks are noise. Only the size of a cost still
    /// tells a misfit, such as a tab against a tab.
    fn linear(typical: f64, chance: &[f64]) -> Self {
        let finite = &chance[..chance.partition_point(|cost| cost.is_finite())];
        let step = (quantile(finite, 75).unwrap_or(typical) - typical) / f64::from(MAX_LEAD);
        let steps = (1..2 * MAX_LEAD).map(|level| typical + step * f64::from(level));
        let steps = steps.filter(|&cost| cost > typical).collect();
        Self { steps, typical: 0, chance: MAX_LEAD, signal: Signal::None, ranked: None }
    }

    /// Tests the null hypothesis that no pieces fit, by the `loops` of best buddies and by the mean
    /// lead of the best mates. Pieces of a single row close no loop, and a weak signal has no lead.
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

    /// By how much a join at `cost` beats one at the cost `rival`, which is infinite if there is none.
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

    /// Higher is better. It is positive if a join at this cost is likelier true than false.
    pub(super) fn score(&self, cost: f64) -> i32 {
        self.typical + self.typical_score() - self.level(cost)
    }

    /// A join that scores more holds two blocks together by itself.
    pub(super) fn good_score(&self) -> i32 {
        self.typical_score() / 3
    }

    /// What a usual true join scores.
    fn typical_score(&self) -> i32 {
        (self.chance - self.typical) * BREAK_EVEN_PERCENT / 100
    }

    /// Whether joins at these `costs` fit, on average, about as badly as random pairs.
    pub(super) fn is_misfit(&self, costs: impl IntoIterator<Item = f64>) -> bool {
        costs.into_iter().map(|cost| self.lenient_score(cost)).sum::<i32>() < 0
    }

    /// As [`score`](Self::score), but positive up to halfway from there to a random pair.
    pub(super) fn lenient_score(&self, cost: f64) -> i32 {
        (self.typical + self.typical_score() + self.chance) / 2 - self.level(cost)
    }
}

/// The sorted costs of random pairs, of which neither is the other's best mate.
fn chance_costs(costs: &mut MeteredCost<'_>, mates: &MateLists) -> Result<Vec<f64>, Halt> {
    let (sides, mut random) = (4 * costs.pieces(), Random::new(0));
    let draws = 0..PAIRS.min(sides.saturating_mul(4 * sides));
    let mut pairs: Vec<_> = draws.map(|_| [0; 2].map(|_| random.below(sides))).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let is_best = |a, b| mates.of(a).next().is_some_and(|(best, _)| best == b);
    let mut chance = Vec::new();
    for [a, b] in pairs.into_iter().map(|pair| pair.map(PieceSide::at)) {
        if costs.can_meet(a, b) && !is_best(a, b) && !is_best(b, a) {
            chance.push(costs.cost(a, b)?);
        }
    }
    chance.sort_unstable_by(f64::total_cmp);
    Ok(chance)
}

/// The steps of the level. Each false cost raises it by one over the number of false costs so far,
/// counted on the lists that have not yet ended.
///
/// `chance` is one more list, which reaches furthest. It mixes all kinds of sides, so it joins in
/// only where nearly all the other lists have ended.
fn nelson_aalen(lists: &[Vec<f64>], chance: &[f64]) -> Vec<f64> {
    let mut ends: Vec<_> = lists.iter().filter_map(|list| list.last().copied()).collect();
    ends.sort_unstable_by(f64::total_cmp);
    let joins_in = quantile(&ends, 90).unwrap_or(f64::NEG_INFINITY);
    let passed = chance.partition_point(|&cost| cost < joins_in);

    // A cost, how many it adds to the count, and how many it takes off by ending a list.
    let mut events: Vec<(f64, usize, usize)> = Vec::new();
    for (list, passed) in lists.iter().map(|list| (&list[1..], 0)).chain([(chance, passed)]) {
        events.extend((1..).zip(list).skip(passed).map(|(place, &cost)| {
            let added = if place == passed + 1 { place } else { 1 };
            (cost, added, if place == list.len() { place } else { 0 })
        }));
    }
    events.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.2, a.1).cmp(&(b.2, b.1))));
    let lowest = events.first().map_or(f64::INFINITY, |event| event.0);
    let apart = lists.iter().filter(|list| list[0] < lowest).count() as f64;
    let mut level = CLEAN_GAP * (apart / lists.len().max(1) as f64).powi(2);
    let (mut steps, mut at_risk) = (Vec::new(), 0);
    for (cost, added, ended) in events {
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
