//! The links of the Eternity II viewer.

use gridplay::jigsaw::{Border, Generator, Layout, Piece, Placement, Solver};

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

const HINTED: &str = "https://eternity2.dev/viewer?puzzle_size=3\
    &board_edges=aecaaebeaaeecedabcceeabcdcaaceacbaae&hints=4.0-8.1";

#[test]
fn a_links_hints_fix_its_pieces_as_they_lie() {
    let puzzle = read(HINTED);
    assert_eq!(puzzle.hints(), [Placement::new((1, 1), 4, 0), Placement::new((2, 2), 8, 0)]);
    assert_eq!(Solver::new().count(&puzzle).solved(), Some(1.into()));
    assert_eq!(Layout::from_link(HINTED).unwrap().puzzle(), &puzzle);
    assert_eq!(read(&HINTED.replace("&hints", "&show_hints")).hints(), []);
    let with_gap = HINTED.replace("aeca", "aaaa");
    assert_eq!(read(&with_gap).hints()[0], Placement::new((1, 1), 3, 0));
    for bad in [HINTED.replace("8.1", "9.1"), with_gap.replace("8.1", "0.0")] {
        assert_refused(&bad, 1, "hints must be cells");
    }
    assert_refused(&HINTED.replace("size=3", "size=4"), 1, "four letters");
}

#[test]
fn a_link_keeps_what_it_was_given() {
    let link = "https://e2.bucas.name/#puzzle=mine&board_w=2&board_h=2\
        &board_edges=abraaajbrfaajaaf&board_pieces=004003002001&motifs_order=jblackwood";
    let layout = Layout::from_link(link).unwrap();
    for text in [link.into(), format!("See [mine]({link})."), link.replace('&', "&amp;")] {
        assert_eq!(layout.to_link_like(&text).unwrap(), link);
    }
    let turned = layout.turned(2).unwrap().to_link_like(link).unwrap();
    assert!(turned.ends_with("&board_pieces=001002003004&motifs_order=jblackwood"), "{turned}");
    assert_eq!(layout.to_link_like(HINTED), layout.to_link());
    let hinted = Layout::from_link(HINTED).unwrap().to_link_like(HINTED).unwrap();
    assert!(hinted.starts_with(HINTED), "{hinted}");
}
