//! Grows a layout outwards from its placed pieces, leaving holes where no piece fits.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, ITEM_STEPS, Query, Unlaid};
use crate::jigsaw::model::{Layout, Placement, Side, Sides};
use crate::{Cell, Stop};

/// The look-ahead depth, in pieces, for a guessed placement. The guess is accepted if a chain of
/// this many fitting pieces starts with it, and the first half of the chain is then kept. A
/// heuristic value.
const LONG_CHAIN: usize = 36;
/// The least look-ahead depth, in pieces. A failed guess is retried at a third of its depth, down
/// to this heuristic value.
const SHORT_CHAIN: usize = 4;
/// The initial budget for placing forced pieces (those that alone fit a cell), in candidate tests
/// per cell of the frame. It ends that phase early in puzzles with too few edge shapes for any
/// piece to be forced. The value is a round number.
const FIRST_CREDIT: isize = 32;
/// The search for forced pieces (those that alone fit a cell) has a budget of candidate tests. Each
/// piece that is placed permanently adds this many tests to it. The value is a round number.
const EARNED_CREDIT: isize = 128;
/// The most candidate tests that the look-ahead for one guess may spend. The value is a round
/// number.
const GUESS_CREDIT: isize = 1 << 14;
/// The number of candidate tests that are charged to the limits as one node. The value is a round
/// number.
const TRIES_PER_NODE: usize = 8;
/// The most candidate pieces that are tested in one visit to a cell. The limit, a round number,
/// keeps the greedy construction near linear time.
const MAX_TRIES: usize = 1024;

/// A layout that is being grown, with the pieces that are left for it.
pub(super) struct Growth<'a> {
    compiled: &'a Compiled,
    index: &'a CandidateIndex,
    pub(super) layout: Layout,
    unlaid: Unlaid<'a>,
    /// The queue of cells to examine, because a neighbour of each has been filled.
    open: VecDeque<Cell>,
    /// The number of candidate tests that the search for forced pieces (those that alone fit a
    /// cell) may still make.
    credit: isize,
    /// Skip pointers into the index of candidate pieces. For each entry, the number of entries from
    /// there on that can be skipped because their pieces are all placed. The list is empty while
    /// placements can still be undone.
    used_up: Vec<u32>,
}

/// A look-ahead in progress: a chain of pieces placed on trial, to confirm the first of them.
struct Guess {
    chain: Vec<(Cell, Choice)>,
    /// The number of pieces that the chain must reach for the guess to be accepted.
    length: usize,
    /// An already filled cell next to the place where the chain of trial pieces starts.
    anchor: Cell,
    /// The look-ahead is abandoned when `Growth::credit`, the remaining budget of candidate tests,
    /// falls to this value.
    floor: isize,
}

impl<'a> Growth<'a> {
    /// Starts growing a layout that holds only the puzzle's hints (pre-placed pieces).
    pub(super) fn new(compiled: &'a Compiled, index: &'a CandidateIndex) -> Self {
        let layout = Layout::new(&compiled.puzzle);
        let unlaid = Unlaid::all(compiled);
        let credit = (FIRST_CREDIT * layout.size().area() as isize).min(16 * GUESS_CREDIT);
        Self { compiled, index, layout, unlaid, open: VecDeque::new(), credit, used_up: Vec::new() }
    }

    /// Places forced pieces, as in constraint propagation: a piece is forced if it alone fits a
    /// cell with two or more filled neighbours. When none is forced, it places a guess that a
    /// look-ahead confirms. It ends when neither is possible or the budget is spent.
    pub(super) fn grow_forced(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.open_frontier(meter)?;
        // Queues of cells to guess at, each cell with its look-ahead depth. The queues are served
        // in this order, cheapest guesses first.
        let [mut ambiguous, mut on_rim, mut inside, mut failed] = [const { VecDeque::new() }; 4];
        while self.credit > 0 {
            if let Some(cell) = self.open.pop_front() {
                let neighbours = self.layout.neighbours(cell).count();
                match (neighbours, self.compiled.puzzle.frame().rim(cell)) {
                    (1, Sides::NONE) => inside.push_back((cell, LONG_CHAIN)),
                    (1, _) => on_rim.push_back((cell, LONG_CHAIN)),
                    _ => match self.fits(cell, 2, meter)?[..] {
                        [] => {}
                        [only] => self.commit(cell, only),
                        _ => ambiguous.push_back((cell, LONG_CHAIN)),
                    },
                }
                continue;
            }
            let queues = [&mut ambiguous, &mut on_rim, &mut inside, &mut failed];
            let Some((cell, length)) = queues.into_iter().find_map(VecDeque::pop_front) else {
                break;
            };
            // A correct guess can fail by running into a missing piece, so retry with less depth.
            if !self.guess(cell, length, meter)? && length > SHORT_CHAIN {
                failed.push_back((cell, length / 3));
            }
        }
        Ok(())
    }

    /// Extends the layout cell by cell with the first piece that fits, with no look-ahead.
    pub(super) fn grow_first_fit(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.used_up = vec![0; self.index.len()];
        self.open_frontier(meter)?;
        while let Some(cell) = self.open.pop_front() {
            self.fits(cell, 1, meter)?.into_iter().for_each(|fit| self.commit(cell, fit));
        }
        Ok(())
    }

    /// Looks for a chain of `length` fitting pieces that starts at `cell`. If it finds one, it
    /// places the first half of the chain permanently. Returns whether `cell` is now filled.
    fn guess(&mut self, cell: Cell, length: usize, meter: &mut Meter) -> Result<bool, Stop> {
        let anchor = self.layout.neighbours(cell).next().map_or(cell, Placement::cell);
        let floor = (self.credit - GUESS_CREDIT).max(0);
        let mut guess = Guess { chain: Vec::new(), length, anchor, floor };
        let is_trusted = self.extend(&mut guess, cell, meter);
        guess.chain.iter().rev().for_each(|&(cell, _)| self.lift(cell));
        if is_trusted? {
            guess.chain.into_iter().take(length / 2).for_each(|(cell, fit)| self.commit(cell, fit));
        }
        Ok(self.layout.get(cell).is_some())
    }

    /// Extends the trial chain at `cell` by backtracking. Returns whether the chain reached its
    /// target length or ran out of adjacent empty cells.
    fn extend(&mut self, guess: &mut Guess, cell: Cell, meter: &mut Meter) -> Result<bool, Stop> {
        for fit in self.fits(cell, usize::MAX, meter)? {
            self.lay(cell, fit);
            guess.chain.push((cell, fit));
            meter.spend((guess.chain.len() / 4) as u64)?;
            let next =
                self.most_constrained_cell(guess).filter(|_| guess.chain.len() < guess.length);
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

    /// The next cell for a chain of trial pieces: of the empty cells beside the chain, the one with
    /// the most filled neighbours. Ties go to the cell nearest `anchor`, where the chain joins the
    /// existing layout, because a chain that grew away from it would not expose a wrong first
    /// piece.
    fn most_constrained_cell(&self, Guess { chain, anchor, .. }: &Guess) -> Option<Cell> {
        let distance = |cell: Cell| {
            cell.x().abs_diff(anchor.x()).pow(2) + cell.y().abs_diff(anchor.y()).pow(2)
        };
        let cells = chain.iter().flat_map(|&(cell, _)| empty_beside(&self.layout, cell));
        cells.min_by_key(|&cell| (Reverse(self.layout.neighbours(cell).count()), distance(cell)))
    }

    /// Up to `most` unplaced piece types, with orientations, that match all neighbours of `cell`;
    /// none if the cell is filled. A piece's flat sides must be exactly those that the cell
    /// requires, so that no border piece is wasted inside.
    fn fits(
        &mut self,
        cell: Cell,
        most: usize,
        meter: &mut Meter,
    ) -> Result<SmallVec<[Choice; 2]>, Stop> {
        let compiled @ Compiled { puzzle, ids, .. } = self.compiled;
        let mut wanted = self.compiled.ids.flat;
        let flats = puzzle.flats_of_cell(cell);
        let laid = Sides::from_fn(|side| {
            let mate =
                self.layout.beside(cell, side).map(|other| ids.mate_beside(other, side.opposite()));
            mate.inspect(|&mate| wanted[side as usize] = mate).is_some()
        });
        let query = Query::new(laid.or(flats), flats);
        let is_empty = self.layout.get(cell).is_none();
        let mut entries = if is_empty { self.index.lookup(query, &wanted) } else { 0..0 };
        let mut fits = SmallVec::new();
        let mut tries = 0;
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

    /// Advances `entries`, a range of the candidate index, to the next entry whose piece type has a
    /// piece left, and returns that type and its orientation. Runs of used-up entries are skipped
    /// with path compression, which keeps growing a layout near linear time.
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

    /// Undoes the latest trial placement, which must be the piece in `cell`.
    fn lift(&mut self, cell: Cell) {
        if let Ok(lifted) = self.layout.remove(cell) {
            self.unlaid.put_back(lifted.piece());
        }
    }

    /// Places a piece permanently, and queues its empty neighbours for examination.
    pub(super) fn commit(&mut self, cell: Cell, choice: Choice) {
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
}

fn empty_beside(layout: &Layout, cell: Cell) -> impl Iterator<Item = Cell> {
    let beside =
        Side::ALL.into_iter().filter_map(move |side| layout.puzzle().frame().neighbour(cell, side));
    beside.filter(|&other| layout.get(other).is_none())
}
