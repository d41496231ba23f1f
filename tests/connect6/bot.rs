//! The bot, the public evaluator, and analysis.

use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use gridplay::connect6::{
    Annotator, BLACK, Board, Bot, Connect6, Engine, Evaluator, Level, Mark, Record, WHITE,
};
use gridplay::{Cancel, Limits, Score, Scorer, Status, Stop, search};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{game, open_game, position, turn};

const OPENING: &str = "j10 i9 k9 j11 k12";
const HOUR: Duration = Duration::from_secs(3600);

fn engine(nodes: u64) -> Engine {
    Engine::new().table_size(1 << 20).limits(Limits::new().nodes(nodes))
}

#[test]
fn the_bot_remembers_what_it_has_searched() {
    let mut bot = Bot::new(engine(u64::MAX).depth(7));
    let [first, again] = [(); 2].map(|()| bot.best(&game(OPENING)).unwrap().nodes());
    assert!(4 * again < first, "{again} nodes after {first}");
}

#[test]
fn the_bot_answers_at_once_where_there_is_nothing_to_weigh() {
    let mut bot = Bot::new(engine(0)).clock(HOUR, HOUR);
    for (board, only) in [(Board::default(), "j10"), (position("c3 q3", "h8 i8 j8 k8 l8"), "g8 m8")]
    {
        let analysis = bot.best(&board).unwrap();
        assert_eq!((analysis.turn(), analysis.depth(), analysis.stopped()), (turn(only), 1, None));
    }
    assert!((2 * HOUR..3 * HOUR).contains(&bot.time_left().unwrap()));
}

#[test]
fn the_clock_replaces_nodes_but_not_the_token() {
    let token = Cancel::new();
    let mut bot =
        Bot::new(engine(0).limits(Limits::new().nodes(0).cancel(&token))).clock(HOUR, HOUR);
    let analysis = bot.best_with_progress(&game(OPENING), |_| token.cancel()).unwrap();
    assert_eq!((analysis.depth(), analysis.stopped()), (1, Some(Stop::Cancelled)));
}

#[test]
fn a_bot_without_time_still_plays_a_whole_game() {
    let (mut bot, mut board) = (Bot::new(engine(u64::MAX)), Board::new(9).unwrap());
    bot.set_time_left(Duration::ZERO);
    while let Ok(analysis) = bot.best(&board) {
        assert!(analysis.nodes() < 1000);
        board.play(analysis.turn()).unwrap();
    }
    assert!(board.status().is_over());
}

#[cfg(feature = "parallel")]
#[test]
fn a_short_turn_starts_no_thread() {
    /// Reports the thread of each search that begins.
    #[derive(Clone)]
    struct Witness(std::sync::mpsc::Sender<std::thread::ThreadId>);

    impl Scorer<Connect6> for Witness {
        fn score(&mut self, _: &Connect6, _: &Board) -> Score {
            Score::ZERO
        }

        fn reset(&mut self, _: &Connect6, _: &Board) {
            self.0.send(std::thread::current().id()).unwrap();
        }
    }

    for (total, threads) in [(Duration::from_millis(30), 1), (HOUR, 2)] {
        let (sender, searches) = std::sync::mpsc::channel();
        let engine = engine(0).depth(1).threads(2).scorer(Witness(sender));
        Bot::new(engine).clock(total, Duration::ZERO).best(&game(OPENING)).unwrap();
        assert_eq!(searches.try_iter().collect::<HashSet<_>>().len(), threads);
    }
}

#[cfg(feature = "parallel")]
#[test]
fn pondering_searches_until_the_wait_ends() {
    let (sender, scored) = std::sync::mpsc::channel();
    let scorer = move |_: &Board| {
        let _ = sender.send(());
        Score::ZERO
    };
    let mut bot = Bot::new(engine(0).scorer(scorer));
    let wait = || (0..100).all(|_| scored.recv_timeout(Duration::from_secs(60)).is_ok());
    assert!(bot.ponder(&game(OPENING), wait));
}

#[cfg(feature = "parallel")]
#[test]
fn pondering_heeds_the_cancel_token() {
    let token = Cancel::new();
    token.cancel();
    let (sender, scored) = std::sync::mpsc::channel();
    let scorer = move |_: &Board| {
        let _ = sender.send(());
        Score::ZERO
    };
    let engine = Engine::new().scorer(scorer).threads(2).limits(Limits::new().cancel(&token));
    let wait = || (0..100).all(|_| scored.recv_timeout(Duration::from_millis(50)).is_ok());
    assert!(!Bot::new(engine).ponder(&game(OPENING), wait));
}

#[test]
fn a_panic_in_the_wait_ends_the_pondering() {
    let mut bot = Bot::new(engine(0));
    let ponder = || bot.ponder(&game(OPENING), || panic!("in the wait"));
    assert!(panic::catch_unwind(AssertUnwindSafe(ponder)).is_err());
}

#[test]
fn choices_differ_by_more_than_symmetry() {
    let after = |turn| {
        let mut board = game("j10");
        board.play(turn).unwrap();
        board.canonical().0
    };
    let analysis = engine(u64::MAX).depth(2).choices(8).best(&game("j10")).unwrap();
    assert_eq!(
        analysis.choices().iter().map(|choice| after(choice.turn())).collect::<HashSet<_>>().len(),
        8
    );
}

#[test]
fn seeds_vary_the_opening_by_more_than_symmetry() {
    let after = |seed| {
        let (mut board, analysis) =
            (game("j10"), engine(3000).seed(seed).best(&game("j10")).unwrap());
        assert_eq!(analysis.choices().len(), 1);
        board.play(analysis.turn()).unwrap();
        board
    };
    let boards: HashSet<Board> = (1..=40).map(after).collect();
    let shapes: HashSet<Board> = boards.iter().map(|board| board.canonical().0).collect();
    assert!(boards.len() >= 20 && shapes.len() >= 5, "{} of {} shapes", boards.len(), shapes.len());
}

#[test]
fn a_given_turn_is_scored() {
    let (engine, four) = (engine(5000), position("h8 i8 j8 k8", "c3 q3"));
    let score = |board: &Board, stones| {
        engine.score_turn(board, turn(stones)).map(|analysis| analysis.score())
    };
    assert_eq!(score(&four, "l8 m8"), Ok(Score::win_in(2)));
    assert_eq!(score(&position("c3 q3", "h8 i8 j8 k8"), "a1 a2"), Ok(Score::loss_in(4)));
    assert!(score(&four, "h8 a1").is_err());
    let best = engine.best(&game(OPENING)).unwrap();
    assert!(
        score(&game(OPENING), &best.turn().to_string()).unwrap()
            > score(&game(OPENING), "a1 s1").unwrap()
    );
}

#[test]
fn a_beginner_overlooks_an_open_three_now_and_then() {
    let board = game("j10 a1 s1 k11 l12 a19 s19 c10 q3");
    let overlooks = |&seed: &u64| {
        let turn = engine(100).level(Level::Beginner).seed(seed).best(&board).unwrap().turn();
        turn.points().iter().all(|stone| stone.x() != stone.y())
    };
    assert!((5..35).contains(&(1..=40).filter(overlooks).count()));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn an_evaluator_that_has_seen_other_boards_equals_a_new_one(
        boards in prop::collection::vec(open_game(6..=13, 0.0..0.8), 3),
    ) {
        let mut used = Evaluator::new();
        for mut board in boards.into_iter().chain([position("h8 i8", "c3")]) {
            for _ in 0..3 {
                let stones = used.stone_probabilities(&board);
                prop_assert_eq!(&stones, &Evaluator::new().stone_probabilities(&board));
                prop_assert!((stones.iter().map(|stone| stone.1).sum::<f64>() - 1.0).abs() < 1e-9);
                prop_assert!(stones.iter().all(|&(point, _)| board.clone().place(point).is_ok()));
                prop_assert_eq!(used.score_for(&board, BLACK), -Evaluator::new().score_for(&board, WHITE));
                board.undo();
            }
        }
    }
}

#[test]
fn the_evaluator_guides_the_generic_searches() {
    let mut board = Board::new(13).unwrap();
    while let Status::Turn(side) = board.status() {
        let stone = if side == WHITE {
            search::alpha_beta(&Connect6, &board, Evaluator::new(), 2).best().unwrap().best_move()
        } else {
            engine(100).level(Level::Beginner).best(&board).unwrap().turn().points()[0]
        };
        board.place(stone).unwrap();
    }
    assert_eq!(board.status(), Status::Won(WHITE));
}

#[test]
fn monte_carlo_search_takes_the_evaluators_own_scale() {
    let mcts = || search::Mcts::new().scorer(Evaluator::new()).playouts(30);
    let value =
        |mcts: search::Mcts<_>| mcts.solve(&Connect6, &game(OPENING)).solved().unwrap().value();
    assert_eq!(value(mcts()), value(mcts().score_scale(200)));
    assert_ne!(value(mcts()), value(mcts().score_scale(100)));
}

#[test]
fn the_priors_follow_the_probabilities() {
    let (mut evaluator, board, mut stones) = (Evaluator::new(), game(OPENING), Vec::new());
    evaluator.candidates(&Connect6, &board, &mut stones);
    let mut priors = vec![1.0; stones.len()];
    evaluator.candidate_priors(&Connect6, &board, &stones, &mut priors);
    let expected = evaluator.stone_probabilities(&board);
    assert!(stones.len() > 1);
    for ((stone, prior), (point, probability)) in stones.iter().zip(priors).zip(&expected) {
        assert!(stone == point && (f64::from(prior) - probability / expected[0].1).abs() < 1e-6);
    }
}

#[test]
fn annotation_marks_what_went_wrong() {
    // White ignores Black, who makes a four, overlooks the six, and makes it a turn later.
    let record: Record = "(;B[k10];W[a1s1]C[Bold.];B[j10l10];W[a19s19];B[m10c7];W[a10s10];B[c3q3];W[e1o1];B[n10o10])".parse().unwrap();
    let annotation = Annotator::new().limits(Limits::new().nodes(40_000)).annotate(record.board());
    let marks: Vec<_> = annotation.turns().iter().map(|review| review.mark()).collect();
    assert_eq!((marks.len(), annotation.stopped()), (9, None));
    assert!(matches!(marks[1], Some(Mark::Mistake | Mark::Blunder)), "{marks:?}");
    assert_eq!((marks[0], marks[8]), (None, None));
    assert!(
        annotation.turns().iter().all(|review| review.best().score() >= review.played().score())
    );

    let annotated = record.with_annotation(&annotation);
    assert!(annotated.comment(3).unwrap().starts_with("Bold.\n"));
    assert_eq!(annotated.clone().with_annotation(&annotation), annotated);
    assert_eq!(annotation.to_svg().matches("<circle").count(), 4 + marks.iter().flatten().count());
}

#[test]
fn annotation_finds_a_missed_six_and_stops_on_a_cancel() {
    let mut board = position("h1 i1 j1 k1", "i3 k4");
    ["a18 s19", "g1 l1", "s1"]
        .join(" ")
        .split(' ')
        .for_each(|stone| board.place(stone.parse().unwrap()).unwrap());
    let annotation = Annotator::new().limits(Limits::new().nodes(3000)).annotate(&board);
    assert_eq!(
        (annotation.turns().len(), annotation.turns()[0].mark()),
        (2, Some(Mark::MissedWin))
    );

    let token = Cancel::new();
    let annotator = Annotator::new().limits(Limits::new().nodes(3000).cancel(&token));
    let stopped = annotator.annotate_with_progress(&board, |_| token.cancel());
    assert_eq!(
        (stopped.turns(), stopped.stopped()),
        (&annotation.turns()[1..], Some(Stop::Cancelled))
    );
}
