//! The board of a jigsaw game, which accepts a player's moves whether they are right or wrong.

use super::border::Border;
use super::layout::{Layout, PlaceError};
use super::orientation::Orientation;
use super::piece::Piece;
use super::placement::Placement;
use super::puzzle::Puzzle;
use super::side::Side;
use crate::Cell;
use crate::core::random::Random;
use crate::core::sort::SortByNumber;

/// The most shuffles that are tried in search of an arrangement that is not already solved. A limit
/// is needed because every arrangement of a tiny puzzle may be a solution.
const MAX_SHUFFLES: usize = 64;

/// The state of a jigsaw game: the pieces that a player has placed, and the history for undo.
///
/// Unlike a [`Layout`], a board accepts any piece in any cell, so a refused move never reveals part
/// of the solution. It refuses only a cell or piece that does not exist, a rotation or flip that
/// the puzzle forbids, and a move of a piece that the puzzle fixes (a hint). A refused move changes
/// nothing.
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
    /// The placed pieces. Unlike any other layout, this one may break the border rule (where flat
    /// edges may lie), so users get it only through [`to_layout`](Self::to_layout), which checks
    /// that rule.
    pub(crate) layout: Layout,
    pub(crate) history: Vec<Change>,
}

/// One entry of the undo history: the placements that a move removed, and those that it added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Change {
    pub(crate) lifted: Vec<Placement>,
    pub(crate) laid: Vec<Placement>,
}

impl Board {
    /// A board for `puzzle` that is empty except for the pieces that the puzzle fixes (its hints).
    pub fn new(puzzle: &Puzzle) -> Self {
        Layout::new(puzzle).into()
    }

    /// A board with the pieces in random cells, and in random orientations among those that the
    /// puzzle allows. The puzzle's hints stay in place. A seed gives the same board on every
    /// platform and in every release.
    pub fn shuffled(puzzle: &Puzzle, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut shuffle = || Self::shuffle_once(puzzle, &mut random);
        let unsolved = (0..MAX_SHUFFLES).map(|_| shuffle()).find(|board| !board.is_solved());
        unsolved.unwrap_or_else(shuffle)
    }

    fn shuffle_once(puzzle: &Puzzle, random: &mut Random) -> Self {
        let mut layout = Layout::new(puzzle);
        let orientations: Vec<_> = puzzle.orientations().iter().collect();
        let mut unplaced: Vec<_> = layout.unplaced().collect();
        let cells: Vec<_> = layout.empty_cells().take(unplaced.len()).collect();
        for cell in cells {
            let piece = unplaced.swap_remove(random.below(unplaced.len()));
            let orientation = orientations[random.below(orientations.len())];
            layout.lay(Placement::oriented(cell, piece, orientation));
        }
        layout.into()
    }

    /// The puzzle that is played on this board.
    pub const fn puzzle(&self) -> &Puzzle {
        self.layout.puzzle()
    }

    /// The placement in `cell`; `None` if the cell is empty or outside the frame.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Placement> {
        self.layout.get(cell)
    }

    /// The piece in `cell`, with its edges rotated and mirrored as it lies on the board.
    pub fn piece_at(&self, cell: impl Into<Cell>) -> Option<Piece> {
        self.layout.piece_at(cell)
    }

    /// The placement of piece number `piece`; `None` if that piece is not on the board.
    pub fn find(&self, piece: usize) -> Option<Placement> {
        self.layout.find(piece)
    }

    /// The placements of all pieces on the board, in row-major order.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.layout.placements()
    }

    /// The numbers of the pieces that are not on the board.
    pub fn unplaced(&self) -> impl Iterator<Item = usize> {
        self.layout.unplaced()
    }

    /// Whether every piece is placed, every cell is filled, all touching edges match, and the
    /// border rule holds.
    pub fn is_solved(&self) -> bool {
        self.layout.is_solved() && self.placements().all(|laid| self.puzzle().keeps_border(laid))
    }

    /// The groups of pieces that are connected by matching edges (the connected components),
    /// largest first, and each in row-major order. A group may lie in the wrong part of the frame,
    /// and a piece that matches no neighbour is a group of its own.
    pub fn groups(&self) -> Vec<Vec<Placement>> {
        let mut is_seen = vec![false; self.puzzle().pieces().len()];
        let mut is_new = |laid: &Placement| !std::mem::replace(&mut is_seen[laid.piece()], true);
        let mut groups = Vec::new();
        for first in self.placements() {
            if !is_new(&first) {
                continue;
            }
            // A breadth-first flood fill, which uses `group` as its queue.
            let mut group = vec![first];
            let mut head = 0;
            while let Some(&laid) = group.get(head) {
                let matching = Side::ALL.map(|side| self.matching_neighbour(laid, side));
                group.extend(matching.into_iter().flatten().filter(&mut is_new));
                head += 1;
            }
            group.sort_unstable();
            groups.push(group);
        }
        groups.sort_by_number(|group| -(group.len() as f64));
        groups
    }

    /// The piece on `side` of `laid`, if the touching edges match. Under [`Border::Flat`], two flat
    /// edges do not count as a match, since both belong on the frame's boundary.
    fn matching_neighbour(&self, laid: Placement, side: Side) -> Option<Placement> {
        let puzzle = self.puzzle();
        let other = self.layout.beside(laid.cell(), side)?;
        let is_rim = puzzle.border() == Border::Flat && puzzle.laid(laid).edge(side).is_flat();
        (puzzle.fit(laid, side, other) && !is_rim).then_some(other)
    }

    /// Puts a piece in a cell, moving it from its old cell if it is on the board. A piece that was
    /// in the target cell leaves the board.
    ///
    /// # Errors
    ///
    /// If the cell or piece does not exist, the orientation is forbidden, or a piece that the
    /// puzzle fixes in place would move.
    pub fn place(&mut self, placement: Placement) -> Result<(), PlaceError> {
        self.place_all([placement])
    }

    /// Places several pieces as one move, such as a [group](Self::groups) that the player drags.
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
        self.play(Change { lifted: in_the_way.flatten().collect(), laid })
    }

    /// Takes the piece in `cell` off the board, and returns its placement.
    ///
    /// # Errors
    ///
    /// If there is no piece there, or the puzzle fixes it in place.
    pub fn remove(&mut self, cell: impl Into<Cell>) -> Result<Placement, PlaceError> {
        let laid = self.layout.occupant(cell.into())?;
        self.play(Change { lifted: vec![laid], laid: Vec::new() }).map(|()| laid)
    }

    /// Exchanges the contents of two cells, either of which may be empty. The pieces keep their
    /// orientations.
    ///
    /// # Errors
    ///
    /// If a cell is outside the frame or holds a piece that the puzzle fixes in place.
    pub fn swap(&mut self, a: impl Into<Cell>, b: impl Into<Cell>) -> Result<(), PlaceError> {
        let (a, b) = (self.layout.inside(a.into())?, self.layout.inside(b.into())?);
        let moved = |from, to| {
            self.get(from).map(|laid| Placement::oriented(to, laid.piece(), laid.orientation()))
        };
        self.place_all([moved(a, b), moved(b, a)].into_iter().flatten().filter(|_| a != b))
    }

    /// Rotates the piece in `cell` clockwise by `turns` quarter turns.
    ///
    /// # Errors
    ///
    /// If there is no piece there, or the puzzle fixes it in place or forbids turns.
    pub fn turn(&mut self, cell: impl Into<Cell>, turns: u8) -> Result<(), PlaceError> {
        self.reorient(cell.into(), Orientation::new(turns, false))
    }

    /// Flips the piece in `cell`, so that the edges now on its left and right change places.
    ///
    /// # Errors
    ///
    /// If there is no piece there, or the puzzle fixes it in place or is not two-sided.
    pub fn turn_over(&mut self, cell: impl Into<Cell>) -> Result<(), PlaceError> {
        self.reorient(cell.into(), Orientation::OVER)
    }

    /// Takes back the last move. Returns `false` if there is no move to take back.
    pub fn undo(&mut self) -> bool {
        let last = self.history.pop();
        last.inspect(|change| self.revert(&change.laid, &change.lifted)).is_some()
    }

    /// The number of moves that can be undone. A move that changed nothing is not recorded.
    pub fn moves(&self) -> usize {
        self.history.len()
    }

    /// Converts the board to a [`Layout`] with the same placements, for example to pass it to
    /// [`Solver::complete`](crate::jigsaw::Solver::complete).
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

    fn reorient(&mut self, cell: Cell, by: Orientation) -> Result<(), PlaceError> {
        let laid = self.layout.occupant(cell)?;
        self.place(Placement::oriented(cell, laid.piece(), laid.orientation().then(by)))
    }

    /// Applies `change` to the board, and records it for undo unless it leaves every piece as it
    /// was.
    fn play(&mut self, mut change: Change) -> Result<(), PlaceError> {
        change.laid.sort_unstable();
        change.lifted.sort_unstable();
        change.lifted.dedup();
        if change.lifted != change.laid {
            self.exchange(&change.lifted, &change.laid)?;
            self.history.push(change);
        }
        Ok(())
    }

    /// Removes the placements `lift` and then adds the placements `lay`, with every check of
    /// [`Layout::place`] except the rule for where flat edges may lie. On an error the board is
    /// unchanged.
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

/// A board with the placements of `layout` and an empty undo history.
impl From<Layout> for Board {
    fn from(layout: Layout) -> Self {
        Self { layout, history: Vec::new() }
    }
}
