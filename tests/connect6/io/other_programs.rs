//! SGF and contest records as other programs write them, and as other programs need them.

use gridplay::Status;
use gridplay::connect6::{BLACK, Form, Record, WHITE};

use super::{WON, read, stones};

fn notes(text: &str) -> Vec<String> {
    Record::parse_with_notes(text).unwrap().1.iter().map(ToString::to_string).collect()
}

#[test]
fn loose_sgf_gives_the_same_stones() {
    for text in [
        ";B[JJ];W[KK];W[LJ]\n",
        "GM[511]\n;B[JJ](;W[KK];W[LJ])(;W[AA])",
        "B[j10];W[k11l10])",
        "(;FF[3];Bl[jj];Wh[kk];White[lj])",
        "(;black[jj];WHITE[kk];w[lj])",
        "(;GM[1]AB[]AE[];B[jj];PL[W];W[kk];W[lj];B[];W[tt];B[pass])",
        "(;B[JJ];W[KK];W[LJ])C[Visits (all) = 2\n]\n",
        "{;B(J,10);W(K,11);W(L,10)} (saved by a program)",
    ] {
        assert_eq!(stones(&read(text)), "j10 k11 l10", "{text}");
    }
    let long = read("(;Size[9]PlayerBlack[Ann]GaMe[511]AddWhite[aa]Comment[x])");
    assert_eq!(
        (long.board().size(), long.player(BLACK), long.comment(0)),
        (9, Some("Ann"), Some("x"))
    );
}

#[test]
fn what_is_passed_over_gets_a_note() {
    for (text, note) in [
        ("\nRound 3\n(;B[JJ])", "line 2: \"Round 3\" is taken as a title"),
        ("(;B[JJ]\n;W[];B[])", "line 2: a pass is ignored"),
        ("(;B[JJ])\n\nthe end", "line 3: \"the end\" after the end is passed over"),
        ("(;GM[4];B[JJ])", "line 1: GM is \"4\", not 511"),
        ("(;B[JJ];PL[B])", "line 1: PL is passed over"),
        ("(;B[JJ]C[in C:\\];W[KK])", "line 1: C holds a move as text"),
        ("# size 15\nj10", "line 1: \"size 15\" is a comment, and sets no size"),
        (&format!("{WON}\ns19"), "line 2: s19 is passed over"),
    ] {
        let notes = notes(text);
        assert!(notes.len() == 1 && notes[0].starts_with(note), "{notes:?} should be {note}");
    }
    assert_eq!(notes("# a title\nsize 9\n(;FF[4]GM[511];B[EE](;W[AA]))\n"), [""; 0]);
}

#[test]
fn a_later_node_clears_or_replaces_set_up_stones() {
    let board = read("(;AB[aa:ac][jj];AE[aa][ss];AW[ab]PL[W])").into_board();
    let owners = ["a1", "a2", "a3", "j10"].map(|point| board.get(point.parse().unwrap()));
    assert_eq!(owners, [None, Some(WHITE), Some(BLACK), Some(BLACK)]);
}

#[test]
fn a_collection_is_read_whatever_its_line_breaks() {
    let games =
        ["(;GM[511]\n;B[JJ]C[)\n(x]\n(;W[KK])\n(;W[AA]))", "(;B[AA])C[a\nb]", "{[C6]\n;B(B,2)}"];
    for between in ["", " ", "\n", "\r\n\r\n", "\r", "\n\u{feff}"] {
        let text = games.join(between);
        let read: Vec<_> = Record::parse_all(&text).map(|game| stones(&game.unwrap())).collect();
        assert_eq!(read, ["j10 k11", "a1", "b2"], "{between:?}");
    }
}

#[test]
fn a_bad_record_costs_no_other() {
    for (bad, message) in [
        ("j10 j10", "line 2: stone 2"),
        ("(;B[JJ]\n(;W[JJ])\n(;W[AA]))", "line 3: stone 2"),
        ("  (;B[JJ]?)", "line 2, column 10: expected a property"),
        (
            "(;B[JJ]\n;W[KK]",
            "line 3, column 7: expected a property, a node or ), but the record is cut",
        ),
        ("(;B[j10];W[k11l", "line 2, column 11: this [ is never closed"),
        ("{[C6];B(J,10)", "line 2, column 14: expected a stone"),
    ] {
        let text = format!("a1\n{bad}\nb2\n(;B[CC]\n;W[DD];W[])");
        let mut records = Record::parse_all(&text);
        assert_eq!(records.next(), Some("a1".parse()));
        let error = records.next().unwrap().unwrap_err().to_string();
        assert!(
            error.starts_with(message) && records.line() == 2,
            "{error} should start {message}"
        );
        assert_eq!(
            [records.next(), records.next()],
            ["b2", "c3 d4"].map(|text| Some(text.parse()))
        );
        assert_eq!((records.notes()[0].line(), records.next()), (text.lines().count(), None));
    }
}

#[test]
fn each_of_many_bad_records_is_refused() {
    for record in ["(;\n", "(;C[\n", "(;?)", "{[\n"] {
        assert_eq!(
            Record::parse_all(&record.repeat(10_000)).filter(Result::is_err).count(),
            10_000
        );
    }
}

#[test]
fn written_sgf_keeps_escaped_colons_and_set_up_out_of_moves() {
    let written = read(r"(;AP[a\:b:1.0];AB[aa];W[kk]LB[aa:x\:y]C[a:b\:c];PL[W];W[ll])").to_string();
    assert!(
        written.ends_with(r"AP[a\:b:1.0];AB[AA]PL[W]SD[2];W[KK]C[a:b\:c]LB[aa:x\:y];W[LL])"),
        "{written}"
    );
    assert_eq!(read(&written).property("AP"), Some("a:b:1.0"));
}

#[test]
fn written_sgf_has_iso_dates_and_loses_no_spelling() {
    for (spelling, written) in [
        ("2024.05.01 14:00", "2024-05-01"),
        ("2024年5月1日", "2024-05-01"),
        ("2024/5", "2024-05"),
        ("20240501", "2024-05-01"),
        ("2024-05-01,02", "2024-05-01,02"),
        ("5/1/2024", "5/1/2024"),
    ] {
        let text = Record::default().with_date(spelling).to_string();
        assert!(text.contains(&format!("DT[{written}]")), "{text}");
        assert_eq!(read(&text).date(), Some(spelling));
    }
    assert_eq!(read("(;DT[2025-01-02]XD[2024.05.01])").date(), Some("2025-01-02"));
}

#[test]
fn a_contest_header_may_give_the_place_a_field() {
    let game = read("{[C6][Ann][Bo][BlackWin][2025.03.04 09:30][Lakeside][Spring Cup];B(J,10)}");
    assert_eq!((game.place(), game.event()), (Some("Lakeside"), Some("Spring Cup")));
    assert_eq!((game.date(), game.result()), (Some("2025.03.04 09:30"), Some(Status::Won(BLACK))));

    let no_place = read("(;DT[2025-03-04]EV[Cup]GC[board 3])");
    assert_eq!(read(&no_place.to_text(Form::Contest).unwrap()), no_place);
}
