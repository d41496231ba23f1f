//! What is written reads back the same.

use gridplay::connect6::{BLACK, Board, Form, Record, Setup, WHITE};
use gridplay::{Player, Status};
use proptest::collection::vec;
use proptest::prelude::*;

use super::read;
use crate::common::seeded;

/// Places a stone for each of `choices`, while the game lasts.
fn play(mut board: Board, choices: &[usize]) -> Board {
    for choice in choices {
        let empty: Vec<_> = board.empty_points().collect();
        if !board.status().is_over() {
            board.place(empty[choice % empty.len()]).unwrap();
        }
    }
    board
}

fn games() -> impl Strategy<Value = Board> {
    (6..=19_usize, vec(0..1000_usize, 0..90))
        .prop_map(|(size, choices)| play(Board::new(size).unwrap(), &choices))
}

/// Text that tries to be part of the record.
fn names() -> impl Strategy<Value = String> {
    let piece =
        prop_oneof![r"[]\[(){};:#\\ \n\r\t\x00<&aé队]", "\\];B\\[AA\\]|\nj10|size 9|先手胜"];
    vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_form_keeps_the_game(board in games(), texts in vec(names(), 4), result in 0..3_usize) {
        let record = Record::from(board)
            .with_player(BLACK, &texts[0])
            .with_player(WHITE, &texts[1])
            .with_event(&texts[2])
            .with_date("2024-05-01")
            .with_result([Status::Won(BLACK), Status::Won(WHITE), Status::Draw][result]);
        prop_assert_eq!(&read(&record.to_text(Form::List).unwrap()), &record);

        let twin = |text: Option<&str>| text.unwrap_or_default().replace('[', "［").replace(']', "］");
        let with_twins = record
            .clone()
            .with_player(BLACK, &twin(record.player(BLACK)))
            .with_player(WHITE, &twin(record.player(WHITE)))
            .with_event(&twin(record.event()));
        prop_assert_eq!(read(&record.to_text(Form::Contest).unwrap()), with_twins);

        let record = record.with_comment(&texts[3]);
        for form in [Form::Sgf, Form::LittleGolem] {
            prop_assert_eq!(&read(&record.to_text(form).unwrap()), &record);
        }
    }

    #[test]
    fn a_diagram_is_its_board(board in games()) {
        prop_assert_eq!(board.to_string().parse(), Ok(board));
    }

    #[test]
    fn sgf_keeps_a_set_up_position(
        source in games(),
        is_black in any::<bool>(),
        due in 1..=2_usize,
        choices in vec(0..1000_usize, 0..6),
    ) {
        let of = |side: Player| source.stones().iter().copied().filter(|&at| source.get(at) == Some(side)).collect::<Vec<_>>();
        let setup = Setup::new(source.size()).stones(BLACK, of(WHITE)).stones(WHITE, of(BLACK));
        let setup = setup.to_move(if is_black { BLACK } else { WHITE }).stones_due(due);
        let record = Record::from(play(setup.build().unwrap(), &choices));
        for form in [Form::Sgf, Form::LittleGolem] {
            prop_assert_eq!(&read(&record.to_text(form).unwrap()), &record);
        }
    }
}

#[test]
fn marks_and_extra_fields_survive_sgf() {
    let contest = "{[C6][a][b][未分胜负][2024.05.01 某地][Cup][board 3];B(J,10)MARK[-2];W(K,11)}";
    assert_eq!(read(&read(contest).to_string()).to_text(Form::Contest).unwrap(), contest);
}

#[test]
fn a_turn_has_one_comment() {
    let written = read("(;B[JJ];W[KK]C[a];W[LL]C[b])").to_text(Form::LittleGolem).unwrap();
    assert!(written.ends_with(";W[k11l12]C[a\nb])"), "{written}");
}
