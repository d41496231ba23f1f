//! Spreads a layout out from the pieces that are laid, flowing round holes.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, ITEM_STEPS, Query, Unlaid};
use crate::jigsaw::model::{Layout, Placement, Side, Sides};
use crate::{Cell, Stop};

/// A guess is trusted if a chain of pieces can be laid from it. The first half of them stay.
const LONG_CHAIN: usize = 36;
const SHORT_CHAIN: usize = 4;
/// Where shapes are too few for anything to be sure, looking for it must end soon. So growth has
/// a credit of pieces to try: for each cell at first, for each piece laid, and for each guess.
const FIRST_CREDIT: isize = 32;
const EARNED_CREDIT: isize = 128;
const GUESS_CREDIT: isize = 1 << 14;
const TRIES_PER_NODE: usize = 8;
/// How many candidates are tried in a cell at most.
const MAX_TRIES: usize = 1024;

pub(super) struct Growth<'a> {
    compiled: &'a Compiled,
    index: &'a CandidateIndex,
    pub(super) layout: Layout,
    unlaid: Unlaid<'a>,
    /// Cells that have got a new neighbour.
    open: VecDeque<Cell>,
    credit: isize,
    /// For each entry of the index, how many from it on are used up. It is empty as long as pieces
    /// may be lifted again.
    used_up: Vec<u32>,
}

/// Pieces that are laid on trial.
struct Guess {
    chain: Vec<(Cell, Choice)>,
    length: usize,
    /// A piece beside the first, laid before the guess.
    anchor: Cell,
    /// The credit at which to give up.
    floor: isize,
}

impl<'a> Growth<'a> {
    /// Starts from the hints.
    pub(super) fn new(compiled: &'a Compiled, index: &'a CandidateIndex) -> Self {
        let (layout, unlaid) = (Layout::new(&compiled.puzzle), Unlaid::all(compiled));
        let credit = (FIRST_CREDIT * layout.size().area() as isize).min(16 * GUESS_CREDIT);
        Self { compiled, index, layout, unlaid, open: VecDeque::new(), credit, used_up: Vec::new() }
    }

    /// Lays the only piece that fits two neighbours or more, and failing that a trusted guess.
    pub(super) fn surely(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.open_frontier(meter)?;
        // Cells with the length of chain to try. The cheapest guesses come first.
        let [mut ambiguous, mut on_rim, mut inside, mut failed] = [const { VecDeque::new() }; 4];
        while self.credit > 0 {
            if let Some(cell) = self.open.pop_front() {
                match (self.neighbours(cell), self.compiled.puzzle.frame().rim(cell)) {
                    (1, Sides::NONE) => inside.push_back((cell, LONG_CHAIN)),
                    (1, _) => on_rim.push_back((cell, LONG_CHAIN)),
                    _ => match self.fits(cell, 2, meter)?[..] {
                        [] => {}
                        [only] => self.settle(cell, only),
                        _ => ambiguous.push_back((cell, LONG_CHAIN)),
                    },
                }
                continue;
            }
            let queues = [&mut ambiguous, &mut on_rim, &mut inside, &mut failed];
            let Some((cell, length)) = queues.into_iter().find_map(VecDeque::pop_front) else {
                break;
            };
            // A true chain may have run into a hole.
            if !self.guess(cell, length, meter)? && length > SHORT_CHAIN {
                failed.push_back((cell, length / 3));
            }
        }
        Ok(())
    }

    /// Lays the first piece that fits, cell by cell.
    pub(super) fn greedily(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.used_up = vec![0; self.index.len()];
        self.open_frontier(meter)?;
        while let Some(cell) = self.open.pop_front() {
            self.fits(cell, 1, meter)?.into_iter().for_each(|fit| self.settle(cell, fit));
        }
        Ok(())
    }

    /// Whether `cell` is now filled.
    fn guess(&mut self, cell: Cell, length: usize, meter: &mut Meter) -> Result<bool, Stop> {
        let anchor = self.laid_beside(cell).next().map_or(cell, Placement::cell);
        let floor = (self.credit - GUESS_CREDIT).max(0);
        let mut guess = Guess { chain: Vec::new(), length, anchor, floor };
        let is_trusted = self.extend(&mut guess, cell, meter);
        guess.chain.iter().rev().for_each(|&(cell, _)| self.lift(cell));
        if is_trusted? {
            guess.chain.into_iter().take(length / 2).for_each(|(cell, fit)| self.settle(cell, fit));
        }
        Ok(self.layout.get(cell).is_some())
    }

    /// Lengthens the chain from `cell` by backtracking, and says whether it got long enough.
    fn extend(&mut self, guess: &mut Guess, cell: Cell, meter: &mut Meter) -> Result<bool, Stop> {
        for fit in self.fits(cell, usize::MAX, meter)? {
            self.lay(cell, fit);
            guess.chain.push((cell, fit));
            meter.spend((guess.chain.len() / 4) as u64)?;
            let next = self.tightest_beside(guess).filter(|_| guess.chain.len() < guess.length);
            if next.map_or(Ok(true), |next| self.extend(guess, next, meter))? {
                return Ok(true);
            }
            guess.chain.pop();
            self.lift(cell);
            if self.credit <= guess.floor {
                break;
            }
        }
        Ok(false)
    }

    /// The empty cell with the most neighbours, and of those the nearest to where the chain is
    /// anchored. A chain that led away would grow just as well round a wrong guess.
    fn tightest_beside(&self, Guess { chain, anchor, .. }: &Guess) -> Option<Cell> {
        let distance = |cell: Cell| {
            cell.x().abs_diff(anchor.x()).pow(2) + cell.y().abs_diff(anchor.y()).pow(2)
        };
        let cells = chain.iter().flat_map(|&(cell, _)| empty_beside(&self.layout, cell));
        cells.min_by_key(|&cell| (Reverse(self.neighbours(cell)), distance(cell)))
    }

    /// Up to `most` choices that fit all round `cell`; none if it is filled. None of them wastes a
    /// flat edge that the rim may need.
    fn fits(
        &mut self,
        cell: Cell,
        most: usize,
        meter: &mut Meter,
    ) -> Result<SmallVec<[Choice; 2]>, Stop> {
        let (compiled @ Compiled { puzzle, ids, .. }, mut wanted) =
            (self.compiled, self.compiled.ids.flat);
        let flats = puzzle.flats_of_cell(cell);
        let laid = Sides::from_fn(|side| {
            let mate =
                self.layout.beside(cell, side).map(|other| ids.mate_beside(other, side.opposite()));
            mate.inspect(|&mate| wanted[side as usize] = mate).is_some()
        });
        let query = Query::new(laid.or(flats), flats);
        let is_empty = self.layout.get(cell).is_none();
        let mut entries = if is_empty { self.index.lookup(query, &wanted) } else { 0..0 };
        let (mut fits, mut tries) = (SmallVec::new(), 0);
        while tries < MAX_TRIES
            && fits.len() < most
            && let Some(choice) = self.next_unlaid(query, &mut entries, &mut tries)
        {
            let edges = compiled.edges(choice);
            let is_fit = query.matches(edges, &wanted)
                && compiled.flats(edges) == flats
                && puzzle.orientations().contains(choice.orientation());
            fits.extend(is_fit.then_some(choice));
        }
        self.credit = self.credit.saturating_sub_unsigned(2 + tries);
        meter.spend((1 + tries / TRIES_PER_NODE) as u64).map(|()| fits)
    }

    /// Takes `entries` up to the first whose type has a piece left. Skipping runs that are used up,
    /// with path compression, keeps the whole growth near linear.
    fn next_unlaid(
        &mut self,
        query: Query,
        entries: &mut Range<u32>,
        tries: &mut usize,
    ) -> Option<Choice> {
        let first = entries.start;
        while entries.start < entries.end {
            *tries += 1;
            if self.unlaid.has_any(self.index.piece_type(entries.start)) {
                return entries.next().map(|entry| self.index.choice(self.compiled, query, entry));
            }
            entries.start += self.used_up.get(entries.start as usize).map_or(1, |&run| run.max(1));
            if let Some(run) = self.used_up.get_mut(first as usize) {
                *run = entries.start - first;
            }
        }
        None
    }

    fn lay(&mut self, cell: Cell, choice: Choice) {
        self.layout.lay(self.unlaid.take(cell, choice));
    }

    /// Takes back the last piece laid, which is in `cell`.
    fn lift(&mut self, cell: Cell) {
        if let Ok(lifted) = self.layout.remove(cell) {
            self.unlaid.put_back(lifted.piece());
        }
    }

    /// Lays a piece for good.
    pub(super) fn settle(&mut self, cell: Cell, choice: Choice) {
        self.lay(cell, choice);
        self.credit = self.credit.saturating_add(EARNED_CREDIT);
        self.open.extend(empty_beside(&self.layout, cell));
    }

    fn open_frontier(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.open.clear();
        for cell in self.compiled.puzzle.frame().cells() {
            meter.poll(ITEM_STEPS)?;
            if self.layout.get(cell).is_some() {
                self.open.extend(empty_beside(&self.layout, cell));
            }
        }
        Ok(())
    }

    fn neighbours(&self, cell: Cell) -> usize {
        self.laid_beside(cell).count()
    }

    fn laid_beside(&self, cell: Cell) -> impl Iterator<Item = Placement> {
        Side::ALL.into_iter().filter_map(move |side| self.layout.beside(cell, side))
    }
}

fn empty_beside(layout: &Layout, cell: Cell) -> impl Iterator<Item = Cell> {
    let beside =
        Side::ALL.into_iter().filter_map(move |side| layout.puzzle().frame().neighbour(cell, side));
    beside.filter(|&other| layout.get(other).is_none())
}
