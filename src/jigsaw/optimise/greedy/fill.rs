//! Fills the empty cells of a layout with as many pieces as the border rule allows, by a maximum
//! bipartite matching on their flat sides.

use crate::Stop;
use crate::core::meter::Meter;
use crate::core::sort::SortByNumber;
use crate::jigsaw::model::{BySides, Layout, Placement, Puzzle, Sides};

/// Places as many of the unplaced pieces as the border rule allows, whether or not they fit their
/// neighbours. Returns the number of matched joins in the whole layout.
pub(crate) fn fill(layout: &mut Layout, meter: &mut Meter) -> Result<usize, Stop> {
    let puzzle = layout.puzzle().clone();
    let mut piles: BySides<Vec<u32>> = Default::default();
    for piece in layout.unplaced() {
        meter.tick()?;
        piles[puzzle.flats_of_piece(piece).index()].push(piece as u32);
    }
    let mut gaps: BySides<Vec<u32>> = Default::default();
    for cell in layout.empty_cells() {
        meter.tick()?;
        gaps[puzzle.flats_of_cell(cell).index()].push(puzzle.size().index_of(cell) as u32);
    }
    let lens = |lists: &BySides<Vec<u32>>| lists.each_ref().map(Vec::len);
    let shares = max_matching(&puzzle, lens(&gaps), lens(&piles));
    for (asked, offered) in Sides::every_set().flat_map(|a| Sides::every_set().map(move |b| (a, b)))
    {
        let Some(way) = puzzle.orientation_to_suit(offered, asked) else { continue };
        let gaps = &mut gaps[asked.index()];
        let pile = &mut piles[offered.index()];
        let count = shares[asked.index()][offered.index()];
        for (cell, piece) in gaps.drain(gaps.len() - count..).zip(pile.drain(pile.len() - count..))
        {
            meter.tick()?;
            let cell = puzzle.size().cell_at(cell as usize);
            layout.lay(Placement::oriented(cell, piece as usize, way));
        }
    }
    let mut joins = layout.joins();
    joins.try_fold(0, |matched, join| meter.tick().map(|()| matched + usize::from(join.fits())))
}

/// A maximum bipartite matching of pieces to cells, by augmenting paths. Both are grouped by their
/// set of flat sides, and the arguments give the size of each group. Entry `[c][p]` of the result
/// is the number of pieces of group `p` assigned to cells of group `c`.
///
/// The cells with the most neighbours are matched first, so that holes cost the fewest joins.
fn max_matching(
    puzzle: &Puzzle,
    cells: BySides<usize>,
    pieces: BySides<usize>,
) -> BySides<BySides<usize>> {
    let mut matching = Matching { puzzle, pieces, shares: Default::default() };
    let mut sorts: Vec<_> = Sides::every_set().collect();
    sorts.sort_by_number(|sort| sort.len() as f64);
    for sort in sorts {
        let mut wanted = cells[sort.index()];
        while let found @ 1.. = matching.augment(sort, wanted, &mut Default::default()) {
            wanted -= found;
        }
    }
    matching.shares
}

struct Matching<'a> {
    puzzle: &'a Puzzle,
    /// For each set of flat sides, the number of pieces with that set that are not yet assigned to
    /// a cell.
    pieces: BySides<usize>,
    /// The number of pieces assigned so far, indexed by the cells' flat sides and then the pieces'.
    shares: BySides<BySides<usize>>,
}

impl Matching<'_> {
    /// Finds one augmenting path that assigns up to `wanted` more pieces to the cells with flat
    /// sides `cell`, and returns how many it assigned. It prefers unassigned pieces. Otherwise it
    /// takes pieces from another group of cells, which recursively finds replacements. `seen` marks
    /// the groups already visited.
    fn augment(&mut self, cell: Sides, wanted: usize, seen: &mut BySides<bool>) -> usize {
        if wanted == 0 || std::mem::replace(&mut seen[cell.index()], true) {
            return 0;
        }
        let puzzle = self.puzzle;
        let suiting =
            Sides::every_set().filter(|&piece| puzzle.orientation_to_suit(piece, cell).is_some());
        let suiting = suiting.map(Sides::index);
        if let Some(piece) = suiting.clone().find(|&piece| self.pieces[piece] > 0) {
            let found = wanted.min(self.pieces[piece]);
            self.pieces[piece] -= found;
            self.shares[cell.index()][piece] += found;
            return found;
        }
        for (piece, holder) in suiting.flat_map(|piece| Sides::every_set().map(move |h| (piece, h)))
        {
            let found = self.augment(holder, wanted.min(self.shares[holder.index()][piece]), seen);
            if found > 0 {
                self.shares[holder.index()][piece] -= found;
                self.shares[cell.index()][piece] += found;
                return found;
            }
        }
        0
    }
}
