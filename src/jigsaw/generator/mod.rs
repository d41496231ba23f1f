//! Generates puzzles from a seed. `cutter` makes one random puzzle. If a unique solution is
//! required, rejection sampling repeats that until the exact solver proves a puzzle unique.

mod cutter;

use self::cutter::{CutOptions, Cutter};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::exact::{Progress, Solver};
use crate::jigsaw::model::{Border, Frame, Layout, Puzzle, PuzzleError, check_size};
use crate::{Limits, Outcome, Size, Stop};

/// The most random puzzles that are generated in search of one with a unique solution.
const MAX_ATTEMPTS: u32 = 1000;
/// The maximum number of shapes or colours. The cap keeps edge numbers within an `i32`.
const MAX_PALETTE: u32 = 1_000_000_000;

/// Generates a random solvable puzzle: it cuts a frame into matching pieces, then shuffles and
/// rotates them.
///
/// The same options give the same puzzle on every platform and in every release. Threads and limits
/// affect only how long that takes, and whether an error is returned instead.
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
    options: CutOptions,
    is_unique: bool,
    seed: u64,
    threads: usize,
    limits: Limits,
}

impl Generator {
    /// A generator of jigsaws of `size` with a flat border, in which no two pairs of adjacent
    /// pieces share a tab shape. The seed is 0, and the limits are the [default](Self::limits).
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
        let options = CutOptions {
            frame,
            has_tabs: true,
            palette: None,
            rim_palette: 0,
            border: Border::Flat,
            turns: true,
            two_sided: false,
        };
        Self { options, is_unique: false, seed: 0, threads: 1, limits: Limits::new() }
    }

    /// Makes the edges tabs and blanks, drawn from this many shapes, each used about equally often.
    pub const fn shapes(mut self, shapes: u32) -> Self {
        self.options.has_tabs = true;
        self.options.palette = Some(shapes);
        self
    }

    /// Makes the edges colours instead of tabs and blanks, drawn from this many colours, each used
    /// about equally often.
    pub const fn colours(mut self, colours: u32) -> Self {
        self.options.has_tabs = false;
        self.options.palette = Some(colours);
        self
    }

    /// Reserves `count` extra shapes or colours for the edges between adjacent border pieces. Those
    /// edges then draw only on the reserved ones, as in Eternity II. With 0, the default, they use
    /// the same shapes or colours as all other edges.
    pub const fn rim_palette(mut self, count: u32) -> Self {
        self.options.rim_palette = count;
        self
    }

    /// Sets the rule for where flat edges lie. Under [`Border::Rim`], flat edges also occur inside
    /// the frame, as often as each shape or colour.
    pub const fn border(mut self, border: Border) -> Self {
        self.options.border = border;
        self
    }

    /// Sets whether pieces may be rotated by quarter turns. By default they may.
    pub const fn turns(mut self, allowed: bool) -> Self {
        self.options.turns = allowed;
        self
    }

    /// Sets whether pieces may be flipped face down. If so, about half of them are listed flipped.
    /// By default pieces are one-sided.
    pub const fn two_sided(mut self, allowed: bool) -> Self {
        self.options.two_sided = allowed;
        self
    }

    /// Sets whether the puzzle must have exactly one solution, up to rotating or flipping the whole
    /// board. Random puzzles are then generated until one is proved unique, which takes long if
    /// there are few shapes or colours for the size.
    pub const fn unique(mut self, unique: bool) -> Self {
        self.is_unique = unique;
        self
    }

    /// Sets the seed of the random numbers, which decides which puzzle is generated.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the number of threads that prove a puzzle unique. Without the `parallel` feature, one
    /// thread is used.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Sets the limits on the whole generation, summed over all puzzles that are tried. The
    /// defaults are the [solver's](Solver::limits).
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Generates the puzzle.
    ///
    /// # Errors
    ///
    /// If the size or the number of shapes or colours is out of range, if a limit is reached, or if
    /// no unique puzzle turns up.
    pub fn generate(&self) -> Result<Puzzle, GenerateError> {
        self.generate_solved().map(|layout| layout.puzzle().clone())
    }

    /// Generates the same puzzle as [`generate`](Self::generate), and returns the solution from
    /// which it was cut. [`Layout::puzzle`] gives the puzzle itself.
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
        check_size(self.options.frame.size())?;
        let numbers =
            u64::from(self.options.palette.unwrap_or(1)) + u64::from(self.options.rim_palette);
        if self.options.palette == Some(0) || numbers > MAX_PALETTE.into() {
            return Err(GenerateError::BadPalette);
        }
        let mut random = Random::new(self.seed);
        let mut meter = Meter::start(&self.limits.or_nodes(Solver::DEFAULT_NODES));
        meter.check_fits(self.options.frame.size().area() * Cutter::BYTES_PER_PIECE)?;
        for _ in 0..MAX_ATTEMPTS {
            meter.check()?;
            let cutter = Cutter { options: &self.options, random: &mut random, meter: &mut meter };
            let layout = cutter.cut()?;
            if !self.is_unique {
                return Ok(layout);
            }
            let solver = Solver::new().threads(self.threads);
            let known = Some(layout.clone());
            match solver.decide_uniqueness(layout.puzzle(), known, &mut meter, &mut progress) {
                Outcome::Solved(true) => return Ok(layout),
                Outcome::Stopped { reason, .. } => return Err(reason.into()),
                _ => {}
            }
        }
        Err(GenerateError::NotUnique { attempts: MAX_ATTEMPTS })
    }
}

/// The reason why a [`Generator`] made no puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The size of the frame is out of range.
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    /// The number of shapes or colours is 0, or more than a billion.
    #[error("there must be 1 to {MAX_PALETTE} shapes or colours")]
    BadPalette,
    /// A unique solution was required, but every puzzle that was tried had several.
    #[error("none of {attempts} puzzles had a unique solution; use more shapes or colours")]
    NotUnique {
        /// The number of puzzles that were tried.
        attempts: u32,
    },
    /// A limit on nodes, time or memory was reached, or the generation was cancelled.
    #[error(transparent)]
    Stopped(#[from] Stop),
}
