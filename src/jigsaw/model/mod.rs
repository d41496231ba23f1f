//! The data model of a jigsaw. Nothing here searches.
//!
//! A `piece` has an `edge` on each `side`, and a `placement` puts a piece in a cell with an
//! `orientation`. A `puzzle` is a list of pieces, a `frame` of cells and a `border` rule. Its
//! `builder` validates those, and `own_edges` lets the builder take a user's edge type.
//!
//! A `layout` is a partial or complete arrangement of the pieces: `join` lists its adjacent pairs,
//! and `picture` rotates and compares whole layouts. A `board` is a layout for a human player, with
//! undo. `rules` implements the traits of the generic searches, and `impossible` lists the reasons
//! why a puzzle can have no solution.

mod board;
mod border;
mod builder;
mod edge;
mod frame;
mod impossible;
mod join;
mod layout;
mod orientation;
mod own_edges;
mod picture;
mod piece;
mod placement;
mod puzzle;
mod rules;
mod side;
mod sides;

pub use board::Board;
#[cfg(feature = "serde")]
pub(crate) use board::Change;
pub use border::Border;
pub(crate) use builder::check_size;
pub use builder::{PuzzleBuilder, PuzzleError};
pub(crate) use edge::Mirrors;
pub use edge::{Edge, EdgeKind};
pub use frame::{Frame, FrameError};
pub use impossible::Impossible;
pub use join::Join;
pub use layout::{Layout, PlaceError};
pub(crate) use orientation::{Orientation, Orientations, Oriented};
pub use piece::{Piece, PieceKind};
pub use placement::Placement;
pub(crate) use placement::write_grid;
pub(crate) use puzzle::Parts;
pub use puzzle::Puzzle;
pub use rules::MatchedJoins;
pub use side::{PieceSide, Side};
pub(crate) use sides::{BySides, Sides};
