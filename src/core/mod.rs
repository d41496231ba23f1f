//! The vocabulary and the tools that all games share. It imports nothing else of the crate.

pub(crate) mod count;
pub(crate) mod game;
pub(crate) mod grid;
pub(crate) mod hash_index;
mod heap_gauge;
pub(crate) mod limits;
pub(crate) mod meter;
pub(crate) mod names;
pub(crate) mod note;
pub(crate) mod outcome;
pub(crate) mod player;
pub(crate) mod random;
pub(crate) mod score;
pub(crate) mod sort;
pub(crate) mod span;
#[cfg(feature = "serde")]
pub(crate) mod stored;
pub(crate) mod svg;
pub(crate) mod text;
pub(crate) mod threads;
pub(crate) mod traits;
mod worker_group;
