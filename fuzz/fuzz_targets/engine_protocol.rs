//! The Cloudict protocol: whatever comes in, a GUI never mistakes other output for an answer.

#![no_main]

#[path = "../../src/bin/gridplay/connect6/lines.rs"]
mod lines;
#[path = "../../src/bin/gridplay/connect6/engine.rs"]
mod protocol;

use gridplay::connect6::Engine;
use gridplay_fuzz::LIMITS;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut out = Vec::new();
    protocol::serve(Engine::new().limits(LIMITS), bytes, &mut out)
        .expect("memory takes any output");
    for line in String::from_utf8(out).expect("the output is text").lines().map(str::trim_start) {
        if let Some(turn) = line.strip_prefix("move ") {
            assert!(turn.len() == 4 && turn.chars().all(|letter| ('A'..='S').contains(&letter)));
        }
        assert!(!line.starts_with("name ") || line == "name gridplay");
    }
});
