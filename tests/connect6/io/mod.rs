//! Records and SVG.

mod api;
mod other_programs;
mod reading;
mod refusals;
mod round_trips;
mod stored;
mod trees;

use gridplay::connect6::Record;

/// Black's six along the first row is made by the first stone of a turn.
const WON: &str = "a1 a10 c12 b1 c1 e14 g16 d1 e1 j18 m17 f1";

#[track_caller]
fn read(text: &str) -> Record {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn stones(record: &Record) -> String {
    record.board().stones().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
