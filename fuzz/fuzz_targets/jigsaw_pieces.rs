//! Piece lists: each reads back, its notes name its lines, and its solution checks out, also as a link.

#![no_main]

use gridplay::Outcome;
use gridplay::jigsaw::{Layout, Puzzle, Solver};
use gridplay_fuzz::{LIMITS, round_trip, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = text(bytes) else { return };
    drop((Layout::from_link(&text), Puzzle::builder().flat(-1).parse(&text)));
    let Some(puzzle) = round_trip::<Puzzle>(&text) else { return };
    let (_, notes) = Puzzle::parse_with_notes(&text).unwrap();
    let lines = 1..=text.split(['\n', '\r']).count();
    assert!(notes.len() <= 20 && notes.iter().all(|note| lines.contains(&note.line())));
    if let Outcome::Solved(layout) = Solver::new().limits(LIMITS).solve(&puzzle) {
        assert!(layout.is_solved());
        let link = layout.to_link_like(&text).ok();
        if let Some(again) = link.and_then(|link| Layout::from_link(&link).ok()) {
            assert_eq!(again.mismatched(), 0);
        }
    }
});
