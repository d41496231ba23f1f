//! Painted photographs: a tilted camera, real pieces, and the picture on the box.

use std::f64::consts::FRAC_PI_2;

use gridplay::jigsaw::{
    self, Advice, Assembler, Assembly, BoxError, Image, Sheet, Sheets, SheetsError, Tracer,
};
use gridplay::{Cancel, Limits, Stop};

use super::paint::{Colour, Jigsaw, Painting, balloons, cardboard, sunset};
use super::sheets::{BLACK, FELT, WHITE, assert_solved, distance, is_near};

const GREEN_CLOTH: Colour = [10, 170, 150];

fn traced(images: &[Image]) -> Sheets {
    Sheets::new(images.iter().map(|image| jigsaw::trace(image).unwrap())).unwrap()
}

/// A photograph of `pieces` in rows of `columns`, from 12 degrees off the vertical.
fn photograph(puzzle: &Jigsaw, pieces: &[usize], columns: usize) -> Image {
    let sheet = puzzle.sheet(pieces, (columns, pieces.len().div_ceil(columns)), GREEN_CLOTH);
    sheet.tilted(12.0, -1.3, 1.0).0.photograph(2.0, 0.2)
}

/// The true number of each piece that `photograph` shows, by the numbers that tracing gave them.
fn true_numbers(puzzle: &Jigsaw, pieces: &[usize], columns: usize, sheets: &Sheets) -> Vec<usize> {
    let blank = puzzle.sheet(&[], (columns, pieces.len().div_ceil(columns)), WHITE);
    let (_, seen) = blank.tilted(12.0, -1.3, 1.0);
    let place = |centre| {
        (0..pieces.len()).find(|&at| is_near(centre, seen(puzzle.place(at, columns)), 8.0))
    };
    sheets.sources().map(|source| pieces[place(source.centre).unwrap()]).collect()
}

#[test]
fn undoes_the_tilt_and_distance_of_each_sheet() {
    let puzzle = Jigsaw::new((6, 4), 60.0, cardboard);
    let order = puzzle.shuffled();
    let views = [(&order[..12], 25.0, 0.5, 0.8), (&order[12..], 12.0, -2.0, 1.7)];
    let (mut images, mut centres) = (Vec::new(), Vec::new());
    for (sheet, (pieces, degrees, bearing, zoom)) in views.into_iter().enumerate() {
        let (tilted, seen) = puzzle.sheet(pieces, (4, 4), BLACK).tilted(degrees, bearing, zoom);
        images.push(tilted.photograph(2.0, 0.1));
        centres.extend((0..12).map(|place| (sheet, seen(puzzle.place(place, 4)))));
    }
    let sheets = traced(&images);
    // The sources are in the pixels of the images as they were given.
    let number = |source: jigsaw::Source| {
        let is_there = |&(sheet, at)| sheet == source.sheet && is_near(source.centre, at, 8.0);
        order[centres.iter().position(is_there).unwrap()]
    };
    let numbers: Vec<_> = sheets.sources().map(number).collect();
    let assembly = jigsaw::assemble(sheets.scan()).unwrap().solved().unwrap();
    let pairs = assembly.joins().map(|join| join.sides().map(|side| numbers[side.piece()]));
    assert_eq!(pairs.filter(|&[a, b]| puzzle.are_neighbours(a, b)).count(), 38);

    // The drawing takes each piece's pixels from where it lies, so no ground shows in the picture.
    let drawing = sheets.to_image(&assembly, &images).unwrap();
    let row = drawing.pixels().chunks(drawing.size().width()).nth(80).unwrap();
    let count = |range: std::ops::Range<u8>| row.iter().filter(|at| range.contains(&at[0])).count();
    assert!(count(140..180) > 750 && count(0..20) == 0, "{row:?}");
}

#[test]
fn leaves_flat_scans_exactly_as_they_are() {
    let puzzle = Jigsaw::new((6, 4), 60.0, sunset);
    // In reading order, so that the first sheet has mostly pieces of the rim.
    let pieces: Vec<_> = (0..24).collect();
    let scans = pieces.chunks(8).map(|some| puzzle.sheet(some, (4, 2), WHITE).photograph(3.0, 0.0));
    let sheets = traced(&scans.collect::<Vec<_>>());
    assert!(sheets.sheets().iter().flat_map(Sheet::outlines).eq(sheets.scan().outlines()));
}

#[test]
fn counts_a_copy_or_a_second_photograph_of_a_sheet_once() {
    let puzzle = Jigsaw::new((4, 3), 70.0, sunset);
    let order = puzzle.shuffled();
    let sheet = |pieces| puzzle.sheet(pieces, (4, 3), FELT);
    let [first, last] = [&order[..11], &order[11..]].map(|some| sheet(some).photograph(2.0, 0.0));
    let again = sheet(&order[..11]).tilted(4.0, 1.0, 1.2).0.photograph(3.0, 0.1);
    let sheets = assert_solved(&puzzle, &[first, last.clone(), again, last]);
    assert_eq!([0, 1, 2, 3, 4].map(|at| sheets.repeats(at)), [None, None, Some(0), Some(1), None]);
}

#[test]
fn finds_rounded_corners_where_their_sides_would_meet() {
    let sharp = Jigsaw::new((4, 3), 90.0, cardboard);
    let round = Jigsaw::new((4, 3), 90.0, cardboard).rounded(0.14);
    let photograph =
        |puzzle: &Jigsaw| puzzle.sheet(&puzzle.shuffled(), (4, 3), BLACK).photograph(2.0, 0.0);
    let corners = |sheets: Sheets| -> Vec<_> {
        sheets.scan().outlines().as_flattened().iter().map(|side| side.points()[0]).collect()
    };
    let wanted = corners(assert_solved(&sharp, &[photograph(&sharp)]));
    let gap = |at| wanted.iter().map(|&corner| distance(corner, at)).fold(f64::MAX, f64::min);
    let gaps: Vec<_> =
        corners(assert_solved(&round, &[photograph(&round)])).into_iter().map(gap).collect();
    // The arcs pass 4.5 pixels inside the corners.
    assert!(gaps.iter().sum::<f64>() < 2.0 * gaps.len() as f64, "{gaps:.1?}");
}

#[test]
fn parts_pieces_that_touch() {
    let puzzle = Jigsaw::new((4, 3), 80.0, cardboard);
    let mut sheet = Painting::new((700, 530), BLACK);
    let mut last: Vec<[f64; 2]> = Vec::new();
    for (place, piece) in puzzle.shuffled().into_iter().enumerate() {
        let angle = place as f64 * FRAC_PI_2 + 0.3 * (place % 3) as f64;
        let mut at = puzzle.place(place, 4);
        let points = |at| {
            let contour = puzzle.contour(piece, at, angle);
            let between = |pair: &[[f64; 2]], step| {
                [0, 1].map(|c| pair[0][c] + (pair[1][c] - pair[0][c]) * f64::from(step) / 8.0)
            };
            let steps = |pair| (0..8).map(move |step| between(pair, step));
            contour.windows(2).flat_map(steps).collect::<Vec<_>>()
        };
        // A piece slides left until it meets the one before, and then presses on it. The fourth would
        // sink its tab into a corner, which leaves no cusps.
        let mut is_sliding = place % 2 == 1 && place != 3;
        while is_sliding {
            let gap =
                |&own| last.iter().map(|&other| distance(own, other)).fold(f64::MAX, f64::min);
            let gap = points(at).iter().map(gap).fold(f64::MAX, f64::min);
            at[0] -= gap.max(1.5);
            is_sliding = gap >= 1.5;
        }
        puzzle.lay(piece, at, angle, &mut sheet);
        last = points(at);
    }
    // One pair meets at too blunt an angle to be cut, and is then reported.
    let sheets = traced(&[sheet.photograph(2.0, 0.0)]);
    let found = sheets.sources().count();
    assert!(found >= 10 && found + sheets.sheets()[0].strays().len() == 12, "{found}");
    assert!(jigsaw::assemble(sheets.scan()).unwrap().best().unwrap().joins().count() >= 12);
}

/// Each placement is the piece's own cell of the 6x4 picture, and the piece is the right way up.
#[track_caller]
fn assert_at_home(assembly: &Assembly, numbers: &[usize], sheets: &Sheets) {
    assert_eq!((assembly.size(), assembly.unplaced().count()), ((6, 4).into(), 0), "{assembly}");
    for laid in assembly.placements() {
        assert_eq!(laid.cell().y() * 6 + laid.cell().x(), numbers[laid.piece()]);
        let top = &sheets.scan().outlines()[laid.piece()][usize::from(4 - laid.turns()) % 4];
        assert_eq!(top.is_flat(), laid.cell().y() == 0);
    }
}

#[test]
fn lays_a_whole_puzzle_on_its_box_the_right_way_up() {
    let puzzle = Jigsaw::new((6, 4), 60.0, balloons);
    let order = puzzle.shuffled();
    let sheets = traced(&[photograph(&puzzle, &order, 6)]);
    let outcome = Assembler::new().assemble_on_box(&sheets, &puzzle.box_picture()).unwrap();
    assert_at_home(&outcome.solved().unwrap(), &true_numbers(&puzzle, &order, 6, &sheets), &sheets);
}

#[test]
fn shows_where_a_handful_of_pieces_go() {
    let puzzle = Jigsaw::new((6, 4), 60.0, balloons);
    let handful = [20, 9, 1, 10];
    let images = [photograph(&puzzle, &handful, 2)];
    let (sheets, picture) = (traced(&images), puzzle.box_picture());
    // The size may be given either way round.
    let outcome = Assembler::new().size((4, 6)).assemble_on_box(&sheets, &picture).unwrap();
    assert_eq!(outcome.stopped(), Some(Stop::GaveUp));
    let assembly = outcome.best().unwrap();
    assert_at_home(&assembly, &true_numbers(&puzzle, &handful, 2, &sheets), &sheets);

    // The pale picture has no dark channel, and the hill on piece 20 has one.
    let drawing = sheets.to_image_on_box(&assembly, &picture, &images).unwrap();
    let darkest = |x: usize, y: usize| {
        let pixel = drawing.pixels()[(100 + 140 * y) * drawing.size().width() + 133 + 140 * x];
        pixel.into_iter().min().unwrap()
    };
    assert!(darkest(2, 3) < 128 && (128..200).contains(&darkest(4, 3)));
}

#[test]
fn refuses_a_picture_that_does_not_show_the_pieces() {
    let puzzle = Jigsaw::new((6, 4), 60.0, balloons);
    let sheets = traced(&[photograph(&puzzle, &puzzle.shuffled(), 6)]);
    let mirrored = Jigsaw::new((6, 4), 60.0, |[x, y]| balloons([1.0 - x, y])).box_picture();
    let blank = |size: (usize, usize)| Image::from_grey(size, &vec![99; size.0 * size.1]).unwrap();
    for picture in [mirrored, blank((300, 200)), blank((1, 1)), blank((900, 2))] {
        let refusal = Assembler::new().assemble_on_box(&sheets, &picture);
        assert_eq!(refusal, Err(BoxError::OtherPicture), "{picture:?}");
    }
}

#[test]
fn the_cameras_and_the_box_keep_to_their_limits_and_report_progress() {
    let puzzle = Jigsaw::new((6, 4), 60.0, balloons);
    let sheet = jigsaw::trace(&photograph(&puzzle, &[20, 9, 1, 10], 2)).unwrap();
    let cancel = Cancel::new();
    let tracer = Tracer::new().limits(Limits::new().cancel(&cancel));
    let stopped = tracer.combine_with_progress([sheet.clone()], |_| cancel.cancel());
    assert_eq!(stopped, Err(SheetsError::Stopped(Stop::Cancelled)));

    let (sheets, picture) = (Sheets::new([sheet]).unwrap(), puzzle.box_picture());
    let within = |limits| Assembler::new().size((6, 4)).limits(limits);
    let mut nodes = Vec::new();
    let watch = |now: &jigsaw::AssemblyProgress| nodes.push(now.nodes);
    let outcome = within(Limits::new()).assemble_on_box_with_progress(&sheets, &picture, watch);
    assert!(outcome.is_ok() && nodes.len() > 9 && nodes.is_sorted());
    for (limits, reason) in [
        (Limits::new().nodes(nodes[nodes.len() - 1] - 1), Stop::Nodes),
        (Limits::new().memory(100_000), Stop::Memory),
    ] {
        assert_eq!(within(limits).assemble_on_box(&sheets, &picture), Ok(reason.into()));
    }
}

#[test]
fn advises_by_what_the_images_show() {
    let advice = |side, print, degrees| {
        let puzzle = Jigsaw::new((4, 3), side, print);
        let sheet = puzzle.sheet(&puzzle.shuffled(), (4, 4), BLACK);
        traced(&[sheet.tilted(degrees, 1.0, 1.0).0.photograph(2.0, 0.0)]).advice()
    };
    assert_eq!(advice(80.0, balloons, 0.0), [Advice::Box]);
    assert_eq!(advice(50.0, cardboard, 28.0), [Advice::Closer, Advice::FromAbove, Advice::Fronts]);
    let blotched = |[x, y]: [f64; 2]| {
        if (x * 9.0).sin() * (y * 31.0).sin() > 0.7 { BLACK } else { balloons([x, y]) }
    };
    assert_eq!(advice(80.0, blotched, 0.0), [Advice::PlainerGround, Advice::Backs, Advice::Box]);
}

#[cfg(feature = "image")]
#[test]
#[ignore = "writes the pictures of docs/jigsaw-scans.md"]
fn paint_the_pictures_of_the_manual() {
    let puzzle = Jigsaw::new((6, 4), 62.0, balloons);
    let picture = puzzle.box_picture();
    let save = |name: &str, image: &Image| {
        std::fs::write(format!("docs/pictures/{name}.jpg"), super::paint::jpeg(image)).unwrap();
    };
    save("box", &picture);
    for (name, pieces, columns) in
        [("phone", &puzzle.shuffled()[..], 6), ("handful", &[20, 9, 1, 10], 2)]
    {
        let images = [photograph(&puzzle, pieces, columns)];
        let sheets = traced(&images);
        let outcome = Assembler::new().size((6, 4)).assemble_on_box(&sheets, &picture).unwrap();
        let drawing = sheets.to_image_on_box(&outcome.best().unwrap(), &picture, &images).unwrap();
        save(name, &images[0]);
        save(&format!("{name}-solved"), &drawing);
    }
}
