//! A player's board, which holds right and wrong moves alike.

use std::cmp::Reverse;

use super::border::Border;
use super::layout::{Layout, PlaceError};
use super::orientation::Orientation;
use super::piece::Piece;
use super::placement::Placement;
use super::puzzle::Puzzle;
use super::side::Side;
use crate::Cell;
use crate::core::random::Random;

/// A tiny puzzle may be solved however it is dealt.
const MAX_DEALS: usize = 64;

/// The state of a game: pieces in a frame as a player has dropped them, and the moves to undo.
///
/// Unlike a [`Layout`], it takes any piece in any cell, so a refusal gives nothing away. It refuses
/// only a cell or piece that does not exist, a turn that the puzzle forbids, and a move of one of
/// the puzzle's hints. A refused move changes nothing.
///
/// ```
/// use gridplay::jigsaw::{Board, Placement, Puzzle};
///
/// let puzzle: Puzzle = "0 1 0 0\n0 0 -1 0".parse()?;
/// let mut board = Board::new(&puzzle);
/// board.place(Placement::new((1, 0), 0, 0))?;
/// board.place(Placement::new((0, 0), 1, 0))?;
/// board.swap((0, 0), (1, 0))?;
/// board.turn((1, 0), 1)?;
/// assert!(board.is_solved());
/// board.undo();
/// assert_eq!(board.groups().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// It may break the border rule, so it is never handed out.
    pub(crate) layout: Layout,
    pub(crate) history: Vec<Change>,
}

/// What one move took off the board, and what it laid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Change {
    pub(crate) lifted: Vec<Placement>,
    pub(crate) laid: Vec<Placement>,
}

impl Board {
    /// The frame of `puzzle` with only its hints laid.
    pub fn new(puzzle: &Puzzle) -> Self {
        Layout::new(puzzle).into()
    }

    /// The pieces dealt into the cells at random, and turned at random as far as the puzzle allows.
    /// Its hints stay. A seed gives the same board on every platform and in every release.
    pub fn shuffled(puzzle: &Puzzle, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut deals = (0..MAX_DEALS).map(|_| Self::deal(puzzle, &mut random));
        deals.find(|board| !board.is_solved()).unwrap_or_else(|| Self::deal(puzzle, &mut random))
    }

    fn deal(puzzle: &Puzzle, random: &mut Random) -> Self {
        let mut layout = Layout::new(puzzle);
        let ways: Vec<_> = puzzle.orientations().iter().collect();
        let mut heap: Vec<_> = layout.unplaced().collect();
        let cells: Vec<_> = layout.empty_cells().take(heap.len()).collect();
        for cell in cells {
            let piece = heap.swap_remove(random.below(heap.len()));
            layout.lay(Placement::oriented(cell, piece, ways[random.below(ways.len())]));
        }
        layout.into()
    }

    /// The puzzle whose pieces these are.
    pub const fn puzzle(&self) -> &Puzzle {
        self.layout.puzzle()
    }

    /// What lies in `cell`; `None` if it is empty or outside the frame.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Placement> {
        self.layout.get(cell)
    }

    /// The piece in `cell`, turned as it lies.
    pub fn piece_at(&self, cell: impl Into<Cell>) -> Option<Piece> {
        self.layout.piece_at(cell)
    }

    /// Where piece number `piece` lies; `None` if it is not laid.
    pub fn find(&self, piece: usize) -> Option<Placement> {
        self.layout.find(piece)
    }

    /// The pieces that are laid, in reading order.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.layout.placements()
    }

    /// The numbers of the pieces that are not laid.
    pub fn unplaced(&self) -> impl Iterator<Item = usize> {
        self.layout.unplaced()
    }

    /// Whether every piece is laid, every cell is filled, and every edge fits.
    pub fn is_solved(&self) -> bool {
        self.layout.is_solved() && self.placements().all(|laid| self.puzzle().keeps_border(laid))
    }

    /// The pieces that have snapped together, largest group first, and each in reading order. A
    /// group may lie in the wrong place, and a piece that fits no neighbour is a group of its own.
    pub fn groups(&self) -> Vec<Vec<Placement>> {
        let mut is_seen = vec![false; self.puzzle().pieces().len()];
        let mut is_new = |laid: &Placement| !std::mem::replace(&mut is_seen[laid.piece()], true);
        let mut groups = Vec::new();
        for first in self.placements() {
            // A flood fill, with the group as its queue.
            let (mut group, mut done) = (Vec::from_iter(Some(first).filter(&mut is_new)), 0);
            while let Some(&laid) = group.get(done) {
                let snapped = Side::ALL.into_iter().filter_map(|side| self.snapped(laid, side));
                group.extend(snapped.filter(&mut is_new));
                done += 1;
            }
            group.sort_unstable();
            groups.extend((done > 0).then_some(group));
        }
        groups.sort_by_key(|group| Reverse(group.len()));
        groups
    }

    /// The piece on `side` of `laid`, if the two fit. The flat edges of a jigsaw hold nothing.
    fn snapped(&self, laid: Placement, side: Side) -> Option<Placement> {
        let (puzzle, other) = (self.puzzle(), self.layout.beside(laid.cell(), side)?);
        let is_rim = puzzle.border() == Border::Flat && puzzle.laid(laid).edge(side).is_flat();
        (puzzle.fit(laid, side, other) && !is_rim).then_some(other)
    }

    /// Drops a piece, from wherever it was. A piece that lay in the cell leaves the board.
    ///
    /// # Errors
    ///
    /// If the board refuses the move, as [above](Self).
    pub fn place(&mut self, placement: Placement) -> Result<(), PlaceError> {
        self.place_all([placement])
    }

    /// Drops several pieces in one move, such as a [group](Self::groups) that the player drags.
    ///
    /// # Errors
    ///
    /// As for [`place`](Self::place), and if two placements have the same cell or piece.
    pub fn place_all(
        &mut self,
        placements: impl IntoIterator<Item = Placement>,
    ) -> Result<(), PlaceError> {
        let laid: Vec<_> = placements.into_iter().collect();
        let in_the_way = laid.iter().flat_map(|new| [self.get(new.cell()), self.find(new.piece())]);
        self.play(in_the_way.flatten().collect(), laid)
    }

    /// Takes the piece in `cell` off the board, and says which it was.
    ///
    /// # Errors
    ///
    /// If there is no piece there, or it is a hint.
    pub fn remove(&mut self, cell: impl Into<Cell>) -> Result<Placement, PlaceError> {
        let laid = self.laid_in(cell.into())?;
        self.play(vec![laid], Vec::new()).map(|()| laid)
    }

    /// Exchanges what lies in two cells, either of which may be empty. The pieces keep their turns.
    ///
    /// # Errors
    ///
    /// If a cell is outside the frame or holds a hint.
    pub fn swap(&mut self, a: impl Into<Cell>, b: impl Into<Cell>) -> Result<(), PlaceError> {
        let (a, b) = (self.layout.inside(a.into())?, self.layout.inside(b.into())?);
        let moved = |from, to| {
            self.get(from).map(|laid| Placement::oriented(to, laid.piece(), laid.orientation()))
        };
        self.place_all([moved(a, b), moved(b, a)].into_iter().flatten().filter(|_| a != b))
    }

    /// Gives the piece in `cell` further clockwise quarter turns.
    ///
    /// # Errors
    ///
    /// If there is no piece there, it is a hint, or the puzzle forbids turns.
    pub fn turn(&mut self, cell: impl Into<Cell>, turns: u8) -> Result<(), PlaceError> {
        self.reorient(cell.into(), Orientation::new(turns, false))
    }

    /// Turns the piece in `cell` over, so that the edges now on its left and right change places.
    ///
    /// # Errors
    ///
    /// If there is no piece there, it is a hint, or the puzzle is not two-sided.
    pub fn turn_over(&mut self, cell: impl Into<Cell>) -> Result<(), PlaceError> {
        self.reorient(cell.into(), Orientation::new(0, true))
    }

    /// Takes back the last move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let last = self.history.pop();
        last.inspect(|change| self.revert(&change.laid, &change.lifted)).is_some()
    }

    /// How many moves can be undone. One that changed nothing does not count.
    pub fn moves(&self) -> usize {
        self.history.len()
    }

    /// The same pieces as a layout, for [`Solver::complete`](crate::jigsaw::Solver::complete).
    ///
    /// # Errors
    ///
    /// If a piece breaks the border rule.
    pub fn to_layout(&self) -> Result<Layout, PlaceError> {
        let puzzle = self.puzzle();
        let breaks =
            |laid: &Placement| !puzzle.keeps_border(*laid) && !puzzle.is_hinted(laid.cell());
        match self.placements().find(breaks) {
            Some(placement) => Err(PlaceError::BreaksBorder { placement }),
            None => Ok(self.layout.clone()),
        }
    }

    fn laid_in(&self, cell: Cell) -> Result<Placement, PlaceError> {
        self.get(self.layout.inside(cell)?).ok_or(PlaceError::Empty { cell })
    }

    fn reorient(&mut self, cell: Cell, by: Orientation) -> Result<(), PlaceError> {
        let laid = self.laid_in(cell)?;
        self.place(Placement::oriented(cell, laid.piece(), laid.orientation().then(by)))
    }

    fn play(
        &mut self,
        mut lifted: Vec<Placement>,
        mut laid: Vec<Placement>,
    ) -> Result<(), PlaceError> {
        laid.sort_unstable();
        lifted.sort_unstable();
        lifted.dedup();
        if lifted != laid {
            self.exchange(&lifted, &laid)?;
            self.history.push(Change { lifted, laid });
        }
        Ok(())
    }

    /// Lifts and then lays, with every check of a layout but the border rule, or else does nothing.
    pub(crate) fn exchange(
        &mut self,
        lift: &[Placement],
        lay: &[Placement],
    ) -> Result<(), PlaceError> {
        for &old in lift {
            let cell = old.cell();
            if self.get(cell) != Some(old) {
                return Err(PlaceError::Empty { cell });
            } else if self.puzzle().is_hinted(cell) {
                return Err(PlaceError::Hint { cell });
            }
        }
        lift.iter().for_each(|&old| self.layout.lift(old));
        for (done, &new) in lay.iter().enumerate() {
            match self.layout.check(new) {
                Ok(()) | Err(PlaceError::BreaksBorder { .. }) => self.layout.lay(new),
                Err(error) => {
                    self.revert(&lay[..done], lift);
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    fn revert(&mut self, laid: &[Placement], lifted: &[Placement]) {
        laid.iter().for_each(|&new| self.layout.lift(new));
        lifted.iter().for_each(|&old| self.layout.lay(old));
    }
}

/// A board with the pieces of `layout`, and no moves to undo.
impl From<Layout> for Board {
    fn from(layout: Layout) -> Self {
        Self { layout, history: Vec::new() }
    }
}
