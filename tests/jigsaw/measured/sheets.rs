//! From painted sheets to outlines, and back to a picture.

use gridplay::jigsaw::{
    self, ContourError, Image, ImageError, Outline, ScanError, Sheets, SheetsError, StrayKind,
    Tracer,
};
use gridplay::{Cancel, Limits, Size, Stop};

use super::cut::{Dice, Point};
use super::paint::{Colour, Jigsaw, Painting, cardboard, disc, rectangle, sunset};

pub const BLACK: Colour = [8; 3];
pub const WHITE: Colour = [245; 3];
pub const FELT: Colour = [20, 150, 190];

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn is_near(centre: [usize; 2], point: Point, reach: f64) -> bool {
    distance(centre.map(|at| at as f64), point) < reach
}

/// `images` hold the shuffled pieces of a 4x3 puzzle.
#[track_caller]
pub fn assert_solved(puzzle: &Jigsaw, images: &[Image]) -> Sheets {
    let sheets = Sheets::new(images.iter().map(|image| jigsaw::trace(image).unwrap())).unwrap();
    assert_eq!(sheets.sources().count(), 12);
    assert!(sheets.sheets().iter().all(|sheet| sheet.strays().is_empty()));
    let (order, assembly) = (puzzle.shuffled(), jigsaw::assemble(sheets.scan()).unwrap().best());
    let pairs = assembly.iter().flat_map(|assembly| assembly.joins());
    let pairs = pairs.map(|join| join.sides().map(|side| order[side.piece()]));
    assert_eq!(pairs.filter(|&[a, b]| puzzle.are_neighbours(a, b)).count(), 17);
    sheets
}

#[test]
fn types_can_be_shared_between_threads() {
    use jigsaw::{Sheet, Source, Stray, TraceProgress};
    fn plain<T: Clone + std::fmt::Debug + Send + Sync>() {}
    plain::<(Image, Sheet, Sheets, Source, Stray, StrayKind, TraceProgress, Tracer)>();
    plain::<(ContourError, ImageError, SheetsError)>();
}

#[test]
fn solves_on_any_ground_in_uneven_light() {
    for ground in [BLACK, WHITE, FELT] {
        for (side, print) in [(45.0, cardboard as fn(Point) -> Colour), (90.0, sunset)] {
            let puzzle = Jigsaw::new((4, 3), side, print);
            let sheet = puzzle.sheet(&puzzle.shuffled(), (4, 3), ground);
            assert_solved(&puzzle, &[sheet.photograph(5.0, 0.35)]);
        }
    }
}

#[test]
fn numbers_the_pieces_by_sheets_and_rows() {
    let puzzle = Jigsaw::new((4, 3), 60.0, sunset);
    let order = puzzle.shuffled();
    let images = [&order[..5], &[], &order[5..]]
        .map(|pieces| puzzle.sheet(pieces, (3, 3), WHITE).photograph(2.0, 0.0));
    let places = (0..5).map(|place| (0, place)).chain((0..7).map(|place| (2, place)));
    for (source, (sheet, place)) in assert_solved(&puzzle, &images).sources().zip(places) {
        assert_eq!(source.sheet, sheet);
        assert!(is_near(source.centre, puzzle.place(place, 3), 5.0), "{source:?}");
    }
}

#[test]
fn outlines_are_within_a_pixel_of_the_cut_also_in_a_shrunk_image() {
    for (size, side) in [((300, 300), 100.0), ((2100, 2000), 200.0), ((2100, 2000), 50.0)] {
        let (puzzle, mut sheet) =
            (Jigsaw::new((4, 3), side, cardboard), Painting::new(size, BLACK));
        let at = [side * 1.5; 2];
        puzzle.lay(1, at, 0.3, &mut sheet);
        let (cut, traced) = (puzzle.contour(1, at, 0.3), sheet.photograph(0.0, 0.0));
        let traced = jigsaw::trace(&traced).unwrap();
        let [sides] = traced.outlines() else { panic!("{traced:?}") };
        assert_eq!(sides.each_ref().map(Outline::is_flat), [true, false, false, false]);
        let gap = |&corner: &Point| {
            let points = sides.iter().flat_map(Outline::points);
            points.map(|&point| distance(point, corner)).fold(f64::MAX, f64::min)
        };
        let mean = cut.iter().map(gap).sum::<f64>() / cut.len() as f64;
        assert!(mean < side / 100.0 + 0.2, "{mean} pixels off, at a side of {side}");
    }
}

#[test]
fn passes_over_dust_hairs_writing_and_the_rim() {
    let puzzle = Jigsaw::new((4, 3), 120.0, sunset);
    let mut sheet = puzzle.sheet(&puzzle.shuffled(), (4, 3), BLACK);
    let [width, height] = [sheet.size.width(), sheet.size.height()].map(|at| at as f64);
    let mut marks = vec![
        rectangle([0.0, 0.0], [width, 6.0]),
        rectangle([0.0, 0.0], [9.0, height]),
        rectangle([0.0, height - 4.0], [width, height]),
        rectangle([width - 4.0, 0.0], [width, height]),
        // A hair from the rim across two pieces, and a letter T.
        rectangle([0.0, 130.0], [400.0, 131.0]),
        rectangle([235.0, 235.0], [265.0, 240.0]),
        rectangle([248.0, 235.0], [253.0, 270.0]),
    ];
    for _ in 0..200 {
        let at = [width, height].map(|length| length * (0.5 + sheet.dice.within(0.5)));
        marks.push(disc(at, 1.0 + sheet.dice.within(0.6)));
    }
    marks.iter().for_each(|mark| sheet.fill(mark, 0.7, |_| WHITE));
    assert_solved(&puzzle, &[sheet.photograph(3.0, 0.0)]);
}

#[test]
fn finds_the_paper_on_a_larger_table() {
    let (puzzle, mut table) =
        (Jigsaw::new((4, 3), 50.0, sunset), Painting::new((800, 600), [90, 60, 30]));
    table.fill(&rectangle([0.0, 0.0], [420.0, 320.0]), 1.0, |_| WHITE);
    for (place, piece) in puzzle.shuffled().into_iter().enumerate() {
        puzzle.lay(piece, puzzle.place(place, 4), 0.2, &mut table);
    }
    assert_solved(&puzzle, &[table.photograph(2.0, 0.0)]);
}

#[test]
fn reports_what_is_not_one_whole_piece() {
    let puzzle = Jigsaw::new((4, 3), 70.0, cardboard);
    let mut sheet = puzzle.sheet(&[0, 1, 2, 3], (4, 3), BLACK);
    sheet.fill(&disc([80.0, 220.0], 35.0), 1.0, |_| [200, 180, 60]);
    puzzle.lay(5, [265.0, 225.0], 0.0, &mut sheet);
    puzzle.lay(6, [335.0, 225.0], 0.3, &mut sheet);
    sheet.fill(&rectangle([40.0, 330.0], [200.0, 400.0]), 1.0, |_| WHITE);
    puzzle.lay(9, [400.0, 420.0], 0.0, &mut sheet);
    let sheet = jigsaw::trace(&sheet.photograph(2.0, 0.0)).unwrap();
    assert_eq!((sheet.outlines().len(), sheet.strays().len()), (4, 4), "{:?}", sheet.strays());
    for (kind, at) in [
        (StrayKind::NotAPiece, [80.0, 220.0]),
        (StrayKind::Touching, [300.0, 225.0]),
        (StrayKind::NotAPiece, [120.0, 365.0]),
        (StrayKind::CutOff, [400.0, 410.0]),
    ] {
        let mut strays = sheet.strays().iter();
        let is_found = strays.any(|stray| stray.kind == kind && is_near(stray.centre, at, 15.0));
        assert!(is_found, "no {kind:?} in {:?}", sheet.strays());
    }
}

#[test]
fn images_of_any_shape_without_pieces_give_an_empty_sheet() {
    let mut dice = Dice::new(1);
    for size in [(1, 1), (1, 500), (500, 1), (2, 3), (17, 33), (200, 200)].map(Size::from) {
        for levels in [1, 2, 256] {
            let grey: Vec<_> = size.cells().map(|_| (dice.below(levels) * 255) as u8).collect();
            let sheet = jigsaw::trace(&Image::from_grey(size, &grey).unwrap()).unwrap();
            assert_eq!(sheet.size(), size);
            assert_eq!(Sheets::new([sheet]), Err(SheetsError::Scan(ScanError::NoPieces)));
        }
    }
}

#[test]
fn keeps_to_its_limits_and_reports_progress() {
    let image =
        Jigsaw::new((4, 3), 50.0, sunset).sheet(&[0, 1], (2, 1), WHITE).photograph(0.0, 0.0);
    let within = |limits| Tracer::default().limits(limits);
    assert_eq!(within(Limits::new().memory(10_000)).trace(&image), Err(Stop::Memory));
    let cancel = Cancel::new();
    let tracer = within(Limits::new().cancel(&cancel));
    let mut reports = Vec::new();
    tracer.trace_with_progress(&image, |now| reports.push((now.done, now.nodes))).unwrap();
    assert!(reports.len() > 1 && reports.is_sorted());
    assert_eq!(reports.last(), Some(&(1.0, image.size().area() as u64)));
    assert_eq!(tracer.trace_with_progress(&image, |_| cancel.cancel()), Err(Stop::Cancelled));
}

#[test]
fn draws_the_picture_from_the_pieces_own_pixels() {
    // In the picture, the colour changes little from one pixel to the next, and is never grey.
    let puzzle = Jigsaw::new((4, 3), 70.0, |[x, y]| [(x * 250.0) as u8, 255, (y * 100.0) as u8]);
    let images = [puzzle.sheet(&puzzle.shuffled(), (4, 3), BLACK).photograph(0.0, 0.0)];
    let sheets = assert_solved(&puzzle, &images);
    let assembly = jigsaw::assemble(sheets.scan()).unwrap().best().unwrap();
    let picture = sheets.to_image(&assembly, &images).unwrap();
    let row = picture.pixels().chunks(picture.size().width()).nth(90).unwrap();
    let reds: Vec<_> = row.iter().filter(|pixel| pixel[1] == 255).map(|pixel| pixel[0]).collect();
    assert!(reds.len() > 500 && reds[0].abs_diff(reds[reds.len() - 1]) > 240, "{reds:?}");
    assert!(reds.windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 10), "{reds:?}");

    let wrong = Err(SheetsError::WrongImage { sheet: 0 });
    assert_eq!(sheets.to_image(&assembly, &images[..0]), wrong);
    assert_eq!(sheets.to_image(&assembly, [picture]), wrong);
}

#[test]
fn finds_the_corners_of_a_contour_at_any_scale_and_either_way_round() {
    let mut dice = Dice::new(4);
    for side in [1e-3, 50.0, 1e6] {
        let puzzle = Jigsaw::new((12, 10), side, cardboard);
        for piece in 0..120 {
            let mut contour = puzzle.contour(piece, [0.0; 2], dice.within(3.2));
            // A corner ends one side and starts the next.
            let twice = contour.windows(2).filter(|pair| distance(pair[0], pair[1]) < side * 1e-9);
            let corners: Vec<_> = twice.map(|pair| pair[0]).chain([contour[0]]).collect();
            contour.rotate_left(dice.below(30));
            if piece % 2 == 0 {
                contour.reverse();
            }
            let sides = Outline::from_contour(contour).unwrap();
            for start in sides.iter().map(|side| side.points()[0]) {
                assert!(corners.iter().any(|&corner| distance(corner, start) < side / 40.0));
            }
            let rims = usize::from(piece % 12 % 11 == 0) + usize::from(piece / 12 % 9 == 0);
            assert_eq!(sides.iter().filter(|side| side.is_flat()).count(), rims);
        }
    }
}

#[test]
fn refuses_a_contour_that_is_no_piece() {
    let line = vec![[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]];
    for contour in [vec![], vec![[1.0, 1.0]; 5], line, disc([0.0; 2], 50.0)] {
        assert_eq!(Outline::from_contour(contour), Err(ContourError::NoCorners));
    }
    let bad = Outline::from_contour([[0.0, 0.0], [f64::NAN, 1.0]]);
    assert_eq!(bad, Err(ContourError::BadCoordinate { point: 1 }));
}

#[test]
fn raw_pixels_must_fill_their_size() {
    let rgba = Image::from_rgba((2, 1), &[1, 2, 3, 255, 9, 9, 9, 0]).unwrap();
    assert_eq!(rgba.into_rgb(), [1, 2, 3, 255, 0, 255]);
    let short = Image::from_rgba((2, 1), &[0; 6]);
    assert_eq!(short, Err(ImageError::WrongLength { expected: 8, found: 6 }));
    for size in [(0, 5), (Image::MAX_PIXELS + 1, 1), (usize::MAX, 2)].map(Size::from) {
        assert_eq!(Image::from_grey(size, &[]), Err(ImageError::BadSize { size }));
    }
}

#[cfg(feature = "image")]
#[test]
#[ignore = "writes two pictures in docs/pictures"]
fn paint_the_scans_of_the_examples() {
    let puzzle = Jigsaw::new((4, 3), 75.0, sunset);
    let sheet = |pieces| puzzle.sheet(pieces, (3, 2), WHITE).photograph(2.0, 0.1);
    let order = puzzle.shuffled();
    let images = [sheet(&order[..6]), sheet(&order[6..])];
    for (name, image) in [("sheet-1", &images[0]), ("sheet-2", &images[1])] {
        std::fs::write(format!("docs/pictures/{name}.jpg"), super::paint::jpeg(image)).unwrap();
    }
}
