//! How many joins no layout can beat, by counting alone.

use foldhash::{HashMap, HashMapExt};

use crate::core::meter::Meter;
use crate::jigsaw::model::{Border, Edge, EdgeKind, Layout, Puzzle, Side};
use crate::{Cell, Size, Stop};

/// The joins of a full frame.
pub(super) const fn joins(size: Size) -> usize {
    2 * size.area() - size.width() - size.height()
}

/// A bound for every layout with as many pieces as `layout`, which has all that can be laid.
pub(super) fn ceiling(layout: &Layout, meter: &mut Meter) -> Result<usize, Stop> {
    let pairs = pairs_of_mates(layout.puzzle(), meter)?;
    Ok(pairs.min(joins(layout.size()) - lost_to_a_hole(layout)))
}

fn pairs_of_mates(puzzle: &Puzzle, meter: &mut Meter) -> Result<usize, Stop> {
    // A map that grew could not be cancelled meanwhile, and rounding may double this one.
    let edges = 4 * puzzle.pieces().len();
    if meter.hold(edges.saturating_mul(5 * size_of::<(Edge, i32)>() / 2)).is_err() {
        return Ok(usize::MAX);
    }
    // Edges that lack a mate so far: positive for tabs, negative for blanks.
    let mut unpaired: HashMap<Edge, i32> = HashMap::with_capacity(edges);
    let mut pairs = 0;
    for piece in puzzle.pieces() {
        meter.tick()?;
        for edge in piece.edges() {
            let balance = unpaired.entry(edge.min(edge.mate())).or_default();
            let change = match edge.kind() {
                EdgeKind::Flat if puzzle.border() == Border::Flat => 0,
                EdgeKind::Outer => 1,
                EdgeKind::Inner => -1,
                EdgeKind::Flat | EdgeKind::Colour => 1 - 2 * *balance,
            };
            pairs += usize::from(*balance * change < 0);
            *balance += change;
        }
    }
    Ok(pairs)
}

/// Under the flat rule a hole can move only to a cell with as many neighbours; otherwise it can
/// move to a corner.
fn lost_to_a_hole(layout: &Layout) -> usize {
    let size = layout.size();
    let is_bound = layout.puzzle().border() == Border::Flat;
    let neighbours = |hole| {
        let cell = if is_bound { hole } else { Cell::new(0, 0) };
        Side::ALL.into_iter().filter_map(|side| side.neighbour(cell, size)).count()
    };
    size.cells().filter(|&cell| layout.get(cell).is_none()).map(neighbours).max().unwrap_or(0)
}
