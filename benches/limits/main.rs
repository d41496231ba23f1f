//! How soon every search notices a deadline or a cancel, and how it keeps to a memory limit.

mod cases;
#[allow(dead_code)]
#[path = "../../tests/jigsaw/measured/cut.rs"]
mod cut;
#[path = "../common/memory.rs"]
mod memory;
#[allow(dead_code)]
#[path = "../../tests/jigsaw/measured/paint.rs"]
mod paint;

use std::time::{Duration, Instant};
use std::{env, thread};

use gridplay::{Cancel, Limits, Stop};

use cases::{CASES, Search};

/// Spread so that set-up, the search and the growth of its tables are all interrupted.
const MOMENTS: [u64; 5] = [0, 7, 40, 150, 600];
const MEMORY_LIMIT: usize = 32 << 20;

/// How long after `allowed` the search returns, if it is `reason` that stops it.
fn lateness(search: &Search, limits: Limits, allowed: Duration, reason: Stop) -> Option<Duration> {
    let start = Instant::now();
    (search(limits) == Some(reason)).then(|| start.elapsed().saturating_sub(allowed))
}

fn past_deadline(search: &Search, allowed: Duration) -> Option<Duration> {
    lateness(search, Limits::new().time(allowed), allowed, Stop::Time)
}

fn past_cancel(search: &Search, allowed: Duration) -> Option<Duration> {
    let token = Cancel::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(allowed);
            token.cancel();
        });
        lateness(search, Limits::new().cancel(&token), allowed, Stop::Cancelled)
    })
}

fn latest(search: &Search, measure: fn(&Search, Duration) -> Option<Duration>) -> String {
    let delays = MOMENTS.into_iter().filter_map(|ms| measure(search, Duration::from_millis(ms)));
    delays.max().map_or("never stopped".into(), |delay| format!("{} ms", delay.as_millis() + 1))
}

fn peak(name: &str) -> String {
    memory::of(name).map_or("unknown".into(), |bytes| format!("{} MiB", bytes.div_ceil(1 << 20)))
}

fn main() {
    memory::probe(|name| {
        let search = CASES.iter().find(|case| case.0 == name).expect("a case's name").1();
        let limits = Limits::new().memory(MEMORY_LIMIT).time(Duration::from_millis(1500));
        move || _ = search(limits)
    });
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let filter = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| Search | Past a deadline | Past a cancel | Memory, with 32 MiB allowed |");
    for (name, prepare) in CASES.iter().filter(|case| case.0.contains(&filter)) {
        let search = prepare();
        let [deadline, cancel] = [past_deadline, past_cancel].map(|how| latest(&search, how));
        println!("| {name} | {deadline} | {cancel} | {} |", peak(name));
    }
}
