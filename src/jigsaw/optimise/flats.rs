//! Which sides of a cell lie on the rim, or of a piece are flat.

use crate::Cell;
use crate::jigsaw::model::{Border, Piece, Puzzle, Side};

/// A set of sides, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Flats(u8);

impl Flats {
    pub(super) const COUNT: usize = 16;

    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The sides that must be flat in `cell`.
    pub(super) fn of_cell(puzzle: &Puzzle, cell: Cell) -> Self {
        Self::matching(puzzle, |side| side.neighbour(cell, puzzle.size()).is_none())
    }

    /// The flat sides of `piece`, as far as the border rule cares.
    pub(super) fn of_piece(puzzle: &Puzzle, piece: Piece) -> Self {
        Self::matching(puzzle, |side| piece.edge(side).is_flat())
    }

    fn matching(puzzle: &Puzzle, is_flat: impl Fn(Side) -> bool) -> Self {
        let bits = Side::ALL.into_iter().map(|side| u8::from(is_flat(side)) << side as u8);
        Self(if puzzle.border() == Border::None { 0 } else { bits.sum() })
    }

    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) const fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(super) const fn has(self, side: Side) -> bool {
        self.0 >> side as u8 & 1 == 1
    }

    const fn turned(self, turns: u8) -> Self {
        Self((self.0 << turns | self.0 >> (4 - turns)) & 15)
    }

    /// The same for all sets that turn into each other.
    pub(super) fn class(self, puzzle: &Puzzle) -> Self {
        puzzle.turns().map(|turns| self.turned(turns)).fold(self, Self::min)
    }

    /// Whether a piece with these flat sides may lie, as it is, in a cell that asks for `cell`.
    pub(super) fn suits(self, puzzle: &Puzzle, cell: Self) -> bool {
        if puzzle.border() == Border::Rim { self.0 & cell.0 == cell.0 } else { self == cell }
    }

    /// The first turn with which these sides [suit](Self::suits) `cell`.
    pub(super) fn turn_to_suit(self, puzzle: &Puzzle, cell: Self) -> Option<u8> {
        puzzle.turns().find(|&turns| self.turned(turns).suits(puzzle, cell))
    }
}
