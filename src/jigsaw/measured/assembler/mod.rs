//! Greedy placement with restarts, large neighbourhood search, and metric learning.
//!
//! A `pass` takes one cost through these stages, each of which starts from what the last one made:
//!
//! 1. `evidence`: `nearest_mates` lists each side's best mates, and `calibration` learns from their
//!    ranks how to score a cost.
//! 2. `draft`: `growth` extends a `partial_assembly` from one piece, within its `bounds`, by what
//!    the `chooser` picks for each spot.
//! 3. `lns`: `segments` finds the parts that hold together, and the rest is removed and laid again.
//! 4. `completion`: if the numbers of pieces and flat sides match a whole frame, every piece is
//!    laid. Then `lns` lets the pieces that fit badly trade places.
//! 5. `finish`: the remaining pieces are assembled into separate blocks, and `doubt` judges each
//!    join.
//!
//! If the pieces are outlines, and doubtful joins or unplaced pieces remain, `learning` fits a
//! `metric` to the likeliest joins and runs further passes with it.

mod bounds;
mod calibration;
mod chooser;
mod completion;
mod doubt;
mod draft;
mod evidence;
mod finish;
mod growth;
mod learning;
mod lns;
mod metered_cost;
mod metric;
mod nearest_mates;
mod partial_assembly;
mod pass;
mod segments;

use draft::Rules;
pub use metered_cost::AssemblyProgress;
use metered_cost::{Halt, MeteredCost};
use pass::Pass;

use super::assembly::Assembly;
use super::costs::EdgeCost;
use super::error::{self, AssemblyError};
use crate::core::meter::Meter;
use crate::jigsaw::model::Puzzle;
use crate::{Limits, Never, Outcome, Size};

/// The default node limit, in calls of the cost function: enough to compare every pair of sides of
/// 15,000 pieces.
const DEFAULT_NODES: u64 = 2_000_000_000;

/// Lays measured pieces so that their edges fit best. The puzzle's size is inferred from them.
///
/// It stops at two billion nodes (calls of the cost function) or 1 GiB of memory. [`Assembler`] has
/// other limits and options. The pieces are a [`Scan`](super::Scan), [`Tiles`](super::Tiles), or
/// your own [`EdgeCost`].
///
/// ```
/// # #[cfg(feature = "image")] {
/// use gridplay::jigsaw::{self, Image, Sheets};
///
/// let image = Image::decode(&std::fs::read("docs/pictures/sheet-1.jpg")?)?;
/// let sheets = Sheets::new([jigsaw::trace(&image)?])?;
/// let assembly = jigsaw::assemble(sheets.scan())?.best().ok_or("it was stopped")?;
/// assert!(assembly.joins().count() > 0);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`Assembler::assemble`].
pub fn assemble(pieces: &dyn EdgeCost) -> Result<Outcome<Assembly, Never>, AssemblyError> {
    Assembler::new().assemble(pieces)
}

/// Assembles pieces by an [`EdgeCost`].
///
/// It places pieces greedily, the most confident first, then removes those with doubtful joins and
/// lays them again. A cell that nothing fits stays a hole, and a piece that fits nowhere is left
/// over. Blocks that do not join the main one are assembled separately.
///
/// For the node limit, a node is one call of the cost function, or the fetching of one side's
/// descriptor. With no time limit, a result depends only on the costs and the options. It may
/// change between releases.
///
/// ```
/// use gridplay::jigsaw::{Assembler, Image, Tiles};
///
/// let tiles = Tiles::new(Image::from_grey((8, 4), &[80, 100, 120, 140, 0, 20, 40, 60].repeat(4))?, 4)?;
/// let assembler = Assembler::new().size((2, 1)).turns(false).complete(true);
/// let assembly = assembler.assemble(&tiles)?.into_result()?;
/// assert_eq!(assembly.get((0, 0)).map(|darker| darker.piece()), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Assembler {
    limits: Limits,
    pub(crate) rules: Rules,
}

impl Assembler {
    /// The most pieces that can be assembled.
    pub const MAX_PIECES: usize = error::MAX_PIECES;
    /// The greatest length of a side's [descriptor](EdgeCost::descriptor).
    pub const MAX_DESCRIPTOR: usize = error::MAX_DESCRIPTOR;

    /// An assembler with the default limits. It infers the puzzle's size, may turn pieces, and
    /// allows for pieces that are missing or belong to another puzzle.
    pub const fn new() -> Self {
        let rules = Rules { size: None, turns: true, complete: false };
        Self { limits: Limits::new(), rules }
    }

    /// Sets the limits. If they limit neither nodes nor time, the default limit of two billion
    /// nodes still applies.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Fixes the puzzle's width and height, in pieces. By default the size is inferred as the
    /// pieces are laid, and the result is at least as wide as high if pieces may be turned.
    pub fn size(mut self, size: impl Into<Size>) -> Self {
        self.rules.size = Some(size.into());
        self
    }

    /// Says whether pieces may be turned.
    pub const fn turns(mut self, allowed: bool) -> Self {
        self.rules.turns = allowed;
        self
    }

    /// Says that no piece is missing or from another puzzle. Every piece is then laid, however
    /// badly it fits and even with a flat side against a neighbour, unless the frame is too small
    /// or an infinite cost forbids it.
    pub const fn complete(mut self, nothing_is_missing: bool) -> Self {
        self.rules.complete = nothing_is_missing;
        self
    }

    /// Assembles `pieces`. The outcome is [`Outcome::Solved`] only if the assembly's
    /// [`status`](Assembly::status) is solved. An assembly that is incomplete or uncertain is
    /// returned as the `best` of [`Outcome::Stopped`], with the reason
    /// [`Stop::GaveUp`](crate::Stop::GaveUp).
    ///
    /// If a limit stops the search, `best` is the main block of pieces laid so far, if there is
    /// one.
    ///
    /// # Errors
    ///
    /// If there are no pieces or too many, if the frame is empty or too large, or if a cost or a
    /// descriptor is not as [`EdgeCost`] asks.
    pub fn assemble(
        &self,
        pieces: &dyn EdgeCost,
    ) -> Result<Outcome<Assembly, Never>, AssemblyError> {
        self.assemble_with_progress(pieces, |_| {})
    }

    /// As [`assemble`](Self::assemble), calling `progress` on this thread every few pieces.
    ///
    /// # Errors
    ///
    /// As for [`assemble`](Self::assemble).
    pub fn assemble_with_progress(
        &self,
        pieces: &dyn EdgeCost,
        mut progress: impl FnMut(&AssemblyProgress),
    ) -> Result<Outcome<Assembly, Never>, AssemblyError> {
        self.run(pieces, &mut self.meter(), &mut progress)
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter::start(&self.limits.or_nodes(DEFAULT_NODES))
    }

    pub(crate) fn run(
        &self,
        pieces: &dyn EdgeCost,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&AssemblyProgress),
    ) -> Result<Outcome<Assembly, Never>, AssemblyError> {
        match (pieces.pieces(), self.rules.size) {
            (0, _) => return Err(AssemblyError::NoPieces),
            (count, _) if count > Self::MAX_PIECES => return Err(AssemblyError::TooManyPieces),
            (_, Some(size)) if !(1..=Puzzle::MAX_PIECES).contains(&size.area()) => {
                return Err(AssemblyError::BadSize { size });
            }
            _ => {}
        }
        let rules = self.rules;
        let passes =
            MeteredCost::new(pieces, rules.turns, meter, progress).and_then(|mut costs| {
                let mut best = Pass::run(&mut costs, rules)?;
                best.end = best.end.and_then(|()| learning::improve(&mut best, &mut costs, rules));
                Ok(best)
            });
        let (halt, best) = match passes {
            Ok(Pass { assembly, end: Ok(()), .. }) => return Ok(assembly.into_outcome()),
            Ok(Pass { assembly, end: Err(halt), .. }) => (halt, Some(assembly)),
            Err(halt) => (halt, None),
        };
        match halt {
            Halt::Stopped(reason) => Ok(Outcome::Stopped { reason, best }),
            Halt::Failed(error) => Err(error),
        }
    }
}

impl Default for Assembler {
    fn default() -> Self {
        Self::new()
    }
}
