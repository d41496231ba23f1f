//! The orders in which a search can fill the cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::buckets::Buckets;
use super::early_exit::ITEM_STEPS;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Frame, Orientation, Orientations};
use crate::{Cell, Size, Stop};

/// An order in which to fill the cells of a frame, described as starting at the top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// Fills a square that grows from the top left corner, then the rest of the frame. Nearly every
    /// cell has two filled neighbours when it is reached, so a wrong piece is detected at once.
    /// Large jigsaws need that early pruning.
    Square,
    /// Fills row by row, except that the first `head` rows and the last `tail` rows are each filled
    /// column by column. In those two bands few placed pieces then face empty cells, and the search
    /// reaches the bottom border early.
    Rows { head: usize, tail: usize },
    /// Fills row by row until the empty area is a square, then fills that square's top row and left
    /// column alternately. Few of the last cells have three filled neighbours, which suits puzzles
    /// whose search is hard only near the end.
    Peel,
    /// Fills the border cells, and then the interior in the given pattern. This suits puzzles whose
    /// border is harder than their interior.
    RimThen(&'static Self),
}

impl Pattern {
    /// The stage at which this pattern fills the cell at `x`, `y`. Cells are filled by increasing
    /// stage, and in reading order within a stage. Every stage is below `3 * (width + height) + 4`.
    fn stage(self, x: usize, y: usize, width: usize, height: usize) -> usize {
        match self {
            Self::Square => 2 * x.max(y) + usize::from(y >= x),
            Self::Rows { head, .. } if y < head => x,
            Self::Rows { tail, .. } if y + tail < height => width,
            Self::Rows { .. } => width + 1 + x,
            Self::Peel => (y.checked_sub(height.saturating_sub(width)))
                .map_or(0, |y| 1 + 2 * x.min(y) + usize::from(y > x)),
            Self::RimThen(_) if y == 0 || x + 1 == width => 0,
            Self::RimThen(_) if y + 1 == height => width - x,
            Self::RimThen(_) if x == 0 => width + height - y,
            Self::RimThen(middle) => {
                width + height + middle.stage(x - 1, y - 1, width - 2, height - 2)
            }
        }
    }
}

/// An order in which to fill a frame: a [`Pattern`], rotated or reflected to start at any corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellOrder {
    pub(crate) pattern: Pattern,
    /// The rotation or reflection of the board that brings the starting corner to the top left.
    pub(crate) view: Orientation,
}

impl CellOrder {
    /// The two orientations of a board of `size` that bring the corner `start` to the top left. The
    /// first keeps rows as rows, and the second transposes them into columns.
    pub(crate) fn views(start: Cell, size: Size) -> [Orientation; 2] {
        [0, 1].map(|parity| {
            let mut views = Orientations::ALL.iter().filter(|view| view.turns() % 2 == parity);
            views.find(|view| view.cell(start, size) == Cell::new(0, 0)).unwrap_or_default()
        })
    }

    /// The cells of `frame` in this order, each given by its row-major index.
    pub(crate) fn cells(self, frame: &Frame, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let size = frame.size();
        let viewed = self.view.size(frame.size());
        // One step along a row of the rotated board changes the row-major index by a constant,
        // `across`, so the inner loop needs no coordinate transform.
        let index = |x, y| size.index_of(self.view.inverse().cell(Cell::new(x, y), viewed)) as u32;
        let across = index(usize::from(viewed.width() > 1), 0).wrapping_sub(index(0, 0));
        let mut staged = Vec::with_capacity(size.area());
        for y in 0..viewed.height() {
            let mut cell = index(0, y);
            for x in 0..viewed.width() {
                meter.poll(ITEM_STEPS)?;
                staged.push((self.stage(Cell::new(x, y), viewed) as u32, cell));
                cell = cell.wrapping_add(across);
            }
        }
        let stages = 3 * (size.width() + size.height()) + 4;
        let sorted = Buckets::new(&staged, stages, |&(stage, cell)| (stage as usize, cell), meter)?;
        let cells = sorted.items;
        if frame.is_rectangle() { Ok(cells) } else { most_constrained_first(frame, &cells, meter) }
    }

    /// Sorts `cells`, any subset of a frame of `size`, into this order.
    pub(crate) fn sort(self, cells: &mut [Cell], size: Size) {
        cells.sort_by_cached_key(|&cell| {
            let seen = self.view.cell(cell, size);
            (self.stage(seen, self.view.size(size)), seen)
        });
    }

    #[inline]
    fn stage(self, seen: Cell, viewed: Size) -> usize {
        self.pattern.stage(seen.x(), seen.y(), viewed.width(), viewed.height())
    }
}

/// Orders the cells of a non-rectangular `frame` by maximum cardinality search: the next cell is
/// the one with the most neighbours already listed. Ties go to the earliest cell in
/// `pattern_order`, a fill order designed for a full rectangle. Used alone, `pattern_order` would
/// jump across the frame's gaps to cells with no filled neighbour.
fn most_constrained_first(
    frame: &Frame,
    pattern_order: &[u32],
    meter: &mut Meter,
) -> Result<Vec<u32>, Stop> {
    const DONE: u8 = u8::MAX;
    let size = frame.size();
    let mut ranks = vec![0; size.area()];
    let mut neighbours = vec![0; size.area()];
    for (rank, &place) in (0_u32..).zip(pattern_order) {
        meter.poll(ITEM_STEPS)?;
        ranks[place as usize] = rank;
    }
    let mut cells = Vec::with_capacity(frame.area());
    let mut queue = BinaryHeap::new();
    for &start in pattern_order {
        meter.poll(ITEM_STEPS)?;
        if frame.contains(size.cell_at(start as usize)) {
            queue.push((0, Reverse(ranks[start as usize])));
        }
        while let Some((_, Reverse(rank))) = queue.pop() {
            meter.poll(ITEM_STEPS)?;
            let cell = pattern_order[rank as usize] as usize;
            if std::mem::replace(&mut neighbours[cell], DONE) == DONE {
                continue;
            }
            cells.push(cell as u32);
            for side in frame.rim(size.cell_at(cell)).complement().iter() {
                let next = frame.neighbour_index(cell, side);
                if neighbours[next] != DONE {
                    neighbours[next] += 1;
                    queue.push((neighbours[next], Reverse(ranks[next])));
                }
            }
        }
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn listing_the_cells_agrees_with_sorting_them() {
        let rows = Pattern::Rows { head: 1, tail: 2 };
        let patterns = [Pattern::Square, rows, Pattern::Peel, Pattern::RimThen(&Pattern::Peel)];
        for corner in Size::new(7, 7).cells() {
            let size = Size::new(corner.x() + 1, corner.y() + 1);
            let views = CellOrder::views(corner, size).repeat(2);
            for (pattern, view) in patterns.into_iter().zip(views) {
                let order = CellOrder { pattern, view };
                let meter = &mut Meter::start(&Limits::new());
                let listed = order.cells(&Frame::rectangle(size), meter).unwrap();
                let mut sorted: Vec<_> = size.cells().collect();
                order.sort(&mut sorted, size);
                assert_eq!(sorted[0], corner);
                assert!(listed.iter().map(|&cell| size.cell_at(cell as usize)).eq(sorted));
            }
        }
    }
}
