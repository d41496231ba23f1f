//! A puzzle made ready for search, for the exact solver and the optimiser alike.
//!
//! - `edge_ids` interns the edges as small consecutive numbers.
//! - `feasibility` refutes by counting what needs no search.
//! - `piece_types` merges identical pieces, and `puzzle` holds the result, a [`Compiled`].
//! - `candidate_index` finds the types that fit a cell.
//! - `symmetry` breaks the symmetry of the whole board.
//! - `cell_order` has the orders in which to fill the frame, and `frontier` gives each half-laid
//!   join a slot in a search's state.
//! - `buckets` is the counting sort behind the indexes and the orders.

mod buckets;
mod candidate_index;
mod cell_order;
mod early_exit;
mod edge_ids;
mod feasibility;
mod frontier;
mod piece_types;
mod puzzle;
mod symmetry;

pub(crate) use buckets::Buckets;
pub(crate) use candidate_index::{CandidateIndex, Query};
pub(crate) use cell_order::{CellOrder, Pattern};
pub(crate) use early_exit::{EarlyExit, ITEM_STEPS};
pub(crate) use edge_ids::{EdgeId, EdgeIds};
pub(crate) use frontier::Frontier;
pub(crate) use piece_types::{Choice, PieceType};
pub(crate) use puzzle::{Compiled, Unlaid};
pub(crate) use symmetry::{Pin, SymmetryBreaking, is_same_picture, moved_layout};
