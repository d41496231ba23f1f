//! Records as programs write them and people save them.

use gridplay::Status;
use gridplay::connect6::{BLACK, Record, RecordReader, WHITE};

use super::{WON, read, stones};

#[test]
fn every_form_gives_the_same_stones() {
    for text in [
        "j10 k11 l10 i9",
        "\u{feff}J10,K11,L10,\r\n\r\n\tI9 \r\n\u{1a}",
        "j10\rk11l10\ri9",
        "\"j10\";\"k11\";\"l10\";\"i9\";;",
        r#"[["j10"], ["k11", "l10"], ["i9"]]"#,
        "# (a title) {in brackets}\nj10 // the centre\nk11 l10 i9",
        "1.j10 2.k11l10 3.i9",
        "J10\nK11+L10\nI9",
        "1. j10\n2) k11 l10\n3,i9",
        "(;FF[4]EV[x]PB[east [x]PW[a;b (bot)];B[j10];W[k11l10];B[i9])",
        "(;gm[511];b[jj];w[kk];w[lj];b[ii])",
        "Round 3\r\n( ; GM [511]\r\n;B[JJ]\r\n;W[KKLJ]\r\n;Black[ II ] )\r\n",
        "(;B[JJ](;W[KK](;W[LJ];B[II])(;W[AA]C[)]))(;W[JJ];W[JJ]))",
        "{[C6][a][b][先手胜][2024.05.01 14:00 某地][x];B(J,10);W(K,11)MARK[1];W(L,10);B(I,9)}",
        "{[c6][a][b];\nb(j, 10) ；W（K，11）;w(l,10)mark[-1];B(I,9);}",
        "{;B(J,10);W(K,11);W(L,10);B(I,9)}",
    ] {
        assert_eq!(stones(&read(text)), "j10 k11 l10 i9", "{text}");
    }
}

#[test]
fn no_stones_are_an_empty_board() {
    for text in ["", " \n", "(;)", "{}", "{[C6][][][][][]}"] {
        assert_eq!(read(text), Record::default(), "{text}");
    }
}

#[test]
fn the_winning_turn_may_hold_its_other_stone() {
    assert_eq!(read(WON).result(), Some(Status::Won(BLACK)));
    assert_eq!(read(&format!("{WON} s19")), read(WON));
}

#[test]
fn the_text_or_the_caller_gives_the_size() {
    for text in [
        "size 9\ne5",
        "SIZE: 9x9 e5",
        "(;SZ[9];B[EE])",
        "size=9\n{;B(E,5)}",
        "--size=9\ne5",
        "# size: 9\ne5",
    ] {
        assert_eq!(read(text).board().size(), 9, "{text}");
        let (record, _) = RecordReader::new().size(13).parse_with_notes(text).unwrap();
        assert_eq!(record.board().size(), 13, "{text}");
    }
}

#[test]
fn a_resignation_is_the_result() {
    for text in ["1.j10 2.resign", "(;B[j10];W[resign])", "# result: b+r\nj10"] {
        let record = read(text);
        assert_eq!(record.result(), Some(Status::Won(BLACK)), "{text}");
        assert_eq!(record.board().status(), Status::Turn(WHITE));
    }
}

#[test]
fn sgf_keeps_its_text() {
    let record = read("(;PB[a\\]\\\\b]PW[[x]]BR[3k]C[one\\\r\n line\r\ntwo];C[why]B[JJ];RE[0])");
    assert_eq!((record.player(BLACK), record.player(WHITE)), (Some("a]\\b"), Some("[x]")));
    assert_eq!((record.comment(0), record.comment(1)), (Some("one line\ntwo"), Some("why")));
    assert_eq!((record.property("BR"), record.result()), (Some("3k"), Some(Status::Draw)));
}

#[test]
fn sgf_sets_positions_up() {
    let board = read("(;AB[AA:CB]AW[j10];W[KK])").into_board();
    assert_eq!(board.empty_points().count(), 361 - 8);
    assert_eq!(board.get("c2".parse().unwrap()), Some(BLACK));
    assert_eq!((board.status(), board.stones_due()), (Status::Turn(WHITE), 1));
}

#[test]
fn contest_headers_vary() {
    let white = Some(Status::Won(WHITE));
    for (header, expected) in [
        (
            "[a][b][后手胜][2024.05.01 14:00 某地][2024 C6]",
            ("a|b|2024.05.01 14:00|某地|2024 C6", white),
        ),
        ("[a][b][2024-05-01][后手胜][Cup]", ("a|b|2024-05-01||Cup", white)),
        ("[a][b][后手胜][Cup]", ("a|b|||Cup", white)),
        ("[a][b][后手胜][2024/5/1 Hall]", ("a|b|2024/5/1|Hall|", white)),
        ("[a][b][2024年5月1日某地]", ("a|b|2024年5月1日|某地|", None)),
        ("[和棋]", ("||||", Some(Status::Draw))),
    ] {
        let game = read(&format!("{{[C6]{header};B(J,10)}}"));
        let fields =
            [game.player(BLACK), game.player(WHITE), game.date(), game.place(), game.event()];
        assert_eq!((&*fields.map(Option::unwrap_or_default).join("|"), game.result()), expected);
    }
}

#[test]
fn nesting_costs_no_call_stack() {
    let depth = 300_000;
    let text = format!("(;B[JJ]{};W[KK]{})", "(;".repeat(depth), ")".repeat(depth));
    let record = read(&text);
    assert_eq!(stones(&record), "j10 k11");
    assert!(read(&record.to_string()) == record);
}
