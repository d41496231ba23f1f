//! PNG, JPEG and TIFF files, by the `image` crate.

use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
};

use crate::Size;
use crate::jigsaw::measured::{Image, ImageError};

/// Enough for the largest image at 16 bits, and a decoder's own buffers.
const MAX_DECODER_BYTES: u64 = 2 << 30;

impl Image {
    /// The image in a PNG, JPEG or TIFF file, turned as its EXIF data says. It may be grey or in
    /// colour, with 8 or 16 bits. Needs the feature `image`.
    ///
    /// ```
    /// use gridplay::jigsaw::{Image, ImageError};
    ///
    /// let image = Image::from_grey((2, 1), &[0, 200])?;
    /// assert_eq!(Image::decode(&image.to_png())?, image);
    /// assert_eq!(Image::decode(b"0 1 -2 0"), Err(ImageError::UnknownFormat));
    /// # Ok::<(), ImageError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `file` is in none of these formats, is damaged or has several pages. An image with more
    /// than [`MAX_PIXELS`](Self::MAX_PIXELS) is refused before it is decoded.
    pub fn decode(file: &[u8]) -> Result<Self, ImageError> {
        let format = image::guess_format(file).map_err(|_| ImageError::UnknownFormat)?;
        match format {
            ImageFormat::Tiff if has_second_page(file) => return Err(ImageError::SeveralPages),
            ImageFormat::Jpeg if is_cut_short(file) => {
                return Err(ImageError::Undecodable { cause: "the file is cut short".to_owned() });
            }
            ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Tiff => {}
            _ => return Err(ImageError::UnknownFormat),
        }
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(MAX_DECODER_BYTES);
        let mut reader = ImageReader::with_format(Cursor::new(file), format);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(undecodable)?;
        Self::check_size(size(decoder.dimensions()))?;
        let orientation = decoder.orientation().map_err(undecodable)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
        image.apply_orientation(orientation);
        let size = size((image.width(), image.height()));
        if image.has_alpha() {
            Self::from_rgba(size, &image.into_rgba8())
        } else {
            Self::from_rgb(size, image.into_rgb8().into_raw())
        }
    }

    /// The image as a PNG file. Needs the feature `image`.
    pub fn to_png(&self) -> Vec<u8> {
        let (mut file, size) = (Vec::new(), self.size());
        let (width, height) = (size.width() as u32, size.height() as u32);
        PngEncoder::new(&mut file)
            .write_image(self.pixels().as_flattened(), width, height, ExtendedColorType::Rgb8)
            .expect("PNG allows every size that an image can have");
        file
    }
}

/// `image` would read the first page alone, and lose the other pieces. A thumbnail is no page.
fn has_second_page(file: &[u8]) -> bool {
    let compare_pages = || -> tiff::TiffResult<bool> {
        let mut decoder = tiff::decoder::Decoder::new(Cursor::new(file))?;
        let first = size(decoder.dimensions()?);
        decoder.next_image()?;
        Ok(size(decoder.dimensions()?).area() > first.area() / 3)
    };
    compare_pages().unwrap_or(false)
}

/// `image` would paint the rest of such a JPEG grey, and lose the pieces there.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // A thumbnail among the headers has an end of its own.
    let mut rest = &jpeg[2..];
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|marker| marker == END_OF_IMAGE)
}

fn size((width, height): (u32, u32)) -> Size {
    Size::new(width as usize, height as usize)
}

fn undecodable(error: image::ImageError) -> ImageError {
    ImageError::Undecodable { cause: error.to_string().trim_end().to_owned() }
}
