//! Lays pieces next to those that are laid, the surest first.

use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::frame::Frame;
use super::judge::{Halt, Judge};
use super::scale::Scale;
use super::shortlist::Shortlists;
use super::table::{Laid, Spot, Table};
use crate::jigsaw::model::Side;

/// The doubt of a join at which a piece is no better than a hole. It is worth this less its doubt.
pub(super) const BREAK_EVEN: f64 = 1.0;
/// Sureness is compared in these parts of a doubt.
const STEPS: f64 = 1e6;

pub(super) struct Growth<'a, 'b> {
    pub(super) judge: &'a mut Judge<'b>,
    pub(super) lists: &'a Shortlists,
    pub(super) scale: Scale,
    pub(super) frame: Frame,
}

impl Growth<'_, '_> {
    /// Fills every spot that it can reach and that some listed piece is worth laying in.
    pub(super) fn run(&mut self, table: &mut Table) -> Result<(), Halt> {
        let mut queue = BinaryHeap::new();
        for laid in table.iter() {
            self.consider_around(laid, table, &mut queue)?;
        }
        while let Some((promised, spot)) = queue.pop() {
            let Some((sureness, laid)) = self.choose(spot, table)? else { continue };
            // Its piece may have gone elsewhere, or a new neighbour may disagree.
            if sureness < promised {
                queue.push((sureness, spot));
                continue;
            }
            table.lay(laid);
            self.judge.report_laid(table.len());
            self.consider_around(&laid, table, &mut queue)?;
        }
        Ok(())
    }

    fn consider_around(
        &mut self,
        laid: &Laid,
        table: &Table,
        queue: &mut BinaryHeap<(i64, Spot)>,
    ) -> Result<(), Halt> {
        self.judge.meter.check()?;
        for side in Side::ALL.into_iter().filter(|&side| laid.costs[side as usize].is_none()) {
            let spot = laid.spot.beside(side);
            queue.extend(self.choose(spot, table)?.map(|(sureness, _)| (sureness, spot)));
        }
        Ok(())
    }

    /// The best piece for `spot`, and its lead over the next best or a hole, and over its other
    /// spots. More neighbours make that lead larger, so a layout fills its bays before it reaches out.
    fn choose(&mut self, spot: Spot, table: &Table) -> Result<Option<(i64, Laid)>, Halt> {
        if table.at(spot).is_some() || !self.frame.contains(spot) {
            return Ok(None);
        }
        let neighbours = Side::ALL.map(|side| table.at(spot.beside(side)));
        let (mut best, mut best_worth, mut next_worth) = (None, 0.0, 0.0);
        for candidate in self.candidates(spot, neighbours, table) {
            let Some(laid) = self.try_in(candidate, neighbours)? else { continue };
            let worth: f64 = laid.joins().map(|cost| BREAK_EVEN - self.scale.doubt(cost)).sum();
            if worth > best_worth {
                (best, best_worth, next_worth) = (Some(laid), worth, best_worth);
            } else {
                next_worth = worth.max(next_worth);
            }
        }
        Ok(best.map(|laid| {
            let sureness = best_worth - next_worth + self.lead_over_other_spots(&laid, table);
            ((sureness * STEPS) as i64, laid)
        }))
    }

    /// By how much the piece's joins beat the best that its sides could have elsewhere.
    fn lead_over_other_spots(&self, laid: &Laid, table: &Table) -> f64 {
        let lead = |side: Side| {
            let cost = laid.costs[side as usize]?;
            let mate = table.at(laid.spot.beside(side))?.facing(side.opposite());
            let mut rivals = self.lists.of(laid.facing(side));
            let rival = rivals.find(|&(other, _)| other != mate && !table.is_joined(other));
            let rival = rival.map_or(BREAK_EVEN, |(_, cost)| self.scale.doubt(cost));
            Some(rival.min(BREAK_EVEN) - self.scale.doubt(cost))
        };
        Side::ALL.into_iter().filter_map(lead).sum()
    }

    /// The loose pieces on the neighbours' lists, with the cost of the join that each is listed for.
    fn candidates(
        &self,
        spot: Spot,
        neighbours: [Option<&Laid>; 4],
        table: &Table,
    ) -> SmallVec<[Laid; 8]> {
        let mut candidates = SmallVec::<[Laid; 8]>::new();
        for (side, neighbour) in Side::ALL.into_iter().zip(neighbours) {
            let listed = neighbour.map(|laid| self.lists.of(laid.facing(side.opposite())));
            for (mate, cost) in
                listed.into_iter().flatten().filter(|(mate, _)| table.is_loose(mate.piece()))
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
        if !self.frame.allows(&laid, self.judge) {
            return Ok(None);
        }
        for (side, neighbour) in Side::ALL.into_iter().zip(neighbours) {
            let Some(neighbour) = neighbour.filter(|_| laid.costs[side as usize].is_none()) else {
                continue;
            };
            let (own, other) = (laid.facing(side), neighbour.facing(side.opposite()));
            if !self.judge.can_meet(own, other) {
                return Ok(None);
            }
            laid.costs[side as usize] = Some(self.judge.cost(own, other)?);
        }
        Ok(laid.joins().all(f64::is_finite).then_some(laid))
    }
}
