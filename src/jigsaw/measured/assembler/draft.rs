//! The main block as one stage hands it to the next, and the first stage, which grows it.

use super::bounds::Bounds;
use super::evidence::Evidence;
use super::growth::{Growth, Policy};
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{Join, Laid, PartialAssembly, Spot};
use super::segments::Segments;
use crate::Size;

/// The most growths from a fresh seed.
const MAX_STARTS: usize = 8;

/// What the caller says about the puzzle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) size: Option<Size>,
    pub(crate) turns: bool,
    /// Whether every piece belongs in the frame, however badly it fits.
    pub(crate) complete: bool,
}

/// A main block, with the evidence and the rules by which it was laid.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub(super) evidence: &'a Evidence,
    /// If they are `complete`, they have a size.
    pub(super) rules: Rules,
    pub(super) block: PartialAssembly,
}

impl<'a> Draft<'a> {
    pub(super) fn empty(evidence: &'a Evidence, rules: Rules) -> Self {
        // Every piece can be laid only once the size is known.
        let rules = Rules { complete: rules.complete && rules.size.is_some(), ..rules };
        Self { evidence, rules, block: PartialAssembly::new(evidence.seeds.len()) }
    }

    /// Where the pieces may lie, as far as the block shows it.
    pub(super) fn bounds(&self, costs: &MeteredCost<'_>) -> Bounds {
        Bounds::fit(&self.block, costs, self.rules.size)
    }

    /// The frame round the block, which may leave out a stray piece.
    pub(super) fn frame(&self, costs: &MeteredCost<'_>) -> Bounds {
        Bounds::closed(&self.block, costs, self.rules.size)
    }

    pub(super) fn policy(&self, bounds: Bounds) -> Policy {
        Policy::new(bounds, (!self.rules.complete).then_some(0))
    }

    /// Grows from the most confident piece, and from others until the result is large and compact.
    /// One wrong join early on misplaces a whole block, and another start seldom repeats it.
    ///
    /// It also gives a draft if it is halted, since no earlier stage has one.
    pub(super) fn with_restarts(mut self, costs: &mut MeteredCost<'_>) -> (Self, Result<(), Halt>) {
        let pieces = costs.pieces();
        let wanted = pieces.min(self.rules.size.map_or(pieces, Size::area));
        // Pieces that fewer growths have reached go first.
        let mut reached = vec![0; pieces];
        for _ in 0..MAX_STARTS {
            let seeds = self.evidence.seeds.iter().copied();
            let seed = seeds.min_by_key(|&piece| reached[piece]).unwrap_or(0);
            reached[seed] += MAX_STARTS;
            let mut grown = Self { block: PartialAssembly::new(pieces), ..self };
            grown.block.lay(Laid::new(Spot(0, 0), seed, 0));
            let result = grown.grow_and_frame(costs);
            grown.block.iter().for_each(|laid| reached[laid.piece] += 1);
            if self.block.len() == 0 || (result.is_ok() && grown.is_better_than(&self)) {
                self = grown;
            }
            if result.is_err() {
                return (self, result);
            }
            let laid = self.block.len();
            let cells = self.frame(costs).rectangle().1.area();
            if 2 * laid > wanted && cells.saturating_mul(9) <= 10 * laid {
                break;
            }
        }
        (self, Ok(()))
    }

    /// Grows with the rim left open, since a few pieces cannot tell where it is, and then inside
    /// the rim that the flat sides vote for.
    fn grow_and_frame(&mut self, costs: &mut MeteredCost<'_>) -> Result<(), Halt> {
        if costs.has_flats() {
            let open = Bounds::floating(self.rules.size, self.rules.turns);
            self.grow(costs, Policy::new(open, Some(0)))?;
        }
        self.grow(costs, self.policy(self.bounds(costs)))
    }

    /// Unless any piece may be laid, it drops what only chance joins tie to the largest block.
    fn grow(&mut self, costs: &mut MeteredCost<'_>, policy: Policy) -> Result<(), Halt> {
        let Self { evidence, block, .. } = self;
        block.lift(|laid| !policy.bounds.allows(laid, costs));
        Growth::new(costs, evidence, block, policy).fill()?;
        if policy.min_score.is_some() {
            Segments::blocks(block, evidence, costs.meter)?.keep_largest(block);
        }
        Ok(())
    }

    /// The draft that grows from `core`, if it is better than this one.
    pub(super) fn regrown(
        &self,
        costs: &mut MeteredCost<'_>,
        core: PartialAssembly,
        policy: Policy,
    ) -> Result<Option<Self>, Halt> {
        let mut grown = Self { block: core, ..*self };
        grown.grow(costs, policy)?;
        Ok(grown.is_better_than(self).then_some(grown))
    }

    fn is_better_than(&self, other: &Self) -> bool {
        other.block.len() == 0 || (self.block.len() > 0 && self.merit() > other.merit())
    }

    /// In a complete frame, each side's score counts against that of its lookalikes. Otherwise it
    /// would pay to turn the sides with the most detail, which cost the most, towards the rim.
    fn merit(&self) -> (usize, i64) {
        let score = self.evidence.total_score(&self.block);
        if !self.rules.complete {
            return (0, score);
        }
        let lookalikes = |join: Join| join.sides.map(|side| self.evidence.lookalike_score(side));
        let lookalikes: i64 = self.block.joins().flat_map(lookalikes).map(i64::from).sum();
        (self.block.len(), score - lookalikes / 2)
    }
}
