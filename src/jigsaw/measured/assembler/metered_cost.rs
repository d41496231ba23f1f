//! Wraps the user's cost function: validates its values, counts its calls against the limits, and
//! reports progress.

use super::partial_assembly::{Laid, Spot};
use crate::Stop;
use crate::core::meter::{Meter, USER_CALL};
use crate::jigsaw::measured::costs::EdgeCost;
use crate::jigsaw::measured::error::AssemblyError;
use crate::jigsaw::model::{PieceSide, Side, Sides};

/// How an [`Assembler`](super::Assembler) is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssemblyProgress {
    /// The nodes spent so far. A node is one call of the cost function, or the fetching of one
    /// side's descriptor.
    pub nodes: u64,
    /// The number of pieces whose sides' likeliest mates have been found, which is the first phase.
    /// This count and `laid` restart each time that the assembler has learned a better cost.
    pub compared: usize,
    /// How many pieces are laid now.
    pub laid: usize,
}

/// The number of pieces that are compared or laid between two progress reports.
const REPORT_PERIOD: usize = 16;

/// Why a search ends early.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Halt {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(transparent)]
    Failed(#[from] AssemblyError),
}

/// The properties of a side that decide which other sides it can join: whether each of the two
/// sides next to it on its piece is flat and, if pieces may not be turned, which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SideClass {
    flat_beside: [bool; 2],
    facing: Option<Side>,
}

impl SideClass {
    /// The class that a side must have to join a side of this class.
    pub(super) fn mate(self) -> Self {
        let [before, after] = self.flat_beside;
        Self { flat_beside: [after, before], facing: self.facing.map(Side::opposite) }
    }
}

pub(super) struct MeteredCost<'a> {
    pub(super) unchecked: &'a dyn EdgeCost,
    pub(super) meter: &'a mut Meter,
    pub(super) allows_turns: bool,
    flats: Vec<Sides>,
    /// Whether any piece has a flat side.
    pub(super) has_flats: bool,
    progress: &'a mut dyn FnMut(&AssemblyProgress),
    compared: usize,
}

impl<'a> MeteredCost<'a> {
    pub(super) fn new(
        costs: &'a dyn EdgeCost,
        allows_turns: bool,
        meter: &'a mut Meter,
        progress: &'a mut dyn FnMut(&AssemblyProgress),
    ) -> Result<Self, Halt> {
        meter.expect_slow_nodes();
        costs.set_up(meter)?;
        let flats_of = |piece| {
            meter.poll(USER_CALL)?;
            Ok(Sides::from_fn(|side| costs.is_flat(PieceSide::new(piece, side))))
        };
        let flats = (0..costs.pieces()).map(flats_of).collect::<Result<Vec<_>, Stop>>()?;
        let has_flats = flats.iter().any(|&flats| flats != Sides::NONE);
        Ok(Self { unchecked: costs, meter, allows_turns, flats, has_flats, progress, compared: 0 })
    }

    /// Wraps another `cost` of the same pieces, with this one's meter and progress callback.
    pub(super) fn with<'b>(&'b mut self, cost: &'b dyn EdgeCost) -> Result<MeteredCost<'b>, Halt> {
        MeteredCost::new(cost, self.allows_turns, self.meter, self.progress)
    }

    pub(super) fn pieces(&self) -> usize {
        self.flats.len()
    }

    pub(super) fn is_flat(&self, at: PieceSide) -> bool {
        self.flats[at.piece()].has(at.side())
    }

    /// The placements of `piece` in `spot`, one for each allowed rotation.
    pub(super) fn ways_to_lay(&self, piece: usize, spot: Spot) -> impl Iterator<Item = Laid> {
        (0..if self.allows_turns { 4 } else { 1 }).map(move |turns| Laid::new(spot, piece, turns))
    }

    /// The sides of `piece` that are not flat.
    pub(super) fn joinable(&self, piece: usize) -> impl Iterator<Item = PieceSide> + use<> {
        self.flats[piece].complement().iter().map(move |side| PieceSide::new(piece, side))
    }

    /// Every side that is not flat, in order of side index.
    pub(super) fn joinable_sides(&self) -> impl Iterator<Item = PieceSide> {
        (0..self.pieces()).flat_map(|piece| self.joinable(piece))
    }

    pub(super) fn class(&self, at: PieceSide) -> SideClass {
        let is_flat = |turns| self.is_flat(PieceSide::new(at.piece(), at.side().turned(turns)));
        SideClass {
            flat_beside: [3, 1].map(is_flat),
            facing: (!self.allows_turns).then_some(at.side()),
        }
    }

    pub(super) fn can_meet(&self, a: PieceSide, b: PieceSide) -> bool {
        a.piece() != b.piece()
            && !self.is_flat(a)
            && !self.is_flat(b)
            && self.class(a).mate() == self.class(b)
    }

    /// The cost of two sides that [can meet](Self::can_meet).
    pub(super) fn cost(&mut self, a: PieceSide, b: PieceSide) -> Result<f64, Halt> {
        self.meter.tick()?;
        let sides = [a.min(b), a.max(b)];
        let cost = self.unchecked.cost(sides[0], sides[1]);
        if cost > f64::NEG_INFINITY {
            Ok(cost)
        } else {
            Err(AssemblyError::BadCost { sides }.into())
        }
    }

    pub(super) fn report_compared(&mut self, pieces: usize) {
        if pieces >= self.pieces().min(self.compared + REPORT_PERIOD) && pieces > self.compared {
            self.compared = pieces;
            self.report(0);
        }
    }

    pub(super) fn report_laid(&mut self, pieces: usize) {
        if pieces.is_multiple_of(REPORT_PERIOD) {
            self.report(pieces);
        }
    }

    pub(super) fn report(&mut self, laid: usize) {
        let nodes = self.meter.nodes();
        (self.progress)(&AssemblyProgress { nodes, compared: self.compared, laid });
    }
}
