//! Piece lists, as people type and save them.

use gridplay::Size;
use gridplay::jigsaw::{Border, Edge, Piece, Placement, Puzzle};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{SMALL, puzzles};

pub const CLEAN: &str = "0 1 -2 0\n0 0 3 -1\n2 4 0 0\n-3 0 0 -4\n";

#[track_caller]
pub fn read(text: &str) -> Puzzle {
    text.parse().unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

pub fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    CLEAN.lines().enumerate().map(|(number, line)| change(number, line) + "\n").collect()
}

/// Each note of `text`, as it displays.
#[track_caller]
pub fn notes(text: &str) -> Vec<String> {
    Puzzle::parse_with_notes(text).unwrap().1.iter().map(ToString::to_string).collect()
}

#[track_caller]
pub fn assert_noted(text: &str, line: usize, words: &str) {
    let notes = notes(text);
    let is_it = |note: &String| note.starts_with(&format!("line {line}: ")) && note.contains(words);
    assert!(notes.iter().any(is_it), "{notes:?} for {text:?}");
}

#[track_caller]
pub fn assert_refused(text: &str, line: usize, cause: &str) {
    let error = text.parse::<Puzzle>().expect_err(text);
    assert!(error.line() == Some(line) && error.to_string().contains(cause), "{error} in {text:?}");
}

#[test]
fn saved_forms_read_as_the_clean_one() {
    let commas = |line: &str| line.replace(' ', ",");
    let mut forms = vec![
        format!("\u{feff}{CLEAN}\u{1a}"),
        format!("0\n{CLEAN}"),
        format!("2 2\n{CLEAN}"),
        format!("4\n{CLEAN}"),
        each_line(|_, line| format!("{line} // top left")),
        format!("2x2\n{CLEAN}"),
        format!("Size: 2 x 2\nBORDER Flat\n{CLEAN}"),
        format!("My puzzle, 2024\n\n{CLEAN}"),
        format!("# mine\n{}", each_line(|_, line| format!("{line} # a piece"))),
        format!("Top;Right;Bottom;Left\n;;;\n{}", CLEAN.replace(' ', ";")),
        format!("id,N,E,S,W\n{}", each_line(|id, line| format!("p{id},{}", commas(line)))),
        "left top right bottom\n0 0 1 -2\n-1 0 0 3\n0 2 4 0\n-4 -3 0 0".into(),
        each_line(|_, line| format!("  [{}],\t", line.replace(' ', ", "))),
        each_line(|_, line| format!("\"{}\"", line.replace(' ', "\",\""))),
        each_line(|_, line| format!("{}.0,,", line.replace(' ', ".0,"))),
        CLEAN.replace('-', "−"),
        CLEAN.replace(" 1", " +1"),
        CLEAN.trim_end().into(),
        format!("```text\n{CLEAN}```"),
        each_line(|_, line| format!("{}.000e+00", line.replace(' ', ".000e+00 "))),
    ];
    forms.extend(["\r\n", "\r", "\n\n"].map(|end| CLEAN.replace('\n', end)));
    forms.extend([",", ", ", ";", "\t", "  ", "\u{a0}", " | "].map(|gap| CLEAN.replace(' ', gap)));
    for form in forms {
        assert_eq!(read(&form), read(CLEAN), "{form:?}");
    }
}

#[test]
fn a_negative_number_makes_all_edges_typed() {
    assert_eq!(read("1 2 3 4").pieces(), [Piece::coloured([1, 2, 3, 4])]);
    assert_eq!(read("1 2 3 4\n1 1 1 -1").pieces()[0], Piece::typed([1, 2, 3, 4]));
    assert_eq!(read("1.20e+01 2 3 -4E+00").pieces(), [Piece::typed([12, 2, 3, -4])]);
    assert_eq!(read("typed\n1 2 3 4").pieces(), [Piece::typed([1, 2, 3, 4])]);
    let mixed = [Edge::outer(1), Edge::colour(1), Edge::inner(1 << 31), Edge::FLAT];
    assert_eq!(read("1 =1 -2147483648 0").pieces(), [Piece::new(mixed)]);
}

#[test]
fn tetravex_tiles_are_top_left_right_bottom() {
    let puzzle = read("0123\n4567\n8901\n2345");
    assert_eq!(puzzle.pieces()[0], Piece::coloured([0, 2, 3, 1]));
    let rules = (puzzle.size(), puzzle.border(), puzzle.allows_turns());
    assert_eq!(rules, (Size::new(2, 2), Border::None, false));
}

#[test]
fn an_at_sign_fixes_a_tetravex_tile_in_the_cell_of_its_line() {
    let hints = [Placement::new((0, 0), 0, 0), Placement::new((0, 1), 2, 0)];
    assert_eq!(read("1234 @\n5367\n\n4890@\n7912").hints(), hints);
    assert_eq!(read("1234\n5367\n4890 @\nsize 3x1").hints(), [Placement::new((2, 0), 2, 0)]);
    assert_refused("1234\n5367 @\nsize 1x1", 2, "outside the 1x1 frame");
}

#[test]
fn a_rule_has_four_spellings_and_may_stand_anywhere() {
    let expected = read(&format!("4 1\nborder rim\nno-turns\n{CLEAN}hint 0 0 0 0"));
    for (dashes, gap) in [("", " "), ("", "="), ("", ":"), ("", ": "), ("--", "=")] {
        let rules = ["size_4x1", "Border_rim", "no-turns_true", "hint_0 0 0 0"];
        let rules = rules.map(|rule| format!("{dashes}{}\n", rule.replace('_', gap))).concat();
        assert_eq!(read(&format!("{rules}{CLEAN}")), expected, "{rules}");
        assert_eq!(read(&format!("{CLEAN}{rules}")), expected, "{rules}");
    }
}

#[test]
fn flat_says_which_number_is_the_flat_edge() {
    let nines = "9 1 3 9\n9 9 0 1\n3 2 9 9\n0 9 9 2\n";
    let expected = read("0 1 3 0\n0 0 4 1\n3 2 0 0\n4 0 0 2");
    assert_eq!(read(&format!("{nines}flat 9")), expected);
    assert_eq!(read(&format!("flat -1\n{}", nines.replace('9', "-1"))), expected);
    assert_eq!(Puzzle::builder().flat(9).parse(&format!("flat 1\n{nines}")), Ok(expected));
    assert_eq!(read(&format!("flat 0\n{CLEAN}")), read(CLEAN));
    assert_noted(nines, 1, "--flat 9");
    let error = format!("flat 7\n{nines}").parse::<Puzzle>().unwrap_err();
    assert!(error.to_string().contains("no piece has such an edge"), "{error}");
}

#[test]
fn what_may_have_been_meant_gets_a_note() {
    assert!(notes(&format!("# top, right, bottom and left of each piece\n0\n{CLEAN}")).is_empty());
    assert_noted(&format!("\nBox 12, from the attic\n{CLEAN}"), 2, "as a title");
    assert_noted(&format!("links rechts oben unten\n{CLEAN}"), 1, "if it is a heading");
    assert_noted(&format!("0 1 2 3\n{CLEAN}"), 1, "if it numbers the columns");
    assert_noted(&format!("{CLEAN}-1 5 1 -5"), 5, "if it is a row of totals");
    let many = notes(&format!("{}{CLEAN}", "A title\n".repeat(500)));
    assert!(many.len() == 20 && many[19].ends_with("further notes are left out"), "{many:?}");
    assert_refused(&format!("{}{CLEAN}", "A title\n".repeat(1001)), 1, "only words");
}

#[test]
fn huge_lines_and_preambles_are_refused() {
    assert_refused(&format!("{CLEAN}{}", "a".repeat(1 << 21)), 5, "bytes in a row");
    assert_refused(&format!("{}{CLEAN}", "#\n".repeat(100_001)), 100_002, "lines above the pieces");
}

#[test]
fn the_builder_overrides_the_rules_of_the_text() {
    let text = format!("4 1\nborder rim\n{CLEAN}hint 0 0 0 0");
    let own = read(&text);
    assert_eq!((own.size(), own.border()), (Size::new(4, 1), Border::Rim));
    let rules = Puzzle::builder().size((1, 4)).border(Border::None).turns(false);
    let puzzle = rules.hint(Placement::new((0, 3), 1, 0)).parse(&text).unwrap();
    assert_eq!((puzzle.size(), puzzle.border()), (Size::new(1, 4), Border::None));
    assert_eq!((puzzle.allows_turns(), puzzle.hints().len()), (false, 2));
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let below = [
        ("1 2 3", "expected 4 numbers for a piece, found 3"),
        ("1 2 3 4 5", "expected 4 numbers for a piece, found 5"),
        ("1 2 x 4", "\"x\" is not a whole number"),
        ("1 2 3.5 4", "\"3.5\" is not a whole number"),
        ("1 2 1.000 4", "\"1.000\" is not a whole number"),
        ("1 2 1.25e+01 4", "is not a whole number"),
        ("1 2 1.23E+06 4", "is not a whole number"),
        ("#N/A,2,3,4", "\"#N/A\" is not a whole number"),
        (&"1 ".repeat(257), "more than the limit of 256 values"),
        ("1,,3,4", "a value is missing"),
        ("1 2 3 2147483648", "is beyond 32 signed bits"),
        ("1234", "TetraVex tiles"),
        ("hint 0 0 4 0", "a hint names piece 4"),
        ("hint 2 0 0 0", "outside the 2x2 frame"),
        ("hint 0 0 0 4", "write a hint as"),
        ("hint 0 0 -1 0", "write a hint as"),
        ("border round", "is not a rule"),
        ("size big", "write a size as"),
    ];
    let above = [
        ("1 2 x 4", "\"x\" is not a whole number"),
        ("#REF!,#REF!,3,4", "\"#REF!\" is not a whole number"),
        ("0 5", "it cannot be 0x5"),
        ("40000 40000", "it cannot be 40000x40000"),
        ("0 1 -2 0 the top left corner", "put # before a comment"),
        ("1 0 1 -2 0", "name the columns in a heading"),
        ("1", "if it counts hints"),
        ("Border of the old box", "is not a rule"),
        ("size=big", "write a size as"),
        ("flat", "is not a rule"),
        ("no turns", "is not a rule"),
        ("boarder rim", "is not a rule"),
        ("top right bottom top", "the heading must name"),
        ("{\"sides\": []}", "this is JSON"),
    ];
    let below = below.map(|(line, cause)| (format!("{CLEAN}\n{line}"), 6, cause));
    let above = above.map(|(line, cause)| (format!("{line}\n{CLEAN}"), 1, cause));
    let clashes = [
        ("\na b c d\nb a d c".into(), 2, "only words"),
        (format!("2 2\nsize 4x1\n{CLEAN}"), 2, "an earlier line gives another size"),
        (format!("{CLEAN}hint 0 0 0 0\nhint 1 0 0 0"), 6, "another hint already has"),
        (format!("{CLEAN}no-turns\nhint 0 0 0 1"), 6, "turns are forbidden"),
    ];
    for (text, line, cause) in below.into_iter().chain(above).chain(clashes) {
        assert_refused(&text, line, cause);
    }
    for empty in ["", "# nothing\n", "3 3"] {
        assert_eq!(empty.parse::<Puzzle>().unwrap_err().to_string(), "there are no pieces");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn what_is_written_reads_back(puzzle in puzzles(SMALL, 1)) {
        prop_assert_eq!(read(&puzzle.to_string()), puzzle);
    }

    #[test]
    fn any_jumble_is_refused_or_reads_back(
        text in "((hint|size|border|rim|flat|mates|same|top,left,b,r|top|left|b|r|1234|@|//|[-=]?[0-3]|0 1 1 0|9{11}|é)[ ,\n\n#x\t\"]){0,16}",
    ) {
        match text.parse::<Puzzle>() {
            Ok(puzzle) => prop_assert_eq!(read(&puzzle.to_string()), puzzle),
            Err(error) => prop_assert!(error.line() <= Some(text.lines().count())),
        }
    }
}
