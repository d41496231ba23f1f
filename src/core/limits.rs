//! What a caller allows a piece of long work to spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Bounds on nodes, time and memory, and a cancel token. All long work takes them.
///
/// A solver that is given no limits uses its `default_limits()`, which bound nodes so that it
/// always ends. **Limits that you give replace those**, and [`Limits::new`] bounds only memory, at
/// 1 GiB. To add a deadline or a token and keep the bound on nodes, start from the solver's
/// defaults.
///
/// ```
/// use gridplay::{Cancel, Limits, search::Bfs};
/// use std::time::Duration;
///
/// let two_seconds = Limits::new().time(Duration::from_secs(2));
/// assert_eq!(two_seconds.node_limit(), None);
///
/// let cancellable = Bfs::default_limits().cancel(&Cancel::new());
/// assert_eq!(cancellable.node_limit(), Some(10_000_000));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Limits {
    nodes: Option<u64>,
    time: Option<Duration>,
    memory: usize,
    cancel: Option<Cancel>,
}

impl Limits {
    /// No bound on nodes or time, and 1 GiB of memory.
    pub const fn new() -> Self {
        Self { nodes: None, time: None, memory: 1 << 30, cancel: None }
    }

    /// Stops after about this many nodes, the same on every run. Each solver says what a node is.
    pub const fn nodes(mut self, nodes: u64) -> Self {
        self.nodes = Some(nodes);
        self
    }

    /// Stops this long after the start of each call, by the wall clock.
    pub const fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Keeps the solver's tables within this many bytes. The generic searches count the heap behind
    /// a state as [`Rules::state_heap_bytes`](crate::Rules::state_heap_bytes) reports it.
    pub const fn memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Stops once `token` is cancelled.
    pub fn cancel(mut self, token: &Cancel) -> Self {
        self.cancel = Some(token.clone());
        self
    }

    /// The bound on nodes, if any.
    pub const fn node_limit(&self) -> Option<u64> {
        self.nodes
    }

    /// The bound on time, if any.
    pub const fn time_limit(&self) -> Option<Duration> {
        self.time
    }

    /// The bound on memory, in bytes.
    pub const fn memory_limit(&self) -> usize {
        self.memory
    }

    pub(crate) const fn cancel_token(&self) -> Option<&Cancel> {
        self.cancel.as_ref()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

/// A token that stops work from another thread, or from a progress callback.
///
/// Clones share one flag, and it stays set: make a new token for the next search.
///
/// ```
/// let token = gridplay::Cancel::new();
/// let remote = token.clone();
/// std::thread::spawn(move || remote.cancel()).join().unwrap();
/// assert!(token.is_cancelled());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A token that is not cancelled yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that holds this token to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Which of the [`Limits`] ended the work early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Stop {
    /// The node limit.
    #[error("the node limit was reached")]
    Nodes,
    /// The time limit.
    #[error("the time limit was reached")]
    Time,
    /// The memory limit.
    #[error("the memory limit was reached")]
    Memory,
    /// The cancel token.
    #[error("the work was cancelled")]
    Cancelled,
}
