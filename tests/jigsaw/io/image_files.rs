//! Image files, as scanners and cameras save them.

use std::io::Cursor;

use gridplay::Size;
use gridplay::jigsaw::{Image, ImageError};
use image::codecs::png::PngEncoder;
use image::{ColorType, DynamicImage, ImageEncoder, ImageFormat, RgbImage};
use tiff::encoder::{TiffEncoder, colortype::Gray8};

/// 64x48, and lighter from left to right.
fn ramp() -> RgbImage {
    RgbImage::from_fn(64, 48, |x, _| [4 * x as u8; 3].into())
}

fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn reads_grey_and_colour_at_8_and_16_bits() {
    let ramp = DynamicImage::from(ramp());
    let forms: [DynamicImage; 5] = [
        ramp.to_luma8().into(),
        ramp.to_rgb8().into(),
        ramp.to_rgba8().into(),
        ramp.to_luma16().into(),
        ramp.to_rgb16().into(),
    ];
    let lossless = [ImageFormat::Png, ImageFormat::Tiff].map(|format| (format, &forms[..]));
    for (format, forms) in lossless.into_iter().chain([(ImageFormat::Jpeg, &forms[..2])]) {
        for form in forms {
            let image = Image::decode(&saved(form.clone(), format)).unwrap();
            assert_eq!(image.size(), Size::new(64, 48));
            let mut pairs = image.pixels().as_flattened().iter().zip(ramp.as_bytes());
            assert!(pairs.all(|(a, &b)| a.abs_diff(b) <= 3), "{format:?} {:?}", form.color());
        }
    }
}

#[test]
fn turns_an_image_as_its_exif_data_says() {
    // One entry: the orientation is 6, a quarter turn clockwise.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.write_image(&ramp(), 64, 48, ColorType::Rgb8.into()).unwrap();
    let image = Image::decode(&file).unwrap();
    assert_eq!((image.size(), image.pixels()[48 * 10]), (Size::new(48, 64), [40; 3]));
}

#[test]
fn refuses_what_is_no_image_or_is_cut_short() {
    for file in [&b""[..], b"0 1 -2 0", b"GIF89a", b"%PDF-1.7"] {
        assert_eq!(Image::decode(file), Err(ImageError::UnknownFormat));
    }
    let noise = RgbImage::from_fn(64, 48, |x, y| [(x * y * 37) as u8; 3].into());
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tiff] {
        let file = saved(noise.clone(), format);
        let refusal = Image::decode(&file[..file.len() * 2 / 3]);
        assert!(matches!(refusal, Err(ImageError::Undecodable { .. })), "{format:?} {refusal:?}");
    }
}

#[test]
fn refuses_too_many_pixels_by_the_header() {
    let mut file = saved(ramp(), ImageFormat::Jpeg);
    let frame = file.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    file[frame + 5..][..4].copy_from_slice([20_000_u16.to_be_bytes(); 2].as_flattened());
    assert_eq!(Image::decode(&file), Err(ImageError::BadSize { size: Size::new(20_000, 20_000) }));
}

#[test]
fn refuses_a_second_page_but_not_a_thumbnail() {
    let with_second = |side: u32| {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        for side in [40, side] {
            encoder.write_image::<Gray8>(side, side, &vec![0; (side * side) as usize]).unwrap();
        }
        Image::decode(file.get_ref()).map(|image| image.size())
    };
    assert_eq!(with_second(40), Err(ImageError::SeveralPages));
    assert_eq!(with_second(8), Ok(Size::new(40, 40)));
}
