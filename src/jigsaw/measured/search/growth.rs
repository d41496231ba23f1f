//! Lays pieces next to those that are laid, the most confident first.

use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::bounds::Bounds;
use super::calibration::Calibration;
use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::NearestMates;
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use crate::jigsaw::model::Side;

/// A join scores this less its doubt, so a piece whose joins have this doubt is no better than a hole.
pub(super) const BREAK_EVEN: f64 = 1.0;
/// Confidence is multiplied by this and rounded, to be a key of the heap.
const STEPS: f64 = 1e6;

pub(super) struct Growth<'a, 'b> {
    pub(super) costs: &'a mut MeteredCost<'b>,
    pub(super) mates: &'a NearestMates,
    pub(super) calibration: Calibration,
    pub(super) bounds: Bounds,
}

impl Growth<'_, '_> {
    /// Fills every spot that it can reach and that some listed piece is worth laying in.
    pub(super) fn run(&mut self, partial: &mut PartialAssembly) -> Result<(), Halt> {
        let mut queue = BinaryHeap::new();
        for laid in partial.iter() {
            self.consider_around(laid, partial, &mut queue)?;
        }
        while let Some((promised, spot)) = queue.pop() {
            let Some((confidence, laid)) = self.choose(spot, partial)? else { continue };
            // Its piece may have gone elsewhere, or a new neighbour may disagree.
            if confidence < promised {
                queue.push((confidence, spot));
                continue;
            }
            partial.lay(laid);
            self.costs.report_laid(partial.len());
            self.consider_around(&laid, partial, &mut queue)?;
        }
        Ok(())
    }

    fn consider_around(
        &mut self,
        laid: &Laid,
        partial: &PartialAssembly,
        queue: &mut BinaryHeap<(i64, Spot)>,
    ) -> Result<(), Halt> {
        self.costs.meter.check()?;
        for side in Side::ALL.into_iter().filter(|&side| laid.costs[side as usize].is_none()) {
            let spot = laid.spot.beside(side);
            queue.extend(self.choose(spot, partial)?.map(|(confidence, _)| (confidence, spot)));
        }
        Ok(())
    }

    /// The best piece for `spot`, and its lead over the next best or a hole, and over its other
    /// spots. More neighbours make that lead larger, so enclosed spots are filled before exposed ones.
    fn choose(
        &mut self,
        spot: Spot,
        partial: &PartialAssembly,
    ) -> Result<Option<(i64, Laid)>, Halt> {
        if partial.at(spot).is_some() || !self.bounds.contains(spot) {
            return Ok(None);
        }
        let neighbours = Side::ALL.map(|side| partial.at(spot.beside(side)));
        let (mut best, mut best_score, mut next_score) = (None, 0.0, 0.0);
        for candidate in self.candidates(spot, neighbours, partial) {
            let Some(laid) = self.try_in(candidate, neighbours)? else { continue };
            let score: f64 =
                laid.joins().map(|cost| BREAK_EVEN - self.calibration.doubt(cost)).sum();
            if score > best_score {
                (best, best_score, next_score) = (Some(laid), score, best_score);
            } else {
                next_score = score.max(next_score);
            }
        }
        Ok(best.map(|laid| {
            let confidence = best_score - next_score + self.lead_over_other_spots(&laid, partial);
            ((confidence * STEPS) as i64, laid)
        }))
    }

    /// By how much the piece's joins beat the best that its sides could have elsewhere.
    fn lead_over_other_spots(&self, laid: &Laid, partial: &PartialAssembly) -> f64 {
        let lead = |side: Side| {
            let cost = laid.costs[side as usize]?;
            let mate = partial.at(laid.spot.beside(side))?.facing(side.opposite());
            let mut rivals = self.mates.of(laid.facing(side));
            let rival = rivals.find(|&(other, _)| other != mate && !partial.is_joined(other));
            let rival = rival.map_or(BREAK_EVEN, |(_, cost)| self.calibration.doubt(cost));
            Some(rival.min(BREAK_EVEN) - self.calibration.doubt(cost))
        };
        Side::ALL.into_iter().filter_map(lead).sum()
    }

    /// The loose pieces on the neighbours' mates, with the cost of the join that each is listed for.
    fn candidates(
        &self,
        spot: Spot,
        neighbours: [Option<&Laid>; 4],
        partial: &PartialAssembly,
    ) -> SmallVec<[Laid; 8]> {
        let mut candidates = SmallVec::<[Laid; 8]>::new();
        for (side, neighbour) in Side::ALL.into_iter().zip(neighbours) {
            let listed = neighbour.map(|laid| self.mates.of(laid.facing(side.opposite())));
            for (mate, cost) in
                listed.into_iter().flatten().filter(|(mate, _)| partial.is_loose(mate.piece()))
            {
                let turns = (4 + side as u8 - mate.side() as u8) % 4;
                let known =
                    candidates.iter().position(|c| (c.piece, c.turns) == (mate.piece(), turns));
                let place = known.unwrap_or_else(|| {
                    candidates.push(Laid::new(spot, mate.piece(), turns));
                    candidates.len() - 1
                });
                candidates[place].costs[side as usize] = Some(cost);
            }
        }
        candidates
    }

    /// Adds the costs of the other joins; `None` if the flat sides or a cost forbid the piece.
    fn try_in(
        &mut self,
        mut laid: Laid,
        neighbours: [Option<&Laid>; 4],
    ) -> Result<Option<Laid>, Halt> {
        if !self.bounds.allows(&laid, self.costs) {
            return Ok(None);
        }
        for (side, neighbour) in Side::ALL.into_iter().zip(neighbours) {
            let Some(neighbour) = neighbour.filter(|_| laid.costs[side as usize].is_none()) else {
                continue;
            };
            let (own, other) = (laid.facing(side), neighbour.facing(side.opposite()));
            if !self.costs.can_meet(own, other) {
                return Ok(None);
            }
            laid.costs[side as usize] = Some(self.costs.cost(own, other)?);
        }
        Ok(laid.joins().all(f64::is_finite).then_some(laid))
    }
}
