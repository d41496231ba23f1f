//! Layouts as text and as SVG.

use std::collections::HashSet;

use gridplay::jigsaw::{Board, Generator, Layout, Piece, Placement, Puzzle};

/// A hint, a piece that fits it, one that does not, and an empty cell.
fn half_done() -> Layout {
    let puzzle: Puzzle = "1 2 3 4\n2 5 6 7\n8 8 8 8\n9 9 9 9\nhint 0 0 0 0".parse().unwrap();
    let mut layout = Layout::new(&puzzle);
    layout.place(Placement::new((1, 0), 1, 3)).unwrap();
    layout.place(Placement::new((0, 1), 2, 1)).unwrap();
    layout
}

/// The outline of the last path that holds `attribute`.
fn path_with<'a>(svg: &'a str, attribute: &str) -> &'a str {
    let line = svg.lines().rfind(|line| line.contains(attribute)).unwrap();
    line.split_once(" d=\"").unwrap().1.trim_end_matches("\"/>")
}

#[test]
fn text_shows_turns_gaps_and_bad_joins() {
    assert_eq!(half_done().to_string(), "0^! 1<\n2>! .");
}

#[test]
fn svg_marks_only_the_empty_cells_and_the_bad_joins() {
    let svg = half_done().to_svg();
    assert_eq!(path_with(&svg, "stroke-linecap"), "M0.15 1h.7");
    assert_eq!(path_with(&svg, "scale(64)\" fill"), "M1.06 1.06h.88v.88h-.88z");
    assert_eq!(svg.matches("<text").count(), 3 * 5);
}

#[test]
fn svg_has_the_outline_and_the_number_of_each_piece() {
    let layout = Generator::new((4, 3)).generate_solved().unwrap();
    let puzzle = layout.puzzle();
    let as_laid: Vec<_> = layout.size().cells().filter_map(|cell| layout.piece_at(cell)).collect();
    for (svg, pieces) in [
        (layout.to_svg(), &as_laid[..]),
        (puzzle.to_svg(), puzzle.pieces()),
        (Board::new(puzzle).to_svg(), puzzle.pieces()),
    ] {
        assert!(pieces.iter().all(|piece| svg.contains(&piece.to_svg_path())));
        assert!((0..12).all(|piece| svg.contains(&format!(">{piece}</text>"))));
    }
}

#[test]
fn every_shape_has_an_outline_of_its_own() {
    let high = (8..31).flat_map(|bit| (0..64).map(move |low| 1 << bit | low));
    let shapes: HashSet<i32> = (1..4096).chain(high).chain([i32::MAX]).collect();
    let outline = |&shape: &i32| Piece::typed([shape, 0, 0, 0]).to_svg_path();
    assert_eq!(shapes.iter().map(outline).collect::<HashSet<_>>().len(), shapes.len());
}

#[test]
fn a_blank_follows_its_tab_and_both_stay_in_bounds() {
    let near = |a: (f64, f64), b: (f64, f64)| (a.0 - b.0).hypot(a.1 - b.1) < 1e-12;
    for shape in (1..300).chain([0x5555_5555, 0x2aaa_aaaa, i32::MAX]) {
        let (tab, blank) =
            (Piece::typed([0, shape, 0, 0]).path(), Piece::typed([0, 0, 0, -shape]).path());
        let along_tab = tab[1..tab.len() - 2].as_flattened();
        let along_blank = blank[3..].as_flattened().iter().rev();
        assert_eq!(along_tab.len(), along_blank.len());
        assert!(along_tab.iter().zip(along_blank).all(|(&a, &(x, y))| near(a, (x + 1.0, y))));
        assert!(
            along_tab.iter().all(|&(x, y)| (0.9..1.3).contains(&x) && (0.0..=1.0).contains(&y))
        );
        assert!(tab.windows(2).all(|pair| near(pair[0][3], pair[1][0])));
    }
}

#[test]
fn a_large_layout_is_drawn_as_a_small_map() {
    let mut layout = Generator::new((200, 100)).generate_solved().unwrap();
    layout.remove((5, 0)).unwrap();
    let laid = layout.remove((9, 9)).unwrap();
    layout.place(Placement::new((9, 9), laid.piece(), laid.turns() + 1)).unwrap();
    let svg = layout.to_svg();
    assert!(svg.len() < 5000 && svg.contains("\"M0 0h5v1h-5zM6 0h194v1h-194zM0 1h200"));
    assert_eq!(path_with(&svg, "stroke-width").matches('M').count(), 4);
}

#[test]
fn svg_leaves_holes_blank_and_rings_a_piece_that_is_turned_over() {
    let puzzle: Puzzle = "frame 11/01\ntwo-sided\n1 2 3 4\n1 2 3 4\n1 2 3 4".parse().unwrap();
    let mut board = Board::new(&puzzle);
    board.place_all([Placement::new((0, 0), 0, 0), Placement::turned_over((1, 0), 1, 0)]).unwrap();
    let svg = board.to_svg();
    assert_eq!(path_with(&svg, "scale(64)\" fill"), "M1.06 1.06h.88v.88h-.88z");
    assert_eq!(svg.matches("stroke-dasharray").count(), 1);
}
