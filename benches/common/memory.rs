//! Peak memory, as Linux reports it.

use std::process::{self, Command};
use std::{env, fs};

/// Holds the name of a job while a benchmark runs as a probe of that job's memory.
const PROBE: &str = "GRIDPLAY_MEMORY_PROBE";

/// By how many bytes the job called `name` raises the peak of resident memory. `None` on other
/// systems. The benchmark runs again as a [`probe`], since freed memory may still count as resident.
pub fn of(name: &str) -> Option<usize> {
    let output = Command::new(env::current_exe().ok()?).env(PROBE, name).output().ok()?;
    String::from_utf8(output.stdout).ok()?.parse().ok()
}

/// Call this first in `main`. If the process is a probe, it measures the job that `prepare` makes
/// of a name, and exits.
pub fn probe<J: FnOnce()>(prepare: impl FnOnce(&str) -> J) {
    let Ok(name) = env::var(PROBE) else { return };
    let job = prepare(&name);
    // Resets the peak, which preparing the job may have raised.
    _ = fs::write("/proc/self/clear_refs", "5");
    let before = bytes_of("VmRSS:");
    job();
    if let Some((before, peak)) = before.zip(bytes_of("VmHWM:")) {
        print!("{}", peak - before);
    }
    process::exit(0);
}

fn bytes_of(field: &str) -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: usize = status.split_once(field)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
