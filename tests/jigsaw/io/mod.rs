//! Text and pictures.

#[cfg(feature = "image")]
mod image_files;
mod links;
#[cfg(feature = "json")]
mod measured;
mod names;
mod pictures;
mod tables;
mod text;
