//! Assembly of measured pieces.

mod api;
pub mod camera;
pub mod cut;
mod doubt;
mod learning;
mod outlines;
mod own_cost;
pub mod paint;
mod photo;
mod sheets;
#[cfg(feature = "serde")]
mod stored;
mod tiles;
