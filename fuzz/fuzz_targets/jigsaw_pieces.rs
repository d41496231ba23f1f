//! Piece lists: each reads back, and its solution checks out.

#![no_main]

use gridplay::Outcome;
use gridplay::jigsaw::{Puzzle, Solver};
use gridplay_fuzz::{LIMITS, round_trip, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(puzzle) = text(bytes).and_then(|text| round_trip::<Puzzle>(&text)) else { return };
    if let Outcome::Solved(layout) = Solver::new().limits(LIMITS).solve(&puzzle) {
        assert!(layout.is_solved());
    }
});
