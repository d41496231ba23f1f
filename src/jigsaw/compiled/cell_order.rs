//! The orders in which a search can fill the cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::buckets::Buckets;
use super::early_exit::ITEM_STEPS;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Frame, Orientation, Orientations};
use crate::{Cell, Size, Stop};

/// A way through a frame, described from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// A growing square, then row by row. Nearly every cell has two neighbours laid, so a wrong
    /// piece is found out at once, which large jigsaws need.
    Square,
    /// Row by row, but the first `head` and the last `tail` rows column by column, which keeps the
    /// frontier short there and meets the far rim early.
    Rows { head: usize, tail: usize },
    /// Row by row down to a square, which then shrinks by a row and a column at a time. Few of the
    /// last cells have three neighbours laid, which suits puzzles that are hard only at the end.
    Peel,
    /// The rim, and then the middle in this pattern. It suits a rim that is harder than the middle.
    RimThen(&'static Self),
}

impl Pattern {
    /// Cells are filled stage by stage, and within a stage in reading order. The stages of a
    /// `width` by `height` frame are below `3 * (width + height) + 4`.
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

/// A pattern, from any corner and in either direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellOrder {
    pub(crate) pattern: Pattern,
    /// How to lay the board so that the pattern starts at its top left.
    pub(crate) view: Orientation,
}

impl CellOrder {
    /// The two views in which the corner `start` is at the top left: with the rows of the frame
    /// as rows, and as columns.
    pub(crate) fn views(start: Cell, size: Size) -> [Orientation; 2] {
        [0, 1].map(|parity| {
            let mut views = Orientations::ALL.iter().filter(|view| view.turns() % 2 == parity);
            views.find(|view| view.cell(start, size) == Cell::new(0, 0)).unwrap_or_default()
        })
    }

    /// The index in reading order of each cell of `frame`, once.
    pub(crate) fn cells(self, frame: &Frame, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let (size, viewed) = (frame.size(), self.view.size(frame.size()));
        // A step along a row of the view is a fixed step in reading order.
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
        let places =
            Buckets::new(&staged, stages, |&(stage, cell)| (stage as usize, cell), meter)?.items;
        if frame.is_rectangle() {
            Ok(places)
        } else {
            most_constrained_first(frame, &places, meter)
        }
    }

    /// Puts some `cells` of a frame of `size` in this order.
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

/// The cells of a shaped `frame`, always going on to one with the most neighbours before it, and of
/// those to the first of `places`. A pattern alone would start afresh wherever it enters the shape.
fn most_constrained_first(
    frame: &Frame,
    places: &[u32],
    meter: &mut Meter,
) -> Result<Vec<u32>, Stop> {
    const DONE: u8 = u8::MAX;
    let size = frame.size();
    let (mut ranks, mut neighbours) = (vec![0; size.area()], vec![0; size.area()]);
    for (rank, &place) in (0_u32..).zip(places) {
        meter.poll(ITEM_STEPS)?;
        ranks[place as usize] = rank;
    }
    let (mut cells, mut queue) = (Vec::with_capacity(frame.area()), BinaryHeap::new());
    for &start in places {
        meter.poll(ITEM_STEPS)?;
        if frame.contains(size.cell_at(start as usize)) {
            queue.push((0, Reverse(ranks[start as usize])));
        }
        while let Some((_, Reverse(rank))) = queue.pop() {
            meter.poll(ITEM_STEPS)?;
            let cell = places[rank as usize] as usize;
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
            for (pattern, view) in
                patterns.into_iter().zip(CellOrder::views(corner, size).repeat(2))
            {
                let (order, meter) =
                    (CellOrder { pattern, view }, &mut Meter::start(&Limits::new()));
                let listed = order.cells(&Frame::rectangle(size), meter).unwrap();
                let mut sorted: Vec<_> = size.cells().collect();
                order.sort(&mut sorted, size);
                assert_eq!(sorted[0], corner);
                assert!(listed.iter().map(|&cell| size.cell_at(cell as usize)).eq(sorted));
            }
        }
    }
}
