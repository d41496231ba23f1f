//! The orders in which a search can fill the cells.

use crate::{Cell, Size};

/// A way through a frame, described from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    /// A growing square, then row by row. Nearly every cell has two neighbours laid, so a wrong
    /// piece is found out at once, which large jigsaws need.
    Square,
    /// Row by row, but the last `tail` rows column by column, so as to meet the far rim early.
    Rows { tail: usize },
    /// Row by row down to a square, which then shrinks by a row and a column at a time. Few of the
    /// last cells have three neighbours laid, which suits puzzles that are hard only at the end.
    Peel,
    /// The rim, and then the middle row by row. It suits a rim that is harder than the middle.
    RimThenRows,
    /// The rim, and then the middle as in [`Peel`](Self::Peel).
    RimThenPeel,
}

/// A pattern, mirrored to start from any corner in either direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Order {
    pattern: Pattern,
    start: Cell,
    /// Whether the pattern's rows are the frame's columns.
    transposed: bool,
}

type Points = Box<dyn Iterator<Item = (usize, usize)>>;

impl Order {
    /// `pattern` from the corner `start`, with its rows along the short side.
    pub(super) const fn new(pattern: Pattern, start: Cell, size: Size) -> Self {
        Self { pattern, start, transposed: size.width() > size.height() }
    }

    /// Every order from the corner `start` that is worth weighing.
    pub(super) fn all(start: Cell, size: Size) -> impl Iterator<Item = Self> {
        [false, true].into_iter().flat_map(move |transposed| {
            let rows = if transposed { size.width() } else { size.height() };
            let tails = [0, 2, 3, 4, 5, 6].into_iter().filter(move |&tail| tail + 1 < rows.max(2));
            let patterns = tails.map(|tail| Pattern::Rows { tail });
            patterns
                .chain([Pattern::Square, Pattern::Peel, Pattern::RimThenRows, Pattern::RimThenPeel])
                .map(move |pattern| Self { pattern, start, transposed })
        })
    }

    /// Each cell of the frame once.
    pub(super) fn cells(self, size: Size) -> impl Iterator<Item = Cell> {
        let swap = move |(a, b)| if self.transposed { (b, a) } else { (a, b) };
        let (width, height) = swap((size.width(), size.height()));
        let points: Points = match self.pattern {
            Pattern::Square => Box::new(square(width, height)),
            Pattern::Rows { tail } => Box::new(rows(width, height, tail)),
            Pattern::Peel => Box::new(peel(width, height)),
            Pattern::RimThenRows => Box::new(rim_then(width, height, |w, h| rows(w, h, 0))),
            Pattern::RimThenPeel => Box::new(rim_then(width, height, peel)),
        };
        points
            .map(swap)
            .map(move |(x, y)| Cell::new(x.abs_diff(self.start.x()), y.abs_diff(self.start.y())))
    }
}

fn row(xs: impl Iterator<Item = usize>, y: usize) -> impl Iterator<Item = (usize, usize)> {
    xs.map(move |x| (x, y))
}

fn column(x: usize, ys: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, usize)> {
    ys.map(move |y| (x, y))
}

fn square(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..width.max(height)).flat_map(move |shell| {
        let down = if shell < width { shell.min(height) } else { 0 };
        let across = if shell < height { width.min(shell + 1) } else { 0 };
        column(shell, 0..down).chain(row(0..across, shell))
    })
}

fn rows(width: usize, height: usize, tail: usize) -> impl Iterator<Item = (usize, usize)> {
    let head = height - tail;
    let by_rows = (0..head).flat_map(move |y| row(0..width, y));
    by_rows.chain((0..width).flat_map(move |x| column(x, head..height)))
}

fn peel(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    let head = height.saturating_sub(width);
    let shell = move |(x, y)| row(x..width, y).chain(column(x, y + 1..height));
    rows(width, head, 0).chain((0..width).zip(head..height).flat_map(shell))
}

fn rim_then<I: Iterator<Item = (usize, usize)>>(
    width: usize,
    height: usize,
    middle: fn(usize, usize) -> I,
) -> impl Iterator<Item = (usize, usize)> {
    let middle = middle(width.saturating_sub(2), height.saturating_sub(2));
    let (right, bottom) = (width - 1, height - 1);
    let way_back = row((0..right).rev(), bottom).chain(column(0, (1..bottom).rev()));
    row(0..width, 0)
        .chain(column(right, 1..height))
        .chain(way_back.filter(move |_| right > 0 && bottom > 0))
        .chain(middle.map(|(x, y)| (x + 1, y + 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_visits_each_cell_once() {
        for corner in Size::new(9, 9).cells() {
            let size = Size::new(corner.x() + 1, corner.y() + 1);
            for order in Order::all(corner, size).chain(Order::all(Cell::new(0, 0), size)) {
                let mut cells: Vec<_> = order.cells(size).collect();
                assert_eq!(cells[0], order.start);
                cells.sort();
                assert!(cells.into_iter().eq(size.cells()), "{order:?} on {size}");
            }
        }
    }
}
