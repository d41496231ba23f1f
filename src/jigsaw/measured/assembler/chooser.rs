//! Picks the piece for one empty spot, and says how confident that choice is.

use smallvec::SmallVec;

use super::bounds::Bounds;
use super::calibration::{Calibration, MAX_LEAD, NAT};
use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::MateLists;
use super::partial_assembly::{Facing, Laid, PartialAssembly, Spot};
use crate::jigsaw::model::{PieceSide, Side};

/// If the best candidate for an empty spot beats the second best by less than this, a one-step
/// look-ahead breaks the tie. The look-ahead rates how badly a candidate fits the pieces that could
/// go next to it. That misfit is also capped at this value, for each adjacent spot.
const LOOK_AHEAD_MARGIN: i32 = 5 * NAT;
/// How many of the best candidates for a spot the look-ahead compares.
const CONTENDERS: usize = 3;
/// The look-ahead tests each leading candidate for a spot against this many of the best candidates
/// for an adjacent spot.
const FOLLOWERS: usize = 4;
/// The most placements that are tried in an empty spot with arbitrary unplaced pieces. This
/// fallback is used when the neighbours' lists of best mates offer no piece for the spot.
const FALLBACKS: usize = 16;

/// A possible placement of a piece in an empty spot, with its scores.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    laid: Laid,
    /// The sum of the scores of the joins that the placement would make.
    score: i32,
    /// The total lead of the joins that the placement would make. A join's lead is its score minus
    /// the best score that this piece's side could get with another mate.
    lead: i32,
    /// The ranking key: the mean of `score` and `lead`. The score alone would favour featureless
    /// pieces, which fit anywhere.
    merit: i32,
}

pub(super) struct Chooser<'a, 'b> {
    pub(super) costs: &'a mut MeteredCost<'b>,
    pub(super) calibration: &'a Calibration,
    pub(super) lists: &'a MateLists,
    pub(super) partial: &'a PartialAssembly,
    pub(super) bounds: &'a Bounds,
    /// Fallback pieces, tried when the neighbours' lists of best mates offer none that may lie in
    /// the spot.
    pub(super) unlisted: &'a [usize],
}

impl Chooser<'_, '_> {
    /// Returns a confidence and the best placement for `spot`, among those whose joins score more
    /// than `min_score` on average. The confidence is the placement's margin over the next best
    /// one, plus the margins by which its joins beat the best other mates for the piece's sides.
    pub(super) fn choose(
        &mut self,
        spot: Spot,
        min_score: Option<i32>,
    ) -> Result<Option<(i32, Laid)>, Halt> {
        let mut ranked = self.ranked(spot)?;
        let facing = self.partial.facing(spot);
        let joins = facing.iter().flatten().count() as i32;
        let floor = min_score.map_or(i32::MIN, |score| score * joins);
        ranked.retain(|candidate| candidate.score > floor);
        ranked.truncate(CONTENDERS);
        if matches!(ranked[..], [best, next, ..] if best.merit - next.merit < LOOK_AHEAD_MARGIN) {
            for side in Side::ALL.into_iter().filter(|&side| facing[side as usize].is_none()) {
                self.look_ahead(&mut ranked, spot, side)?;
            }
            ranked.sort_by_key(|candidate| -candidate.merit);
        }
        let Some(best) = ranked.first() else { return Ok(None) };
        let unlisted = facing.iter().flatten().map(|&side| self.lists.unlisted_cost(side));
        let unlisted: i32 = unlisted.map(|cost| self.calibration.score(cost)).sum();
        let lead = ranked.get(1).map_or(i32::MAX, |next| best.merit - next.merit);
        let lead = lead.min(best.score - unlisted.max(floor)).min(joins * MAX_LEAD);
        Ok(Some((lead + best.lead, best.laid)))
    }

    /// One-step look-ahead: penalises each contender for `spot` that fits badly with the best
    /// candidates for the adjacent spot towards `side`. A good fit there would complete another 2x2
    /// block of pieces, so it is nearly as informative as another placed neighbour.
    fn look_ahead(
        &mut self,
        contenders: &mut [Candidate],
        spot: Spot,
        side: Side,
    ) -> Result<(), Halt> {
        let followers = self.ranked(spot.beside(side))?;
        let Some(first) = followers.first() else { return Ok(()) };
        for contender in contenders {
            let own = contender.laid.facing(side);
            let ideal =
                self.lists.of(own).next().map_or(0, |(_, cost)| self.calibration.score(cost));
            let mut loss = LOOK_AHEAD_MARGIN;
            for follower in followers.iter().take(FOLLOWERS) {
                let other = follower.laid.facing(side.opposite());
                if self.costs.can_meet(own, other) {
                    let score = self.calibration.score(self.costs.cost(own, other)?);
                    loss = loss.min(ideal - score + first.merit - follower.merit);
                }
            }
            contender.merit -= loss * 2 / 3;
        }
        Ok(())
    }

    /// The pieces that may lie in `spot`, best first.
    fn ranked(&mut self, spot: Spot) -> Result<SmallVec<[Candidate; 8]>, Halt> {
        self.costs.meter.poll(256)?;
        let mut ranked = SmallVec::<[Candidate; 8]>::new();
        if self.partial.at(spot).is_some() || !self.bounds.contains(spot) {
            return Ok(ranked);
        }
        let facing = self.partial.facing(spot);
        for laid in self.offers(spot, facing) {
            let Some(laid) = self.with_costs(laid, facing)? else { continue };
            let mut score = 0;
            let mut lead = 0;
            for side in Side::ALL {
                if let Some((mate, cost)) = facing[side as usize].zip(laid.costs[side as usize]) {
                    let join = self.calibration.score(cost);
                    score += join;
                    lead += (join - self.rival_score(laid.facing(side), mate)).min(MAX_LEAD);
                }
            }
            ranked.push(Candidate { laid, score, lead, merit: score.midpoint(lead) });
        }
        ranked.sort_by_key(|candidate| -candidate.merit);
        Ok(ranked)
    }

    /// The best score that the side `own` could get with an unjoined side other than `mate`.
    fn rival_score(&self, own: PieceSide, mate: PieceSide) -> i32 {
        let rival = self
            .lists
            .of(own)
            .find(|&(other, _)| other != mate && self.partial.cost_at(other).is_none());
        self.calibration.score(rival.map_or(self.lists.unlisted_cost(own), |(_, cost)| cost))
    }

    /// The candidate placements for `spot`: loose pieces on the neighbours' lists of best mates,
    /// with the join costs that those lists already hold, or else the fallback pieces.
    fn offers(&self, spot: Spot, facing: Facing) -> SmallVec<[Laid; 8]> {
        let mut offers = SmallVec::<[Laid; 8]>::new();
        for (side, neighbour) in Side::ALL.into_iter().zip(facing) {
            let listed = neighbour.into_iter().flat_map(|neighbour| self.lists.of(neighbour));
            for (mate, cost) in listed.filter(|(mate, _)| self.partial.is_loose(mate.piece())) {
                let turns = (4 + side as u8 - mate.side() as u8) % 4;
                let known = offers.iter().position(|c| (c.piece, c.turns) == (mate.piece(), turns));
                let place = known.unwrap_or_else(|| {
                    offers.push(Laid::new(spot, mate.piece(), turns));
                    offers.len() - 1
                });
                offers[place].costs[side as usize] = Some(cost);
            }
        }
        offers.retain(|laid| self.bounds.allows(laid, self.costs));
        if offers.is_empty() && facing != [None; 4] {
            let loose = self.unlisted.iter().rev().filter(|&&piece| self.partial.is_loose(piece));
            let ways = loose.flat_map(|&piece| self.costs.ways_to_lay(piece, spot));
            offers.extend(ways.filter(|laid| self.bounds.allows(laid, self.costs)).take(FALLBACKS));
        }
        offers
    }

    /// Computes the costs of the joins between `laid` and its neighbours, where they are not yet
    /// known. `facing` holds the sides that the neighbours turn towards it. Returns `None` if flat
    /// sides or an infinite cost forbid the placement.
    fn with_costs(&mut self, mut laid: Laid, facing: Facing) -> Result<Option<Laid>, Halt> {
        for (side, other) in Side::ALL.into_iter().zip(facing) {
            let Some(other) = other.filter(|_| laid.costs[side as usize].is_none()) else {
                continue;
            };
            if !self.costs.can_meet(laid.facing(side), other) {
                return Ok(None);
            }
            laid.costs[side as usize] = Some(self.costs.cost(laid.facing(side), other)?);
        }
        Ok(laid.joins().all(f64::is_finite).then_some(laid))
    }
}
