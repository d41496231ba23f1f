//! Renumbers the edges that one beam search can meet as small integers, called colours.

use foldhash::HashMap;

use crate::jigsaw::compiled::{Compiled, EdgeId};
use crate::jigsaw::model::{Border, Side, Sides};

/// A beam's compact number for an edge. `colour / 2` is the index of the edge's count (its tally)
/// in a state, and the low bit tells a tab from its blank, which share that count.
pub(super) type Colour = u16;

/// The placeholder colour for no edge or no constraint, as at an empty cell or on the frame's
/// border. Edges of this colour do not affect a state's score.
pub(super) const NOTHING: Colour = 0;

#[inline]
pub(super) const fn tally_of(colour: Colour) -> usize {
    (colour / 2) as usize
}

/// Maps the edge ids that occur in one patch to consecutive colours, so that a beam state needs few
/// per-colour counts (tallies).
#[derive(Debug)]
pub(super) struct Palette<'a> {
    pub(super) compiled: &'a Compiled,
    /// For each edge, the index of its count in a beam state. An edge shares its count with the
    /// edge that matches it, so the key has the smaller of their two ids. The key's flag says
    /// whether the edge lies between two border pieces. In a rectangle such edges can meet only
    /// each other, so they are counted apart.
    tallies: HashMap<(EdgeId, bool), usize>,
}

impl<'a> Palette<'a> {
    pub(super) fn new(compiled: &'a Compiled) -> Self {
        Self { compiled, tallies: HashMap::default() }
    }

    /// The colours of a piece with these `edges`. The result is invalid if the palette has
    /// [overflowed](Self::has_overflowed).
    pub(super) fn colours(&mut self, edges: [EdgeId; 4]) -> [Colour; 4] {
        Side::ALL.map(|side| self.colour(edges[side as usize], side, self.compiled.flats(edges)))
    }

    /// The colour of the edge `id` on `side` of a piece or cell whose flat sides are `flats`. A new
    /// colour is allocated on first use.
    pub(super) fn colour(&mut self, id: EdgeId, side: Side, flats: Sides) -> Colour {
        let is_flat_rule = self.compiled.puzzle.border() == Border::Flat;
        if is_flat_rule && flats.has(side) {
            return NOTHING;
        }
        let runs_along_rim = is_flat_rule
            && self.compiled.puzzle.frame().is_rectangle()
            && (flats.has(side.turned(1)) || flats.has(side.turned(3)));
        let lesser = id.min(self.compiled.ids.mate(id));
        let next = self.tallies();
        let tally = *self.tallies.entry((lesser, runs_along_rim)).or_insert(next);
        (2 * tally + usize::from(id != lesser)) as Colour
    }

    /// The number of edge counts that a beam state needs: one for each colour or pair of a tab and
    /// its blank, and a dummy for [`NOTHING`].
    pub(super) fn tallies(&self) -> usize {
        self.tallies.len() + 1
    }

    pub(super) fn has_overflowed(&self) -> bool {
        self.tallies() > tally_of(Colour::MAX)
    }
}
