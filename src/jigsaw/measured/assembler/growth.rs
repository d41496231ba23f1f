//! Greedy placement: adds pieces next to those already laid, the most confident placement first.

use std::collections::BinaryHeap;

use super::bounds::Bounds;
use super::calibration::NAT;
use super::chooser::Chooser;
use super::evidence::Evidence;
use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::MateLists;
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use crate::jigsaw::model::Side;

/// The least confidence (a placement's margin over its alternatives) at which a piece is laid while
/// the lists of best mates are stale. A less confident placement waits until the lists are rebuilt.
/// They are stale once half of the pieces that they were built for have been laid.
const CONFIDENT: i32 = 6 * NAT;

/// The parameters of one run of greedy placement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Policy {
    pub(super) bounds: Bounds,
    /// A piece is laid only if its joins score more than this on average; `None` lays any piece.
    pub(super) min_score: Option<i32>,
    /// A bonus to an empty spot's priority for each placed neighbour, so that enclosed spots are
    /// filled before exposed ones.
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
    /// The lists of best mates as last rebuilt over the loose pieces; `None` while the initial
    /// lists are in use.
    renewed: Option<MateLists>,
    /// Fallback pieces for spots to which the lists of best mates offer nothing. Some may have been
    /// laid since they were collected.
    unlisted: Vec<usize>,
    /// A lazy priority queue of empty spots, keyed by the confidence of their best placement when
    /// they were queued.
    queue: BinaryHeap<(i32, Spot)>,
}

impl<'a, 'b> Growth<'a, 'b> {
    pub(super) fn new(
        costs: &'a mut MeteredCost<'b>,
        evidence: &'a Evidence,
        partial: &'a mut PartialAssembly,
        policy: Policy,
    ) -> Self {
        let queue = BinaryHeap::new();
        Self { costs, evidence, partial, policy, renewed: None, unlisted: Vec::new(), queue }
    }

    /// Lays `seed` and grows outwards from it only. The time taken depends on the number of pieces
    /// added, not on the size of the puzzle.
    pub(super) fn grow_from(mut self, seed: Laid) -> Result<(), Halt> {
        self.lay(seed)?;
        self.lay_queued(0)
    }

    /// Grows the assembly from all its unjoined sides, in passes. It stops when every piece is
    /// laid, or when a pass lays under 1/16 of the unplaced pieces. If the policy has no minimum
    /// score, a last pass then also tries pieces that are on no neighbour's list of best mates.
    pub(super) fn fill(mut self) -> Result<(), Halt> {
        self.partial.iter().for_each(|laid| self.policy.bounds.enclose(laid.spot));
        if self.partial.loose_count() > self.partial.len() {
            self.pass(self.partial.pieces() / 2)?;
        }
        // Stop after a pass that lays under 1/16 of the loose pieces, which keeps the total time
        // linear.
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

    /// Rebuilds the lists of best mates over the loose pieces only, since the old lists fill up
    /// with pieces that have been laid elsewhere.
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

    /// Refills the queue with every empty spot next to a placed piece's unjoined side, and runs
    /// [`Self::lay_queued`] with `stale_threshold`.
    fn pass(&mut self, stale_threshold: usize) -> Result<(), Halt> {
        let mut spots: Vec<_> = self.open_sides().map(|(l, side)| l.spot.beside(side)).collect();
        spots.sort_unstable();
        spots.dedup();
        self.queue.clear();
        spots.into_iter().try_for_each(|spot| self.enqueue(spot))?;
        self.lay_queued(stale_threshold)
    }

    /// Lays pieces in the queued spots, the most confident first. Once at most `stale_threshold`
    /// pieces remain unplaced, it stops at the first spot whose confidence is below [`CONFIDENT`],
    /// so that the caller can rebuild the lists of best mates.
    fn lay_queued(&mut self, stale_threshold: usize) -> Result<(), Halt> {
        while let Some((queued_confidence, spot)) = self.queue.pop() {
            if queued_confidence < CONFIDENT && self.partial.loose_count() <= stale_threshold {
                break;
            }
            match self.choose(spot)? {
                // The queued confidence is stale: the spot's best piece was laid elsewhere, or a
                // new neighbour fits it badly.
                Some((confidence, _)) if confidence < queued_confidence => {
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
