//! A record keeps its whole game tree, and what is written is valid SGF.

use gridplay::Limits;
use gridplay::connect6::{Annotator, BLACK, Form, Record};
use proptest::collection::vec;
use proptest::prelude::*;

use super::read;
use crate::common::seeded;

const ROOT: &str = "(;FF[4]CA[UTF-8]GM[511]SZ[19]";

/// The SGF of `record` after what every root has.
fn tree(record: &Record) -> String {
    record.to_string()[ROOT.len()..].to_owned()
}

/// Nodes and variations as they are written, for a line that has `stones` so far.
fn sequence(choices: &mut impl Iterator<Item = u8>, mut stones: u8) -> String {
    let mut text = String::new();
    while let Some(choice) = choices.next() {
        text.push(';');
        if choice % 4 != 0 {
            let colour = ["B", "W", "W", "B"][usize::from(stones % 4)];
            let [x, y] = [stones % 5 * 3, stones / 5 * 2].map(|at| char::from(b'A' + at));
            text += &format!("{colour}[{x}{y}]");
            stones += 1;
        }
        text += ["", "", "N[a]", "BM[1]", "TE[1]", "C[x\ny]N[b]", "PB[c]"][usize::from(choice % 7)];
        match choice % 5 {
            0 => return text,
            1 => {
                let branches =
                    (0..2 + choice % 2).map(|_| format!("({})", sequence(choices, stones)));
                return text + &branches.collect::<String>();
            }
            _ => {}
        }
    }
    text + ";"
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_tree_is_written_as_it_was_read(choices in vec(any::<u8>(), 0..40), back in 0..4_usize) {
        let text = sequence(&mut choices.into_iter(), 0) + ")";
        let record = read(&format!("{ROOT}{text}"));
        prop_assert_eq!(tree(&record), text.clone());

        let by_turns = record.to_text(Form::LittleGolem).unwrap();
        for part in ["(", "N[a]", "N[b]", "BM[1]", "TE[1]", "x\ny", "PB[c]"] {
            prop_assert_eq!(by_turns[1..].matches(part).count(), text.matches(part).count());
        }
        let is_valid = |node: &str| !(node.contains("][") || node.contains("BM") && node.contains("TE"));
        prop_assert!(by_turns.split(';').all(is_valid), "{}", by_turns);
        prop_assert_eq!(read(&by_turns).into_board(), record.board().clone());

        let mut board = record.board().clone();
        (0..back).for_each(|_| _ = board.undo());
        let shorter = record.with_board(board);
        prop_assert_eq!(read(&shorter.to_string()), shorter);
    }
}

#[test]
fn variations_take_the_notation_of_the_form() {
    let record = read("(;B[j10](;W[k11l10])(;W[a1b2]C[mine];B[])(;W[what]))");
    assert_eq!(tree(&record), "(;B[JJ](;W[KK];W[LJ])(;W[AA];W[BB]C[mine];B[])(;W[what]))"[1..]);
    let by_turns = record.to_text(Form::LittleGolem).unwrap();
    assert!(by_turns.ends_with(";B[j10](;W[k11l10])(;W[a1b2]C[mine];B[])(;W[what]))"));
}

#[test]
fn each_branch_keeps_its_own_set_up_and_players() {
    let record = read("(;AB[aa](;AW[bb]PB[Ann];B[cc])(;AW[dd]PB[Bo]))");
    assert_eq!(tree(&record), "AB[AA](;AW[BB]PB[Ann]PL[B]SD[2];B[CC])(;AW[DD]PB[Bo]))");
    assert_eq!(record.player(BLACK), Some("Ann"));
}

#[test]
fn playing_on_keeps_the_variations_before_it() {
    let record = read("(;B[JJ](;W[KK](;W[LJ])(;W[AA]))(;W[BB]))");
    let on = |stones: &str| tree(&record.clone().with_board(stones.parse().unwrap()));
    assert_eq!(on("j10 k11 l10 c3"), ";B[JJ](;W[KK](;W[LJ];B[CC])(;W[AA]))(;W[BB]))");
    assert_eq!(on("j10 c3"), ";B[JJ](;W[CC])(;W[BB]))");
    assert_eq!(on("j10"), ";B[JJ](;)(;W[BB]))");
}

#[test]
fn a_form_names_what_it_leaves_out() {
    let record = read("(;PB[Ann]C[game];B[JJ]MARK[1];C[why](;W[KK])(;W[AA]))");
    assert_eq!(record.comments(1).collect::<Vec<_>>(), ["why"]);
    assert_eq!(record.left_out(Form::List), ["MARK", "comments", "variations"]);
    assert_eq!(read("(;PB[Ann]C[game];B[JJ])").left_out(Form::List), [""; 0]);
    assert_eq!(read("(;PB[Ann]RE[B+R];B[JJ]MARK[1])").left_out(Form::Contest), ["RE"]);
}

#[test]
fn annotating_again_replaces_the_verdicts_and_keeps_the_users_own() {
    const OLD: &str = "Mistake. After a1 b1, White has an estimated 40% chance. After c1 d1, White wins by force.";
    // With its last turn White leaves Black's four open.
    let game = |last: &str| {
        read(&format!("(;B[j10];W[i9k9];B[k10l10];W[i11k11];B[m10c7](;W[a4s1]{last})(;W[i10n10]))"))
    };
    let annotation = Annotator::new().limits(Limits::new().nodes(6000)).annotate(game("").board());
    let verdict = annotation.turns().last().unwrap().to_string();
    for (before, after) in [
        (format!("BM[1]C[mine\n{OLD}]"), format!("BM[2]C[mine\n{verdict}]")),
        (format!("BM[1]C[a {OLD} b]TE[1]"), format!("C[a  b\n{verdict}]TE[1]")),
        (
            "BM[1]C[Mistake. After all.]".into(),
            format!("BM[1]C[Mistake. After all.\n{verdict}]XB[]"),
        ),
    ] {
        let once = game(&before).with_annotation(&annotation);
        assert!(tree(&once).ends_with(&format!(";W[SA]{after})(;W[IJ];W[NJ]))")), "{once}");
        assert_eq!(read(&once.to_string()).with_annotation(&annotation), once);
    }
}
