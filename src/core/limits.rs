//! The bounds that a caller sets on long work, and the reasons why such work stops.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Bounds on nodes, time and memory, and a cancel token. All long work takes them.
///
/// What you leave unset keeps the solver's default: 1 GiB of memory, and a bound on nodes where
/// memory alone would not end the work. That default bound on nodes is replaced by any bound on
/// effort that you state: nodes, time, a solver's depth or playouts, or [`Limits::unlimited`].
/// Setting only a cancel token or a bound on memory leaves it in force.
///
/// ```
/// use gridplay::{Cancel, Limits};
/// use std::time::Duration;
///
/// let two_seconds = Limits::new().time(Duration::from_secs(2));
/// let usual_effort = Limits::new().memory(64 << 20).cancel(&Cancel::new());
/// let until_cancelled = Limits::unlimited().cancel(&Cancel::new());
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Limits {
    /// The node limit. `None` means the solver's default, and `u64::MAX` means no limit.
    nodes: Option<u64>,
    time: Option<Duration>,
    memory: usize,
    cancel: Option<Cancel>,
}

impl Limits {
    /// Limits that keep each solver's default node limit, and allow 1 GiB of memory.
    pub const fn new() -> Self {
        Self { nodes: None, time: None, memory: 1 << 30, cancel: None }
    }

    /// No bound on nodes or time. The bound on memory stays at 1 GiB.
    pub const fn unlimited() -> Self {
        Self::new().without_node_limit()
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

    /// Keeps the solver's tables within this many bytes. The generic searches also measure the heap
    /// that your states own, and their peak stays within twice the bound.
    pub const fn memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Stops once `token` is cancelled.
    pub fn cancel(mut self, token: &Cancel) -> Self {
        self.cancel = Some(token.clone());
        self
    }

    /// The bound on nodes, if one was stated.
    pub const fn node_limit(&self) -> Option<u64> {
        match self.nodes {
            Some(u64::MAX) => None,
            nodes => nodes,
        }
    }

    /// The bound on time, if any.
    pub const fn time_limit(&self) -> Option<Duration> {
        self.time
    }

    /// The bound on memory, in bytes.
    pub const fn memory_limit(&self) -> usize {
        self.memory
    }

    /// A copy of these limits that is bounded by `default` nodes, unless the caller has already set
    /// a bound on nodes or time.
    pub(crate) fn or_nodes(&self, default: u64) -> Self {
        let is_stated = self.nodes.is_some() || self.time.is_some();
        if is_stated { self.clone() } else { self.clone().nodes(default) }
    }

    /// A copy of these limits with a node limit of `default`, unless the work is bounded already:
    /// by a limit on nodes or time, or, if `has_own_bound` is set, by something else such as a
    /// search depth.
    pub(crate) fn or_nodes_unless(&self, has_own_bound: bool, default: u64) -> Self {
        if has_own_bound { self.clone() } else { self.or_nodes(default) }
    }

    /// Lifts the bound on nodes, whether it was stated or would be the solver's default.
    pub(crate) const fn without_node_limit(self) -> Self {
        self.nodes(u64::MAX)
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

/// Why work ended with neither its answer nor a proof that there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Stop {
    /// The limit on search nodes was reached.
    #[error("the node limit was reached")]
    Nodes,
    /// The time limit was reached.
    #[error("the time limit was reached")]
    Time,
    /// The memory limit was reached.
    #[error("the memory limit was reached")]
    Memory,
    /// The work was cancelled through its cancel token.
    #[error("the work was cancelled")]
    Cancelled,
    /// The depth limit was reached. A solution may lie beyond it.
    #[error("the depth limit was reached")]
    Depth,
    /// A heuristic search ended without an answer. A solution may still exist.
    #[error("the search gave up")]
    GaveUp,
}
