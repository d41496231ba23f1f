//! Decodes the pages of a TIFF file with the `tiff` crate. The `image` crate would read only the
//! first page.

use std::fmt::Display;
use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, RgbImage, RgbaImage};
use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{ExtraSamples, PhotometricInterpretation, Tag};
use tiff::{ColorType, TiffError};

use crate::Size;
use crate::jigsaw::measured::{Image, ImageError};

/// The memory limit of an image decoder, in bytes: enough for the largest allowed image at 16 bits
/// per channel, and for the decoder's own buffers.
pub(super) const MAX_DECODER_BYTES: usize = i32::MAX as usize;
/// The two bits of the TIFF tag `NewSubfileType` that mark an image as a reduced copy of a page or
/// as a transparency mask.
const NOT_A_PAGE: u32 = 0b101;
/// The longest side, in pixels, that an image in a TIFF file may have to be taken for a thumbnail
/// when no tag marks it as one.
const MAX_THUMBNAIL: usize = 320;
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

/// Whether `file` starts as a TIFF or a BigTIFF does, in either byte order.
pub(super) const fn is_tiff(file: &[u8]) -> bool {
    matches!(file, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// Decodes the pages one at a time, each rotated as its orientation tag says. The iterator ends
/// after the first error.
pub(super) fn pages(
    file: impl AsRef<[u8]>,
) -> impl Iterator<Item = Result<DynamicImage, ImageError>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_DECODER_BYTES;
    limits.intermediate_buffer_size = MAX_DECODER_BYTES;
    let mut next = Some(Decoder::new(Cursor::new(file)).map(|first| first.with_limits(limits)));
    let mut last_page = None;
    let mut next_page = move || {
        while let Some(decoder) = next.take() {
            let mut decoder = decoder.map_err(refusal)?;
            let size = size(decoder.dimensions().map_err(refusal)?);
            let is_page = tag(&mut decoder, Tag::NewSubfileType)? & NOT_A_PAGE == 0
                && !last_page.is_some_and(|page| is_thumbnail(size, page));
            let page = is_page.then(|| read_page(&mut decoder, size)).transpose()?;
            next = decoder.more_images().then(|| decoder.next_image().map(|()| decoder));
            if is_page {
                last_page = Some(size);
                return Ok(page);
            } else if next.is_none() && last_page.is_none() {
                return Err(unsupported("a preview but no page"));
            }
        }
        Ok(None)
    };
    std::iter::from_fn(move || next_page().transpose())
}

pub(super) const fn size((width, height): (u32, u32)) -> Size {
    Size::new(width as usize, height as usize)
}

/// Whether an image of size `small` looks like a thumbnail of `page`: tiny, and with the same
/// aspect ratio to within two pixels.
fn is_thumbnail(small: Size, page: Size) -> bool {
    let scale = small.width() as f64 / page.width() as f64;
    small.width().max(small.height()) <= MAX_THUMBNAIL
        && scale < 0.5
        && (small.height() as f64 - scale * page.height() as f64).abs() <= 2.0
}

type Reader<F> = Decoder<Cursor<F>>;

/// The first value of a TIFF tag, or 0 if the page lacks the tag.
fn tag(decoder: &mut Reader<impl AsRef<[u8]>>, tag: Tag) -> Result<u32, ImageError> {
    let values = decoder.find_tag_unsigned_vec(tag).map_err(refusal)?;
    Ok(values.and_then(|values| values.first().copied()).unwrap_or(0))
}

/// The page's colour type. Refuses the kinds of TIFF that the `tiff` crate would misread, or would
/// reject without naming the cause.
fn colour_type(decoder: &mut Reader<impl AsRef<[u8]>>) -> Result<ColorType, ImageError> {
    let palette = u32::from(PhotometricInterpretation::RGBPalette.to_u16());
    if tag(decoder, Tag::PhotometricInterpretation)? == palette {
        return Err(unsupported("a palette"));
    }
    if tag(decoder, Tag::FillOrder)? == 2 {
        return Err(unsupported("its bits in reverse order"));
    }
    let colour = decoder.colortype().map_err(refusal)?;
    if tag(decoder, Tag::SamplesPerPixel)? > colour.num_samples().into()
        && tag(decoder, Tag::Predictor)? > 1
    {
        return Err(unsupported("extra channels"));
    }
    if let (ColorType::YCbCr(_), Ok(Value::List(range))) =
        (colour, decoder.get_tag(REFERENCE_BLACK_WHITE))
        && !matches!(range[..], [Value::Rational(0, _), ..])
    {
        return Err(unsupported("the YCbCr range of video"));
    }
    Ok(colour)
}

fn read_page(
    decoder: &mut Reader<impl AsRef<[u8]>>,
    size: Size,
) -> Result<DynamicImage, ImageError> {
    Image::check_size(size)?;
    let (tile_width, tile_height) = decoder.chunk_dimensions();
    Image::check_size(Size::new(tile_width as usize, size.height().min(tile_height as usize)))?;
    let colour = colour_type(decoder)?;
    let extra = ExtraSamples::from_u16(tag(decoder, Tag::ExtraSamples)? as u16);
    let is_premultiplied = extra == Some(ExtraSamples::AssociatedAlpha);
    let has_alpha = is_premultiplied || extra == Some(ExtraSamples::UnassociatedAlpha);
    let to_rgba: fn([u8; 5]) -> [u8; 4] = match colour {
        ColorType::Gray(1 | 2 | 4 | 8 | 16 | 32) => |[grey, ..]| [grey, grey, grey, 255],
        ColorType::Multiband { bit_depth: 8 | 16, num_samples: 2 } if has_alpha => {
            |[grey, alpha, ..]| [grey, grey, grey, alpha]
        }
        ColorType::RGB(_) | ColorType::RGBA(_) => |[r, g, b, alpha, _]| [r, g, b, alpha],
        ColorType::CMYK(_) | ColorType::CMYKA(_) => from_cmyk,
        ColorType::YCbCr(8) => from_ycbcr,
        other => return Err(unsupported(format!("colours of the type {other:?}"))),
    };
    let mut raw = DecodingResult::U8(Vec::new());
    let is_planar = decoder.read_image_to_buffer(&mut raw).map_err(refusal)?.planes > 1;
    let samples = to_bytes(raw, colour.bit_depth(), size.width())?;
    let channels = usize::from(colour.num_samples());
    if samples.len() != channels * size.area() {
        return Err(refusal(TiffError::LimitsExceeded));
    }
    let pixel = |at: usize| {
        let index = |c| if is_planar { c * size.area() + at } else { at * channels + c };
        let [r, g, b, alpha] =
            to_rgba(std::array::from_fn(|c| if c < channels { samples[index(c)] } else { 255 }));
        let straight = |c| (u16::from(c) * 255 / u16::from(alpha.max(1))).min(255) as u8;
        let [r, g, b] = if is_premultiplied { [r, g, b].map(straight) } else { [r, g, b] };
        [r, g, b, alpha]
    };
    let (width, height) = (size.width() as u32, size.height() as u32);
    let page = if matches!(colour, ColorType::RGB(_)) && !is_planar {
        RgbImage::from_raw(width, height, samples).map(DynamicImage::from)
    } else {
        let pixels: Vec<_> = (0..size.area()).map(pixel).collect();
        RgbaImage::from_raw(width, height, pixels.into_flattened()).map(DynamicImage::from)
    };
    let mut page = page.expect("the samples fill the page");
    let orientation = Orientation::from_exif(tag(decoder, Tag::Orientation)? as u8);
    page.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(page)
}

/// Scales each sample to 8 bits. Samples of fewer bits arrive packed, in rows that each start at a
/// byte boundary.
fn to_bytes(raw: DecodingResult, bits: u8, width: usize) -> Result<Vec<u8>, ImageError> {
    let bits = usize::from(bits);
    match raw {
        DecodingResult::U8(samples) if bits == 8 => Ok(samples),
        DecodingResult::U8(packed) => {
            let white = u8::MAX >> (8 - bits);
            let sample = move |row: &[u8], at: usize| row[at / 8] >> (8 - bits - at % 8) & white;
            let rows = packed.chunks_exact((width * bits).div_ceil(8));
            let samples = rows.flat_map(|row| (0..width).map(move |x| sample(row, x * bits)));
            Ok(samples.map(|level| level * (u8::MAX / white)).collect())
        }
        DecodingResult::U16(wide) => Ok(wide.iter().map(|level| (level >> 8) as u8).collect()),
        DecodingResult::F32(real) => Ok(real.iter().map(|x| (x * 255.0 + 0.5) as u8).collect()),
        _ => Err(unsupported("signed or very wide samples")),
    }
}

fn from_cmyk([cyan, magenta, yellow, black, alpha]: [u8; 5]) -> [u8; 4] {
    let light = |ink: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
    [light(cyan), light(magenta), light(yellow), alpha]
}

/// Converts full-range YCbCr to RGBA with the coefficients of ITU-R BT.601, as in a JPEG file.
fn from_ycbcr([luma, blue, red, ..]: [u8; 5]) -> [u8; 4] {
    let [blue, red] = [blue, red].map(|chroma| f32::from(chroma) - 128.0);
    let level = |offset: f32| (f32::from(luma) + offset + 0.5) as u8;
    [level(1.402 * red), level(-0.344 * blue - 0.714 * red), level(1.772 * blue), 255]
}

fn unsupported(feature: impl Display) -> ImageError {
    ImageError::Undecodable { cause: format!("it is a TIFF with {feature}; save it as PNG") }
}

fn refusal(error: TiffError) -> ImageError {
    match error {
        TiffError::UnsupportedError(what) => unsupported(format!("a rare feature ({what})")),
        damage => ImageError::Undecodable { cause: format!("the TIFF is damaged: {damage}") },
    }
}
