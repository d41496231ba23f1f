//! A patch: a set of cells whose pieces are removed and placed again by a beam search.

use foldhash::HashSet;

use crate::jigsaw::compiled::{CellOrder, Pattern};
use crate::jigsaw::model::{Layout, Orientations, Placement, Side};
use crate::{Cell, Size};

/// The cell orders that a beam search should try in a frame of `size`.
pub(super) fn beam_orders(size: Size) -> Vec<CellOrder> {
    let side = size.width().min(size.height());
    // Cells are filled row by row, except that a band of rows at the top and one at the bottom are
    // filled column by column, so that a bad choice leads to a mismatch within a few steps. That
    // matters most at the start, where the beam is narrow, and at the end, where few pieces are
    // left.
    let rows = Pattern::Rows { head: side / 5, tail: (side + 1) / 3 };
    let from_each_corner =
        |pattern| Orientations::ALL.iter().map(move |view| CellOrder { pattern, view });
    let has_short_rows = |CellOrder { view, .. }: &CellOrder| {
        2 * view.size(size).width() <= 3 * view.size(size).height()
    };
    let mut orders: Vec<_> = from_each_corner(rows).filter(has_short_rows).collect();
    orders.extend(from_each_corner(Pattern::Square).step_by(2));
    // Make the first two cell orders one of `Pattern::Rows` and one of `Pattern::Square`, in case
    // there is time to try only two.
    let last = orders.len() - 1;
    orders.swap(1, last);
    orders
}

/// A subproblem for a beam search: the cells to refill, in fill order, and the pieces available for
/// them. Cells fixed by hints are never included.
#[derive(Debug)]
pub(super) struct Patch {
    pub(super) cells: Vec<Cell>,
    members: HashSet<Cell>,
    pub(super) pieces: Vec<usize>,
    /// Whether an empty cell may move between corner, border and interior positions. Allowing that
    /// can leave a beam with no piece that suits a cell, so it is tried last.
    pub(super) holes_may_move: bool,
}

impl Patch {
    /// The most cells or pieces for which one beam search may fill the whole frame. A beam numbers
    /// the four rotations of every piece in 16 bits, so this is just under 2^16 / 4. Two-sided
    /// pieces count twice.
    const MAX_LEN: usize = 16_000;

    /// The patch of all cells and pieces except the hints, or `None` if it would exceed
    /// [`Self::MAX_LEN`].
    pub(super) fn whole(layout: &Layout, order: CellOrder) -> Option<Self> {
        let puzzle = layout.puzzle();
        let len = puzzle.frame().area().max(puzzle.pieces().len()) - puzzle.hints().len();
        (len << u8::from(puzzle.is_two_sided()) <= Self::MAX_LEN)
            .then(|| Self::new(layout, puzzle.frame().cells(), layout.unplaced(), order))
    }

    /// The patch of those of `cells` that are in the frame and hold no hint. Its pieces are those
    /// now in these cells, plus the unplaced pieces `spares`.
    pub(super) fn new(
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
        Self { cells, members, pieces, holes_may_move: false }
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.members.contains(&cell)
    }

    /// The piece next to `cell` on `side`, if there is one and it lies outside the patch.
    pub(super) fn outside(&self, layout: &Layout, cell: Cell, side: Side) -> Option<Placement> {
        layout.beside(cell, side).filter(|other| !self.contains(other.cell()))
    }

    /// The number of joins that refilling the patch can match: those between two of its cells, and
    /// those with the surrounding pieces.
    pub(super) fn joins(&self, layout: &Layout) -> usize {
        self.join_sides(layout).count()
    }

    /// The number of joins, within the patch or with the surrounding pieces, that `layout` leaves
    /// unmatched.
    pub(super) fn lost(&self, layout: &Layout) -> usize {
        let is_lost = |&(cell, side): &(Cell, Side)| {
            let pair = layout.get(cell).zip(layout.beside(cell, side));
            pair.is_none_or(|(first, second)| !layout.puzzle().fit(first, side, second))
        };
        self.join_sides(layout).filter(is_lost).count()
    }

    /// Removes the pieces in the patch's cells from `layout`, and adds `placements` instead.
    pub(super) fn replace(&self, layout: &mut Layout, placements: &[Placement]) {
        for &cell in &self.cells {
            if let Some(old) = layout.get(cell) {
                layout.lift(old);
            }
        }
        placements.iter().for_each(|&new| layout.lay(new));
    }

    /// Each cell of the patch, paired with each of its four sides.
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
