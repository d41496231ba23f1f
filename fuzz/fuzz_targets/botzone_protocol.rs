//! Botzone's protocol: one line of answer, or an error and no output.

#![no_main]

#[path = "../../src/bin/gridplay/connect6/lines.rs"]
mod lines;
#[path = "../../src/bin/gridplay/connect6/botzone.rs"]
mod protocol;

use gridplay::connect6::Engine;
use gridplay_fuzz::LIMITS;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut out = Vec::new();
    let is_answered = protocol::answer(&Engine::new().limits(LIMITS), bytes, &mut out).is_ok();
    assert_eq!(out.iter().filter(|&&byte| byte == b'\n').count(), usize::from(is_answered));
});
