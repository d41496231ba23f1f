//! Parts of a layout that are lifted to be laid again.

use foldhash::HashSet;

use crate::jigsaw::compiled::{CellOrder, Pattern};
use crate::jigsaw::model::{Layout, Orientations, Placement, Side};
use crate::{Cell, Size};

/// The orders of cells that are worth a beam's while in a frame of `size`.
pub(super) fn beam_orders(size: Size) -> Vec<CellOrder> {
    let side = size.width().min(size.height());
    // A short frontier shows a beam soon what its choices lead to, which matters at first, when it
    // is narrow, and at last, when pieces are scarce.
    let rows = Pattern::Rows { head: side / 5, tail: (side + 1) / 3 };
    let from_each_corner =
        |pattern| Orientations::ALL.iter().map(move |view| CellOrder { pattern, view });
    let has_short_rows = |CellOrder { view, .. }: &CellOrder| {
        2 * view.size(size).width() <= 3 * view.size(size).height()
    };
    let mut orders: Vec<_> = from_each_corner(rows).filter(has_short_rows).collect();
    orders.extend(from_each_corner(Pattern::Square).step_by(2));
    // Where there is time for only two, they are one of each pattern.
    let last = orders.len() - 1;
    orders.swap(1, last);
    orders
}

/// Cells without hints, in the order in which to fill them, and the pieces to choose from.
#[derive(Debug)]
pub(super) struct Patch {
    pub(super) cells: Vec<Cell>,
    members: HashSet<Cell>,
    pub(super) pieces: Vec<usize>,
    /// Whether a hole may move between the corners, the sides and the inside. That can strand a
    /// beam with no piece that suits a cell, so it is tried last.
    pub(super) holes_roam: bool,
}

impl Patch {
    /// The most cells, and the most pieces. A beam numbers their orientations with 16 bits, so
    /// two-sided pieces count twice.
    const MAX_LEN: usize = 16_000;

    /// Everything but the hints, unless that is too much.
    pub(super) fn whole(layout: &Layout, order: CellOrder) -> Option<Self> {
        let puzzle = layout.puzzle();
        let len = puzzle.frame().area().max(puzzle.pieces().len()) - puzzle.hints().len();
        (len << u8::from(puzzle.is_two_sided()) <= Self::MAX_LEN)
            .then(|| Self::new(layout, puzzle.frame().cells(), layout.unplaced(), order))
    }

    /// The cells within `reach` of each of `centres`, with the pieces in them and `spares`.
    pub(super) fn around(
        layout: &Layout,
        centres: &[Cell],
        reach: usize,
        spares: &[usize],
        order: CellOrder,
    ) -> Self {
        let size = layout.size();
        let span = |at: usize, len: usize| at.saturating_sub(reach)..len.min(at + reach + 1);
        let window = |centre: &Cell| {
            let columns = span(centre.x(), size.width());
            span(centre.y(), size.height())
                .flat_map(move |y| columns.clone().map(move |x| Cell::new(x, y)))
        };
        Self::new(layout, centres.iter().flat_map(window), spares.iter().copied(), order)
    }

    fn new(
        layout: &Layout,
        cells: impl Iterator<Item = Cell>,
        spares: impl Iterator<Item = usize>,
        order: CellOrder,
    ) -> Self {
        let mut members = HashSet::default();
        let is_free = |&cell: &Cell| {
            layout.puzzle().frame().contains(cell)
                && !layout.puzzle().is_hinted(cell)
                && members.insert(cell)
        };
        let mut cells: Vec<_> = cells.filter(is_free).collect();
        order.sort(&mut cells, layout.size());
        let lifted = cells.iter().filter_map(|&cell| layout.get(cell)).map(Placement::piece);
        let pieces = lifted.chain(spares).collect();
        Self { cells, members, pieces, holes_roam: false }
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.members.contains(&cell)
    }

    /// What lies outside the patch on `side` of `cell`.
    pub(super) fn outside(&self, layout: &Layout, cell: Cell, side: Side) -> Option<Placement> {
        layout.beside(cell, side).filter(|other| !self.contains(other.cell()))
    }

    /// How many joins the patch could match, inside and with its surroundings.
    pub(super) fn joins(&self, layout: &Layout) -> usize {
        self.join_sides(layout).count()
    }

    /// How many of those `layout` does not match.
    pub(super) fn lost(&self, layout: &Layout) -> usize {
        let is_lost = |&(cell, side): &(Cell, Side)| {
            let pair = layout.get(cell).zip(layout.beside(cell, side));
            pair.is_none_or(|(first, second)| !layout.puzzle().fit(first, side, second))
        };
        self.join_sides(layout).filter(is_lost).count()
    }

    /// Replaces what lies in the patch.
    pub(super) fn replace(&self, layout: &mut Layout, placements: &[Placement]) {
        for &cell in &self.cells {
            if let Some(old) = layout.get(cell) {
                layout.lift(old);
            }
        }
        placements.iter().for_each(|&new| layout.lay(new));
    }

    /// Each side of each cell.
    pub(super) fn sides(&self) -> impl Iterator<Item = (Cell, Side)> {
        self.cells.iter().flat_map(|&cell| Side::ALL.map(|side| (cell, side)))
    }

    fn join_sides(&self, layout: &Layout) -> impl Iterator<Item = (Cell, Side)> {
        self.sides().filter(|&(cell, side)| match side.neighbour(cell, layout.size()) {
            Some(other) if self.contains(other) => cell < other,
            _ => layout.beside(cell, side).is_some(),
        })
    }
}
