//! Cuts seeded puzzles: `cutter` cuts one, and the exact solver sorts out those that are not unique.

mod cutter;

use self::cutter::{Cutter, Style};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::exact::{Progress, Solver};
use crate::jigsaw::model::{Border, Frame, Layout, Puzzle, PuzzleError, check_size};
use crate::{Limits, Outcome, Size, Stop};

/// How many puzzles are cut before giving up on a unique one.
const ATTEMPTS: u32 = 1000;
const MAX_PALETTE: u32 = 1_000_000_000;

/// Cuts a picture into pieces, and shuffles and turns them.
///
/// The same options give the same puzzle on every platform and in every release. Threads and limits
/// decide only how soon it comes, or whether an error comes instead.
///
/// ```
/// use gridplay::jigsaw::{Generator, Solver};
///
/// let puzzle = Generator::new((6, 4)).shapes(5).unique(true).seed(7).generate()?;
/// assert_eq!(puzzle.pieces().len(), 24);
/// assert_eq!(Solver::new().is_unique(&puzzle).solved(), Some(true));
/// # Ok::<(), gridplay::jigsaw::GenerateError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    style: Style,
    is_unique: bool,
    seed: u64,
    threads: usize,
    limits: Limits,
}

impl Generator {
    /// A jigsaw with a flat border, in which every join has a shape of its own. The seed is 0, and
    /// the limits are the [default](Self::limits).
    pub fn new(size: impl Into<Size>) -> Self {
        Self::with_frame(Frame::rectangle(size.into()))
    }

    /// As [`new`](Self::new), for a frame of any shape.
    ///
    /// ```
    /// use gridplay::jigsaw::{self, Generator};
    ///
    /// let puzzle = Generator::with_frame("111/101/111".parse()?).two_sided(true).generate()?;
    /// assert_eq!(jigsaw::solve(&puzzle).solved().ok_or("unsolved")?.matched(), 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_frame(frame: Frame) -> Self {
        let style = Style {
            frame,
            is_typed: true,
            palette: None,
            rim_palette: 0,
            border: Border::Flat,
            turns: true,
            two_sided: false,
        };
        Self { style, is_unique: false, seed: 0, threads: 1, limits: Limits::new() }
    }

    /// Gives the joins tabs and blanks of this many shapes, each about equally often.
    pub const fn shapes(mut self, shapes: u32) -> Self {
        (self.style.is_typed, self.style.palette) = (true, Some(shapes));
        self
    }

    /// Gives the joins this many colours instead of shapes, each about equally often.
    pub const fn colours(mut self, colours: u32) -> Self {
        (self.style.is_typed, self.style.palette) = (false, Some(colours));
        self
    }

    /// Gives the joins along the rim this many further shapes or colours, and only those, as
    /// Eternity II does. With 0, the default, they are like the other joins.
    pub const fn rim_palette(mut self, count: u32) -> Self {
        self.style.rim_palette = count;
        self
    }

    /// Sets the rule for the rim. Under [`Border::Rim`], flat joins are as common as each shape or
    /// colour.
    pub const fn border(mut self, border: Border) -> Self {
        self.style.border = border;
        self
    }

    /// Allows turning pieces, which is the default, or forbids it.
    pub const fn turns(mut self, allowed: bool) -> Self {
        self.style.turns = allowed;
        self
    }

    /// Allows turning pieces over, and turns half of them over. By default they are one-sided.
    pub const fn two_sided(mut self, allowed: bool) -> Self {
        self.style.two_sided = allowed;
        self
    }

    /// Whether the puzzle must have only one solution, up to turning the whole board. Puzzles are
    /// then cut until one is proved to, which takes long if shapes or colours are few for the size.
    pub const fn unique(mut self, unique: bool) -> Self {
        self.is_unique = unique;
        self
    }

    /// Chooses among the puzzles.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Proves uniqueness on this many threads; on one without the `parallel` feature.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Bounds all the puzzles tried together. The defaults are the [solver's](Solver::limits).
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// The puzzle.
    ///
    /// # Errors
    ///
    /// If the size or the number of shapes or colours is out of range, if a limit is reached, or if
    /// no unique puzzle turns up.
    pub fn generate(&self) -> Result<Puzzle, GenerateError> {
        self.generate_solved().map(|layout| layout.puzzle().clone())
    }

    /// The same [puzzle](Layout::puzzle) as [`generate`](Self::generate), laid as it was cut.
    ///
    /// # Errors
    ///
    /// As for [`generate`](Self::generate).
    pub fn generate_solved(&self) -> Result<Layout, GenerateError> {
        self.generate_solved_with_progress(|_| {})
    }

    /// As [`generate_solved`](Self::generate_solved), calling `progress` on this thread during each
    /// proof of uniqueness.
    ///
    /// # Errors
    ///
    /// As for [`generate`](Self::generate).
    pub fn generate_solved_with_progress(
        &self,
        mut progress: impl FnMut(&Progress),
    ) -> Result<Layout, GenerateError> {
        check_size(self.style.frame.size())?;
        let numbers =
            u64::from(self.style.palette.unwrap_or(1)) + u64::from(self.style.rim_palette);
        if self.style.palette == Some(0) || numbers > MAX_PALETTE.into() {
            return Err(GenerateError::BadPalette);
        }
        let mut random = Random::new(self.seed);
        let mut meter = Meter::start(&self.limits.or_nodes(Solver::DEFAULT_NODES));
        meter.hold(self.style.frame.size().area() * Cutter::BYTES_PER_PIECE)?;
        for _ in 0..ATTEMPTS {
            meter.check()?;
            let cutter = Cutter { style: &self.style, random: &mut random, meter: &mut meter };
            let layout = cutter.cut()?;
            if !self.is_unique {
                return Ok(layout);
            }
            let (solver, known) = (Solver::new().threads(self.threads), Some(layout.clone()));
            match solver.decide_uniqueness(layout.puzzle(), known, &mut meter, &mut progress) {
                Outcome::Solved(true) => return Ok(layout),
                Outcome::Stopped { reason, .. } => return Err(reason.into()),
                _ => {}
            }
        }
        Err(GenerateError::NotUnique { attempts: ATTEMPTS })
    }
}

/// Why a [`Generator`] made no puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The size is out of range.
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    /// There are no shapes or colours, or more than a billion.
    #[error("there must be 1 to {MAX_PALETTE} shapes or colours")]
    BadPalette,
    /// Every puzzle that was cut had several solutions.
    #[error("none of {attempts} puzzles had a unique solution; use more shapes or colours")]
    NotUnique {
        /// How many were cut.
        attempts: u32,
    },
    /// A limit was reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
}
