//! Image files: PNG and JPEG by the `image` crate, and TIFF by `tiff_file`.

use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
};

use super::tiff_file::{self, MAX_DECODER_BYTES, size};
use crate::jigsaw::measured::{Image, ImageError};

impl Image {
    /// Whether `file` starts as a PNG, JPEG or TIFF file does. Needs the feature `image`.
    pub fn recognises(file: &[u8]) -> bool {
        tiff_file::is_tiff(file)
            || matches!(image::guess_format(file), Ok(ImageFormat::Png | ImageFormat::Jpeg))
    }

    /// The image in a PNG, JPEG or TIFF file, rotated as its EXIF data says. It may be grey or in
    /// colour, with 8 or 16 bits per channel. Needs the feature `image`.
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
    /// As for [`decode_pages`](Self::decode_pages), which reads a file with several pages.
    pub fn decode(file: &[u8]) -> Result<Self, ImageError> {
        let mut pages = Self::decode_pages(file);
        let first = pages.next().unwrap_or(Err(ImageError::UnknownFormat))?;
        if pages.next().transpose()?.is_some() { Err(ImageError::SeveralPages) } else { Ok(first) }
    }

    /// Each page of a TIFF file, as a scanner's feeder saves them, or the one image of a PNG or
    /// JPEG file. Pages are decoded one at a time, and thumbnails are skipped. Needs the feature
    /// `image`.
    ///
    /// ```
    /// use gridplay::jigsaw::{self, Image};
    ///
    /// let mut sheets = Vec::new();
    /// for page in Image::decode_pages(std::fs::read("docs/pictures/sheet-1.jpg")?) {
    ///     sheets.push(jigsaw::trace(&page?)?);
    /// }
    /// assert_eq!(sheets.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The last item is an error if `file` is in none of these formats, is damaged, or is a rare
    /// kind of TIFF. A page with more than [`MAX_PIXELS`](Self::MAX_PIXELS) is refused before it is
    /// decoded.
    pub fn decode_pages(file: impl AsRef<[u8]>) -> impl Iterator<Item = Result<Self, ImageError>> {
        let is_tiff = tiff_file::is_tiff(file.as_ref());
        let only = (!is_tiff).then(|| decode_png_or_jpeg(file.as_ref()));
        let pages = is_tiff.then(|| tiff_file::pages(file)).into_iter().flatten();
        only.into_iter().chain(pages).map(|page| {
            let page = page?;
            let size = size((page.width(), page.height()));
            if page.has_alpha() {
                Self::from_rgba(size, &page.into_rgba8())
            } else {
                Self::from_rgb(size, page.into_rgb8().into_raw())
            }
        })
    }

    /// The image as a PNG file. Needs the feature `image`.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let (width, height) = (self.size().width() as u32, self.size().height() as u32);
        PngEncoder::new(&mut file)
            .write_image(self.pixels().as_flattened(), width, height, ExtendedColorType::Rgb8)
            .expect("PNG allows every size that an image can have");
        file
    }
}

fn decode_png_or_jpeg(file: &[u8]) -> Result<DynamicImage, ImageError> {
    let format = match image::guess_format(file) {
        Ok(ImageFormat::Jpeg) if is_cut_short(file) => {
            return Err(ImageError::Undecodable { cause: "the file is cut short".to_owned() });
        }
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
        _ => return Err(ImageError::UnknownFormat),
    };
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_DECODER_BYTES as u64);
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(undecodable)?;
    Image::check_size(size(decoder.dimensions()))?;
    let orientation = decoder.orientation().map_err(undecodable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Whether a JPEG file is truncated. The `image` crate would silently paint the missing part grey,
/// and the pieces there would be lost.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The header segments are skipped, since an embedded thumbnail has its own end-of-image marker.
    let mut rest = &jpeg[2..];
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|marker| marker == END_OF_IMAGE)
}

fn undecodable(error: image::ImageError) -> ImageError {
    ImageError::Undecodable { cause: error.to_string().trim_end().to_owned() }
}
