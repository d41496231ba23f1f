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
    /// The orientations that it may be given, no two of which look the same.
    pub(crate) orientations: Orientations,
}

impl PieceType {
    /// The type of `piece` with no copies yet, and the orientation that makes it canonical.
    #[inline]
    pub(super) fn of(puzzle: &Puzzle, ids: &EdgeIds, piece: usize) -> (Self, Orientation) {
        let (listed, allowed) = (&ids.pieces[piece], puzzle.orientations());
        // Packed into one number, the ids turn and compare without a branch.
        let packed = listed.iter().fold(0, |high, &id| high << EdgeId::BITS | u128::from(id));
        let look = |turns: u8| packed.rotate_right(EdgeId::BITS * u32::from(turns));
        let turns = (0..allowed.len() as u8).min_by_key(|&turns| look(turns)).unwrap_or(0);
        let canonical = Orientation::new(turns, false);
        let edges = canonical.arrange(listed);
        let outward = Sides::from_fn(|side| match puzzle.border() {
            Border::Flat => ids.is_flat(edges[side as usize]),
            Border::None | Border::Rim => ids.partners(edges[side as usize]) == 0,
        });
        let period = [1, 2].into_iter().find(|&turns| look(turns) == packed).unwrap_or(4);
        let orientations =
            if period == 4 { allowed } else { allowed.filter(|way| way.turns() < period) };
        (Self { edges, copies: 0, first_copy: 0, outward, period, orientations }, canonical)
    }
}
