//! The opening book, and what the engine, the annotator and the solver make of it.

use std::sync::LazyLock;

use gridplay::connect6::{
    self, Annotator, Board, Bot, Engine, Level, Mark, Point, Setup, Solver, Symmetry, Turn, WHITE,
    book_win,
};
use gridplay::{Limits, Score};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::common::seeded;
use crate::plain::{game, position, turn};

const LOST: &str = "j10 h9 l9";

/// Each first turn of White that is the least of its eight images.
static OPENINGS: LazyLock<Vec<Turn>> = LazyLock::new(|| {
    let points: Vec<Point> = game("j10").empty_points().collect();
    let is_least = |&(first, second): &(Point, Point)| {
        Symmetry::ALL.into_iter().all(|symmetry| {
            let [a, b] = [first, second].map(|stone| symmetry.point(stone, 19).unwrap());
            (first, second) <= (a.min(b), a.max(b))
        })
    };
    let pairs = points.iter().flat_map(|&first| points.iter().map(move |&second| (first, second)));
    let pairs = pairs.filter(|(first, second)| first < second).filter(is_least);
    pairs.map(|(first, second)| Turn::pair(first, second)).collect()
});

fn after(board: &Board, turn: Turn) -> Board {
    let mut board = board.clone();
    board.play(turn).unwrap();
    board
}

fn engine(nodes: u64) -> Engine {
    Engine::new().limits(Limits::new().nodes(nodes))
}

fn lost_opening() -> impl Strategy<Value = Board> {
    let image = |(white, symmetry)| after(&game("j10"), white).transformed(symmetry);
    (prop::sample::select(&OPENINGS[..]), prop::sample::select(&Symmetry::ALL))
        .prop_map(image)
        .prop_filter("not in the book", |board| book_win(board).is_some())
        .no_shrink()
}

#[test]
fn a_sample_of_the_entries_is_solved_and_checked_again() {
    let mut runner = TestRunner::new(seeded(10));
    let mut confirmed = 0;
    for _ in 0..10 {
        let board = lost_opening().new_tree(&mut runner).unwrap().current();
        let strategy = connect6::solve(&board).win().unwrap();
        assert!(strategy.check(&board).is_ok());
        confirmed += usize::from(strategy.turn() == book_win(&board).unwrap().turn());
    }
    // The solver starts from the book's turn, but now and then proves another one sooner.
    assert!(confirmed >= 8, "{confirmed}");
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn every_image_of_an_opening_has_the_same_win(board in lost_opening()) {
        let won = |board: &Board| {
            book_win(board).map(|win| (after(board, win.turn()).canonical().0, win.win_in()))
        };
        for symmetry in Symmetry::ALL {
            prop_assert_eq!(won(&board.transformed(symmetry)), won(&board));
        }
    }
}

#[test]
fn every_entry_is_legal_and_the_manual_shows_the_book() {
    let start = game("j10");
    let picture = include_str!("../../docs/pictures/openings.svg");
    let mut lost = 0;
    let mut near_and_lost = 0;
    for &white in OPENINGS.iter() {
        let mut board = after(&start, white);
        let win = book_win(&board);
        if let Some(win) = win {
            assert!(board.play(win.turn()).is_ok() && win.win_in() > 2, "{white}");
            lost += 1;
        }
        if let Some(drawn) = picture.lines().find(|line| line.contains(&format!(">{white}<"))) {
            assert_eq!(drawn.contains("#e8867c"), win.is_some(), "{white} in the picture");
            near_and_lost += usize::from(win.is_some());
        }
    }
    assert_eq!(OPENINGS.len(), 8262);
    let manual = include_str!("../../docs/connect6.md").replace('\n', " ");
    assert!(manual.contains(&format!("has {},{:03} of them", lost / 1000, lost % 1000)), "{lost}");
    assert!(manual.contains(&format!(", {near_and_lost} are lost")), "{near_and_lost}");
    assert!(include_bytes!("../../src/connect6/book.bin").len() <= 100_000);
}

#[test]
fn only_the_position_counts() {
    assert_eq!(book_win(&position("j10", "l9 h9")), book_win(&game(LOST)));
    assert!(book_win(&game(LOST)).is_some());
    let set_up = Setup::new(19).stones(connect6::BLACK, turn("j10").points().iter().copied());
    let set_up = set_up.stones(WHITE, turn("h9 l9").points().iter().copied());
    let others = [set_up.clone().to_move(WHITE), set_up.stones_due(1), Setup::new(19)];
    let games = ["size 18 j10 h9 l9", "j9 h8 l8", "j10 h9", "j10 h9 l9 a1 a2"]
        .map(|game| game.parse::<Board>().unwrap());
    let others = others.map(|set_up| set_up.build().unwrap());
    for board in others.into_iter().chain(games).chain([position("j10 a1", "h9")]) {
        assert_eq!(book_win(&board), None, "{board:?}");
    }
}

#[test]
fn black_plays_the_books_turn_at_once_and_says_so() {
    let board = game(LOST);
    let win = book_win(&board).unwrap();
    let mut bot = Bot::new(engine(0));
    for analysis in [engine(0).best(&board), engine(9000).seed(7).best(&board), bot.best(&board)] {
        let analysis = analysis.unwrap();
        assert_eq!((analysis.turn(), analysis.nodes(), analysis.stopped()), (win.turn(), 0, None));
        assert_eq!(analysis.score(), Score::win_in(2 + 4 * (win.win_in() - 1)));
        assert!(analysis.is_from_book() && analysis.to_string().contains("by the book"));
    }
    let several = engine(3000).choices(3).best(&board).unwrap();
    assert!(several.choices().iter().map(|choice| choice.is_from_book()).eq([true, false, false]));
}

#[test]
fn the_book_scores_both_sides_turns() {
    let board = game(LOST);
    let win = engine(0).best(&board).unwrap();
    let mirrored = Symmetry::FlipHorizontal.turn(win.turn(), 19).unwrap();
    assert_eq!(engine(0).score_turn(&board, mirrored).unwrap().score(), win.score());
    assert!(!engine(500).score_turn(&board, turn("a1 s1")).unwrap().is_from_book());

    let loss = engine(0).score_turn(&game("j10"), turn("h9 l9")).unwrap();
    assert_eq!(loss.score(), Score::loss_in(2 + win.score().moves_to_end().unwrap()));
    assert!(loss.is_from_book() && loss.line()[1] == win.turn());
}

#[test]
fn white_avoids_every_lost_opening() {
    for start in ["j10", "j10 h9", "j10 i7"].map(game) {
        let can_hold = start.stones_due() == 2
            || start.empty_points().any(|stone| book_win(&after(&start, stone.into())).is_none());
        let is_lost = |turn| book_win(&after(&start, turn)).is_some();
        for seed in 0..60 {
            let analysis =
                engine([0, 40, 1500][seed as usize % 3]).seed(seed).best(&start).unwrap();
            assert_eq!(is_lost(analysis.turn()), !can_hold, "{analysis} with seed {seed}");
        }
    }
    let start = game("j10");
    let lost_choices = |engine: Engine| {
        let analysis = engine.depth(1).choices(60).best(&start).unwrap();
        let choices = analysis.choices().iter();
        choices.filter(|choice| book_win(&after(&start, choice.turn())).is_some()).count()
    };
    assert!(lost_choices(Engine::new()) == 0 && lost_choices(Engine::new().book(false)) > 0);
}

#[test]
fn white_plays_on_where_its_first_stone_has_lost() {
    let board = game("j10 a1");
    assert!(book_win(&after(&board, engine(500).best(&board).unwrap().turn())).is_some());
}

#[test]
fn weaker_levels_and_an_engine_without_the_book_search() {
    for board in ["j10", LOST].map(game) {
        for (seed, &level) in (1..).zip(&Level::ALL[..4]) {
            let weak = engine(1000).level(level).seed(seed);
            assert_eq!(weak.best(&board), weak.clone().book(false).best(&board));
        }
        assert!(!engine(1000).book(false).best(&board).unwrap().is_exact());
    }
}

#[test]
fn the_solver_tries_the_books_turn_first() {
    let board = game(LOST);
    let mut first = None;
    let solver = Solver::new().limits(Limits::new().nodes(5000));
    let _ = solver.solve_with_progress(&board, |so_far| first = first.or(so_far.turn));
    assert_eq!(first, Some(book_win(&board).unwrap().turn()));
}

#[test]
fn annotation_marks_a_lost_opening_and_a_win_thrown_away() {
    let marks = |board: &Board| {
        let annotation = Annotator::new().limits(Limits::new().nodes(20_000)).annotate(board);
        assert!(!annotation.turns()[1].best().score().is_loss());
        annotation.turns().iter().map(|review| review.mark()).collect::<Vec<_>>()
    };
    let lost = Some(Mark::LostOpening);
    let board = game(LOST);
    assert_eq!(marks(&board), [None, lost]);
    assert_eq!(marks(&after(&board, book_win(&board).unwrap().turn())), [None, lost, None]);
    assert_eq!(marks(&after(&board, turn("a1 s19"))), [None, lost, Some(Mark::MissedWin)]);
    assert_eq!(marks(&game("j10 a1 s1 k11 l10")), [None, lost, None]);
}

#[test]
fn the_verdict_on_a_lost_opening_names_the_answer_and_is_written_once() {
    let record: connect6::Record = LOST.parse().unwrap();
    let annotation = Annotator::new().limits(Limits::new().nodes(3000)).annotate(record.board());
    let answer = book_win(record.board()).unwrap().turn();
    let record = record.with_annotation(&annotation).with_annotation(&annotation);
    let verdict = format!(
        "Blunder into a lost opening. After h9 l9, White loses to the book's {answer} by force."
    );
    let comment = record.comment(3).unwrap();
    assert!(comment.starts_with(&verdict) && comment.lines().count() == 1, "{comment}");
}

#[cfg(feature = "serde")]
#[test]
fn an_analysis_from_the_book_opens_equal_to_itself() {
    use connect6::Analysis;

    let four = position("c3 q3", "h8 i8 j8 k8");
    for analysis in [
        engine(500).choices(2).best(&game(LOST)),
        engine(0).score_turn(&game("j10"), turn("h9 l9")),
        engine(0).score_turn(&four, turn("a1 a2")),
        engine(0).best(&position("h8 i8 j8 k8", "")),
    ] {
        let analysis = analysis.unwrap();
        let text = serde_json::to_string(&analysis).unwrap();
        assert_eq!(serde_json::from_str::<Analysis>(&text).unwrap(), analysis);
        let bytes = postcard::to_allocvec(&analysis).unwrap();
        assert_eq!(postcard::from_bytes::<Analysis>(&bytes).unwrap(), analysis);
    }
    // Any other choice is stored as its score and line, as it was before there was a book.
    for score in [Score::new(-31), Score::win_in(6), Score::loss_in(4)] {
        let bytes = postcard::to_allocvec(&(score, vec![turn("k11 l10")])).unwrap();
        let choice: connect6::Choice = postcard::from_bytes(&bytes).unwrap();
        assert_eq!((choice.score(), choice.is_from_book()), (score, false));
    }
}
