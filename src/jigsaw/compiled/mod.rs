//! Preprocesses a puzzle for search. The exact solver and the optimiser share the result.
//!
//! - `edge_ids` interns the edges as small consecutive integers.
//! - `feasibility` proves some puzzles unsolvable by counting pieces and edges, without a search.
//! - `puzzle` merges identical pieces into types, and holds the result, a [`Compiled`].
//! - `candidate_index` finds the piece types that fit a cell.
//! - `symmetry` breaks the rotation and reflection symmetry of the whole board.
//! - `cell_order` has the orders in which a search fills the cells.
//! - `frontier` allocates slots in a search state for the edges that face empty cells.
//! - `buckets` is the counting sort behind the indexes and the orders.
//! - `early_exit` says how preprocessing can end early, and how often it polls the limits.

mod buckets;
mod candidate_index;
mod cell_order;
mod early_exit;
mod edge_ids;
mod feasibility;
mod frontier;
mod puzzle;
mod symmetry;

pub(crate) use buckets::Buckets;
pub(crate) use candidate_index::{CandidateIndex, Query};
pub(crate) use cell_order::{CellOrder, Pattern};
pub(crate) use early_exit::{EarlyExit, ITEM_STEPS};
pub(crate) use edge_ids::{EdgeId, EdgeIds};
pub(crate) use frontier::Frontier;
pub(crate) use puzzle::{Choice, Compiled, PieceType, Unlaid};
pub(crate) use symmetry::{Pin, SymmetryBreaking};
