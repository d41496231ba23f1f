//! Image files, as scanners and cameras save them.

use std::io::Cursor;

use gridplay::Size;
use gridplay::jigsaw::{Image, ImageError};
use image::codecs::png::PngEncoder;
use image::{ColorType, DynamicImage, ImageEncoder, ImageFormat, RgbImage};
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray8;
use tiff::tags::Tag;

const COLOURS: Tag = Tag::PhotometricInterpretation;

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
fn reads_every_page_of_a_tiff_but_no_thumbnail() {
    // The second image is an unmarked thumbnail, and the fourth is marked as a reduced copy.
    let images = [((40, 60), 0), ((8, 12), 0), ((12, 8), 0), ((30, 30), 1), ((40, 60), 2)];
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new_big(&mut file).unwrap();
    for (level, ((width, height), kind)) in (0..).zip(images) {
        let mut image = encoder.new_image::<Gray8>(width, height).unwrap();
        image.encoder().write_tag(Tag::NewSubfileType, kind as u32).unwrap();
        image.write_data(&vec![level; (width * height) as usize]).unwrap();
    }
    let file = file.into_inner();
    let levels = |file| Image::decode_pages(file).map(|page| Some(page.ok()?.pixels()[0][0]));
    assert_eq!(levels(&file[..]).collect::<Vec<_>>(), [Some(0), Some(2), Some(4)]);
    assert_eq!(Image::decode(&file), Err(ImageError::SeveralPages));
    assert_eq!(levels(&file[..file.len() - 1000]).collect::<Vec<_>>(), [Some(0), Some(2), None]);
}

/// The pixels of a TIFF that is one row of `width`. It is grey unless the `tags` say otherwise.
fn tiff_row(width: u16, bytes: &[u8], tags: &[(Tag, &[u16])]) -> Result<Vec<[u8; 3]>, String> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut directory = encoder.image_directory().unwrap();
    let usual = [
        (Tag::StripOffsets, directory.write_data(bytes).unwrap() as u16),
        (Tag::StripByteCounts, bytes.len() as u16),
        (Tag::ImageWidth, width),
        (Tag::ImageLength, 1),
        (Tag::BitsPerSample, 8),
        (Tag::SamplesPerPixel, (bytes.len() as u16).div_ceil(width)),
        (COLOURS, 1),
    ];
    usual.into_iter().for_each(|(tag, value)| directory.write_tag(tag, value).unwrap());
    tags.iter().for_each(|&(tag, values)| directory.write_tag(tag, values).unwrap());
    directory.finish().unwrap();
    Image::decode(file.get_ref()).map(|image| image.pixels().to_vec()).map_err(|e| e.to_string())
}

#[test]
fn reads_the_colours_of_each_kind_of_tiff() {
    let greys = |levels: &[u8]| levels.iter().map(|&level| [level; 3]).collect::<Vec<_>>();
    let premultiplied = [(COLOURS, &[2][..]), (Tag::ExtraSamples, &[1])];
    let ycbcr = [(COLOURS, &[6][..]), (Tag::ChromaSubsampling, &[1, 1])];
    for (read, expected) in [
        (
            tiff_row(2, &[70, 255, 70, 0], &[(Tag::ExtraSamples, &[2])]),
            vec![[70; 3], [255, 0, 255]],
        ),
        (tiff_row(3, &[0b1010_0000], &[(Tag::BitsPerSample, &[1])]), greys(&[255, 0, 255])),
        (tiff_row(2, &[0x1f], &[(Tag::BitsPerSample, &[4])]), greys(&[17, 255])),
        (tiff_row(1, &[5], &[(COLOURS, &[0])]), greys(&[250])),
        (tiff_row(2, &[1, 2], &[(Tag::Orientation, &[3])]), greys(&[2, 1])),
        (tiff_row(1, &[255, 0, 0, 55], &[(COLOURS, &[5])]), vec![[0, 200, 200]]),
        (tiff_row(1, &[0, 51, 0, 51], &premultiplied), vec![[204, 51, 204]]),
        (tiff_row(1, &[76, 85, 255], &ycbcr), vec![[254, 0, 0]]),
    ] {
        assert_eq!(read, Ok(expected));
    }
}

#[test]
fn reads_a_jpeg_inside_a_tiff() {
    let image = Image::decode(include_bytes!("jpeg-in-tiff.tif")).unwrap();
    // Pillow, which decodes it with libtiff, gives these colours.
    for (x, y, expected) in
        [(5, 5, [243, 243, 243]), (80, 80, [232, 124, 86]), (230, 545, [234, 219, 56])]
    {
        let pixel = image.pixels()[y * image.size().width() + x];
        assert!(pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{pixel:?}");
    }
}

#[test]
fn says_what_a_tiff_is_that_it_cannot_read() {
    for (refusal, cause) in [
        (tiff_row(1, &[0], &[(COLOURS, &[3])]), "a palette"),
        (tiff_row(1, &[0], &[(Tag::FillOrder, &[2])]), "reverse order"),
        (tiff_row(1, &[0], &[(Tag::Compression, &[6])]), "compression"),
        (tiff_row(1, &[0], &[(Tag::NewSubfileType, &[1])]), "no page"),
        (tiff_row(1, &[0], &[(Tag::SampleFormat, &[2])]), "signed"),
    ] {
        let refusal = refusal.unwrap_err();
        assert!(refusal.contains(cause) && refusal.ends_with("save it as PNG"), "{refusal}");
    }
}
