//! Peak memory, as Linux reports it.

use std::fs;

/// By how many bytes `work` raises the peak of resident memory. `None` on other systems.
pub fn rise_during<T>(work: impl FnOnce() -> T) -> Option<usize> {
    let before = bytes_of("VmRSS:")?;
    drop(work());
    Some(bytes_of("VmHWM:")? - before)
}

fn bytes_of(field: &str) -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: usize = status.split_once(field)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
