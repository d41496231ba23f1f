//! Orders in which a beam can fill a frame.

use crate::{Cell, Size};

/// A route, started from one of the corners and in one of the two directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Order {
    route: Route,
    /// A bit each to mirror columns, to mirror rows and to swap the two.
    symmetry: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Route {
    /// Row by row, but the first and last rows column by column. A short frontier shows a beam
    /// soon what its choices lead to: at first it is narrow, and at last pieces are scarce.
    Rows,
    /// A square that grows from a corner, where nearly every piece must fit two others.
    Square,
}

impl Order {
    /// The orders worth trying in a frame of `size`.
    pub(super) fn all(size: Size) -> Vec<Self> {
        let has_short_rows = |order: &Self| {
            let size = order.frame(size);
            2 * size.width() <= 3 * size.height()
        };
        let from_each_corner = |route| (0..8).map(move |symmetry| Self { route, symmetry });
        let mut orders: Vec<_> = from_each_corner(Route::Rows).filter(has_short_rows).collect();
        // Where there is time for only two, they are one of each route.
        orders.extend(from_each_corner(Route::Square).take(4));
        let last = orders.len() - 1;
        orders.swap(1, last);
        orders
    }

    pub(super) fn sort(self, cells: &mut [Cell], size: Size) {
        cells.sort_by_cached_key(|&cell| self.key(cell, size));
    }

    fn frame(self, size: Size) -> Size {
        if self.symmetry & 4 == 0 { size } else { Size::new(size.height(), size.width()) }
    }

    fn key(self, cell: Cell, size: Size) -> [usize; 3] {
        let x = if self.symmetry & 1 == 0 { cell.x() } else { size.width() - 1 - cell.x() };
        let y = if self.symmetry & 2 == 0 { cell.y() } else { size.height() - 1 - cell.y() };
        let (x, y) = if self.symmetry & 4 == 0 { (x, y) } else { (y, x) };
        let size = self.frame(size);
        let side = size.width().min(size.height());
        let (head, tail) = (side / 5, (side + 1) / 3);
        match self.route {
            Route::Rows if y < head => [0, x, y],
            Route::Rows if y + tail < size.height() => [1, y, x],
            Route::Rows => [2, x, y],
            Route::Square => [x.max(y), usize::from(y >= x), x.min(y)],
        }
    }
}
