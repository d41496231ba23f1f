//! Estimates the heap memory that a user's search states own. No trait reveals that size, so it is
//! inferred from the growth of the process's resident set size (RSS).
//!
//! The RSS is sampled only when the search holds more states than ever before and a sampling
//! interval has passed. The interval is too short for the search to fill much of the memory limit.
//! So a short search never pays for a sample, and nor does a search of constant size. On Linux,
//! page-fault counts separate this thread's growth from that of other threads.

use std::fs;
use std::time::Duration;
#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub(super) use std::time::Instant;
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
pub(super) use web_time::Instant;

/// Sets the time between two samples of resident memory: the memory limit divided by this rate, or
/// 17 ms for 1 GiB. The rate is 32 times the speed at which a thread can touch new memory, about
/// two bytes a nanosecond. So memory grows by only a few percent of the limit between samples.
const LIMIT_BYTES_PER_NANOSECOND: usize = 64;
/// The shortest time between two samples of resident memory. It is several times as long as taking
/// one sample.
const MIN_INTERVAL: Duration = Duration::from_micros(300);
/// If two memory samples lie at least this many sampling intervals apart, the search is taken to
/// have paused, or to have stored no new states, for part of that time. A round number.
const PAUSE_INTERVALS: u32 = 4;
/// The most states that a search stores between two readings of the clock. The clock is read to see
/// whether it is time to sample the memory in use, and at this spacing costs under a nanosecond per
/// state. A small search reads it sooner, each time its number of states has grown by an eighth.
const MAX_STATES_UNTIMED: usize = 32;
/// The smallest page size in bytes, and so the least memory that one page fault makes resident.
const PAGE_BYTES: usize = 4096;

/// A running estimate of the heap bytes that the states of one search own.
#[derive(Clone, Debug, Default)]
pub(super) struct HeapGauge {
    /// The number of stored states at which the clock is next read, to see whether it is time to
    /// sample the memory in use.
    due: usize,
    interval: Duration,
    /// When the last sample was taken, or else when the clock was first read.
    sampled_at: Option<Instant>,
    last: Option<Sample>,
    /// The total growth of resident memory over all samples, less the search's own tables, in
    /// bytes.
    grown: usize,
    /// The growth of resident memory in bytes per new state, for each of the last three sampling
    /// intervals in which the search did not pause.
    rates: [usize; 3],
}

impl HeapGauge {
    pub(super) fn new(limit: usize) -> Self {
        let interval = Duration::from_nanos((limit / LIMIT_BYTES_PER_NANOSECOND) as u64);
        Self { interval: interval.max(MIN_INTERVAL), ..Self::default() }
    }

    #[inline(always)]
    pub(super) const fn is_due(&self, states: usize) -> bool {
        states >= self.due
    }

    /// Estimates the heap bytes that the search's `states` states own. `tables` is the size in
    /// bytes of the search's own tables, which the estimate leaves out. Call this only when
    /// [`is_due`](Self::is_due) is true.
    pub(super) fn measure(&mut self, states: usize, tables: usize) -> usize {
        self.due = states + 1 + (states / 8).min(MAX_STATES_UNTIMED);
        let now = Instant::now();
        let elapsed = now - *self.sampled_at.get_or_insert(now);
        if elapsed >= self.interval {
            let sample = Sample::take(states, tables);
            if let Some((before, after)) = self.last.zip(sample) {
                let has_paused = elapsed >= PAUSE_INTERVALS * self.interval;
                let tables = after.tables.saturating_sub(before.tables);
                let growth = after.growth_since(&before, has_paused).saturating_sub(tables);
                self.grown = self.grown.saturating_add(growth);
                if !has_paused {
                    // `growth` already excludes the growth of the search's tables. But a table that
                    // doubles may also leave its old allocation resident, which no state owns, so
                    // the tables' growth is subtracted a second time.
                    self.rates.rotate_right(1);
                    self.rates[0] = growth.saturating_sub(tables) / (after.states - before.states);
                }
            }
            self.last = sample;
            self.sampled_at = Some(Instant::now());
        }
        // States that reuse memory freed by an earlier search do not raise the RSS, so `grown`
        // misses them. Once that memory is used up, the growth of the RSS gives the true bytes per
        // state. So a second estimate is the lowest recent bytes per state, times all the states.
        let steady_rate = self.rates.into_iter().min().unwrap_or(0);
        self.grown.max(steady_rate.saturating_mul(states))
    }

    /// Drops the last memory sample if it is at least [`PAUSE_INTERVALS`] sampling intervals old,
    /// so that memory which the caller allocated meanwhile is not charged to the search.
    pub(super) fn skip_pause(&mut self) {
        let pause = PAUSE_INTERVALS * self.interval;
        self.last.take_if(|_| self.sampled_at.is_some_and(|at| at.elapsed() >= pause));
    }
}

/// One reading of the process's resident memory. It also records how many states the search stored
/// at that time, and how many bytes its tables took.
#[derive(Clone, Copy, Debug)]
struct Sample {
    states: usize,
    tables: usize,
    resident: usize,
    /// The page faults just before `resident` was read, and just after. Only Linux gives them.
    faults: Option<[Faults; 2]>,
}

impl Sample {
    fn take(states: usize, tables: usize) -> Option<Self> {
        let earlier = Faults::read();
        let resident = resident_bytes()?;
        let faults = earlier.zip(Faults::read()).map(<[Faults; 2]>::from);
        Some(Self { states, tables, resident, faults })
    }

    /// The bytes that this thread has made resident since the sample `before`. That is the growth
    /// of the process's RSS, unless other threads also had page faults: then it is estimated from
    /// this thread's own faults. `has_paused` says that the samples are unusually far apart in
    /// time, and caps that estimate at the growth of the RSS.
    fn growth_since(&self, before: &Self, has_paused: bool) -> usize {
        let of_process = self.resident.saturating_sub(before.resident);
        match before.faults.zip(self.faults) {
            Some(([first, _], [_, last])) if last.of_others != first.of_others => {
                let faulted = last.own.saturating_sub(first.own).saturating_mul(PAGE_BYTES);
                // During a long gap between samples, the same memory may be freed and faulted in
                // many times, so the estimate from faults is capped at the process's growth.
                if has_paused { faulted.min(of_process) } else { faulted }
            }
            _ => of_process,
        }
    }
}

/// The minor page faults of this thread, and those of all others in the process.
#[derive(Clone, Copy, Debug)]
struct Faults {
    own: usize,
    of_others: usize,
}

impl Faults {
    fn read() -> Option<Self> {
        let own = page_faults("/proc/thread-self/stat")?;
        Some(Self { own, of_others: page_faults("/proc/self/stat")?.saturating_sub(own) })
    }
}

/// Reads `minflt`, the eighth column after the program's name: see proc_pid_stat(5).
fn page_faults(path: &str) -> Option<usize> {
    let stat = cfg!(target_os = "linux").then(|| fs::read_to_string(path).ok())??;
    stat.rsplit(')').next()?.split_whitespace().nth(7)?.parse().ok()
}

fn resident_bytes() -> Option<usize> {
    #[cfg(any(unix, windows))]
    return memory_stats::memory_stats().map(|stats| stats.physical_mem);
    #[cfg(target_arch = "wasm32")]
    return Some(std::arch::wasm32::memory_size(0).saturating_mul(1 << 16));
    #[cfg(not(any(unix, windows, target_arch = "wasm32")))]
    None
}
