//! The draft: the main block of pieces, which each stage of the assembler passes to the next. This
//! module also has the first stage, which grows a draft greedily with restarts.

use super::bounds::Bounds;
use super::evidence::Evidence;
use super::growth::{Growth, Policy};
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{Join, Laid, PartialAssembly, Spot};
use super::segments::Segments;
use crate::Size;

/// The most times that greedy growth is started, each time from another seed piece.
const MAX_STARTS: usize = 8;

/// The user's constraints on the puzzle: its size, whether pieces turn, and whether it is complete.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) size: Option<Size>,
    pub(crate) turns: bool,
    /// Whether every piece belongs in the frame, however badly it fits.
    pub(crate) complete: bool,
}

/// A candidate solution: the main block of placed pieces, with the user's constraints and the
/// statistics of the join costs that were used to lay it.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub(super) evidence: &'a Evidence,
    /// The user's constraints, except that `complete` (lay every piece) stays false until the
    /// frame's size is known.
    pub(super) rules: Rules,
    pub(super) block: PartialAssembly,
}

impl<'a> Draft<'a> {
    pub(super) fn empty(evidence: &'a Evidence, rules: Rules) -> Self {
        let rules = Rules { complete: rules.complete && rules.size.is_some(), ..rules };
        Self { evidence, rules, block: PartialAssembly::new(evidence.seeds.len()) }
    }

    /// The region in which further pieces may be laid, inferred from the block's flat sides and the
    /// given size.
    pub(super) fn bounds(&self, costs: &MeteredCost<'_>) -> Bounds {
        Bounds::fit(&self.block, costs, self.rules.size)
    }

    /// The puzzle's rectangle, fitted round the placed pieces. A stray piece may lie outside it.
    pub(super) fn frame(&self, costs: &MeteredCost<'_>) -> Bounds {
        Bounds::closed(&self.block, costs, self.rules.size)
    }

    pub(super) fn policy(&self, bounds: Bounds) -> Policy {
        Policy::new(bounds, (!self.rules.complete).then_some(0))
    }

    /// Grows a block from the most confident seed piece, and restarts from other seeds until the
    /// best block holds over half of the pieces and fills 90% of its frame. One early wrong join
    /// misplaces a whole block, and another start seldom repeats it.
    ///
    /// After a halt the draft still holds a block, if only a partly grown one.
    pub(super) fn grow_with_restarts(&mut self, costs: &mut MeteredCost<'_>) -> Result<(), Halt> {
        let pieces = costs.pieces();
        let wanted = pieces.min(self.rules.size.map_or(pieces, Size::area));
        // For each piece, how many earlier attempts have placed it, plus `MAX_STARTS` if one
        // started from it. The next attempt starts from the piece with the lowest count.
        let mut reached = vec![0; pieces];
        for _ in 0..MAX_STARTS {
            let seeds = self.evidence.seeds.iter().copied();
            let seed = seeds.min_by_key(|&piece| reached[piece]).unwrap_or(0);
            reached[seed] += MAX_STARTS;
            let mut grown = Self { block: PartialAssembly::new(pieces), ..*self };
            grown.block.lay(Laid::new(Spot(0, 0), seed, 0));
            let result = grown.grow_and_frame(costs);
            grown.block.iter().for_each(|laid| reached[laid.piece] += 1);
            if self.block.len() == 0 || (result.is_ok() && grown.is_better_than(self)) {
                *self = grown;
            }
            result?;
            let laid = self.block.len();
            let cells = self.frame(costs).rectangle().1.area();
            if 2 * laid > wanted && cells.saturating_mul(9) <= 10 * laid {
                break;
            }
        }
        Ok(())
    }

    /// Grows the block in two steps: first with no fixed rim, since a few pieces cannot show where
    /// the rim is, and then inside the rim that best agrees with the flat sides laid so far.
    fn grow_and_frame(&mut self, costs: &mut MeteredCost<'_>) -> Result<(), Halt> {
        if costs.has_flats {
            let open = Bounds::floating(self.rules.size, self.rules.turns);
            self.grow(costs, Policy::new(open, Some(0)))?;
        }
        self.grow(costs, self.policy(self.bounds(costs)))
    }

    /// Grows the block greedily under `policy`. If the policy has a minimum score, only the largest
    /// cluster of well-joined pieces is then kept, which drops pieces that were attached by chance.
    fn grow(&mut self, costs: &mut MeteredCost<'_>, policy: Policy) -> Result<(), Halt> {
        let Self { evidence, block, .. } = self;
        block.lift(|laid| !policy.bounds.allows(laid, costs));
        Growth::new(costs, evidence, block, policy).fill()?;
        if policy.min_score.is_some() {
            Segments::blocks(block, evidence, costs.meter)?.keep_largest(block);
        }
        Ok(())
    }

    /// Grows a new block from the pieces of `core`, and adopts it if it is better than the present
    /// one. Returns whether it was adopted.
    pub(super) fn try_regrowing(
        &mut self,
        costs: &mut MeteredCost<'_>,
        core: PartialAssembly,
        policy: Policy,
    ) -> Result<bool, Halt> {
        let mut grown = Self { block: core, ..*self };
        grown.grow(costs, policy)?;
        let is_better = grown.is_better_than(self);
        if is_better {
            *self = grown;
        }
        Ok(is_better)
    }

    fn is_better_than(&self, other: &Self) -> bool {
        other.block.len() == 0 || (self.block.len() > 0 && self.merit() > other.merit())
    }

    /// The key by which drafts are compared, higher being better: the number of pieces laid (only
    /// for a complete puzzle), then the total score of the joins. For a complete puzzle, a side's
    /// score is taken relative to its score with a good non-mate. Without that, a draft would gain
    /// by turning its most detailed sides, whose joins cost the most, towards the rim.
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
