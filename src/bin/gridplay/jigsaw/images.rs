//! Image files as the input and output of `gridplay jigsaw solve`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gridplay::jigsaw::{Image, ImageError};

use crate::encoding;
use crate::files::OutputFile;
use crate::input::{Input, read_with};

/// A file with one of these extensions is never read as text.
const EXTENSIONS: [&str; 11] =
    ["avif", "bmp", "gif", "heic", "jpeg", "jpg", "pdf", "png", "tif", "tiff", "webp"];

#[derive(Debug, clap::Args)]
pub struct ImageOptions {
    /// More scans of loose pieces, if FILE is one: PNG, JPEG or TIFF
    #[arg(value_name = "IMAGE")]
    pub more: Vec<PathBuf>,
    /// Take FILE as one image of shuffled tiles, each N x N pixels
    #[arg(long, value_name = "N")]
    pub tiles: Option<usize>,
    /// From images: draw the picture into FILE, from the pieces' own pixels
    #[arg(long, value_name = "FILE", value_parser = parse_png_name)]
    png: Option<OutputFile>,
}

/// In `--png a.jpg b.jpg` the picture's name was forgotten, and the first scan must not be lost.
fn parse_png_name(text: &str) -> Result<OutputFile, &'static str> {
    let file: OutputFile = text.parse()?;
    match image_extension(&file.0) {
        None | Some("png") => Ok(file),
        Some(_) => Err("the picture is a PNG, so name it as in solved.png"),
    }
}

fn image_extension(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    EXTENSIONS.into_iter().find(|known| extension.eq_ignore_ascii_case(known))
}

pub enum Content {
    Text(String),
    Image(Image),
}

impl ImageOptions {
    /// Reads `input` as an image if it is one, or if its name or these options say so.
    pub fn read_first(&self, input: &Input) -> Result<Content> {
        let path = input.file.as_deref();
        let is_named_so = path.and_then(image_extension).is_some();
        let is_asked_for = !self.more.is_empty() || self.tiles.is_some() || self.png.is_some();
        read_with(path, |bytes| match Image::decode(&bytes) {
            Err(ImageError::UnknownFormat) if !is_named_so && !is_asked_for => {
                Ok(Content::Text(encoding::decode(bytes, None)?))
            }
            image => Ok(Content::Image(image?)),
        })
    }

    /// Draws and writes the picture, if `--png` asks for one.
    pub fn write_png(&self, draw: impl FnOnce() -> Result<Image>) -> Result<()> {
        self.png.as_ref().map_or(Ok(()), |file| file.write(draw()?.to_png()))
    }
}

pub fn read_image(path: &Path) -> Result<Image> {
    read_with(Some(path), |bytes| Ok(Image::decode(&bytes)?))
}
