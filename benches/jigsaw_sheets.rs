//! How long a sheet takes to trace, beside decoding it.

#[allow(dead_code)]
#[path = "../tests/jigsaw/measured/cut.rs"]
mod cut;
#[allow(dead_code)]
#[path = "../tests/jigsaw/measured/paint.rs"]
mod paint;

use std::time::{Duration, Instant};

use gridplay::jigsaw::{self, Image};
use paint::{Jigsaw, Painting};

const RUNS: usize = 15;

fn fastest(work: impl Fn()) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..RUNS).map(timed).min().unwrap()
}

/// About an A4 page at 300 dpi, full of pieces that are 21 mm from corner to corner.
fn sheet() -> Image {
    let puzzle = Jigsaw::new((7, 5), 245.0, paint::sunset);
    let mut sheet = Painting::new((3500, 2500), [25; 3]);
    for (place, piece) in puzzle.shuffled().into_iter().enumerate() {
        puzzle.lay(piece, puzzle.place(place, 7), place as f64, &mut sheet);
    }
    sheet.photograph(6.0, 0.1)
}

fn main() {
    let sheet = sheet();
    for (format, file) in [("JPEG", paint::jpeg(&sheet)), ("PNG", sheet.to_png())] {
        let image = Image::decode(&file).unwrap();
        let decoding = fastest(|| assert_eq!(Image::decode(&file).unwrap().size(), image.size()));
        let tracing = fastest(|| assert_eq!(jigsaw::trace(&image).unwrap().outlines().len(), 35));
        println!(
            "3500x2500, 35 pieces, {format}: decoded in {decoding:.0?}, traced in {tracing:.0?}, {:.2}x",
            tracing.div_duration_f64(decoding)
        );
    }
}
