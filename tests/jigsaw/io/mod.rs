//! Text and pictures.

#[cfg(feature = "json")]
mod measured;
mod pictures;
mod text;
