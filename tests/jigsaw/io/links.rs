//! The links of the Eternity II viewer.

use gridplay::jigsaw::{Border, Generator, Layout, Piece};

use super::text::{assert_noted, assert_refused, read};

const LINK: &str =
    "https://e2.bucas.name/#puzzle=Mine&board_w=2&board_h=2&board_edges=abcaaadbceaadaae";

#[test]
fn a_link_is_a_piece_list() {
    let expected = read("0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4");
    for text in [LINK.into(), format!("My best\n<{}>\n", LINK.replace('&', "&amp;"))] {
        assert_eq!(read(&text), expected, "{text}");
    }
    assert_noted(&LINK.replace("daae", "aaaa"), 1, "only 3 of its 4 cells");
    assert_refused(&LINK.replace("daae", "daa"), 1, "four letters");
    assert_refused(&LINK.replace("w=2", "w=99999999999999999999"), 1, "four letters");
    assert_refused(&format!("{LINK}\n0 0 1 1"), 2, "no other pieces");
}

#[test]
fn a_layout_shows_the_same_after_a_link() {
    let looks = |layout: &Layout| -> Vec<Option<Piece>> {
        layout.size().cells().map(|cell| layout.piece_at(cell)).collect()
    };
    for (seed, border) in (0..30).zip([Border::Flat, Border::None].into_iter().cycle()) {
        let generator = Generator::new((5, 3)).colours(25).border(border).seed(seed);
        let mut layout = generator.generate_solved().unwrap();
        layout.remove((seed as usize % 5, 1)).unwrap();
        let again = Layout::from_link(&layout.to_link().unwrap()).unwrap();
        assert_eq!(looks(&again), looks(&layout));
    }
}

#[test]
fn a_link_has_no_letters_for_tabs_or_high_colours() {
    for (text, edge) in [("0 1 0 -1", "tab 1"), ("0 26 0 25", "colour 26")] {
        let error = Layout::new(&read(text)).to_link().unwrap_err();
        assert!(error.to_string().ends_with(edge), "{error}");
    }
}
