//! What a beam may lay, and how a state counts what it has left.

use crate::Cell;
use crate::jigsaw::compiled::Compiled;
use crate::jigsaw::model::{Border, BySides, Layout, Puzzle, Sides};
use crate::jigsaw::optimise::patch::Patch;

/// A count in some bits of one word of a state's row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counter {
    word: u16,
    mask: u16,
}

impl Counter {
    #[inline]
    pub(super) fn has_any(self, row: &[u16]) -> bool {
        row[usize::from(self.word)] & self.mask != 0
    }

    #[inline]
    pub(super) fn take_one(self, row: &mut [u16]) {
        row[usize::from(self.word)] -= self.mask & self.mask.wrapping_neg();
    }
}

/// Under [`Border::Rim`] a piece that suits the rim may also lie inside, but only so many of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reserve {
    class: Sides,
    pub(super) spare: Counter,
}

#[derive(Debug)]
pub(super) struct Remaining {
    /// The pieces of each type in the patch, and the counter of those that are left.
    pub(super) types: Vec<(Vec<usize>, Counter)>,
    /// The cells that are still to stay empty, by their class.
    pub(super) holes: BySides<Option<Counter>>,
    pub(super) reserves: Vec<Reserve>,
}

impl Remaining {
    /// Appends its counters to `row`. As many cells of `patch` stay empty as are empty now.
    pub(super) fn new(
        compiled: &Compiled,
        layout: &Layout,
        patch: &Patch,
        row: &mut Vec<u16>,
    ) -> Self {
        let (puzzle, mut pieces) = (layout.puzzle(), patch.pieces.clone());
        let mut packer = Packer { row, free_bits: 0 };
        pieces.sort_by_key(|&piece| compiled.type_of(piece));
        let types = pieces.chunk_by(|&a, &b| compiled.type_of(a) == compiled.type_of(b));
        let types = types.map(|copies| (copies.to_vec(), packer.add(copies.len()))).collect();

        let (filled, empty): (Vec<_>, Vec<_>) =
            patch.cells.iter().partition(|&&cell| layout.get(cell).is_some());
        if patch.holes_roam {
            let holes = [Some(packer.add(empty.len())); 16];
            return Self { types, holes, reserves: Vec::new() };
        }
        let class = |&cell: &Cell| puzzle.flats_of_cell(cell).class(puzzle.orientations());
        let holes =
            Sides::histogram(empty.iter().map(class)).map(|n| (n > 0).then(|| packer.add(n)));

        let mut reserves = Vec::new();
        if puzzle.border() == Border::Rim {
            let cells = Sides::histogram(filled.iter().map(class));
            let pieces = Sides::histogram(pieces.iter().map(|&piece| puzzle.flats_of_piece(piece)));
            for class in
                Sides::every_set().filter(|class| class.len() > 0 && cells[class.index()] > 0)
            {
                let suiting = |counts: BySides<usize>| -> usize {
                    let suits = |&flats: &Sides| puzzle.orientation_to_suit(flats, class).is_some();
                    Sides::every_set().filter(suits).map(|flats| counts[flats.index()]).sum()
                };
                let spare = packer.add(suiting(pieces).saturating_sub(suiting(cells)));
                reserves.push(Reserve { class, spare });
            }
        }
        Self { types, holes, reserves }
    }

    /// A bit for each reserve that a piece draws on by lying in a cell.
    pub(super) fn draws(&self, puzzle: &Puzzle, piece: Sides, cell: Sides) -> u16 {
        let suits = |flats: Sides, class| puzzle.orientation_to_suit(flats, class).is_some();
        let is_wasted = |class| suits(piece, class) && !suits(cell, class);
        (0..).zip(&self.reserves).map(|(bit, r)| u16::from(is_wasted(r.class)) << bit).sum()
    }

    #[cold]
    pub(super) fn can_draw(&self, draws: u16, row: &[u16]) -> bool {
        self.drawn(draws).all(|spare| spare.has_any(row))
    }

    #[cold]
    pub(super) fn draw(&self, draws: u16, row: &mut [u16]) {
        self.drawn(draws).for_each(|spare| spare.take_one(row));
    }

    fn drawn(&self, draws: u16) -> impl Iterator<Item = Counter> {
        let reserves = (0..).zip(&self.reserves);
        reserves.filter(move |(bit, _)| draws >> bit & 1 == 1).map(|(_, reserve)| reserve.spare)
    }
}

/// Gives each counter as few bits as it needs: one for a piece without copies.
struct Packer<'a> {
    row: &'a mut Vec<u16>,
    free_bits: u32,
}

impl Packer<'_> {
    fn add(&mut self, count: usize) -> Counter {
        let bits = count.max(1).ilog2() + 1;
        if bits > self.free_bits {
            self.row.push(0);
            self.free_bits = u16::BITS;
        }
        self.free_bits -= bits;
        let word = self.row.len() - 1;
        self.row[word] |= (count << self.free_bits) as u16;
        Counter { word: word as u16, mask: (((1_u32 << bits) - 1) << self.free_bits) as u16 }
    }
}
