//! What criterion cannot measure: peak memory, and how late a deadline is noticed.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use gridplay::Limits;
use gridplay::jigsaw::{self, Generator, Solver};

use crate::{eternity_style, generate};

/// Holds a size while this program runs as a probe of memory.
const MEMORY_PROBE: &str = "JIGSAW_MEMORY_PROBE";

/// If this process is a probe, prints the bytes a piece by which cutting and solving a jigsaw
/// raise its peak resident size. That needs Linux.
pub fn run_as_probe() -> Option<()> {
    let size: gridplay::Size = env::var(MEMORY_PROBE).ok()?.parse().ok()?;
    let peak = || -> Option<usize> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    };
    let before = peak();
    assert!(jigsaw::solve(&generate(Generator::new(size))).is_solved());
    match peak().zip(before) {
        Some((after, before)) => {
            println!("{} bytes a piece", 1024 * (after - before) / size.area())
        }
        None => println!("unknown"),
    }
    Some(())
}

/// Runs this program again for each size, since a peak cannot be measured twice.
pub fn memory() {
    for size in ["400x250", "1250x800"] {
        print!("jigsaw/peak memory/{size}, with the puzzle: ");
        let probe =
            env::current_exe().and_then(|this| Command::new(this).env(MEMORY_PROBE, size).output());
        print!("{}", String::from_utf8_lossy(&probe.expect("this program can be run").stdout));
    }
}

/// Sets deadlines in every stage of each search, and prints how late the latest answer came.
pub fn deadlines() {
    let million = Generator::new((1250, 800));
    for (name, generator) in [
        ("16x16", eternity_style()),
        ("a million pieces", million.clone()),
        ("a million pieces of 1,500 shapes", million.shapes(1500)),
    ] {
        let puzzle = generate(generator);
        let lateness = |millis| {
            let allowed = Duration::from_millis(millis);
            let solver = Solver::new().limits(Limits::new().time(allowed));
            let verbs: [&dyn Fn(); 2] =
                [&|| drop(solver.solve(&puzzle)), &|| drop(solver.count(&puzzle))];
            verbs.map(|verb| {
                let started = Instant::now();
                verb();
                started.elapsed().saturating_sub(allowed)
            })
        };
        let latest = [0, 10, 30, 100, 200, 400, 800].into_iter().flat_map(lateness).max();
        println!("jigsaw/past the deadline/{name}: {:.1?}", latest.unwrap_or_default());
    }
}
