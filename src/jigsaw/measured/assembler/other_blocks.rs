//! Assembles the pieces that join nothing in the main block.

use std::collections::BTreeMap;

use super::bounds::Bounds;
use super::calibration::Signal;
use super::evidence::Evidence;
use super::growth::{Growth, Policy};
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use super::segments::Segments;

/// The blocks share the main one's grid, and start this far apart, which is more than any spans.
const SPACING: i32 = 1 << 19;
const COLUMNS: i32 = 1 << 10;

/// Adds the other blocks to `partial`, far from the main one. Returns their pieces, the largest
/// block first.
pub(super) fn grow(
    costs: &mut MeteredCost<'_>,
    evidence: &Evidence,
    partial: &mut PartialAssembly,
) -> Result<Vec<Vec<Laid>>, Halt> {
    if partial.loose_count() < 2 || evidence.calibration.signal == Signal::None {
        return Ok(Vec::new());
    }
    let bounds = Bounds::right_of(SPACING / 2);
    // Good joins come first, so that no block takes a piece that is surely another's.
    let good = Policy::new(bounds, Some(evidence.calibration.good_score()));
    for (place, &seed) in (0..).zip(&evidence.seeds) {
        if partial.is_loose(seed) {
            let origin = Spot((1 + place % COLUMNS) * SPACING, place / COLUMNS * SPACING);
            let before = partial.len();
            Growth::new(costs, evidence, partial, good).grow_from(Laid::new(origin, seed, 0))?;
            if partial.len() == before + 1 {
                partial.remove(origin);
            }
        }
    }
    Growth::new(costs, evidence, partial, Policy::new(bounds, Some(0))).fill()?;

    let segments = Segments::blocks(partial, evidence, costs.meter)?;
    let mut blocks = BTreeMap::<_, Vec<_>>::new();
    for &laid in partial.iter().filter(|laid| bounds.contains(laid.spot)) {
        blocks.entry(segments.of(laid.piece)).or_default().push(laid);
    }
    let mut blocks: Vec<_> = blocks.into_values().collect();
    blocks.sort_by_key(|block| std::cmp::Reverse(block.len()));
    Ok(blocks)
}
