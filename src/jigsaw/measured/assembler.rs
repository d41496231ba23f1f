//! The options and verbs of assembly by cost.

use super::assembly::Assembly;
use super::cost::EdgeCost;
use super::search::{self, Rules};
use crate::core::meter::Meter;
use crate::jigsaw::model::{PieceSide, Puzzle};
use crate::{Limits, Never, Outcome, Size};

const DEFAULT_LIMITS: Limits = Limits::new().nodes(2_000_000_000);

/// Lays measured pieces so that their edges fit best, in a frame that follows from them.
///
/// It stops at two billion nodes or 1 GiB. [`Assembler`] has other limits and options, and
/// [`Scan`](super::Scan) and [`EdgeCost`] have examples.
///
/// # Errors
///
/// As for [`Assembler::assemble`].
pub fn assemble(
    pieces: &(impl EdgeCost + ?Sized),
) -> Result<Outcome<Assembly, Never>, AssemblyError> {
    Assembler::new().assemble(pieces)
}

/// Assembles pieces by an [`EdgeCost`].
///
/// It starts from the surest piece and fills the surest cell next, then lifts the pieces with
/// doubtful joins and lays them again. A cell that nothing fits stays a hole, and a piece that fits
/// nowhere is left over.
///
/// A node is one call of the cost, or one side described. With no time limit, a result depends only
/// on the costs and the options. It may change between releases.
///
/// ```
/// use gridplay::Limits;
/// use gridplay::jigsaw::Assembler;
/// use std::time::Duration;
///
/// let minute = Limits::new().time(Duration::from_secs(60));
/// let assembler = Assembler::new().size((40, 25)).turns(false).limits(minute);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Assembler {
    limits: Limits,
    rules: Rules,
}

/// How an [`Assembler`] is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssemblyProgress {
    /// The nodes spent so far.
    pub nodes: u64,
    /// How many pieces have had their sides' likeliest mates found, which comes first.
    pub compared: usize,
    /// How many pieces are laid now.
    pub laid: usize,
}

impl Assembler {
    /// The most pieces that can be assembled.
    pub const MAX_PIECES: usize = 200_000;
    /// The most numbers in a descriptor.
    pub const MAX_DESCRIPTOR: usize = 1024;

    /// Any frame, pieces that may be turned, and limits of two billion nodes and 1 GiB.
    pub const fn new() -> Self {
        Self { limits: DEFAULT_LIMITS, rules: Rules { size: None, turns: true } }
    }

    /// Replaces the default limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Fixes the frame. Otherwise it follows from the pieces as they are laid, and is at least as
    /// wide as high if they may be turned.
    pub fn size(mut self, size: impl Into<Size>) -> Self {
        self.rules.size = Some(size.into());
        self
    }

    /// Says whether pieces may be turned.
    pub const fn turns(mut self, allowed: bool) -> Self {
        self.rules.turns = allowed;
        self
    }

    /// The assembly, which is [`Outcome::Solved`] also if it has holes or leaves pieces over. A
    /// search that is stopped gives what it has laid, if anything; framing that takes over 50 ms
    /// from about 30,000 pieces.
    ///
    /// # Errors
    ///
    /// If there are no pieces or too many, if the frame is empty or too large, or if a cost or a
    /// descriptor is not as [`EdgeCost`] asks.
    pub fn assemble(
        &self,
        pieces: &(impl EdgeCost + ?Sized),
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
        pieces: &(impl EdgeCost + ?Sized),
        mut progress: impl FnMut(&AssemblyProgress),
    ) -> Result<Outcome<Assembly, Never>, AssemblyError> {
        let meter = Meter::start(&self.limits);
        match (pieces.pieces(), self.rules.size) {
            (0, _) => Err(AssemblyError::NoPieces),
            (count, _) if count > Self::MAX_PIECES => Err(AssemblyError::TooManyPieces),
            (_, Some(size)) if !(1..=Puzzle::MAX_PIECES).contains(&size.area()) => {
                Err(AssemblyError::BadSize { size })
            }
            _ => search::run(&Borrowed(pieces), self.rules, meter, &mut progress),
        }
    }
}

impl Default for Assembler {
    fn default() -> Self {
        Self::new()
    }
}

/// Lets a cost of any type, sized or not, be a trait object, so that the search is compiled once.
struct Borrowed<'a, C: ?Sized>(&'a C);

impl<C: EdgeCost + ?Sized> EdgeCost for Borrowed<'_, C> {
    fn pieces(&self) -> usize {
        self.0.pieces()
    }

    fn is_flat(&self, side: PieceSide) -> bool {
        self.0.is_flat(side)
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        self.0.cost(a, b)
    }

    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.0.descriptor(side)
    }

    fn mate_descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.0.mate_descriptor(side)
    }
}

/// Why pieces cannot be assembled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AssemblyError {
    /// The heap is empty.
    #[error("there are no pieces")]
    NoPieces,
    /// There are more than [`Assembler::MAX_PIECES`].
    #[error("there are more measured pieces than the limit of {}", Assembler::MAX_PIECES)]
    TooManyPieces,
    /// The frame has no cells, or more than [`Puzzle::MAX_PIECES`].
    #[error("a frame has 1 to {} cells, so it cannot be {size}", Puzzle::MAX_PIECES)]
    BadSize {
        /// The size asked for.
        size: Size,
    },
    /// A cost is NaN or minus infinity.
    #[error("the cost of joining {} and {} is NaN or minus infinity", sides[0], sides[1])]
    BadCost {
        /// The sides compared.
        sides: [PieceSide; 2],
    },
    /// A descriptor holds NaN or an infinity.
    #[error("a descriptor of {side} holds a number that is not finite")]
    BadDescriptor {
        /// The side described.
        side: PieceSide,
    },
    /// A descriptor is not as long as the first, or is longer than [`Assembler::MAX_DESCRIPTOR`].
    #[error(
        "a descriptor of {side} has {length} numbers; all must have equally many, and at most {}",
        Assembler::MAX_DESCRIPTOR
    )]
    DescriptorLength {
        /// The side described.
        side: PieceSide,
        /// How many numbers it has.
        length: usize,
    },
}
