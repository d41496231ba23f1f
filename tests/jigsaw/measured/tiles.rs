//! Assembly of photographs in square tiles.

use gridplay::jigsaw::{
    Assembler, Assembly, AssemblyStatus, EdgeCost, Image, PieceSide, Side, Tiles, TilesError,
};
use gridplay::{Cancel, Limits, Size, Stop};

use super::photo::{Mosaic, TILE, clouds};

fn assemble(tiles: &Tiles, turns: bool) -> Assembly {
    let assembler = Assembler::new().size(tiles.size()).complete(true).turns(turns);
    assembler.assemble(tiles).unwrap().best().unwrap()
}

/// Clouds under a sky of one colour, three tiles high.
fn under_a_plain_sky() -> Image {
    let photo = clouds((10, 9), 2);
    let (size, mut rgb) = (photo.size(), photo.into_rgb());
    rgb[..3 * size.width() * 3 * TILE].fill(200);
    Image::from_rgb(size, rgb).unwrap()
}

#[test]
fn restores_a_photograph_upright_or_turned() {
    let photo = clouds((14, 9), 1);
    for turns in [false, true] {
        let mosaic = Mosaic::new(&photo, turns);
        let assembly = assemble(&mosaic.tiles(), turns);
        assert!(assembly.is_solved() && !assembly.is_guess());
        assert!(assembly.joins().all(|join| mosaic.is_true(join) && !join.is_doubtful()));
        let drawn = mosaic.tiles().to_image(&assembly).unwrap();
        let is_upside_down = drawn.pixels().iter().rev().eq(photo.pixels());
        assert!(drawn == photo || (turns && is_upside_down));
    }
}

#[test]
fn doubts_the_joins_of_a_plain_sky_and_few_others() {
    let mosaic = Mosaic::new(&under_a_plain_sky(), false);
    let assembly = assemble(&mosaic.tiles(), false);
    let (right, wrong): (Vec<_>, Vec<_>) = assembly.joins().partition(|&join| mosaic.is_true(join));
    assert!(assembly.status() == AssemblyStatus::Uncertain && wrong.len() > 30, "{assembly}");
    assert!(wrong.iter().all(|join| join.is_doubtful() && join.lead().unwrap() < 2.0));
    assert_eq!(right.iter().filter(|join| !join.is_doubtful()).count(), 104, "{assembly}");
}

#[test]
fn a_row_of_three_tiles_is_solved() {
    let mosaic = Image::from_grey((6, 2), &[80, 100, 0, 20, 40, 60].repeat(2)).unwrap();
    let tiles = Tiles::new(mosaic, 2).unwrap();
    let assembler = Assembler::new().size(tiles.size()).complete(true).turns(false);
    let assembly = assembler.assemble(&tiles).unwrap().into_result().unwrap();
    assert!(assembly.placements().map(|laid| laid.piece()).eq([1, 2, 0]));
}

#[test]
fn restores_a_mosaic_whose_chroma_is_smeared_as_in_a_jpeg() {
    let mosaic = Mosaic::new(&clouds((14, 9), 1), true);
    let tiles = Tiles::new(with_smeared_chroma(&mosaic.image), TILE).unwrap();
    let assembly = assemble(&tiles, true);
    assert!(assembly.is_solved() && assembly.joins().all(|join| mosaic.is_true(join)));
}

/// What a JPEG's subsampling does: each pixel keeps its brightness, and takes a quarter of its
/// chroma from each of its neighbours across and down.
fn with_smeared_chroma(image: &Image) -> Image {
    let size = image.size();
    let luma = |[red, green, blue]: [f64; 3]| 0.299 * red + 0.587 * green + 0.114 * blue;
    let pixel = |(x, y): (usize, usize)| {
        let at = |x: usize, y: usize| {
            let [x, y] = [x.min(size.width() - 1), y.min(size.height() - 1)];
            image.pixels()[y * size.width() + x].map(f64::from)
        };
        let mut smeared = [0.0; 3];
        for (dx, dy) in Size::new(3, 3).cells().map(<(usize, usize)>::from) {
            let other = at((x + dx).saturating_sub(1), (y + dy).saturating_sub(1));
            let weight = [0.25, 0.5, 0.25][dx] * [0.25, 0.5, 0.25][dy];
            (0..3).for_each(|channel| smeared[channel] += weight * other[channel]);
        }
        smeared.map(|level| (level - luma(smeared) + luma(at(x, y))).round() as u8)
    };
    Image::from_rgb(size, size.cells().map(Into::into).flat_map(pixel).collect()).unwrap()
}

#[test]
fn a_cancel_stops_the_set_up_and_spoils_nothing() {
    let tiles = Mosaic::new(&clouds((14, 9), 1), false).tiles();
    let cancelled = Cancel::new();
    cancelled.cancel();
    let outcome = Assembler::new().limits(Limits::new().cancel(&cancelled)).assemble(&tiles);
    assert_eq!(outcome, Ok(Stop::Cancelled.into()));
    assert!(assemble(&tiles, false).is_solved());
}

/// Tiles with each cost put through an increasing function.
struct Rescaled<'a>(&'a Tiles, fn(f64) -> f64);

impl EdgeCost for Rescaled<'_> {
    fn pieces(&self) -> usize {
        self.0.pieces()
    }

    fn is_flat(&self, _: PieceSide) -> bool {
        false
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        self.1(self.0.cost(a, b))
    }
}

#[test]
fn only_the_order_of_the_costs_matters() {
    let tiles = Mosaic::new(&under_a_plain_sky(), false).tiles();
    for assembler in [Assembler::new(), Assembler::new().size(tiles.size()).complete(true)] {
        let answer = |scale| {
            let outcome = assembler.clone().turns(false).assemble(&Rescaled(&tiles, scale));
            let assembly = outcome.unwrap().best().unwrap();
            (assembly.to_string(), assembly.joins().map(|join| join.lead()).collect::<Vec<_>>())
        };
        let expected = answer(|cost| cost);
        assert_eq!(answer(|cost| cost.powi(4) * 1e-30), expected);
        assert_eq!(answer(|cost| cost.ln_1p() - 1000.0), expected);
    }
}

#[test]
fn any_side_from_two_pixels_has_finite_costs_and_mirrored_descriptors() {
    for side in [2, 3, 5, 16, 30] {
        // Each row has one colour, so the tile's right side is its own left side's perfect mate.
        let grey: Vec<_> = (0..side).flat_map(|y| vec![(y * 37) as u8; 2 * side]).collect();
        let tiles = Tiles::new(Image::from_grey((2 * side, side), &grey).unwrap(), side).unwrap();
        let [right, left] = [PieceSide::new(0, Side::Right), PieceSide::new(1, Side::Left)];
        assert_eq!(tiles.cost(right, left), 0.0);
        assert_eq!(tiles.mate_descriptor(right), tiles.descriptor(left));
        let misfit = tiles.cost(right, PieceSide::new(1, Side::Right));
        assert!(misfit.is_finite() && misfit > 0.0);
        assert_eq!(tiles.cost(right, PieceSide::new(2, Side::Left)), f64::INFINITY);
    }
}

#[test]
fn the_models_of_the_sides_count_against_the_memory_limit() {
    // The eight sides of 400 pixels take 19 kB each, and the search under 10 kB.
    let tiles = Tiles::new(Image::from_grey((800, 400), &vec![0; 320_000]).unwrap(), 400).unwrap();
    let is_refused = |bytes| {
        let outcome = Assembler::new().limits(Limits::new().memory(bytes)).assemble(&tiles);
        outcome.unwrap().stopped() == Some(Stop::Memory)
    };
    assert!(is_refused(100_000) && !is_refused(200_000));
}

#[test]
fn refuses_tiles_that_do_not_make_the_image() {
    let cut = |width, side| {
        Tiles::new(Image::from_grey((width, 6), &vec![0; 6 * width]).unwrap(), side).unwrap_err()
    };
    assert_eq!([cut(6, 0), cut(6, 1)], [TilesError::TooSmall; 2]);
    assert_eq!(cut(8, 4), TilesError::Uneven { size: Size::new(8, 6), side: 4 });
    assert_eq!(cut(140_000, 2), TilesError::TooManyTiles);
}
