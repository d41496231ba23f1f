//! The Cloudict protocol: whatever comes in, a GUI never mistakes other output for an answer.

#![no_main]
// The command's flags come along unused.
#![allow(dead_code)]

#[path = "../../src/bin/gridplay/connect6/lines.rs"]
mod lines;
#[path = "../../src/bin/gridplay/connect6/engine.rs"]
mod protocol;
#[path = "../../src/bin/gridplay/connect6/strength.rs"]
mod strength;

use gridplay::connect6::{Engine, Level};
use gridplay_fuzz::LIMITS;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The level bounds the search also after `time` has replaced the limit on nodes.
    let engine = Engine::new().limits(LIMITS).table_size(1 << 12).level(Level::Medium);
    let mut out = Vec::new();
    protocol::serve(engine, protocol::Timing::default(), bytes, &mut out)
        .expect("memory takes any output");
    for line in String::from_utf8(out).expect("the output is text").lines().map(str::trim_start) {
        if let Some(turn) = line.strip_prefix("move ") {
            assert!(turn.len() == 4 && turn.chars().all(|letter| ('A'..='S').contains(&letter)));
        }
        assert!(!line.starts_with("name ") || line == "name gridplay");
    }
});
