//! Shares pieces out among cells by their flat sides, so that as many as possible are laid.

use crate::jigsaw::model::{BySides, Puzzle, Sides};

/// For each sort of cell, how many pieces of each sort it gets: a maximum matching, by
/// augmenting paths.
///
/// The cells with the most neighbours are served first, so that holes cost the fewest joins.
pub(super) fn share_out(
    puzzle: &Puzzle,
    cells: BySides<usize>,
    pieces: BySides<usize>,
) -> BySides<BySides<usize>> {
    let mut matching = Matching { puzzle, pieces, shares: Default::default() };
    let mut sorts: Vec<_> = Sides::every_set().collect();
    sorts.sort_by_key(|sort| sort.len());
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
    /// Those that are still free.
    pieces: BySides<usize>,
    shares: BySides<BySides<usize>>,
}

impl Matching<'_> {
    /// Finds up to `wanted` pieces for the cells of sort `cell`: free ones, or else those of other
    /// cells that can find others in turn.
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
