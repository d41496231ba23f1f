//! How many joins no layout can beat, by counting alone.

use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{Compiled, ITEM_STEPS};
use crate::jigsaw::model::{Border, Layout, Sides};

/// A bound for every layout with as many pieces as `layout`, which has all that can be laid.
pub(super) fn upper_bound(
    Compiled { puzzle, ids, .. }: &Compiled,
    layout: &Layout,
    meter: &mut Meter,
) -> Result<usize, Stop> {
    let (frame, is_flat_rule) = (puzzle.frame(), puzzle.border() == Border::Flat);
    let paired =
        |id| if is_flat_rule && ids.is_flat(id) { 0 } else { ids.count(id) - ids.surplus(id) };
    // Under the flat rule a hole can move only to a cell with as many neighbours; otherwise it can
    // move to one with fewest.
    let rims = Sides::every_set().filter(|rim| frame.cells_by_rim()[rim.index()] > 0);
    let widest_rim = rims.max_by_key(|rim| rim.len()).unwrap_or_default();
    let mut lost_to_a_hole = 0;
    for hole in layout.empty_cells() {
        meter.poll(ITEM_STEPS)?;
        let rim = if is_flat_rule { frame.rim(hole) } else { widest_rim };
        lost_to_a_hole = lost_to_a_hole.max(4 - rim.len());
    }
    Ok((ids.sum(paired, meter)? / 2).min(frame.joins() - lost_to_a_hole))
}
