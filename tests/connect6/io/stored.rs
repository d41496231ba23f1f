//! Records that users have stored still open, and mean the same.

use gridplay::Status;
use gridplay::connect6::{BLACK, Form, WHITE};

use super::{read, stones};

const SGF: &str = include_str!("../../stored/connect6/game.sgf");

#[test]
fn each_form_is_read_and_written_as_stored() {
    for (form, text) in [
        (Form::List, include_str!("../../stored/connect6/game.list.txt")),
        (Form::Sgf, SGF),
        (Form::LittleGolem, include_str!("../../stored/connect6/game.little-golem.sgf")),
        (Form::Contest, include_str!("../../stored/connect6/game.contest.txt")),
    ] {
        let record = read(text);
        assert_eq!((record.board().size(), &*stones(&record)), (15, "h8 i9 j8 g7 g9"));
        assert_eq!((record.player(WHITE), record.event()), (Some("后手队"), Some("Spring Open")));
        assert_eq!((record.date(), record.place()), (Some("2024-05-01"), Some("Hall 2")));
        assert_eq!(record.result(), Some(Status::Won(WHITE)));
        assert!(read(SGF).to_text(form).unwrap().lines().eq(text.lines()), "{form:?}");
    }
}

#[test]
fn forms_that_are_only_read() {
    assert_eq!(
        stones(&read(include_str!("../../stored/connect6/game.turns.txt"))),
        "h8 i9 j8 g7 g9"
    );
    let diagram = read(include_str!("../../stored/connect6/diagram.txt"));
    assert_eq!(diagram.board(), read("size 6 c3 d3 d4").board());
}

#[test]
fn a_set_up_position() {
    let text = include_str!("../../stored/connect6/set-up.sgf");
    let record = read(text);
    assert_eq!((&*stones(&record), record.board().status()), ("f6 e3", Status::Turn(BLACK)));
    assert_eq!(record.board().get("e5".parse().unwrap()), Some(WHITE));
    assert_eq!(record.to_string(), text.trim());
}

#[test]
fn a_date_with_its_spelling() {
    let text = include_str!("../../stored/connect6/dated.sgf");
    assert_eq!(
        (read(text).date(), &*read(text).to_string()),
        (Some("2024.05.01 14:00"), text.trim())
    );
}

#[cfg(feature = "serde")]
#[test]
fn the_serde_form() {
    use gridplay::connect6::Record;

    let json = include_str!("../../stored/connect6/game.json");
    assert_eq!(serde_json::from_str::<Record>(json).unwrap(), read(SGF));
    assert_eq!(serde_json::to_string(&read(SGF)).unwrap(), json.trim());
    assert!(serde_json::from_str::<Record>(r#""(;B[JJ];W[JJ])""#).is_err());
}

#[test]
fn a_tree_with_the_users_own_mark() {
    let text = include_str!("../../stored/connect6/tree.sgf");
    let record = read(text);
    assert_eq!(stones(&record), "j10 k11 l10");
    assert!(record.left_out(Form::List).contains(&"variations"));
    assert_eq!(record.to_string(), text.trim());
}
