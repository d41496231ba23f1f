//! Learns what a cost means: what true joins cost, and what chance ones do.

use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::NearestMates;
use crate::core::random::Random;
use crate::jigsaw::model::PieceSide;

/// Random pairs that are drawn, and sides whose best mates are looked at, at most.
const SAMPLE: usize = 8192;
/// A join is doubtful if it costs this many spreads more than the median true join. That threshold
/// is clamped to between these fractions of the way from a true join to a chance one.
const SPREADS: f64 = 8.0;
const WAY_TO_CHANCE: (f64, f64) = (0.25, 0.5);
/// Doubt is capped, so that three good sides outweigh one damaged side.
const MAX_DOUBT: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    /// What a true join usually costs.
    typical: f64,
    /// How much more makes a join doubtful. It is positive, and may be infinite.
    tolerance: f64,
}

impl Calibration {
    /// Best buddies, two sides that each fit the other best, are mostly true mates. So their costs
    /// stand for those of true joins.
    pub(super) fn learn(costs: &mut MeteredCost<'_>, mates: &NearestMates) -> Result<Self, Halt> {
        let sides = 4 * costs.pieces();
        let sample = (0..sides).step_by(sides.div_ceil(SAMPLE) | 1).map(PieceSide::at);
        let is_best = |a, b| mates.of(a).next().is_some_and(|(best, _)| best == b);
        let mutual = |side| mates.of(side).next().filter(|&(mate, _)| is_best(mate, side));
        let mut best: Vec<_> = sample.filter_map(mutual).map(|(_, cost)| cost).collect();
        let typical = quantile(&mut best, 0.5).unwrap_or(0.0);
        let spread = quantile(&mut best, 0.75).unwrap_or(0.0) - typical;

        let mut random = Random::new(0);
        let mut chance = Vec::new();
        for _ in 0..SAMPLE.min(sides.saturating_mul(4 * sides)) {
            let [a, b] = [0; 2].map(|_| PieceSide::at(random.below(sides)));
            if costs.can_meet(a, b) && !is_best(a, b) && !is_best(b, a) {
                chance.push(costs.cost(a, b)? - typical);
            }
        }
        // Half of all pairs are a tab and a tab or the like, so take a low quantile of their costs.
        chance.retain(|&excess| excess > 0.0 && excess.is_finite());
        let tolerance = quantile(&mut chance, 0.25).map_or(f64::INFINITY, |excess| {
            (SPREADS * spread).max(WAY_TO_CHANCE.0 * excess).min(WAY_TO_CHANCE.1 * excess)
        });
        Ok(Self { typical, tolerance: tolerance.max(f64::MIN_POSITIVE) })
    }

    /// 0 for a typical true join, and above 1 for a doubtful one.
    pub(super) fn doubt(self, cost: f64) -> f64 {
        let doubt = (cost - self.typical) / self.tolerance;
        if doubt.is_nan() { MAX_DOUBT } else { doubt.clamp(-1.0, MAX_DOUBT) }
    }
}

fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let place = (values.len().checked_sub(1)? as f64 * share) as usize;
    Some(*values.select_nth_unstable_by(place, f64::total_cmp).1)
}
