use std::collections::HashSet;

use gridplay::Status;
use gridplay::connect6::{
    BLACK, Board, Connect6, NotationError, PlayError, Point, Setup, SetupError, Turn, WHITE,
};
use gridplay::search::laws;
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{Plain, game, points, position, random_game, turn};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn status_follows_the_rules(board in random_game(6..=19, 0.0..1.5)) {
        let plain = Plain::new(&board);
        prop_assert_eq!(board.status(), plain.status(board.stones().len()));
        prop_assert_eq!(board.empty_points().collect::<Vec<_>>(), plain.empty);
        prop_assert_eq!(board.winning_run().is_some(), matches!(board.status(), Status::Won(_)));
    }

    #[test]
    fn threats_and_blocks_match_a_scan(board in random_game(6..=12, 0.2..0.6)) {
        let plain = Plain::new(&board);
        for side in [BLACK, WHITE] {
            let threats = board.threats(side);
            prop_assert_eq!(threats.runs().len(), plain.gaps(side, 4).len());
            let fewest = (1..=2).map(|stones| (stones, plain.blocks(side, stones))).find(|(_, blocks)| !blocks.is_empty());
            let (stones, blocks) = if threats.runs().is_empty() { Some((0, vec![])) } else { fewest }.unzip();
            prop_assert_eq!(threats.stones_to_block(), stones);
            let blocks: HashSet<_> = blocks.into_iter().flatten().collect();
            prop_assert_eq!(threats.blocks().len(), blocks.len());
            prop_assert!(threats.blocks().iter().all(|block| blocks.contains(block)));
        }
    }

    #[test]
    fn turns_replay_and_undo(board in random_game(6..=19, 0.0..1.0)) {
        let mut replayed = Board::new(board.size()).unwrap();
        for (side, turn) in board.turns() {
            prop_assert_eq!(replayed.status(), Status::Turn(side));
            turn.points().iter().for_each(|&point| replayed.place(point).unwrap());
        }
        prop_assert_eq!(&replayed, &board);
        for (_, turn) in board.turns().collect::<Vec<_>>().into_iter().rev() {
            prop_assert_eq!(replayed.undo_turn(), Some(turn));
        }
        prop_assert_eq!(replayed, Board::new(board.size()).unwrap());
    }
}

#[test]
fn obeys_the_laws_of_the_traits() {
    for size in [6, 9] {
        laws::check_game(&Connect6, &Board::new(size).unwrap()).unwrap();
    }
}

#[test]
fn joining_two_runs_into_an_overline_wins() {
    let mut board = position("a1 b1 c1 d1 f1 g1 h1 i1", "");
    board.play(turn("e1")).unwrap();
    assert_eq!(board.status(), Status::Won(BLACK));
}

#[test]
fn lines_do_not_wrap_round_the_edge() {
    let board = position("q1 r1 s1 a2 b2 c2", "");
    assert_eq!(board.status(), Status::Turn(BLACK));
    assert!(board.threats(BLACK).runs().is_empty());
}

#[test]
fn the_other_stone_of_a_winning_turn_is_not_placed() {
    let mut board = position("a1 b1 c1 d1 e1", "");
    board.play(turn("f1 s19")).unwrap();
    assert_eq!(board.stones(), points("f1"));
    assert_eq!(board.place(points("s19")[0]), Err(PlayError::GameOver));
}

#[test]
fn a_refused_turn_changes_nothing() {
    let mut board = Board::new(9).unwrap();
    assert_eq!(board.play(turn("a1 a2")), Err(PlayError::StoneCount { due: 1, given: 2 }));
    board.play(turn("e5")).unwrap();
    let before = board.clone();
    assert_eq!(board.play(turn("a1")), Err(PlayError::StoneCount { due: 2, given: 1 }));
    assert_eq!(board.play(turn("a1 e5")).unwrap_err().to_string(), "e5 is taken");
    assert_eq!(board.play(turn("a1 j1")).unwrap_err().to_string(), "j1 is off the 9x9 board");
    assert_eq!((&board, board.stones()), (&before, before.stones()));
}

#[test]
fn the_key_is_that_of_the_position() {
    let played = game("j10 k11 l10 a1 b2");
    let set_up = Setup::new(19).stones(BLACK, points("b2 a1 j10")).stones(WHITE, points("l10 k11"));
    assert_eq!(played.key(), game("a1 l10 k11 j10 b2").key());
    assert_eq!(played.key(), set_up.clone().to_move(WHITE).build().unwrap().key());
    assert_ne!(played.key(), set_up.clone().build().unwrap().key());
    assert_ne!(played.key(), set_up.to_move(WHITE).stones_due(1).build().unwrap().key());
}

#[test]
fn impossible_setups_are_refused() {
    let refusal = |setup: Setup| setup.build().unwrap_err();
    let [a1, g1] = [points("a1")[0], points("g1")[0]];
    for size in [0, 5, 20, usize::MAX] {
        assert_eq!(refusal(Setup::new(size)), SetupError::Size(size));
    }
    assert_eq!(
        refusal(Setup::new(6).stones(BLACK, [g1])),
        SetupError::OffBoard { point: g1, size: 6 }
    );
    assert_eq!(
        refusal(Setup::new(6).stones(BLACK, [a1]).stones(WHITE, [a1])),
        SetupError::Twice(a1)
    );
    assert_eq!(refusal(Setup::new(6).stones_due(3)), SetupError::StonesDue(3));
    let row = |y| (0..6).filter_map(move |x| Point::new(x, y));
    assert_eq!(
        refusal(Setup::new(6).stones(BLACK, row(0)).stones(WHITE, row(1))),
        SetupError::TwoWinners
    );
}

#[test]
fn notation_is_read_strictly() {
    for text in ["k11l10", " L10, K11 ", "k11;l10", "k11\tl10"] {
        assert_eq!(turn(text).to_string().len(), "k11 l10".len());
        assert_eq!(turn(text), turn("k11 l10"));
    }
    for bad in ["", "j", "10", "t1", "a0", "a20", "a+1", "é1", "a1 b2 c3", "a99999999999999999999"]
    {
        assert!(bad.parse::<Turn>().is_err() && bad.parse::<Point>().is_err(), "{bad}");
    }
    assert_eq!("L11+J9".parse(), Ok(turn("l11 j9")));
    assert_eq!("a1 a1".parse::<Turn>(), Err(NotationError::Twice(points("a1")[0])));
}

#[test]
fn draws_itself() {
    let mut board = Board::new(6).unwrap();
    ["c3", "d4 f1"].into_iter().for_each(|text| board.play(turn(text)).unwrap());
    let rows = [
        "    a  b  c  d  e  f",
        " 1  .  .  .  .  . [O]",
        " 2  .  .  .  .  .  .",
        " 3  .  .  X  .  .  .",
        " 4  .  .  . [O] .  .",
        " 5  .  .  .  .  .  .",
        " 6  .  .  .  .  .  .",
    ];
    assert_eq!(board.to_string(), rows.join("\n"));
}
