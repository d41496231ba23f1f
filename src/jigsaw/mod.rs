//! Jigsaws and other square edge-matching puzzles.

mod best;
mod border;
mod builder;
mod edge;
mod exact;
mod frame;
mod generator;
mod join;
mod layout;
mod measured;
mod piece;
mod progress;
mod puzzle;
mod reason;
mod rules;
mod shard;
mod solutions;
mod solver;
#[cfg(feature = "serde")]
mod stored;
mod svg;
mod text;

pub use best::{Improvement, Optimiser, best};
pub use border::Border;
pub use builder::{Builder, PuzzleError};
pub use edge::{Edge, EdgeKind};
pub use generator::{GenerateError, Generator};
pub use join::Join;
pub use layout::{Layout, PlaceError};
pub use measured::{
    Assembler, Assembly, AssemblyError, AssemblyProgress, EdgeCost, Outline, OutlineError,
    PieceSide, Scan, ScanError, Seam, assemble,
};
pub use piece::{Piece, PieceKind, Placement, Side};
pub use progress::Progress;
pub use puzzle::Puzzle;
pub use reason::Reason;
pub use rules::MatchedJoins;
pub use shard::{Shard, ShardError};
pub use solutions::Solutions;
pub use solver::{Solver, solve};
pub use text::ParseError;
