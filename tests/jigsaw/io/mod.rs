//! Text and pictures.

mod links;
#[cfg(feature = "json")]
mod measured;
mod names;
mod pictures;
mod tables;
mod text;
