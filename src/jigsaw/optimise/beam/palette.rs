//! Small numbers for the edges that one beam meets.

use foldhash::HashMap;

use crate::jigsaw::model::{Border, Edge, Piece, Puzzle, Side};
use crate::jigsaw::optimise::flats::Flats;

/// An edge as a beam knows it. Half of it is the place of its tally in a state's row, which a
/// tab shares with its blank.
pub(super) type Colour = u16;

/// What a hole or the rim offers, and asks for. Its tally is never read.
pub(super) const NOTHING: Colour = 0;

#[inline]
pub(super) const fn tally_of(colour: Colour) -> usize {
    (colour / 2) as usize
}

/// Equal edges that can never meet count as different colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Family {
    /// The lesser of the edge and its mate.
    edge: Edge,
    runs_along_rim: bool,
    /// Where pieces cannot be turned: whether this is a left or right edge, and which way the
    /// lesser edge points.
    direction: Option<Side>,
}

#[derive(Debug)]
pub(super) struct Palette<'a> {
    puzzle: &'a Puzzle,
    families: HashMap<Family, usize>,
}

impl<'a> Palette<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, families: HashMap::default() }
    }

    /// The colours of `piece`, clockwise from the top. They mean nothing once the palette has
    /// [overflowed](Self::has_overflowed).
    pub(super) fn colours(&mut self, piece: Piece) -> [Colour; 4] {
        let flats = Flats::of_piece(self.puzzle, piece);
        let is_framed = self.puzzle.border() == Border::Flat;
        Side::ALL.map(|side| {
            let is_on_rim = is_framed && flats.has(side);
            if is_on_rim { NOTHING } else { self.colour(piece.edge(side), side, flats) }
        })
    }

    /// The colour that fits `side` of `piece`, where either of the two has `flats`.
    pub(super) fn mate(&mut self, piece: Piece, side: Side, flats: Flats) -> Colour {
        self.colour(piece.edge(side).mate(), side.opposite(), flats)
    }

    fn colour(&mut self, edge: Edge, side: Side, flats: Flats) -> Colour {
        let is_framed = self.puzzle.border() == Border::Flat;
        let direction = |side| (!self.puzzle.allows_turns()).then_some(side);
        let own = (edge, direction(side));
        let (edge, direction) = own.min((edge.mate(), direction(side.opposite())));
        let runs_along_rim = is_framed && (flats.has(side.turned(1)) || flats.has(side.turned(3)));
        let next = self.families.len() + 1;
        let tally =
            *self.families.entry(Family { edge, runs_along_rim, direction }).or_insert(next);
        (2 * tally + usize::from(own != (edge, direction))) as Colour
    }

    /// How many tallies a state needs.
    pub(super) fn tallies(&self) -> usize {
        self.families.len() + 1
    }

    pub(super) fn has_overflowed(&self) -> bool {
        self.tallies() > tally_of(Colour::MAX)
    }
}
