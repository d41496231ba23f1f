//! Small numbers for the edges that one beam meets.

use foldhash::HashMap;

use crate::jigsaw::compiled::{Compiled, EdgeId};
use crate::jigsaw::model::{Border, Side, Sides};

/// An edge as a beam knows it. Half of it is the place of its tally in a state's row, which a
/// tab shares with its blank.
pub(super) type Colour = u16;

/// What a hole or the rim offers, and asks for. Its tally is never read.
pub(super) const NOTHING: Colour = 0;

#[inline]
pub(super) const fn tally_of(colour: Colour) -> usize {
    (colour / 2) as usize
}

/// Numbers the edge ids of one patch afresh, so that a state has few tallies.
#[derive(Debug)]
pub(super) struct Palette<'a> {
    compiled: &'a Compiled,
    /// The tally of each pair of mates, by the lesser id and by whether its joins run along the rim.
    /// In a rectangle, those that do can never meet those that do not.
    families: HashMap<(EdgeId, bool), usize>,
}

impl<'a> Palette<'a> {
    pub(super) fn new(compiled: &'a Compiled) -> Self {
        Self { compiled, families: HashMap::default() }
    }

    /// The colours of a piece with these `edges`. They mean nothing once the palette has
    /// [overflowed](Self::has_overflowed).
    pub(super) fn colours(&mut self, edges: [EdgeId; 4]) -> [Colour; 4] {
        Side::ALL.map(|side| self.colour(edges[side as usize], side, self.compiled.flats(edges)))
    }

    /// The colour of `id` in a join on `side` of a piece or cell that has `flats`.
    pub(super) fn colour(&mut self, id: EdgeId, side: Side, flats: Sides) -> Colour {
        let is_framed = self.compiled.puzzle.border() == Border::Flat;
        if is_framed && flats.has(side) {
            return NOTHING;
        }
        let runs_along_rim = is_framed
            && self.compiled.puzzle.frame().is_rectangle()
            && (flats.has(side.turned(1)) || flats.has(side.turned(3)));
        let (lesser, next) = (id.min(self.compiled.ids.mate(id)), self.tallies());
        let tally = *self.families.entry((lesser, runs_along_rim)).or_insert(next);
        (2 * tally + usize::from(id != lesser)) as Colour
    }

    /// How many tallies a state needs.
    pub(super) fn tallies(&self) -> usize {
        self.families.len() + 1
    }

    pub(super) fn has_overflowed(&self) -> bool {
        self.tallies() > tally_of(Colour::MAX)
    }
}
