//! Image files: each page is decoded, or refused with a message.

#![no_main]

use gridplay::jigsaw::Image;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for page in Image::decode_pages(bytes) {
        match page {
            Ok(image) => assert_eq!(image.pixels().len(), image.size().area()),
            Err(error) => assert_ne!(error.to_string(), ""),
        }
    }
});
