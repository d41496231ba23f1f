//! `gridplay jigsaw solve` on measured pieces: outlines, scanned sheets and tiles.

mod answer;
mod assemble;
mod sheets;

use anyhow::{Result, ensure};
use assemble::{assemble, check_border};
use gridplay::jigsaw::{Assembler, Border, MeasuredList, Tiles};

use super::images::ImageFile;
use super::solve::Solve;

/// Assembles the pieces whose measured outlines are listed in `text`.
pub fn run(options: &Solve, text: &str) -> Result<()> {
    let MeasuredList { scan, size, border, turns, .. } = text.parse()?;
    check_border(&scan, options.rules.border.map(Border::from).or(border))?;
    let assembler = size.into_iter().fold(Assembler::new().turns(turns), Assembler::size);
    options.output.print(&assemble(options, &scan, assembler)?.drawn_with(&scan))
}

/// Assembles the tiles of `image`, or the loose pieces on it and on the further images.
pub fn run_on_image(options: &Solve, image: ImageFile) -> Result<()> {
    let Some(side) = options.images.tiles else { return sheets::run(options, image) };
    ensure!(options.images.more.is_empty(), "--tiles takes one image");
    let tiles = Tiles::new(image.image()?, side)?;
    let answer = assemble(options, &tiles, Assembler::new().size(tiles.size()).complete(true))?;
    let printed = options.output.print(&answer);
    options.images.write_png(|| Ok(tiles.to_image(answer.assembly()?)?)).and(printed)
}
