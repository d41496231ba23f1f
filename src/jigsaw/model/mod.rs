//! What a jigsaw is: edges, pieces, the frame, the puzzle and its layouts. Nothing here searches.

mod board;
mod border;
mod builder;
mod edge;
mod frame;
mod grid;
mod impossible;
mod infer_size;
mod join;
mod layout;
mod mirrors;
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
pub use edge::{Edge, EdgeKind};
pub use frame::{Frame, FrameError};
pub(crate) use grid::write_grid;
pub use impossible::Impossible;
pub use join::Join;
pub use layout::{Layout, PlaceError};
pub(crate) use mirrors::Mirrors;
pub(crate) use orientation::{Orientation, Orientations, Oriented};
pub use piece::{Piece, PieceKind};
pub use placement::Placement;
pub(crate) use puzzle::Parts;
pub use puzzle::Puzzle;
pub use rules::MatchedJoins;
pub use side::{PieceSide, Side};
pub(crate) use sides::{BySides, Sides};
