//! Greedy placement: lays pieces next to those that are laid, the most confident first.

use std::collections::BinaryHeap;

use super::bounds::Bounds;
use super::calibration::NAT;
use super::chooser::Chooser;
use super::evidence::Evidence;
use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::MateLists;
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use crate::jigsaw::model::Side;

/// Before a less confident move is made, the lists are renewed if half their pieces are laid.
const CONFIDENT: i32 = 6 * NAT;

/// How one growth goes about it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Policy {
    pub(super) bounds: Bounds,
    /// A piece is laid only if its joins score more than this on average; `None` lays any piece.
    pub(super) min_score: Option<i32>,
    /// The confidence that each neighbour adds, which fills enclosed spots before exposed ones.
    pub(super) neighbour_bonus: i32,
}

impl Policy {
    pub(super) const fn new(bounds: Bounds, min_score: Option<i32>) -> Self {
        Self { bounds, min_score, neighbour_bonus: 3 * NAT / 2 }
    }
}

pub(super) struct Growth<'a, 'b> {
    costs: &'a mut MeteredCost<'b>,
    evidence: &'a Evidence,
    partial: &'a mut PartialAssembly,
    policy: Policy,
    /// Lists of only the pieces that were loose when they were made.
    renewed: Option<MateLists>,
    /// The pieces for the last resort, some of which may be laid by now.
    unlisted: Vec<usize>,
    /// Empty spots, by the confidence that they had when they were queued.
    queue: BinaryHeap<(i32, Spot)>,
}

impl<'a, 'b> Growth<'a, 'b> {
    pub(super) fn new(
        costs: &'a mut MeteredCost<'b>,
        evidence: &'a Evidence,
        partial: &'a mut PartialAssembly,
        policy: Policy,
    ) -> Self {
        let (renewed, unlisted, queue) = Default::default();
        Self { costs, evidence, partial, policy, renewed, unlisted, queue }
    }

    /// Lays `seed` and grows from it alone, in a time that depends only on what it lays.
    pub(super) fn grow_from(mut self, seed: Laid) -> Result<(), Halt> {
        self.lay(seed)?;
        self.lay_queued(0)
    }

    /// Fills every spot that it can reach and has a piece for.
    pub(super) fn fill(mut self) -> Result<(), Halt> {
        self.partial.iter().for_each(|laid| self.policy.bounds.enclose(laid.spot));
        if self.partial.loose_count() > self.partial.len() {
            self.pass(self.partial.pieces() / 2)?;
        }
        // A pass that lays little is the last, which keeps the total time linear.
        while let loose @ 1.. = self.partial.loose_count() {
            self.renew_lists()?;
            self.pass(loose / 2)?;
            if 16 * (loose - self.partial.loose_count()) < loose {
                break;
            }
        }
        if self.policy.min_score.is_none() && self.partial.loose_count() > 0 {
            self.unlisted = self.partial.loose().collect();
            self.pass(0)?;
        }
        Ok(())
    }

    /// The pieces that a side has listed get laid elsewhere, so it lists the loose ones instead.
    fn renew_lists(&mut self) -> Result<(), Halt> {
        let open: Vec<_> = self.open_sides().map(|(laid, side)| laid.facing(side)).collect();
        let loose = self.partial.loose().flat_map(|piece| self.costs.joinable(piece));
        let loose: Vec<_> = loose.filter(|_| !open.is_empty()).collect();
        self.renewed = None;
        self.renewed = Some(self.evidence.finder.lists(self.costs, &loose, &open)?);
        Ok(())
    }

    fn open_sides(&self) -> impl Iterator<Item = (&Laid, Side)> {
        let open = self.partial.iter().flat_map(|laid| laid.open().map(move |side| (laid, side)));
        open.filter(|&(laid, side)| {
            self.policy.bounds.contains(laid.spot.beside(side))
                && !self.costs.is_flat(laid.facing(side))
        })
    }

    /// Queues every spot afresh, and lays what it can.
    fn pass(&mut self, outdated_at: usize) -> Result<(), Halt> {
        let mut spots: Vec<_> = self.open_sides().map(|(l, side)| l.spot.beside(side)).collect();
        spots.sort_unstable();
        spots.dedup();
        self.queue.clear();
        spots.into_iter().try_for_each(|spot| self.enqueue(spot))?;
        self.lay_queued(outdated_at)
    }

    /// Once no more than `outdated_at` pieces are loose, it stops at the first unconfident move.
    fn lay_queued(&mut self, outdated_at: usize) -> Result<(), Halt> {
        while let Some((promised, spot)) = self.queue.pop() {
            if promised < CONFIDENT && self.partial.loose_count() <= outdated_at {
                break;
            }
            match self.choose(spot)? {
                // Its piece may have gone elsewhere, or a new neighbour may disagree.
                Some((confidence, _)) if confidence < promised => {
                    self.queue.push((confidence, spot));
                }
                Some((_, laid)) => self.lay(laid)?,
                None => {}
            }
        }
        Ok(())
    }

    fn lay(&mut self, laid: Laid) -> Result<(), Halt> {
        self.partial.lay(laid);
        self.policy.bounds.enclose(laid.spot);
        self.costs.report_laid(self.partial.len());
        while self.unlisted.pop_if(|&mut piece| !self.partial.is_loose(piece)).is_some() {}
        laid.open().try_for_each(|side| self.enqueue(laid.spot.beside(side)))
    }

    fn enqueue(&mut self, spot: Spot) -> Result<(), Halt> {
        let choice = self.choose(spot)?;
        self.queue.extend(choice.map(|(confidence, _)| (confidence, spot)));
        Ok(())
    }

    fn choose(&mut self, spot: Spot) -> Result<Option<(i32, Laid)>, Halt> {
        let mut chooser = Chooser {
            costs: self.costs,
            calibration: &self.evidence.calibration,
            lists: self.renewed.as_ref().unwrap_or(&self.evidence.mates),
            partial: self.partial,
            bounds: &self.policy.bounds,
            unlisted: &self.unlisted,
        };
        let bonus = |laid: &Laid| laid.joins().count() as i32 * self.policy.neighbour_bonus;
        let choice = chooser.choose(spot, self.policy.min_score)?;
        Ok(choice.map(|(confidence, laid)| (confidence + bonus(&laid), laid)))
    }
}
