//! Parts of a layout that are lifted to be laid again.

use foldhash::HashSet;

use super::order::Order;
use crate::Cell;
use crate::jigsaw::model::{Layout, Piece, Placement, Side};

/// Cells without hints, in the order in which to fill them, and the pieces to choose from.
#[derive(Debug)]
pub(super) struct Patch {
    cells: Vec<Cell>,
    members: HashSet<Cell>,
    pieces: Vec<usize>,
    /// Whether a hole may move between the corners, the sides and the inside. That can strand a
    /// beam with no piece that suits a cell, so it is tried last.
    pub(super) holes_roam: bool,
}

impl Patch {
    /// The most cells, and the most pieces. A beam numbers turned pieces with 16 bits.
    pub(super) const MAX_LEN: usize = 16_000;

    /// Everything but the hints, unless that is too much.
    pub(super) fn whole(layout: &Layout, order: Order) -> Option<Self> {
        let puzzle = layout.puzzle();
        let len = puzzle.size().area().max(puzzle.pieces().len()) - puzzle.hints().len();
        (len <= Self::MAX_LEN)
            .then(|| Self::new(layout, puzzle.size().cells(), layout.unplaced(), order))
    }

    /// The cells within `reach` of each of `centres`, with the pieces in them and `spares`.
    pub(super) fn around(
        layout: &Layout,
        centres: &[Cell],
        reach: usize,
        spares: &[usize],
        order: Order,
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
        order: Order,
    ) -> Self {
        let mut members = HashSet::default();
        let is_free = |&cell: &Cell| !layout.puzzle().is_hinted(cell) && members.insert(cell);
        let mut cells: Vec<_> = cells.filter(is_free).collect();
        order.sort(&mut cells, layout.size());
        let lifted = cells.iter().filter_map(|&cell| layout.get(cell)).map(Placement::piece);
        let pieces = lifted.chain(spares).collect();
        Self { cells, members, pieces, holes_roam: false }
    }

    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub(super) fn pieces(&self) -> &[usize] {
        &self.pieces
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.members.contains(&cell)
    }

    /// Each side of a cell that has a piece from outside the patch beyond it, and that piece.
    pub(super) fn surroundings(
        &self,
        layout: &Layout,
    ) -> impl Iterator<Item = (Cell, Side, Piece)> {
        let outside = self.sides(layout).filter(|&(_, _, other)| !self.contains(other));
        outside.filter_map(|(cell, side, other)| Some((cell, side, layout.piece_at(other)?)))
    }

    /// How many joins the patch could match, inside and with its surroundings.
    pub(super) fn joins(&self, layout: &Layout) -> usize {
        self.join_sides(layout).count()
    }

    /// How many of those `layout` does not match.
    pub(super) fn lost(&self, layout: &Layout) -> usize {
        let edge = |cell, side| layout.piece_at(cell).map(|piece| piece.edge(side));
        let is_lost = |&(cell, side, other): &(Cell, Side, Cell)| {
            edge(cell, side).zip(edge(other, side.opposite())).is_none_or(|(a, b)| !a.fits(b))
        };
        self.join_sides(layout).filter(is_lost).count()
    }

    /// Replaces what lies in the patch.
    pub(super) fn relay(&self, layout: &mut Layout, placements: &[Placement]) {
        for &cell in &self.cells {
            if let Some(old) = layout.get(cell) {
                layout.lift(old);
            }
        }
        placements.iter().for_each(|&new| layout.lay(new));
    }

    fn join_sides(&self, layout: &Layout) -> impl Iterator<Item = (Cell, Side, Cell)> {
        self.sides(layout).filter(|&(cell, _, other)| {
            if self.contains(other) { cell < other } else { layout.get(other).is_some() }
        })
    }

    fn sides(&self, layout: &Layout) -> impl Iterator<Item = (Cell, Side, Cell)> {
        let size = layout.size();
        self.cells.iter().flat_map(move |&cell| {
            Side::ALL
                .into_iter()
                .filter_map(move |side| Some((cell, side, side.neighbour(cell, size)?)))
        })
    }
}
