//! Keeps the best main block so far, and grows the first ones from several starts.

use super::bounds::Bounds;
use super::evidence::Evidence;
use super::growth::{Growth, Policy};
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{Join, Laid, PartialAssembly, Spot};
use super::segments::Segments;
use crate::Size;

/// The most growths from a fresh seed.
const MAX_STARTS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) size: Option<Size>,
    pub(crate) turns: bool,
    /// Whether every piece belongs in the frame, however badly it fits.
    pub(crate) complete: bool,
}

pub(super) struct Placer<'a, 'b> {
    pub(super) costs: &'a mut MeteredCost<'b>,
    pub(super) evidence: &'a Evidence,
    /// If they are `complete`, they have a size.
    pub(super) rules: Rules,
    pub(super) best: PartialAssembly,
}

impl Placer<'_, '_> {
    /// Where the pieces may lie, as far as the best assembly shows it.
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::fit(&self.best, self.costs, self.rules.size)
    }

    /// The frame round the best assembly, which may leave out a stray piece.
    pub(super) fn frame(&self) -> Bounds {
        Bounds::closed(&self.best, self.costs, self.rules.size)
    }

    pub(super) fn policy(&self, bounds: Bounds) -> Policy {
        Policy::new(bounds, (!self.rules.complete).then_some(0))
    }

    /// Grows from the most confident piece, and from others until the result is large and compact.
    /// One wrong join early on misplaces a whole block, and another start seldom repeats it.
    pub(super) fn start(&mut self) -> Result<(), Halt> {
        let pieces = self.costs.pieces();
        let wanted = pieces.min(self.rules.size.map_or(pieces, Size::area));
        // Pieces that fewer growths have reached go first.
        let mut reached = vec![0; pieces];
        for _ in 0..MAX_STARTS {
            let seeds = self.evidence.seeds.iter().copied();
            let seed = seeds.min_by_key(|&piece| reached[piece]).unwrap_or(0);
            reached[seed] += MAX_STARTS;
            let mut partial = PartialAssembly::new(pieces);
            partial.lay(Laid::new(Spot(0, 0), seed, 0));
            let result = self.grow_and_frame(&mut partial);
            partial.iter().for_each(|laid| reached[laid.piece] += 1);
            self.offer(partial, result)?;
            let (laid, cells) = (self.best.len(), self.frame().rectangle().1.area());
            if 2 * laid > wanted && cells.saturating_mul(9) <= 10 * laid {
                break;
            }
        }
        Ok(())
    }

    /// Grows with the rim left open, since a few pieces cannot tell where it is, and then inside
    /// the rim that the flat sides vote for.
    fn grow_and_frame(&mut self, partial: &mut PartialAssembly) -> Result<(), Halt> {
        if self.costs.has_flats() {
            self.grow(
                partial,
                Policy::new(Bounds::floating(self.rules.size, self.rules.turns), Some(0)),
            )?;
        }
        self.grow(partial, self.policy(Bounds::fit(partial, self.costs, self.rules.size)))
    }

    /// Unless any piece may be laid, it drops what only chance joins tie to the largest block.
    fn grow(&mut self, partial: &mut PartialAssembly, policy: Policy) -> Result<(), Halt> {
        partial.lift(|laid| !policy.bounds.allows(laid, self.costs));
        Growth::new(self.costs, self.evidence, partial, policy).fill()?;
        if policy.min_score.is_some() {
            Segments::blocks(partial, self.evidence, &mut self.costs.meter)?.keep_largest(partial);
        }
        Ok(())
    }

    /// Grows `partial`, and says whether that made the best assembly so far.
    pub(super) fn attempt(
        &mut self,
        mut partial: PartialAssembly,
        policy: Policy,
    ) -> Result<bool, Halt> {
        let result = self.grow(&mut partial, policy);
        self.offer(partial, result)
    }

    /// A growth that was cut short is kept only if there is nothing else.
    fn offer(&mut self, partial: PartialAssembly, result: Result<(), Halt>) -> Result<bool, Halt> {
        let is_better = self.best.len() == 0
            || (result.is_ok()
                && partial.len() > 0
                && self.merit(&partial) > self.merit(&self.best));
        if is_better {
            self.best = partial;
        }
        result.map(|()| is_better)
    }

    /// In a complete frame, each side's score counts against that of its lookalikes. Otherwise it
    /// would pay to turn the sides with the most detail, which cost the most, towards the rim.
    fn merit(&self, partial: &PartialAssembly) -> (usize, i64) {
        if !self.rules.complete {
            return (0, self.evidence.total_score(partial));
        }
        let lookalikes = |join: Join| join.sides.map(|side| self.evidence.lookalike_score(side));
        let lookalikes: i64 = partial.joins().flat_map(lookalikes).map(i64::from).sum();
        (partial.len(), self.evidence.total_score(partial) - lookalikes / 2)
    }
}
