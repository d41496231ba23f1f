//! Lists of measured pieces.

use gridplay::jigsaw::{Border, MeasuredList};
use serde_json::{Value, json};

use crate::measured::cut::{Traced, cut};

fn whole() -> String {
    let line = |piece: Traced| format!("{}\n", json!({"sides": piece.sides}));
    cut((3, 2), 1.0, 1).into_iter().map(line).collect()
}

#[test]
fn reads_measured_pieces_as_people_save_them() {
    let clean = whole();
    let list: Value = clean.lines().map(|line| line.parse::<Value>().unwrap()).collect();
    let expected = clean.parse::<MeasuredList>().unwrap();
    for form in [
        format!("\u{feff}# my {{first}} scan\r\n\r\n{}", clean.replace('\n', " \t\r\n\r\n")),
        clean.replace('\n', "\r"),
        format!("```json\n// my scan\n{clean}```"),
        clean.to_uppercase(),
        clean.replace("{\"sides", "{\"name\":\"a } b\",\"sides"),
        clean.lines().map(|line| format!("\"{}\",\n", line.replace('"', "\"\""))).collect(),
        format!("{list}"),
        format!("{list:#}"),
    ] {
        assert!(MeasuredList::recognises(&form), "{form}");
        assert_eq!(form.parse().as_ref(), Ok(&expected), "{form}");
    }
}

#[test]
fn names_the_line_of_a_bad_piece() {
    let side = r#"{"flat":false,"points":[[0,0],[400,0]]}"#;
    let piece = |last: &str| format!(r#"{{"sides":[{side},{side},{side}{last}]}}"#);
    for (line, cause) in [
        (piece(""), "4 sides, not 3"),
        (piece(r#",{"flat":false,"points":[[1,1],[1,1]]}"#), "ends where it starts"),
        (piece(r#",{"flat":false,"points":[]}"#), "at least two points"),
        (piece(r#",{"flat":false,"points":[[0,0],[NaN,1]]}"#), "NaN or infinite"),
        (piece(r#",{"flat":false,"points":[[0,0],[1, -Infinity]]}"#), "NaN or infinite"),
        (piece(r#",{"flat":false,"points":[[0,0],[1e99,1]]}"#), "not a number within"),
        (piece(r#",{"flat":false,"points":[[0,0],[1e9,1]]}"#), "at one scale"),
        (piece(r#",{"points":[[0,0],[400,0]]}"#), "missing field `flat`"),
        (r#"{"sides":[{"flat":false,"points":[[0,0],"#.to_owned(), "not a measured piece"),
        ("0 1 2 0".to_owned(), "a measured piece starts with"),
        ("hint 0 0 0 0".to_owned(), "no hints"),
    ] {
        let error = format!("{0}{line}\n{0}", whole()).parse::<MeasuredList>().unwrap_err();
        assert!(error.line() == Some(7) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn reads_rules_in_each_spelling() {
    let read = |rules: &str| format!("{rules}\n{}", whole()).parse::<MeasuredList>();
    for size in ["2 3", "size 2 3", "size 2x3", "Size=2x3", "size: 2x3 # upright", "--size=2x3"] {
        assert_eq!(read(size).unwrap().size, Some((2, 3).into()), "{size}");
    }
    let list = read("--no-turns\nborder: flat").unwrap();
    assert_eq!((list.turns, list.border), (false, Some(Border::Flat)));
    let error = read("2 3\nsize 3x2").unwrap_err();
    assert_eq!(error.to_string(), "line 2: an earlier line gives another size");
}

#[test]
fn refuses_a_piece_past_the_limit_before_it_is_all_read() {
    let text = format!(r#"{{"sides":[{{"flat":true,"points":[{}"#, " ".repeat(17 << 20) + "[0,0]");
    let error = text.parse::<MeasuredList>().unwrap_err();
    assert!(error.to_string().starts_with("line 1: a piece is longer than the limit"), "{error}");
}
