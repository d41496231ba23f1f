//! Layouts as text and as SVG.

use gridplay::jigsaw::{Generator, Layout, Placement, Puzzle};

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
fn svg_has_a_knob_for_each_tab_and_blank() {
    let layout = Generator::new((4, 3)).generate_solved().unwrap();
    for svg in [layout.to_svg(), layout.puzzle().to_svg()] {
        assert_eq!((svg.matches(" 0 1 1 ").count(), svg.matches(" 0 1 0 ").count()), (17, 17));
        assert!((0..12).all(|piece| svg.contains(&format!(">{piece}</text>"))));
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
