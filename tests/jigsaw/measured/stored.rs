//! Stored samples of the `serde` forms, which later releases must still read and write.

use gridplay::jigsaw::{Assembly, Outline, Scan};
use serde_json::{Value, json};

const SCAN: &str = include_str!("../../stored/jigsaw_inexact/scan.json");
const ASSEMBLY: &str = include_str!("../../stored/jigsaw_inexact/assembly.json");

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
