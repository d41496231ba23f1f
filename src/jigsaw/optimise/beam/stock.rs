//! What a beam may lay, and how a state counts what it has left.

use foldhash::HashMap;

use crate::Cell;
use crate::jigsaw::model::{Border, Layout, Piece, Puzzle};
use crate::jigsaw::optimise::flats::Flats;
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

/// Pieces that are alike, so that a beam does not try them one by one.
#[derive(Debug)]
pub(super) struct Kind {
    pub(super) piece: Piece,
    /// Each piece's number, and the turns that make it equal to `piece`.
    pub(super) copies: Vec<(usize, u8)>,
    pub(super) left: Counter,
}

/// Under [`Border::Rim`] a piece that suits the rim may also lie inside, but only so many of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reserve {
    class: Flats,
    pub(super) spare: Counter,
}

#[derive(Debug)]
pub(super) struct Stock {
    pub(super) kinds: Vec<Kind>,
    /// The cells that are still to stay empty, by their class.
    pub(super) holes: [Option<Counter>; Flats::COUNT],
    pub(super) reserves: Vec<Reserve>,
}

impl Stock {
    /// Appends its counters to `row`. As many cells of `patch` stay empty as are empty now.
    pub(super) fn new(layout: &Layout, patch: &Patch, row: &mut Vec<u16>) -> Self {
        let (puzzle, pieces) = (layout.puzzle(), patch.pieces());
        let mut packer = Packer { row, free_bits: 0 };
        let mut kinds = merge_copies(puzzle, pieces);
        kinds.iter_mut().for_each(|kind| kind.left = packer.add(kind.copies.len()));

        let (filled, empty): (Vec<_>, Vec<_>) =
            patch.cells().iter().partition(|&&cell| layout.get(cell).is_some());
        if patch.holes_roam {
            let holes = [Some(packer.add(empty.len())); Flats::COUNT];
            return Self { kinds, holes, reserves: Vec::new() };
        }
        let class = |&cell: &Cell| Flats::of_cell(puzzle, cell).class(puzzle);
        let holes = census(empty.iter().map(class)).map(|n| (n > 0).then(|| packer.add(n)));

        let mut reserves = Vec::new();
        if puzzle.border() == Border::Rim {
            let cells = census(filled.iter().map(class));
            let flats = |&piece: &usize| Flats::of_piece(puzzle, puzzle.pieces()[piece]);
            let pieces = census(pieces.iter().map(flats));
            for class in Flats::all().filter(|class| class.len() > 0 && cells[class.index()] > 0) {
                let suiting = |census: [usize; Flats::COUNT]| -> usize {
                    let suits = |flats: &Flats| flats.turn_to_suit(puzzle, class).is_some();
                    Flats::all().filter(suits).map(|flats| census[flats.index()]).sum()
                };
                let spare = packer.add(suiting(pieces).saturating_sub(suiting(cells)));
                reserves.push(Reserve { class, spare });
            }
        }
        Self { kinds, holes, reserves }
    }

    /// A bit for each reserve that a piece draws on by lying in a cell. There are at most eight,
    /// one for each corner and side.
    pub(super) fn draws(&self, puzzle: &Puzzle, piece: Flats, cell: Flats) -> u8 {
        let suits = |flats: Flats, class| flats.turn_to_suit(puzzle, class).is_some();
        let is_wasted = |class| suits(piece, class) && !suits(cell, class);
        (0..).zip(&self.reserves).map(|(bit, r)| u8::from(is_wasted(r.class)) << bit).sum()
    }

    #[cold]
    pub(super) fn can_draw(&self, draws: u8, row: &[u16]) -> bool {
        self.drawn(draws).all(|spare| spare.has_any(row))
    }

    #[cold]
    pub(super) fn draw(&self, draws: u8, row: &mut [u16]) {
        self.drawn(draws).for_each(|spare| spare.take_one(row));
    }

    fn drawn(&self, draws: u8) -> impl Iterator<Item = Counter> {
        let reserves = (0..).zip(&self.reserves);
        reserves.filter(move |(bit, _)| draws >> bit & 1 == 1).map(|(_, reserve)| reserve.spare)
    }
}

fn merge_copies(puzzle: &Puzzle, pieces: &[usize]) -> Vec<Kind> {
    let mut kinds: Vec<Kind> = Vec::new();
    let mut known = HashMap::default();
    for &number in pieces {
        let listed = puzzle.pieces()[number];
        let turned = puzzle.turns().map(|turns| (listed.turned(turns), turns));
        let (piece, turns) = turned.fold((listed, 0), Ord::min);
        let kind = *known.entry(piece).or_insert_with(|| {
            kinds.push(Kind { piece, copies: Vec::new(), left: Counter::default() });
            kinds.len() - 1
        });
        kinds[kind].copies.push((number, turns));
    }
    kinds
}

fn census(all: impl Iterator<Item = Flats>) -> [usize; Flats::COUNT] {
    let mut counts = [0; Flats::COUNT];
    all.for_each(|flats| counts[flats.index()] += 1);
    counts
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
