//! Images of sheets: whatever is traced can be assembled and drawn.

#![no_main]

use gridplay::jigsaw::{self, Assembler, Image, Sheets};
use gridplay_fuzz::LIMITS;

/// Each byte is a square of pixels with this side, so that a few bytes make a shape as large as a piece.
const BLOCK: usize = 5;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&columns, greys)) = bytes.split_first() else { return };
    let columns = usize::from(columns % 32) + 1;
    let (width, height) = (BLOCK * columns, BLOCK * (greys.len() / columns).min(32));
    let grey = |at: usize| greys[at / width / BLOCK * columns + at % width / BLOCK];
    let pixels: Vec<u8> = (0..width * height).map(grey).collect();
    let Ok(image) = Image::from_grey((width, height), &pixels) else { return };
    let Ok(sheets) = Sheets::new([jigsaw::trace(&image).expect("a small image")]) else { return };
    let outcome = Assembler::new().limits(LIMITS.nodes(20_000)).assemble(sheets.scan());
    if let Some(assembly) = outcome.expect("a scan has valid costs").best() {
        sheets.to_image(&assembly, [image]).expect("the sheet's own image");
    }
});
