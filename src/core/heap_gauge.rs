//! Measures the heap behind a user's states, which no trait reveals, by the growth of the process's
//! resident memory.
//!
//! A sample is taken when the search holds more states than ever before, and an interval has passed
//! that is too short to fill much of the memory limit. So a short search takes none, and nor does
//! one of steady size. On Linux, page faults tell this thread's growth from that of others.

use std::fs;
use std::time::Duration;
#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
use std::time::Instant;
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
use web_time::Instant;

/// An interval lasts a nanosecond for every so many bytes of the limit: 17 ms at 1 GiB. A thread
/// touches about two new bytes a nanosecond, so an interval adds a few percent of the limit.
const LIMIT_BYTES_PER_NANOSECOND: usize = 64;
/// The shortest interval, which is several times as long as taking a sample.
const MIN_INTERVAL: Duration = Duration::from_micros(300);
/// Samples that lie this many intervals apart show that the search paused in its growth.
const PAUSE_INTERVALS: u32 = 4;
/// The clock is read when the states have grown by an eighth, or by this many, which makes it cost
/// under a nanosecond a state.
const MAX_STATES_UNTIMED: usize = 32;
/// The least that one page fault makes resident.
const PAGE_BYTES: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(super) struct HeapGauge {
    /// The number of states at which to read the clock next.
    due: usize,
    interval: Duration,
    /// When the last sample was taken, or else when the clock was first read.
    sampled_at: Option<Instant>,
    last: Option<Sample>,
    /// The sum of the growth between samples, in bytes.
    grown: usize,
    /// The bytes for each new state, between the latest samples that had no pause between them.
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

    /// The bytes that `states` own, when the search's own tables take `tables`. Call it only when
    /// it [is due](Self::is_due).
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
                    // A table that doubles may leave its old place resident, which is no steady growth.
                    self.rates.rotate_right(1);
                    self.rates[0] = growth.saturating_sub(tables) / (after.states - before.states);
                }
            }
            self.last = sample;
            self.sampled_at = Some(Instant::now());
        }
        // States that fill what an earlier search has freed cause no growth. Once that memory is
        // used up, a steady rate of growth tells what those states own too.
        let steady_rate = self.rates.into_iter().min().unwrap_or(0);
        self.grown.max(steady_rate.saturating_mul(states))
    }

    /// Leaves out the growth since the last sample, if the search has paused since then.
    pub(super) fn skip_pause(&mut self) {
        let pause = PAUSE_INTERVALS * self.interval;
        self.last.take_if(|_| self.sampled_at.is_some_and(|at| at.elapsed() >= pause));
    }
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    states: usize,
    tables: usize,
    resident: usize,
    /// The minor page faults of this thread, and those of all others. Only Linux gives them.
    faults: Option<(usize, usize)>,
}

impl Sample {
    fn take(states: usize, tables: usize) -> Option<Self> {
        let own = page_faults("/proc/thread-self/stat");
        let faults = own.zip(page_faults("/proc/self/stat"));
        let faults = faults.map(|(own, all)| (own, all.saturating_sub(own)));
        Some(Self { states, tables, resident: resident_bytes()?, faults })
    }

    /// The bytes that this thread has made resident.
    fn growth_since(&self, before: &Self, has_paused: bool) -> usize {
        let of_process = self.resident.saturating_sub(before.resident);
        match self.faults.zip(before.faults) {
            Some(((own, others), (own_before, others_before))) if others != others_before => {
                let faulted = own.saturating_sub(own_before).saturating_mul(PAGE_BYTES);
                // Over a long time, the same memory may be freed and faulted in many times.
                if has_paused { faulted.min(of_process) } else { faulted }
            }
            _ => of_process,
        }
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
