//! Jigsaws and other square edge-matching puzzles.
//!
//! Pieces are laid in a frame so that each edge meets its mate: a tab its blank, or a colour itself.
//!
//! ```
//! use gridplay::{Outcome, jigsaw};
//!
//! // A piece a line, clockwise from the top: 0 is flat, n a tab, and -n the blank that fits it.
//! let puzzle: jigsaw::Puzzle = "0 1 -2 0\n3 -1 0 0\n2 4 0 0\n0 0 -4 -3".parse()?;
//! match jigsaw::solve(&puzzle) {
//!     Outcome::Solved(layout) => assert_eq!(layout.placements().count(), 4),
//!     Outcome::Unsolvable(why) => panic!("impossible: {why}"),
//!     Outcome::Stopped { reason, .. } => panic!("undecided: {reason}"),
//! }
//! # Ok::<(), jigsaw::ParseError>(())
//! ```
//!
//! - A [`Puzzle`] is a list of [`Piece`]s, a [`Frame`] of any shape, a [`Border`] rule, whether
//!   pieces may be rotated or flipped, and hints (pre-placed pieces). A [`PuzzleBuilder`] sets the
//!   rules that should not be inferred from the pieces, and accepts your own edge type.
//! - A [`Layout`] is an arrangement of pieces in the frame. It can be built by hand, asked for its
//!   [`Join`]s (pairs of adjacent pieces), and drawn.
//! - [`solve`] gives a solution, or says why that is [`Impossible`]. A [`Solver`] also counts and
//!   lists the solutions, on threads and in [`Shard`]s, and says whether there is only one.
//! - A [`Board`] holds a player's moves, right or wrong, and the solver gives a [`Hint`] for it.
//! - A [`Generator`] makes random puzzles from a seed, optionally with a unique solution.
//! - [`best`](best()) and an [`Optimiser`] match as many edges as they can, for puzzles that are
//!   unsolvable or too hard to solve.
//! - [`assemble`] and an [`Assembler`] arrange pieces measured from images, whose edges never fit
//!   exactly. An [`EdgeCost`], such as a [`Scan`] or [`Tiles`], scores how well two edges fit.
//! - [`trace`] finds loose pieces in an [`Image`]. [`Sheets`] turns them into a [`Scan`], whatever
//!   the camera's tilt, and draws the assembled result. [`Assembler::assemble_on_box`] places them
//!   with the help of the picture on the puzzle's box.
//!
//! A jigsaw implements the [`Puzzle`](crate::Puzzle) trait with layouts as its states, so it also
//! works with the generic [`search`](crate::search)es, with [`MatchedJoins`] as its scorer.
//!
//! This module needs the feature `jigsaw`, which is on by default.
//! [Formats](crate::formats#piece-lists) describes its text and `serde` forms.
//!
//! Which solution comes first, which solutions fall in which shard, and the number of nodes that a
//! search takes may change between releases. Solution counts, text forms and the puzzle that a seed
//! generates will not.

mod compiled;
mod exact;
mod generator;
mod io;
mod measured;
mod model;
mod optimise;
mod vision;

pub use exact::{Hint, Progress, Shard, ShardError, Solutions, Solver, solve};
pub use generator::{GenerateError, Generator};
pub use io::{LinkError, ParseError};
#[cfg(feature = "json")]
pub use io::{MeasuredList, ParseMeasuredError};
pub use measured::{
    Assembler, Assembly, AssemblyError, AssemblyProgress, AssemblyStatus, EdgeCost, Image,
    ImageError, Outline, OutlineError, Scan, ScanError, Seam, Tiles, TilesError, assemble,
};
pub use model::{
    Board, Border, Edge, EdgeKind, Frame, FrameError, Impossible, Join, Layout, MatchedJoins,
    Piece, PieceKind, PieceSide, PlaceError, Placement, Puzzle, PuzzleBuilder, PuzzleError, Side,
};
pub use optimise::{Improvement, Optimiser, best};
pub use vision::{
    Advice, BoxError, ContourError, Sheet, Sheets, SheetsError, Source, Stray, StrayKind,
    TraceProgress, Tracer, trace,
};
