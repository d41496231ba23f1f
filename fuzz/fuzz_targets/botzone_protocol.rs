//! Botzone's protocol: one line of answer, or an error and no output.

#![no_main]
// The command's flags come along unused.
#![allow(dead_code)]

#[path = "../../src/bin/gridplay/connect6/lines.rs"]
mod lines;
#[path = "../../src/bin/gridplay/connect6/botzone.rs"]
mod protocol;
#[path = "../../src/bin/gridplay/connect6/strength.rs"]
mod strength;

use gridplay::connect6::{Bot, Engine};
use gridplay_fuzz::LIMITS;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bot = Bot::new(Engine::new().limits(LIMITS).table_size(1 << 12));
    let mut out = Vec::new();
    let is_answered = protocol::answer(&mut bot, bytes, &mut out).is_ok();
    assert_eq!(out.iter().filter(|&&byte| byte == b'\n').count(), usize::from(is_answered));
});
