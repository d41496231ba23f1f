//! Stored samples of the `serde` forms, which later releases must still read and write.

use std::fmt::Debug;

use gridplay::jigsaw::{Assembly, AssemblyStatus, Outline, Scan};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::common::stored;

const SCAN: &str = include_str!("../../stored/jigsaw_inexact/scan.json");
const ASSEMBLY: &str = include_str!("../../stored/jigsaw_inexact/assembly.json");
const GROUPS: &str = include_str!("../../stored/jigsaw_inexact/assembly-groups.json");
const COLOURS: &str = include_str!("../../stored/jigsaw_inexact/outline-colours.json");

fn value(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_scan_keeps_its_form() {
    let scan: Scan = serde_json::from_str(SCAN).unwrap();
    assert_eq!(scan.outlines()[0][1].points()[1], [13.0, 4.0]);
    assert_eq!(serde_json::to_value(&scan).unwrap(), value(SCAN));
}

#[test]
fn an_assembly_keeps_its_forms() {
    let assembly: Assembly = serde_json::from_str(ASSEMBLY).unwrap();
    assert_eq!(format!("{assembly}\n"), include_str!("../../stored/jigsaw_inexact/assembly.txt"));
    assert!(assembly.joins().map(|join| join.cost()).eq([0.5, 12.25]));
    assert_eq!(serde_json::to_value(&assembly).unwrap(), value(ASSEMBLY));
}

#[test]
fn a_scan_draws_an_assembly_of_other_pieces_without_a_panic() {
    let scan: Scan = serde_json::from_str(SCAN).unwrap();
    let svg = scan.to_svg(&serde_json::from_str(ASSEMBLY).unwrap());
    assert_eq!(svg.matches("<polygon").count(), 2);
}

#[test]
fn reading_checks_what_the_constructors_do() {
    assert!(serde_json::from_value::<Outline>(json!({"flat": true, "points": [[0, 0]]})).is_err());
    assert!(serde_json::from_str::<Scan>("[]").is_err());
    for (place, bad, cause) in [
        ("/width", json!(3), "4 cells do not make a 3x2 frame"),
        ("/pieces", json!(4_000_000_000_u32), "1 to 200000 pieces"),
        ("/cells/0/0", json!(4), "no piece 4"),
        ("/cells/0/0", json!(0), "piece 0 is laid twice"),
        ("/cells/0/1", json!(4), "4 turns"),
        ("/joins", json!([]), "the joins must be those of the cells"),
    ] {
        let mut spoilt = value(ASSEMBLY);
        *spoilt.pointer_mut(place).unwrap() = bad;
        let error = serde_json::from_value::<Assembly>(spoilt).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn groups_leads_and_colours_keep_their_forms() {
    let assembly: Assembly = serde_json::from_str(GROUPS).unwrap();
    assert!(assembly.is_solved() && assembly.joins().all(|join| join.lead() == Some(6.25)));
    assert_eq!(assembly.other_groups()[0].find(4).map(|laid| laid.turns()), Some(3));
    assert_eq!(serde_json::to_value(&assembly).unwrap(), value(GROUPS));
    let twice = serde_json::from_str::<Assembly>(&GROUPS.replace("[4, 3]", "[2, 3]"));
    assert!(twice.unwrap_err().to_string().contains("piece 2 is laid twice"));

    let outline: Outline = serde_json::from_str(COLOURS).unwrap();
    assert_eq!(outline.colours(), [[200, 0, 0], [0, 0, 90]]);
    assert_eq!(serde_json::to_value(&outline).unwrap(), value(COLOURS));
}

#[test]
fn the_bytes_of_earlier_versions_still_open_also_inside_other_values() {
    let outline: Outline = serde_json::from_str(COLOURS).unwrap();
    let bytes = postcard::to_allocvec(&((false, outline.points()), 7_u8)).unwrap();
    let (opened, after): (Outline, u8) = postcard::from_bytes(&bytes).unwrap();
    assert_eq!((opened, after), (outline.with_colours([]), 7));

    let assembly: Assembly = serde_json::from_str(GROUPS).unwrap();
    let cells = vec![Some((2_usize, 0_u8)), Some((0, 1))];
    let joins = vec![([(0_usize, 0_usize), (1, 0)], 0.5, false)];
    let bytes = postcard::to_allocvec(&([2_usize, 1, 5], cells, joins, 7_u8)).unwrap();
    let (opened, after): (Assembly, u8) = postcard::from_bytes(&bytes).unwrap();
    assert!(opened.placements().eq(assembly.placements()) && after == 7);
}

#[test]
fn each_value_opens_equal_to_itself_with_field_names_or_without() {
    fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(text: &str) {
        let twice: [T; 2] = [0; 2].map(|_| serde_json::from_str(text).unwrap());
        let bytes = postcard::to_allocvec(&twice).unwrap();
        assert_eq!(postcard::from_bytes::<[T; 2]>(&bytes).unwrap(), twice);
        let json = serde_json::to_value(&twice).unwrap();
        assert_eq!(serde_json::from_value::<[T; 2]>(json).unwrap(), twice);
    }
    check::<Outline>(COLOURS);
    check::<Scan>(SCAN);
    check::<Scan>(&SCAN.replace("\"points\"", "\"colours\": [[1, 2, 3]], \"points\""));
    check::<Assembly>(ASSEMBLY);
    check::<Assembly>(GROUPS);
    let guess = GROUPS.replace("\"doubtful\": false", "\"doubtful\": true");
    let status = serde_json::from_str::<Assembly>(&guess).unwrap().status();
    assert_eq!(status, AssemblyStatus::Uncertain);
    check::<Assembly>(&guess);
}

#[test]
fn a_guess_and_a_coloured_outline_keep_their_forms() {
    let (guess, outline): (Assembly, Outline) = stored("jigsaw_inexact/guess");
    assert_eq!((guess.status(), guess.other_groups().len()), (AssemblyStatus::Uncertain, 1));
    assert_eq!(outline.colours(), [[200, 0, 0], [0, 0, 90]]);
}
