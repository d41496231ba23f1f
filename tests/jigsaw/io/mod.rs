//! Text and pictures.

mod pictures;
mod text;
