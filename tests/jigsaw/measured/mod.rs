//! Assembly of measured pieces.

mod api;
pub mod cut;
mod doubt;
mod outlines;
mod own_cost;
mod photo;
#[cfg(feature = "serde")]
mod stored;
mod tiles;
