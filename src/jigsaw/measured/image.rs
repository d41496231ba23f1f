//! An RGB image in memory, and the errors of making or decoding one.

use std::fmt;

use crate::Size;

/// The background colour behind transparent pixels, chosen because hardly any puzzle piece has it.
const MAGENTA: [u8; 3] = [255, 0, 255];

/// An RGB image, such as a scan, a photograph or a picture of a solved puzzle. Its pixels are
/// stored in rows from the top left.
///
/// ```
/// use gridplay::jigsaw::Image;
///
/// let image = Image::from_grey((2, 1), &[0, 200])?;
/// assert_eq!(image.pixels(), [[0, 0, 0], [200, 200, 200]]);
/// assert!(Image::from_rgb((2, 1), vec![0; 5]).is_err());
/// # Ok::<(), gridplay::jigsaw::ImageError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: Size,
    rgb: Vec<u8>,
}

impl Image {
    /// The most pixels in an image. An A4 page at 1,200 dpi has 139 million.
    pub const MAX_PIXELS: usize = 150_000_000;

    /// The image with these bytes, three to a pixel. They are not copied.
    ///
    /// # Errors
    ///
    /// If `size` has no pixels or more than [`MAX_PIXELS`](Self::MAX_PIXELS), or if the bytes do not
    /// fill it exactly.
    pub fn from_rgb(size: impl Into<Size>, rgb: Vec<u8>) -> Result<Self, ImageError> {
        let size = check_length(size.into(), rgb.len(), 3)?;
        Ok(Self { size, rgb })
    }

    /// The image with these RGBA bytes, four to a pixel, as an HTML canvas gives them. Transparent
    /// pixels are blended onto a magenta background.
    ///
    /// # Errors
    ///
    /// As for [`from_rgb`](Self::from_rgb).
    pub fn from_rgba(size: impl Into<Size>, rgba: &[u8]) -> Result<Self, ImageError> {
        let size = check_length(size.into(), rgba.len(), 4)?;
        let flatten = |pixel: &[u8; 4]| -> [u8; 3] {
            let alpha = u16::from(pixel[3]);
            let blend = |c| u16::from(pixel[c]) * alpha + u16::from(MAGENTA[c]) * (255 - alpha);
            std::array::from_fn(|channel| (blend(channel) / 255) as u8)
        };
        Ok(Self::from_pixels(size, rgba.as_chunks().0.iter().map(flatten).collect()))
    }

    /// The image with these bytes, one to a pixel.
    ///
    /// # Errors
    ///
    /// As for [`from_rgb`](Self::from_rgb).
    pub fn from_grey(size: impl Into<Size>, grey: &[u8]) -> Result<Self, ImageError> {
        let size = check_length(size.into(), grey.len(), 1)?;
        Ok(Self::from_pixels(size, grey.iter().map(|&level| [level; 3]).collect()))
    }

    /// Wraps `pixels`, in reading order, without checking them: there must be exactly
    /// `size.area()`.
    pub(crate) fn from_pixels(size: Size, pixels: Vec<[u8; 3]>) -> Self {
        Self { size, rgb: pixels.into_flattened() }
    }

    /// The width and height in pixels.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The pixels in reading order.
    pub fn pixels(&self) -> &[[u8; 3]] {
        self.rgb.as_chunks().0
    }

    /// The bytes, three to a pixel.
    pub fn into_rgb(self) -> Vec<u8> {
        self.rgb
    }

    pub(in crate::jigsaw) fn check_size(size: Size) -> Result<(), ImageError> {
        let fits = (1..=Self::MAX_PIXELS).contains(&size.area());
        if fits { Ok(()) } else { Err(ImageError::BadSize { size }) }
    }
}

fn check_length(size: Size, found: usize, channels: usize) -> Result<Size, ImageError> {
    Image::check_size(size)?;
    let expected = size.area() * channels;
    if found == expected { Ok(size) } else { Err(ImageError::WrongLength { expected, found }) }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}

/// Why bytes are not an [`Image`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// There are no pixels, or more than [`Image::MAX_PIXELS`].
    #[error("an image has 1 to {} pixels, so it cannot be {size}", Image::MAX_PIXELS)]
    BadSize {
        /// The size given.
        size: Size,
    },
    /// The number of bytes is not what the width and height call for.
    #[error("an image of this size has {expected} bytes, not {found}")]
    WrongLength {
        /// How many bytes the size calls for.
        expected: usize,
        /// How many bytes were given.
        found: usize,
    },
    /// The file does not start as a PNG, JPEG or TIFF file does.
    #[error("it is not a PNG, JPEG or TIFF image")]
    UnknownFormat,
    /// The file is damaged, or uses a rare part of its format.
    #[error("the image cannot be decoded: {cause}")]
    Undecodable {
        /// What the decoder said.
        cause: String,
    },
    /// The file is a TIFF with more than one page.
    #[error("the image has several pages; save each as a file of its own")]
    SeveralPages,
}
