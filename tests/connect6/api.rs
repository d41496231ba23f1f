//! Uses the whole API of the board, scorer, prover and engine, as an outside program does.

use std::error::Error;
use std::fmt::Debug;
use std::time::Duration;

use gridplay::connect6::{
    self, Analysis, Annotation, Annotator, BLACK, Board, Bot, Choice, Connect6, Engine, Evaluator,
    Level, LineScorer, Mark, NotationError, PlayError, Point, Progress, Proof, ProofError, Prover,
    Run, Setup, SetupError, Symmetry, Threats, Turn, TurnReview, WHITE,
};
use gridplay::{Cell, Limits, Score, Status};

#[test]
fn types_can_be_shared_and_copied() {
    fn is_plain_data<T: Debug + Clone + Send + Sync + 'static>() -> bool {
        size_of::<T>() <= 256
    }
    fn is_error<T: Error + Clone + PartialEq + Send + Sync + 'static>() -> bool {
        size_of::<T>() <= 64
    }
    assert!(is_plain_data::<Board>() && is_plain_data::<Engine>() && is_plain_data::<Analysis>());
    assert!(is_plain_data::<(Choice, Connect6, Level, LineScorer, Point, Turn, Run)>());
    assert!(is_plain_data::<(Proof, Prover, Progress, Setup, Threats)>());
    assert!(is_error::<NotationError>() && is_error::<PlayError>());
    assert!(is_plain_data::<(connect6::BookWin, connect6::NoWin)>());
    assert!(is_error::<ProofError>() && is_error::<SetupError>());
}

#[test]
fn a_game_is_played_and_inspected() -> Result<(), Box<dyn Error>> {
    let mut board = Board::new(15)?;
    let centre = Point::new(7, 7).ok_or("no such point")?;
    board.play(Turn::single(centre))?;
    board.play(Turn::pair("a1".parse()?, "o15".parse()?))?;
    board.place("i8".parse()?)?;
    board.play(Turn::from("j8".parse::<Point>()?))?;
    assert_eq!((centre.x(), centre.y(), Cell::from(centre)), (7, 7, Cell::new(7, 7)));
    assert_eq!((board.size(), board.contains(centre), board.get(centre)), (15, true, Some(BLACK)));
    assert_eq!(
        (board.status(), board.stones_due(), board.turns().count()),
        (Status::Turn(WHITE), 2, 3)
    );

    let (run, worth) = LineScorer::default().breakdown(&board)[0];
    assert_eq!(
        (run.to_string(), run.owner(), run.stone_count(), worth),
        ("e8-j8".into(), BLACK, 3, Score::new(100))
    );
    assert_eq!(run.gaps().collect::<Vec<_>>(), run.points()[..3]);
    assert_eq!(board.undo(), Some("j8".parse()?));
    Ok(())
}

#[test]
fn a_win_is_proved_and_played() -> Result<(), Box<dyn Error>> {
    let stones = ["h8", "i8", "j8", "j11", "j12"].map(str::parse::<Point>).into_iter().flatten();
    let mut board = Setup::new(19).stones(WHITE, stones).to_move(WHITE).stones_due(2).build()?;
    let proof = Prover::default().prove(&board).solved().ok_or("no proof")?;
    assert_eq!(Proof::new(proof.turn(), proof.replies().to_vec())?, proof);
    assert!(proof.to_string().starts_with(&proof.turn().to_string()));

    let engine =
        Engine::default().table_size(1 << 20).threat_search(true).limits(Limits::new().nodes(9000));
    let analysis = engine.best(&board)?;
    assert_eq!((analysis.line()[0], analysis.score().is_win()), (analysis.turn(), true));
    assert!(analysis.to_string().contains("win in"));
    while !board.status().is_over() {
        board.play(connect6::best(&board)?.turn())?;
    }
    assert_eq!(board.winning_run().map(|run| run.owner()), Some(WHITE));
    Ok(())
}

#[test]
fn the_prover_reports_each_pass() -> Result<(), Box<dyn Error>> {
    let board: Board = "j10 m12 l7 i9 i11 i10 h8 j9 k9 l9 g9".parse()?;
    let mut passes = Vec::new();
    let outcome = Prover::new().prove_with_progress(&board, |&pass| passes.push(pass));
    assert!(outcome.is_solved() && !passes.is_empty());
    assert!(passes.iter().map(|pass| pass.depth).eq(1..=passes.len()));
    assert!(passes.is_sorted_by(|a, b| a.nodes < b.nodes));
    Ok(())
}

#[test]
fn a_bot_plays_and_an_analyst_looks_on() -> Result<(), Box<dyn Error>> {
    fn shared<T: Debug + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let mut board = Board::default();
    let mut bot = shared(Bot::new(Engine::new().depth(1))).clock(Duration::ZERO, Duration::ZERO);
    bot.set_time_left(Duration::from_secs(60));
    board.play(bot.best(&board)?.turn())?;
    board.play(bot.ponder(&board, || "a1 s1".parse())?)?;
    assert!(bot.time_left().is_some() && bot.best_with_progress(&board, |_| {}).is_ok());

    let (canonical, symmetry) = board.canonical();
    assert_eq!(canonical.transformed(symmetry.inverse()), board);
    assert_eq!(board.symmetries(), [Symmetry::default(), Symmetry::FlipHorizontal]);
    assert_eq!(Symmetry::ALL[2].point("a1".parse()?, 9), Some("i9".parse()?));

    let mut evaluator = shared(Evaluator::default());
    assert!(
        evaluator.score_for(&board, BLACK) > Score::ZERO
            && evaluator.win_probability(&board, WHITE) < 0.5
    );
    assert!(evaluator.stone_probabilities(&board).is_sorted_by(|a, b| a.1 >= b.1));
    assert_eq!(
        Engine::new().depth(1).score_turn(&board, "k10 l10".parse()?)?.turn(),
        "l10 k10".parse()?
    );

    let annotator = shared(Annotator::default().threads(1).limits(Limits::new().nodes(9000)));
    let annotation: Annotation = shared(annotator.annotate(&board));
    let review: &TurnReview = &annotation.turns()[1];
    assert_eq!((review.number(), review.player(), annotation.stopped()), (2, WHITE, None));
    assert!(review.best().win_probability() > review.played().win_probability());
    assert!(
        review.mark().is_some_and(|mark: Mark| review.to_string().starts_with(&mark.to_string()))
    );
    assert_eq!(connect6::annotate(&Board::default()).turns(), []);
    Ok(())
}

#[test]
fn a_win_is_solved_checked_and_played() -> Result<(), Box<dyn Error>> {
    use gridplay::connect6::{Solver, SolverProgress, Strategy, StrategyError, Verdict};

    let board: Board = "j10 j8 l12 k11 l10 h10 k8".parse()?;
    let solver = Solver::default().threads(1).limits(Limits::new());
    let mut nodes = 0;
    let verdict: Verdict =
        solver.solve_with_progress(&board, |so_far: &SolverProgress| nodes = so_far.nodes);
    assert!(nodes > 0 && verdict.stopped().is_none() && verdict == connect6::solve(&board));
    let strategy: Strategy = verdict.win().ok_or("no win")?;
    assert!(strategy.check(&board)? > 2 && strategy.node_count() > 2);
    assert_eq!(strategy.next_turn(&board, &[])?, strategy.turn());
    assert!(strategy.zone(&board)?.contains(&strategy.turn().points()[0]));
    let stopped = strategy.check_within(&board, &gridplay::Limits::new().nodes(1));
    assert_eq!(stopped, Err(StrategyError::Stopped(gridplay::Stop::Nodes)));
    Ok(())
}

#[test]
fn options_have_names() {
    use gridplay::connect6::Form;

    let names: Vec<String> = Level::ALL.iter().map(Level::to_string).collect();
    assert_eq!(names, ["beginner", "easy", "medium", "hard", "full"]);
    assert_eq!(
        (" HARD".parse(), Form::LittleGolem.to_string()),
        (Ok(Level::Hard), "little-golem".into())
    );
    let error: gridplay::ParseNameError = "pgn".parse::<Form>().unwrap_err();
    assert_eq!(error.to_string(), r#""pgn" is not one of: list, sgf, little-golem, contest"#);
}
