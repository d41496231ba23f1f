//! Edges by name.

use gridplay::jigsaw::{Edge, Piece};

use super::text::{assert_noted, assert_refused, read};

const CARDS: &str = "owl/head fox/head owl/tail elk/head\nelk/tail fox/tail owl/head fox/head\n";

#[test]
fn halves_become_tabs_and_blanks() {
    let expected = [Piece::typed([1, 2, -1, 3]), Piece::typed([-3, -2, 1, 2])];
    let commas = CARDS.replace(' ', ",");
    for text in [
        format!("mates head tail\n{CARDS}"),
        format!("My nice little puzzle\n{CARDS}--mates=Head/Tail"),
        format!("mates: head tail\ntop,right,bottom,left\n{}", commas.replace('/', " ")),
        format!("mates head tail\n{}", commas.replace("/h", " H").replace('/', "_")),
        format!("mates + -\n{}", CARDS.replace("/head", "+").replace("/tail", "-")),
        format!("mates male female\n{}", CARDS.replace("/head", "male").replace("/tail", "female")),
        "mates h t\ntop right bottom left\nh/cat h/bat t/cat h/moth\nt/moth t/bat h/cat h/bat"
            .into(),
    ] {
        assert_eq!(read(&text).pieces(), expected, "{text}");
    }
}

#[test]
fn equal_names_are_colours_and_one_may_be_flat() {
    let pieces = |text: &str| read(text).pieces().to_vec();
    assert_eq!(
        pieces("mates same\nr g b w\nW r 0 flat"),
        [[1, 2, 3, 4], [4, 1, 0, 0]].map(Piece::coloured)
    );
    assert_eq!(pieces("mates same\nflat Grey\nflat 0 grey flat"), [Piece::coloured([1, 2, 0, 1])]);
    let mixed = [Edge::colour(1), Edge::outer(2), Edge::inner(2), Edge::colour(3)];
    assert_eq!(pieces("mates same\nmates in out\nred a/in a/out a"), [Piece::new(mixed)]);
}

#[test]
fn slips_in_names_are_pointed_out() {
    assert_refused(CARDS, 1, "mates head tail");
    assert_refused("id,top,right,bottom,left\n1,red,blue,red,blue", 2, "mates same");
    let stated = |cards: &str| format!("mates head tail\n{cards}");
    assert_refused(&stated(&CARDS.replace("elk/head", "elk/haed")), 2, "none of the halves");
    assert_noted(&stated(&CARDS.replace("fox/tail", "fux/tail")), 3, "no edge fits \"fux/tail\"");
    for rule in ["mates", "mates head", "mates a a"] {
        assert_refused(&format!("{rule}\n{CARDS}"), 1, "is not a rule");
    }
}
