//! Pieces that can be laid to look the same, as one type.

use super::edge_ids::{EdgeId, EdgeIds};
use crate::jigsaw::model::{Border, Orientation, Orientations, Oriented, Puzzle, Sides};

/// The number of a piece type, and how it is laid.
pub(crate) type Choice = Oriented;

/// A search chooses among types, so it meets each picture once, however many ways identical pieces
/// can be swapped in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceType {
    /// The canonical form: of all orientations of its pieces, the one whose ids sort first.
    pub(crate) edges: [EdgeId; 4],
    pub(crate) copies: u32,
    /// The head of the linked list of its pieces.
    pub(super) first_copy: u32,
    /// The sides that can lie nowhere but on the rim.
    pub(crate) outward: Sides,
    /// The fewest quarter turns that leave it looking the same: 1, 2 or 4.
    pub(crate) period: u8,
    /// Whether turning it over gives it looks that turning cannot.
    pub(super) is_chiral: bool,
    /// The orientations that it may be given, no two of which look the same.
    pub(crate) orientations: Orientations,
}

impl PieceType {
    /// The type of `piece` with no copies yet, and the orientation that makes it canonical.
    #[inline]
    pub(super) fn of(puzzle: &Puzzle, ids: &EdgeIds, piece: usize) -> (Self, Orientation) {
        let (listed, allowed) = (&ids.pieces[piece], puzzle.orientations());
        let front = least_turn(listed, puzzle);
        let back = puzzle
            .is_two_sided()
            .then(|| least_turn(&ids.oriented(listed, Orientation::OVER), puzzle));
        let lesser_back = back.filter(|back| back.0 < front.0);
        let (packed, turns) = lesser_back.unwrap_or(front);
        let canonical = Orientation::new(turns, lesser_back.is_some());
        let (edges, is_chiral) =
            (ids.oriented(listed, canonical), back.is_some_and(|back| back.0 != front.0));
        let outward = Sides::from_fn(|side| match puzzle.border() {
            Border::Flat => ids.is_flat(edges[side as usize]),
            Border::None | Border::Rim => ids.partners(edges[side as usize]) == 0,
        });
        let period = [1, 2].into_iter().find(|&turns| turned(packed, turns) == packed).unwrap_or(4);
        let orientations = allowed.and(Orientations::up_to(period, is_chiral));
        (
            Self { edges, copies: 0, first_copy: 0, outward, period, is_chiral, orientations },
            canonical,
        )
    }
}

/// Of the turns of `edges` that `puzzle` allows, the least and which it is. Packed into one number,
/// the ids turn and compare without a branch.
#[inline]
fn least_turn(edges: &[EdgeId; 4], puzzle: &Puzzle) -> (u128, u8) {
    let packed = edges.iter().fold(0, |high, &id| high << EdgeId::BITS | u128::from(id));
    let others = 1..if puzzle.allows_turns() { 4 } else { 1 };
    others.map(|turns| (turned(packed, turns), turns)).fold((packed, 0), Ord::min)
}

#[inline]
const fn turned(packed: u128, turns: u8) -> u128 {
    packed.rotate_right(EdgeId::BITS * turns as u32)
}
