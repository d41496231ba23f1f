//! Spreads a layout out from the pieces that are laid, flowing round holes.

use std::cmp::Reverse;
use std::collections::VecDeque;

use smallvec::SmallVec;

use super::index::Index;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Layout, Placement, Side};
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

pub(super) struct Growth<'a> {
    layout: &'a mut Layout,
    index: &'a mut Index,
    meter: &'a mut Meter,
    /// Cells that have got a new neighbour.
    open: VecDeque<Cell>,
    credit: isize,
}

/// Pieces that are laid on trial.
struct Guess {
    chain: Vec<Placement>,
    length: usize,
    /// A piece beside the first, laid before the guess.
    anchor: Cell,
    /// The credit at which to give up.
    floor: isize,
}

impl<'a> Growth<'a> {
    pub(super) fn new(layout: &'a mut Layout, index: &'a mut Index, meter: &'a mut Meter) -> Self {
        let credit = (FIRST_CREDIT * layout.size().area() as isize).min(16 * GUESS_CREDIT);
        Self { layout, index, meter, open: VecDeque::new(), credit }
    }

    /// Lays the only piece that fits two neighbours or more, and failing that a trusted guess.
    pub(super) fn surely(mut self) -> Result<(), Stop> {
        self.open_frontier()?;
        // Cells with the length of chain to try. The cheapest guesses come first.
        let [mut ambiguous, mut on_rim, mut inside, mut failed] = [const { VecDeque::new() }; 4];
        while self.credit > 0 {
            if let Some(cell) = self.open.pop_front() {
                match (self.neighbours(cell), self.beside(cell).count()) {
                    (1, 4) => inside.push_back((cell, LONG_CHAIN)),
                    (1, _) => on_rim.push_back((cell, LONG_CHAIN)),
                    _ => match self.fits(cell, 2)?[..] {
                        [] => {}
                        [only] => self.lay(only),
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
            if !self.guess(cell, length)? && length > SHORT_CHAIN {
                failed.push_back((cell, length / 3));
            }
        }
        Ok(())
    }

    /// Lays the first piece that fits, cell by cell.
    pub(super) fn greedily(mut self) -> Result<(), Stop> {
        self.index.forgets_laid = true;
        self.open_frontier()?;
        while let Some(cell) = self.open.pop_front() {
            self.fits(cell, 1)?.into_iter().for_each(|fit| self.lay(fit));
        }
        Ok(())
    }

    /// Whether `cell` is now filled.
    fn guess(&mut self, cell: Cell, length: usize) -> Result<bool, Stop> {
        let is_filled = |&cell: &Cell| self.layout.get(cell).is_some();
        let anchor = self.beside(cell).find(is_filled).unwrap_or(cell);
        let floor = (self.credit - GUESS_CREDIT).max(0);
        let mut guess = Guess { chain: Vec::new(), length, anchor, floor };
        let is_trusted = self.extend(&mut guess, cell);
        guess.chain.iter().for_each(|&placement| self.layout.lift(placement));
        if is_trusted? {
            guess.chain.into_iter().take(length / 2).for_each(|placement| self.lay(placement));
        }
        Ok(self.layout.get(cell).is_some())
    }

    /// Lengthens the chain from `cell` by backtracking, and says whether it got long enough.
    fn extend(&mut self, guess: &mut Guess, cell: Cell) -> Result<bool, Stop> {
        for fit in self.fits(cell, usize::MAX)? {
            self.layout.lay(fit);
            guess.chain.push(fit);
            self.meter.spend((guess.chain.len() / 4) as u64)?;
            let Some(next) =
                self.tightest_beside(guess).filter(|_| guess.chain.len() < guess.length)
            else {
                return Ok(true);
            };
            if self.extend(guess, next)? {
                return Ok(true);
            }
            guess.chain.pop();
            self.layout.lift(fit);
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
        let cells = chain.iter().flat_map(|laid| self.empty_beside(laid.cell()));
        cells.min_by_key(|&cell| (Reverse(self.neighbours(cell)), distance(cell)))
    }

    /// Nothing fits a cell that is filled.
    fn fits(&mut self, cell: Cell, most: usize) -> Result<SmallVec<[Placement; 2]>, Stop> {
        let (fits, tries) = match self.layout.get(cell) {
            None => self.index.fits(self.layout, cell, most),
            Some(_) => (SmallVec::new(), 0),
        };
        self.credit = self.credit.saturating_sub_unsigned(1 + tries);
        self.meter.spend((1 + tries / TRIES_PER_NODE) as u64).map(|()| fits)
    }

    fn lay(&mut self, placement: Placement) {
        self.layout.lay(placement);
        self.credit = self.credit.saturating_add(EARNED_CREDIT);
        self.open_beside(placement.cell());
    }

    fn open_frontier(&mut self) -> Result<(), Stop> {
        for (number, cell) in self.layout.size().cells().enumerate() {
            if number % 1024 == 0 {
                self.meter.check()?;
            }
            if self.layout.get(cell).is_some() {
                self.open_beside(cell);
            }
        }
        Ok(())
    }

    fn open_beside(&mut self, cell: Cell) {
        let empty: SmallVec<[Cell; 4]> = self.empty_beside(cell).collect();
        self.open.extend(empty);
    }

    fn neighbours(&self, cell: Cell) -> usize {
        self.beside(cell).filter(|&other| self.layout.get(other).is_some()).count()
    }

    fn empty_beside(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.beside(cell).filter(|&other| self.layout.get(other).is_none())
    }

    fn beside(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        Side::ALL.into_iter().filter_map(move |side| side.neighbour(cell, self.layout.size()))
    }
}
