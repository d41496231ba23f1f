//! Flip boards in every text form: each reads back, and its answer checks out.

#![no_main]

use gridplay::Outcome;
use gridplay::flip::{Board, Solver};
use gridplay_fuzz::{LIMITS, round_trip, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(board) = text(bytes).and_then(|text| round_trip::<Board>(&text)) else { return };
    if let Outcome::Solved(solution) = Solver::new().limits(LIMITS).solve(&board) {
        assert!(solution.solves(&board));
    }
    if let Ok(id) = board.to_tatham_id() {
        assert!(id.parse::<Board>().is_ok());
    }
});
