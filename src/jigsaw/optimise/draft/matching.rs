//! Shares pieces out among cells by their flat sides, so that as many as possible are laid.

use crate::jigsaw::model::Puzzle;
use crate::jigsaw::optimise::flats::Flats;

/// A count for each set of [`Flats`].
type Counts = [usize; Flats::COUNT];

/// For each sort of cell, how many pieces of each sort it gets: a maximum matching.
///
/// The cells with the most neighbours are served first, so that holes cost the fewest joins.
pub(super) fn share_out(puzzle: &Puzzle, cells: Counts, pieces: Counts) -> [Counts; Flats::COUNT] {
    let mut matching = Matching { puzzle, pieces, shares: Default::default() };
    let mut sorts: Vec<_> = Flats::all().collect();
    sorts.sort_by_key(|sort| sort.len());
    for sort in sorts {
        let mut wanted = cells[sort.index()];
        while let found @ 1.. = matching.augment(sort, wanted, &mut [false; Flats::COUNT]) {
            wanted -= found;
        }
    }
    matching.shares
}

struct Matching<'a> {
    puzzle: &'a Puzzle,
    /// Those that are still free.
    pieces: Counts,
    shares: [Counts; Flats::COUNT],
}

impl Matching<'_> {
    /// Finds up to `wanted` pieces for the cells of sort `cell`: free ones, or else those of other
    /// cells that can find others in turn.
    fn augment(&mut self, cell: Flats, wanted: usize, seen: &mut [bool; Flats::COUNT]) -> usize {
        if wanted == 0 || std::mem::replace(&mut seen[cell.index()], true) {
            return 0;
        }
        let puzzle = self.puzzle;
        let suiting = Flats::all().filter(|piece| piece.turn_to_suit(puzzle, cell).is_some());
        let suiting = suiting.map(Flats::index);
        if let Some(piece) = suiting.clone().find(|&piece| self.pieces[piece] > 0) {
            let found = wanted.min(self.pieces[piece]);
            self.pieces[piece] -= found;
            self.shares[cell.index()][piece] += found;
            return found;
        }
        for (piece, holder) in suiting.flat_map(|piece| Flats::all().map(move |h| (piece, h))) {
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
