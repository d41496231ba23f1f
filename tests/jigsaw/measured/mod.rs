//! Assembly of measured pieces.

mod api;
pub mod cut;
mod outlines;
mod own_cost;
#[cfg(feature = "serde")]
mod stored;
