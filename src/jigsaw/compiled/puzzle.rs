//! A puzzle in the form that searches use: edges as ids, and identical pieces merged into types.

use bitvec::bitvec;
use foldhash::{HashMap, HashMapExt};

use super::early_exit::ITEM_STEPS;
use super::edge_ids::{EdgeId, EdgeIds};
use crate::core::meter::Meter;
use crate::jigsaw::model::{Border, Orientation, Orientations, Oriented, Placement, Puzzle, Sides};
use crate::{Cell, Stop};

/// One decision of a search: the number of a piece type, and the orientation to place it in.
pub(crate) type Choice = Oriented;

/// A class of pieces that are identical in some allowed orientation. A search branches on types,
/// not pieces, so it does not revisit a solution with identical pieces swapped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceType {
    /// The edges in canonical form: the allowed orientation whose ids are lexicographically least.
    pub(crate) edges: [EdgeId; 4],
    pub(crate) copies: u32,
    /// The first piece of this type: the head of a linked list of all its pieces.
    pub(super) first_copy: u32,
    /// The sides of this piece type that can only lie on the frame's border: its flat sides under
    /// `Border::Flat`, and otherwise those that no other edge in the puzzle fits.
    pub(crate) outward: Sides,
    /// The rotational period: the fewest quarter turns that leave the edges unchanged (1, 2 or 4).
    pub(crate) period: u8,
    /// Whether flipping the piece over gives edges that no rotation gives.
    pub(super) is_chiral: bool,
    /// The orientations that a search may try for this type. No two of them give the same edges.
    pub(crate) orientations: Orientations,
}

impl PieceType {
    /// The type of `piece`, with a copy count of zero, and the orientation that brings `piece` into
    /// the type's canonical form.
    #[inline]
    fn of(puzzle: &Puzzle, ids: &EdgeIds, piece: usize) -> (Self, Orientation) {
        let listed = &ids.pieces[piece];
        let front = least_turn(listed, puzzle);
        let least_back = || least_turn(&ids.oriented(listed, Orientation::OVER), puzzle);
        let back = puzzle.is_two_sided().then(least_back);
        let lesser_back = back.filter(|back| back.0 < front.0);
        let (packed, turns) = lesser_back.unwrap_or(front);
        let canonical = Orientation::new(turns, lesser_back.is_some());
        let edges = ids.oriented(listed, canonical);
        let is_chiral = back.is_some_and(|back| back.0 != front.0);
        let outward = Sides::from_fn(|side| match puzzle.border() {
            Border::Flat => ids.is_flat(edges[side as usize]),
            Border::None | Border::Rim => ids.partners(edges[side as usize]) == 0,
        });
        let period = [1, 2].into_iter().find(|&turns| turned(packed, turns) == packed).unwrap_or(4);
        let orientations = puzzle.orientations().and(Orientations::up_to(period, is_chiral));
        let ty = Self { edges, copies: 0, first_copy: 0, outward, period, is_chiral, orientations };
        (ty, canonical)
    }
}

/// The lexicographically least rotation of `edges` that `puzzle` allows, and its number of quarter
/// turns. The four ids are packed into one integer, so they rotate and compare without branches.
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

/// A puzzle with its edges interned as ids and its identical pieces merged into types.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) puzzle: Puzzle,
    pub(crate) ids: EdgeIds,
    /// The types of the pieces to be placed, which excludes the pieces fixed by hints.
    pub(crate) types: Vec<PieceType>,
    /// Whether the frame's border is completely taken up by edges that can lie nowhere else: flat
    /// edges, or edges that no other edge fits. If so, all other edges must lie inside the frame.
    pub(crate) is_rim_forced: bool,
    members: Vec<Member>,
}

/// Links one piece to its piece type.
#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// The piece's type, and the orientation that brings the piece into the type's canonical form.
    canonical: Choice,
    /// The next piece in the linked list of the pieces of this type.
    next: u32,
}

impl Compiled {
    /// An estimate of the bytes per piece of the hash map from edges to types, at its lowest load
    /// factor.
    const MAP_BYTES_PER_PIECE: usize = 48;

    pub(crate) fn new(puzzle: &Puzzle, ids: EdgeIds, meter: &mut Meter) -> Result<Self, Stop> {
        let pieces = ids.pieces.len();
        meter.charge(pieces * (size_of::<PieceType>() + size_of::<Member>()))?;
        meter.check_fits(pieces * Self::MAP_BYTES_PER_PIECE)?;
        let mut is_hinted = bitvec![0; pieces];
        puzzle.hints().iter().for_each(|hint| is_hinted.set(hint.piece(), true));
        let mut types = Vec::with_capacity(pieces);
        let mut members = vec![Member::default(); pieces];
        let mut known = HashMap::with_capacity(pieces);
        let mut outward_sides = 0;
        // Pieces are prepended to their type's list, so going backwards leaves each list in the
        // puzzle's order.
        for piece in (0..pieces).rev() {
            meter.poll(ITEM_STEPS)?;
            let (piece_type, canonical) = PieceType::of(puzzle, &ids, piece);
            outward_sides += piece_type.outward.len();
            if !is_hinted[piece] {
                let number = *known.entry(piece_type.edges).or_insert_with(|| {
                    types.push(piece_type);
                    types.len() as u32 - 1
                }) as usize;
                types[number].copies += 1;
                let next = std::mem::replace(&mut types[number].first_copy, piece as u32);
                members[piece] = Member { canonical: Choice::new(number, canonical), next };
            }
        }
        let is_rim_forced = outward_sides == puzzle.frame().rim_length(Sides::ALL);
        Ok(Self { puzzle: puzzle.clone(), ids, types, is_rim_forced, members })
    }

    /// The number of the type of `piece`, which must not be fixed by a hint.
    pub(crate) fn type_of(&self, piece: usize) -> usize {
        self.members[piece].canonical.number()
    }

    /// Each distinct allowed orientation of the piece type with this `number`.
    pub(crate) fn choices(&self, number: usize) -> impl Iterator<Item = Choice> + Clone + use<> {
        self.types[number].orientations.iter().map(move |way| Choice::new(number, way))
    }

    #[inline]
    pub(crate) fn edges(&self, choice: Choice) -> [EdgeId; 4] {
        self.ids.oriented(&self.types[choice.number()].edges, choice.orientation())
    }

    /// The flat sides of a piece with these `edges`, or no sides if the puzzle has no border rule.
    #[inline]
    pub(crate) fn flats(&self, edges: [EdgeId; 4]) -> Sides {
        self.puzzle.border().heeded(self.ids.flat_sides(edges))
    }

    /// Whether `choice` may be placed in a cell whose sides `rim` lie on the frame's border. This
    /// checks the border and the allowed orientations, but not the neighbours.
    #[inline]
    pub(crate) fn admits(&self, choice: Choice, rim: Sides) -> bool {
        let PieceType { outward, orientations, .. } = self.types[choice.number()];
        let outward = outward.oriented(choice.orientation());
        let on_rim = if self.is_rim_forced { rim } else { outward.and(rim) };
        (outward == on_rim) & orientations.contains(choice.orientation())
    }

    /// The placement of `piece` in `cell` that shows the same edges as its piece type does in
    /// orientation `way`. The placement's own orientation may differ from `way`, since a piece may
    /// be listed rotated or flipped relative to its type.
    pub(crate) fn placement(&self, cell: Cell, piece: usize, way: Orientation) -> Placement {
        let canonical = self.members[piece].canonical;
        let period = self.types[canonical.number()].period;
        Placement::oriented(cell, piece, canonical.orientation().then(way).turned(0, period))
    }
}

/// The pieces that are not yet placed, grouped by piece type.
#[derive(Debug)]
pub(crate) struct Unlaid<'a> {
    compiled: &'a Compiled,
    /// For each type, the first unplaced piece in the type's linked list, and the number unplaced.
    lists: Vec<(u32, u32)>,
}

impl<'a> Unlaid<'a> {
    pub(crate) fn all(compiled: &'a Compiled) -> Self {
        Self { compiled, lists: compiled.types.iter().map(|t| (t.first_copy, t.copies)).collect() }
    }

    #[inline]
    pub(crate) fn has_any(&self, number: usize) -> bool {
        self.lists[number].1 > 0
    }

    /// Removes the next unplaced piece of the type in `choice`, and returns its placement in
    /// `cell`. The type must have a piece left.
    pub(crate) fn take(&mut self, cell: Cell, choice: Choice) -> Placement {
        let (piece, count) = self.lists[choice.number()];
        self.lists[choice.number()] = (self.compiled.members[piece as usize].next, count - 1);
        self.compiled.placement(cell, piece as usize, choice.orientation())
    }

    /// Undoes [`take`](Self::take). `piece` must be the most recently taken piece of its type.
    pub(crate) fn put_back(&mut self, piece: usize) {
        let list = &mut self.lists[self.compiled.type_of(piece)];
        *list = (piece as u32, list.1 + 1);
    }
}
