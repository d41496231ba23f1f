//! Searches keep to their limits, show what they have, and report progress.

use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use gridplay::jigsaw::{Generator, Piece, Placement, Progress, Puzzle, PuzzleError, Solver};
use gridplay::{Cancel, Limits, Outcome, Stop};

use crate::plain::{hopeless, owen_style};

#[test]
fn each_limit_stops_each_search() {
    let cancelled = Cancel::new();
    cancelled.cancel();
    // The second is too large for the batch search.
    for puzzle in [hopeless(), Generator::new((30, 30)).colours(30).generate().unwrap()] {
        for (limits, stop) in [
            (Limits::new().nodes(0), Stop::Nodes),
            (Limits::new().nodes(50_000), Stop::Nodes),
            (Limits::new().time(Duration::from_millis(2)), Stop::Time),
            (Limits::new().memory(0), Stop::Memory),
            (Limits::new().memory(20_000), Stop::Memory),
            (Limits::new().cancel(&cancelled), Stop::Cancelled),
        ] {
            for threads in [1, 2] {
                let solver = Solver::new().limits(limits.clone()).threads(threads);
                assert_eq!(solver.solve(&puzzle).stopped(), Some(stop));
                let so_far = Outcome::Stopped { reason: stop, best: Some(0.into()) };
                assert_eq!(solver.count(&puzzle), so_far);
                assert_eq!(solver.is_unique(&puzzle), stop.into());
                assert_eq!(solver.solutions(&puzzle).collect::<Vec<_>>(), [Err(stop)]);
            }
        }
    }
}

#[test]
fn a_stopped_search_gives_its_fullest_layout() {
    let as_cut = Generator::new((16, 16)).colours(17).rim_palette(5).generate_solved().unwrap();
    let (cut, hint) = (as_cut.puzzle(), as_cut.get((7, 8)).unwrap());
    let puzzle = cut.to_builder().hint(hint).build(cut.pieces().to_vec()).unwrap();
    let solver = Solver::new().limits(Limits::new().nodes(1_000_000));
    let mut reported = 0;
    let outcome = solver.solve_with_progress(&puzzle, |now| reported = now.fullest);
    assert_eq!(outcome, solver.solve(&puzzle));
    let layout = outcome.best().unwrap();
    assert_eq!(layout.placements().count(), reported);
    assert!(reported > 128, "{reported}");
    assert_eq!((layout.mismatched(), layout.get((7, 8))), (0, Some(hint)));
}

#[test]
fn a_stopped_count_gives_the_count_so_far() {
    let puzzle = owen_style((8, 8), 2, 0);
    let so_far = |nodes| {
        let outcome = Solver::new().limits(Limits::new().nodes(nodes)).count(&puzzle);
        assert_eq!(outcome.stopped(), Some(Stop::Nodes));
        outcome.best().unwrap()
    };
    assert!(so_far(1_000_000) < so_far(2_000_000));
}

#[test]
fn a_progress_callback_can_cancel() {
    let token = Cancel::new();
    let solver = Solver::new().limits(Limits::new().cancel(&token));
    let mut reports = Vec::new();
    let outcome = solver.count_with_progress(&hopeless(), |now| {
        reports.push(now.nodes);
        token.cancel();
    });
    assert_eq!(outcome.stopped(), Some(Stop::Cancelled));
    assert!(matches!(reports[..], [first, last] if last - first < 20_000), "{reports:?}");
}

#[test]
fn a_panic_in_a_threaded_callback_ends_the_search_at_once() {
    let (panicked, watchdog) = mpsc::channel();
    let token = Cancel::new();
    let solver = Solver::new().limits(Limits::new().cancel(&token)).threads(2);
    thread::spawn(move || {
        let count = || solver.count_with_progress(&hopeless(), |_| panic!("in the callback"));
        panicked.send(panic::catch_unwind(panic::AssertUnwindSafe(count)).is_err())
    });
    // Nothing else would ever end this search.
    let ending = watchdog.recv_timeout(Duration::from_secs(60));
    token.cancel();
    assert_eq!(ending, Ok(true));
}

#[test]
fn progress_only_grows_and_ends_with_the_answer() {
    let mut reports: Vec<Progress> = Vec::new();
    let puzzle = owen_style((6, 6), 5, 2);
    let count = Solver::new().count_with_progress(&puzzle, |now| reports.push(now.clone()));
    assert!(reports.len() > 3);
    assert!(reports.is_sorted_by(|a, b| a.nodes <= b.nodes && a.done <= b.done));
    let last = reports.pop().unwrap();
    assert_eq!((Some(last.solutions), last.fullest, last.done), (count.solved(), 36, 1.0));

    // These are solved by their unique edges, by an early restart and by the whole search.
    let easy = Generator::new((6, 6)).generate().unwrap();
    for puzzle in [easy, owen_style((6, 6), 1, 0), owen_style((6, 6), 6, 2)] {
        let mut last = None;
        let outcome = Solver::new().solve_with_progress(&puzzle, |now| last = Some(now.clone()));
        let last = last.unwrap();
        assert!(outcome.is_solved() && last.nodes >= 35);
        assert_eq!((last.fullest, last.done), (36, 1.0));
    }
}

#[test]
fn a_long_row_does_not_ride_on_the_call_stack() {
    let puzzle = Generator::new((50_000, 1)).shapes(1).turns(false).generate().unwrap();
    let solve = move || Solver::new().solve(&puzzle).is_solved();
    assert!(
        std::thread::Builder::new().stack_size(128 << 10).spawn(solve).unwrap().join().unwrap()
    );
}

#[test]
fn too_much_is_refused() {
    let piece = Piece::coloured([1; 4]);
    assert_eq!(Puzzle::new(std::iter::repeat(piece)), Err(PuzzleError::TooManyPieces));
    assert_eq!(Puzzle::new([]), Err(PuzzleError::NoPieces));
    let huge = Piece::coloured([1, 1, 1, u32::MAX]);
    assert_eq!(Puzzle::new([piece, huge]), Err(PuzzleError::EdgeOutOfRange { piece: 1 }));

    let hints = (0..=Puzzle::MAX_HINTS).map(|number| Placement::new((number, 0), number, 0));
    let rules = hints.fold(Puzzle::builder(), |rules, hint| rules.hint(hint));
    assert_eq!(rules.build([piece]), Err(PuzzleError::TooManyHints));
}
