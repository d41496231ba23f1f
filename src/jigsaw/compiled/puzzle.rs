//! A puzzle in terms of edge ids and piece types.

use bitvec::bitvec;
use foldhash::{HashMap, HashMapExt};

use super::early_exit::ITEM_STEPS;
use super::edge_ids::{EdgeId, EdgeIds};
use super::piece_types::{Choice, PieceType};
use crate::core::meter::Meter;
use crate::jigsaw::model::{Orientation, Placement, Puzzle, Sides};
use crate::{Cell, Stop};

#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) puzzle: Puzzle,
    pub(crate) ids: EdgeIds,
    /// Of the pieces other than the hints.
    pub(crate) types: Vec<PieceType>,
    /// Whether the outward sides fill the rim, so that no other side can lie there.
    pub(crate) is_framed: bool,
    members: Vec<Member>,
}

/// How a piece belongs to its type.
#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// The type, and the orientation that makes the piece canonical.
    canonical: Choice,
    /// The next piece of the type.
    next: u32,
}

impl Compiled {
    /// The map of types at its emptiest.
    const MAP_BYTES_PER_PIECE: usize = 48;

    pub(crate) fn new(puzzle: &Puzzle, ids: EdgeIds, meter: &mut Meter) -> Result<Self, Stop> {
        let pieces = ids.pieces.len();
        meter.keep(pieces * (size_of::<PieceType>() + size_of::<Member>()))?;
        meter.hold(pieces * Self::MAP_BYTES_PER_PIECE)?;
        let mut is_hinted = bitvec![0; pieces];
        puzzle.hints().iter().for_each(|hint| is_hinted.set(hint.piece(), true));
        let (mut types, mut members) =
            (Vec::with_capacity(pieces), vec![Member::default(); pieces]);
        let (mut known, mut outward_sides) = (HashMap::with_capacity(pieces), 0);
        // Backwards, so that each list of copies comes out in the order of the puzzle.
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
        let is_framed = outward_sides == puzzle.frame().rim_length(Sides::ALL);
        Ok(Self { puzzle: puzzle.clone(), ids, types, is_framed, members })
    }

    /// The number of the type of `piece`, which is not a hint.
    pub(crate) fn type_of(&self, piece: usize) -> usize {
        self.members[piece].canonical.number()
    }

    /// Each different way to lay the type with this `number`.
    pub(crate) fn choices(&self, number: usize) -> impl Iterator<Item = Choice> + Clone + use<> {
        self.types[number].orientations.iter().map(move |way| Choice::new(number, way))
    }

    #[inline]
    pub(crate) fn edges(&self, choice: Choice) -> [EdgeId; 4] {
        self.ids.oriented(&self.types[choice.number()].edges, choice.orientation())
    }

    /// The flat sides of a piece with these `edges`, if the border rule heeds them.
    #[inline]
    pub(crate) fn flats(&self, edges: [EdgeId; 4]) -> Sides {
        self.puzzle.border().heeded(self.ids.flat_sides(edges))
    }

    /// Whether `choice` may lie in a cell with this `rim`, whatever its neighbours are.
    #[inline]
    pub(crate) fn admits(&self, choice: Choice, rim: Sides) -> bool {
        let PieceType { outward, orientations, .. } = self.types[choice.number()];
        let outward = outward.oriented(choice.orientation());
        let on_rim = if self.is_framed { rim } else { outward.and(rim) };
        (outward == on_rim) & orientations.contains(choice.orientation())
    }

    /// Lays `piece` so that it looks like its type with `orientation`.
    pub(crate) fn placement(
        &self,
        cell: Cell,
        piece: usize,
        orientation: Orientation,
    ) -> Placement {
        let canonical = self.members[piece].canonical;
        let period = self.types[canonical.number()].period;
        Placement::oriented(
            cell,
            piece,
            canonical.orientation().then(orientation).turned(0, period),
        )
    }
}

/// The pieces of each type that are not laid, as the rest of its linked list.
#[derive(Debug)]
pub(crate) struct Unlaid<'a> {
    compiled: &'a Compiled,
    /// The first of them, and how many they are.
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

    /// Takes the next piece of the chosen type, which must have one, to lie in `cell`.
    pub(crate) fn take(&mut self, cell: Cell, choice: Choice) -> Placement {
        let (piece, count) = self.lists[choice.number()];
        self.lists[choice.number()] = (self.compiled.members[piece as usize].next, count - 1);
        self.compiled.placement(cell, piece as usize, choice.orientation())
    }

    /// Puts back the piece that was taken last.
    pub(crate) fn put_back(&mut self, piece: usize) {
        let list = &mut self.lists[self.compiled.type_of(piece)];
        *list = (piece as u32, list.1 + 1);
    }
}
