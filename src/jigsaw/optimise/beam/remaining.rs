//! The pieces and holes that a beam may place, and the packed counters in which each state tracks
//! how many are left.

use crate::Cell;
use crate::core::sort::SortByNumber;
use crate::jigsaw::compiled::Compiled;
use crate::jigsaw::model::{Border, BySides, Layout, Puzzle, Sides};
use crate::jigsaw::optimise::patch::Patch;

/// The position of a counter that is stored as a bit field in one of a beam state's 16-bit words.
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

/// Counts the pieces that one class of border cell (such as corners) can spare: the pieces that
/// suit those cells, minus the number needed to fill them. It is needed under [`Border::Rim`],
/// where a piece with flat sides may also lie inside the frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reserve {
    class: Sides,
    pub(super) spare: Counter,
}

#[derive(Debug)]
pub(super) struct Remaining {
    /// For each piece type in the patch, its pieces and the counter of how many are unplaced.
    pub(super) types: Vec<(Vec<usize>, Counter)>,
    /// The counter of cells that must still be left empty, for each class of cell (its flat sides,
    /// up to rotation). `None` if a class has no holes.
    pub(super) holes: BySides<Option<Counter>>,
    pub(super) reserves: Vec<Reserve>,
}

impl Remaining {
    /// Appends the initial counters of unplaced pieces and empty cells for `patch` to `row`, the
    /// words of the beam's first state. The beam will leave as many cells of the patch empty as are
    /// empty in `layout`.
    pub(super) fn new(
        compiled: &Compiled,
        layout: &Layout,
        patch: &Patch,
        row: &mut Vec<u16>,
    ) -> Self {
        let puzzle = layout.puzzle();
        let mut pieces = patch.pieces.clone();
        let mut packer = Packer { row, free_bits: 0 };
        pieces.sort_by_number(|&piece| compiled.type_of(piece) as f64);
        let types = pieces.chunk_by(|&a, &b| compiled.type_of(a) == compiled.type_of(b));
        let types = types.map(|copies| (copies.to_vec(), packer.add(copies.len()))).collect();

        let (filled, empty): (Vec<_>, Vec<_>) =
            patch.cells.iter().partition(|&&cell| layout.get(cell).is_some());
        if patch.holes_may_move {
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
            let has_rim_cells = |class: &Sides| class.len() > 0 && cells[class.index()] > 0;
            for class in Sides::every_set().filter(has_rim_cells) {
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

    /// A bit mask of the `reserves` that drop by one when a piece with flat sides `piece` goes in a
    /// cell with flat sides `cell`. Each reserve counts the pieces that one class of border cell
    /// can spare. It drops if the piece could have filled a cell of that class, but is used
    /// elsewhere.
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

/// Packs counters as bit fields into the 16-bit words of a beam state, each with as few bits as its
/// initial value needs.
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
