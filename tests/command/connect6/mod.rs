//! `gridplay connect6`.

mod files;
mod play;
mod positions;
mod protocols;
mod solving;

use gridplay::connect6::Record;

use crate::common::command::{Run, run_words};

/// Black's six along the first row is made by the first stone of a turn.
const WON: &str = "a1 a10 c12 b1 c1 e14 g16 d1 e1 j18 m17 f1";

fn connect6(words: &str, stdin: impl AsRef<[u8]>) -> Run {
    run_words(&format!("connect6 {words}"), stdin)
}

#[track_caller]
fn read(text: &str) -> Record {
    text.parse().unwrap()
}
