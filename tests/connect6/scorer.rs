use gridplay::connect6::{BLACK, Board, Connect6, LineScorer, WHITE};
use gridplay::search::AlphaBeta;
use gridplay::search::laws;
use gridplay::{Score, Scorer, Status};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{Plain, points, position, random_game};

fn score(board: &Board) -> Score {
    LineScorer::new().score_for(board, BLACK)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_way_of_scoring_agrees(board in random_game(6..=19, 0.0..0.7), weights in prop::array::uniform5(-99..99_999)) {
        let mut scorer = LineScorer::with_weights(weights);
        let mut replayed = Board::new(board.size()).unwrap();
        scorer.reset(&Connect6, &replayed);
        for &point in board.stones() {
            replayed.place(point).unwrap();
            scorer.enter(&Connect6, &replayed, point);
        }
        let expected = match board.status() {
            Status::Won(winner) => Score::WIN.for_player(winner),
            _ => Score::new(Plain::new(&board).line_score(weights)),
        };
        prop_assert_eq!(scorer.score(&Connect6, &board), expected);
        prop_assert_eq!(LineScorer::with_weights(weights).score_for(&board, WHITE), -expected);
        let parts: Option<i64> = scorer.breakdown(&board).iter().map(|(_, worth)| worth.points()).sum();
        prop_assert_eq!(parts, expected.points());
    }
}

#[test]
fn obeys_the_laws_of_a_scorer() {
    laws::check_scorer(&Connect6, &Board::new(8).unwrap(), LineScorer::new).unwrap();
}

#[test]
fn a_block_of_two_by_three_is_no_win() {
    let board = position("j10 k10 l10 j11 k11 l11", "");
    assert_eq!(board.status(), Status::Turn(BLACK));
    assert!(score(&board).points().is_some());
}

#[test]
fn an_enemy_stone_scores_against() {
    assert_eq!(score(&position("", "j10")), Score::new(-24));
    assert_eq!(score(&position("j10", "a1")), Score::new(24 - 3));
}

#[test]
fn a_line_with_no_room_for_six_scores_nothing() {
    let board = position("a10 b10 c10 d10 e10", "f10");
    let in_row = |point: &gridplay::connect6::Point| point.y() == 9;
    let runs = LineScorer::new().breakdown(&board);
    assert!(!runs.iter().any(|(run, _)| run.owner() == BLACK && run.points().iter().all(in_row)));
    assert!(runs.iter().all(|(run, _)| run.stone_count() == 1));
}

#[test]
fn six_is_a_win() {
    assert_eq!(score(&position("", "c3 d4 e5 f6 g7 h8")), Score::LOSS);
}

#[test]
fn skipping_the_hooks_does_not_give_a_stale_score() {
    let mut scorer = LineScorer::new();
    scorer.reset(&Connect6, &position("j10", ""));
    let mut other = position("", "j10");
    assert_eq!(scorer.score(&Connect6, &other), Score::new(-24));
    other.place(points("a1")[0]).unwrap();
    scorer.enter(&Connect6, &other, points("a1")[0]);
    assert_eq!(scorer.score(&Connect6, &other), Score::new(-21));
}

/// The board after Black's turn by the generic search.
fn after_alpha_beta(mut board: Board) -> Board {
    let analysis =
        AlphaBeta::new().depth(4).solve(&Connect6, &board, LineScorer::new()).best().unwrap();
    analysis.line()[..2].iter().for_each(|&point| board.place(point).unwrap());
    board
}

#[test]
fn alpha_beta_takes_a_win_and_blocks_a_loss() {
    let won = after_alpha_beta(position("c3 d3 e3 f3", "h8 i9 j10 k11"));
    assert_eq!(won.status(), Status::Won(BLACK));
    let saved = after_alpha_beta(position("c3 d3 e3", "h8 i9 j10 k11"));
    assert!(saved.threats(WHITE).runs().is_empty());
}
