//! What a jigsaw is: edges, pieces, the frame, the puzzle and its layouts. Nothing here searches.

mod border;
mod builder;
mod edge;
mod frame;
mod impossible;
mod join;
mod layout;
mod piece;
mod puzzle;
mod rules;
mod sides;

pub use border::Border;
pub(crate) use builder::check_size;
pub use builder::{PuzzleBuilder, PuzzleError};
pub use edge::{Edge, EdgeKind};
pub(crate) use frame::{cells_by_pattern, cells_by_rim};
pub use impossible::Impossible;
pub use join::Join;
pub use layout::{Layout, PlaceError};
pub use piece::{Piece, PieceKind, PieceSide, Placement, Side};
pub(crate) use puzzle::Parts;
pub use puzzle::Puzzle;
pub use rules::MatchedJoins;
pub(crate) use sides::{Sides, beside, opposite, turned};
