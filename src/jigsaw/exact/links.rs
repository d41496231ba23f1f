//! Assembles a jigsaw in which every edge has one possible partner, without a search.

use super::labels::{Label, Labels};
use super::pace;
use super::sides::Sides;
use crate::jigsaw::border::Border;
use crate::jigsaw::layout::Layout;
use crate::jigsaw::piece::Placement;
use crate::jigsaw::puzzle::Puzzle;
use crate::meter::Meter;
use crate::{Size, Stop};

/// One side of one piece: four times the piece, plus the side.
type End = u32;

/// The partner of a flat edge.
const RIM: End = End::MAX;

/// The solution of a puzzle that has passed the census, if its shapes are unique and it has one.
///
/// Each cell follows from the one above it. A row's look-ups therefore do not wait for each other,
/// which hides the cache misses that a walk from piece to piece would take one at a time.
pub(super) fn assemble(
    puzzle: &Puzzle,
    labels: &Labels,
    meter: &mut Meter,
) -> Result<Option<Layout>, Stop> {
    if puzzle.border() != Border::Flat || !has_unique_shapes(labels, meter)? {
        return Ok(None);
    }
    meter.hold(labels.bytes() + 4 * labels.len() + 28 * labels.pieces.len())?;
    let Links { partners, corners } = Links::new(labels, meter)?;
    for corner in corners {
        if let Some(tops) = unroll(&partners, corner, puzzle.size(), meter)?
            && let Some(layout) = lay(puzzle, &tops, meter)?
        {
            meter.spend(tops.len() as u64)?;
            return Ok(Some(layout));
        }
    }
    Ok(None)
}

fn has_unique_shapes(labels: &Labels, meter: &mut Meter) -> Result<bool, Stop> {
    for label in 0..labels.len() as Label {
        pace(meter, label as usize)?;
        if labels.partners(label) != 1 && !labels.is_flat(label) {
            return Ok(false);
        }
    }
    Ok(true)
}

struct Links {
    /// The end that fits each end.
    partners: Vec<End>,
    /// The ends that can be the top of the top left piece.
    corners: Vec<End>,
}

impl Links {
    fn new(labels: &Labels, meter: &mut Meter) -> Result<Self, Stop> {
        let ends = labels.pieces.as_flattened();
        let join = |label: Label| label.min(labels.mate(label)) as usize;
        // The two ends of a join, combined so that either one gives the other.
        let mut both = vec![0; labels.len()];
        for (end, &label) in ends.iter().enumerate() {
            pace(meter, end)?;
            both[join(label)] ^= end as End;
        }
        let mut links = Self { partners: Vec::with_capacity(ends.len()), corners: Vec::new() };
        for (end, &label) in (0..).zip(ends) {
            pace(meter, end as usize)?;
            let is_flat = labels.is_flat(label);
            links.partners.push(if is_flat { RIM } else { both[join(label)] ^ end });
            if is_flat && labels.is_flat(ends[clockwise(end, 3) as usize]) {
                links.corners.push(end);
            }
        }
        Ok(links)
    }
}

/// The end that is `sides` further round the same piece.
const fn clockwise(end: End, sides: u32) -> End {
    end & !3 | end.wrapping_add(sides) & 3
}

/// The top end of the piece in each cell, if the links from `corner` make a grid of `size`.
///
/// No piece can occur twice: the links would then lead from both its cells to the rim in the same
/// number of steps, which in a rectangle only cells that a turn of the board exchanges do.
/// [`lay`] refuses those.
fn unroll(
    partners: &[End],
    corner: End,
    size: Size,
    meter: &mut Meter,
) -> Result<Option<Vec<End>>, Stop> {
    let width = size.width();
    let across = |top: End, side: u32| partners[clockwise(top, side) as usize];
    let mut tops: Vec<End> = Vec::with_capacity(size.area());
    for (index, cell) in size.cells().enumerate() {
        pace(meter, index)?;
        let top = match cell.into() {
            (0, 0) => corner,
            (_, 0) => clockwise(across(tops[index - 1], 1), 1),
            _ => across(tops[index - width], 2),
        };
        let flats = Sides::from_fn(|side| across(top, side as u32) == RIM);
        let meets_left = cell.x() == 0 || across(top, 3) == clockwise(tops[index - 1], 1);
        if flats != Sides::rim(cell, size) || !meets_left {
            return Ok(None);
        }
        tops.push(top);
    }
    Ok(Some(tops))
}

/// The layout with these top ends, if it uses each piece once and keeps the hints and turn rule.
fn lay(puzzle: &Puzzle, tops: &[End], meter: &mut Meter) -> Result<Option<Layout>, Stop> {
    let size = puzzle.size();
    let placement = |cell, top: End| Placement::new(cell, top as usize / 4, (4 - top % 4) as u8);
    let is_kept =
        |&hint: &Placement| hint == placement(hint.cell(), tops[size.index_of(hint.cell())]);
    let is_upright = || tops.iter().all(|top| top % 4 == 0);
    if !puzzle.hints().iter().all(is_kept) || !(puzzle.allows_turns() || is_upright()) {
        return Ok(None);
    }
    let mut layout = Layout::new(puzzle);
    for (index, cell) in size.cells().enumerate() {
        pace(meter, index)?;
        layout.lay(placement(cell, tops[index]));
    }
    let is_whole = layout.unplaced().next().is_none();
    Ok(is_whole.then_some(layout))
}
