//! Image files as the input and output of `gridplay jigsaw solve`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridplay::jigsaw::Image;

use crate::encoding;
use crate::files::OutputFile;
use crate::input::{Input, read_with};

/// A file with one of these extensions is never read as text.
const EXTENSIONS: [&str; 11] =
    ["avif", "bmp", "gif", "heic", "jpeg", "jpg", "pdf", "png", "tif", "tiff", "webp"];

#[derive(Debug, clap::Args)]
pub struct ImageOptions {
    /// More photographs or scans of loose pieces, if FILE is one: PNG, JPEG or TIFF
    #[arg(value_name = "IMAGE")]
    pub more: Vec<PathBuf>,
    /// Take FILE as one image of shuffled tiles, each N x N pixels
    #[arg(long, value_name = "N")]
    pub tiles: Option<usize>,
    /// Place the pieces by this image of the puzzle's box, upright and cropped to the picture
    #[arg(long = "box", value_name = "FILE", conflicts_with = "tiles")]
    pub box_picture: Option<PathBuf>,
    /// From images: draw the picture into FILE, from the pieces' own pixels
    #[arg(long, value_name = "FILE", value_parser = parse_png_name)]
    png: Option<OutputFile>,
}

/// Refuses the name of another image format for `--png`. In `--png a.jpg b.jpg` the user forgot the
/// output's name, and the scan `a.jpg` must not be overwritten.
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
    Image(ImageFile),
}

impl ImageOptions {
    /// Reads `input` as an image if its bytes, its extension or these options say that it is one,
    /// and otherwise as text.
    pub fn read_first(&self, input: &Input) -> Result<Content> {
        let path = input.file.as_deref();
        let is_named_so = path.and_then(image_extension).is_some();
        let is_asked_for = !self.more.is_empty()
            || self.tiles.is_some()
            || self.box_picture.is_some()
            || self.png.is_some();
        read_with(path, |bytes| {
            Ok(if is_named_so || is_asked_for || Image::recognises(&bytes) {
                Content::Image(ImageFile::new(path.unwrap_or(Path::new("-")), bytes))
            } else {
                Content::Text(encoding::decode(&bytes, None)?)
            })
        })
    }

    /// Draws and writes the picture, if `--png` asks for one.
    pub fn write_png(&self, draw: impl FnOnce() -> Result<Image>) -> Result<()> {
        self.png.as_ref().map_or(Ok(()), |file| file.write_png(&draw()?.to_png()))
    }
}

/// An image file that is read again whenever its pixels are needed, so that they need not stay in
/// memory.
pub struct ImageFile {
    pub path: PathBuf,
    /// The bytes of a pipe, which can be read only once.
    held: Option<Vec<u8>>,
}

impl ImageFile {
    fn new(path: &Path, bytes: Vec<u8>) -> Self {
        let is_pipe = path == Path::new("-") || !path.is_file();
        Self { path: path.to_owned(), held: is_pipe.then_some(bytes) }
    }

    pub fn open(path: &Path) -> Result<Self> {
        read_with(Some(path), |bytes| Ok(Self::new(path, bytes)))
    }

    /// Decodes the file's only image. A file with several pages is an error.
    pub fn image(&self) -> Result<Image> {
        Image::decode(&self.bytes()?).with_context(|| self.failure())
    }

    pub fn pages(&self) -> Box<dyn Iterator<Item = Result<Image>> + '_> {
        match self.bytes().map(Image::decode_pages) {
            Ok(pages) => Box::new(pages.map(|page| page.with_context(|| self.failure()))),
            Err(error) => Box::new([Err(error)].into_iter()),
        }
    }

    fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        let read = || read_with(Some(&self.path), |bytes| Ok(bytes.into()));
        self.held.as_deref().map_or_else(read, |bytes| Ok(bytes.into()))
    }

    fn failure(&self) -> String {
        match self.path.to_str() {
            Some("-") => "cannot read standard input".to_owned(),
            _ => format!("cannot read {}", self.path.display()),
        }
    }
}
