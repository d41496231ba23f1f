//! Flip boards in every text form: each reads back, and its answer checks out.

#![no_main]

use gridplay::Outcome;
use gridplay::flip::{Board, Ruleset, Solver};
use gridplay_fuzz::{LIMITS, round_trip, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = text(bytes) else { return };
    let _ = Ruleset::builder().lit('o').parse(&text);
    let Some(board) = round_trip::<Board>(&text) else { return };
    let (noted, notes) = Board::parse_with_notes(&text).unwrap();
    assert!(noted == board && notes.iter().all(|note| note.line() <= 1 + text.len()));

    let solver = Solver::new().limits(LIMITS);
    match solver.solve(&board) {
        Outcome::Unsolvable(why) => {
            assert!(why.witness().is_none_or(|witness| witness.proves(&board)))
        }
        outcome => assert!(outcome.best().is_none_or(|best| best.solves(&board))),
    }
    if let Some(button) = solver.hint(&board).best().flatten() {
        board.clone().press(button).unwrap();
    }
    if let Ok(id) = board.to_tatham_id() {
        assert!(id.parse::<Board>().is_ok());
    }
});
