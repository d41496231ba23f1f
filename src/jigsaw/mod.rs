//! Jigsaws and other square edge-matching puzzles.

mod border;
mod builder;
mod edge;
mod frame;
mod join;
mod layout;
mod piece;
mod puzzle;
mod reason;
mod svg;
mod text;

pub use border::Border;
pub use builder::{Builder, PuzzleError};
pub use edge::{Edge, EdgeKind};
pub use join::Join;
pub use layout::{Layout, PlaceError};
pub use piece::{Piece, PieceKind, Placement, Side};
pub use puzzle::Puzzle;
pub use reason::Reason;
pub use text::ParseError;
