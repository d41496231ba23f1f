//! Holds running work to its [`Limits`].

use std::time::Duration;
#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
use std::time::Instant;
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
use web_time::Instant;

use crate::{Cancel, Limits, Stop};

/// The clock is read about this often, however long a node takes.
const CLOCK_PERIOD: Duration = Duration::from_micros(200);
const MAX_STRIDE: u64 = 1024;

/// Counts the nodes of one call, and says when to stop. Once it has said so, it keeps saying so.
#[derive(Clone, Debug)]
pub(crate) struct Meter {
    nodes: u64,
    next_check: u64,
    node_limit: u64,
    memory_limit: usize,
    cancel: Option<Cancel>,
    clock: Option<Clock>,
    stop: Option<Stop>,
}

#[derive(Clone, Debug)]
struct Clock {
    started: Instant,
    allowed: Duration,
    last_reading: Duration,
    /// Nodes between two readings.
    stride: u64,
}

impl Clock {
    fn has_run_out(&mut self) -> bool {
        let elapsed = self.started.elapsed();
        self.stride = if elapsed.saturating_sub(self.last_reading) < CLOCK_PERIOD {
            (self.stride * 2).min(MAX_STRIDE)
        } else {
            (self.stride / 4).max(1)
        };
        self.last_reading = elapsed;
        elapsed >= self.allowed
    }
}

impl Meter {
    pub(crate) fn start(limits: &Limits) -> Self {
        Self {
            nodes: 0,
            next_check: 0,
            node_limit: limits.node_limit().unwrap_or(u64::MAX),
            memory_limit: limits.memory_limit(),
            cancel: limits.cancel_token().cloned(),
            clock: limits.time_limit().map(|allowed| Clock {
                started: Instant::now(),
                allowed,
                last_reading: Duration::ZERO,
                stride: 1,
            }),
            stop: None,
        }
    }

    /// Counts one node.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), Stop> {
        self.spend(1)
    }

    /// Counts a batch of nodes. The tightest loops count for themselves and report here.
    #[inline]
    pub(crate) fn spend(&mut self, nodes: u64) -> Result<(), Stop> {
        self.nodes = self.nodes.saturating_add(nodes);
        if self.nodes < self.next_check { Ok(()) } else { self.check() }
    }

    /// Looks at every limit now, for set-up and other work that has no nodes.
    pub(crate) fn check(&mut self) -> Result<(), Stop> {
        self.stop = self.stop.or_else(|| self.reason_to_stop());
        if let Some(stop) = self.stop {
            self.next_check = 0;
            return Err(stop);
        }
        // Without a clock nothing tells how slow a node is, so the token is read at each one.
        let stride = match (&self.clock, &self.cancel) {
            (Some(clock), _) => clock.stride,
            (None, Some(_)) => 1,
            (None, None) => u64::MAX,
        };
        self.next_check = self.nodes.saturating_add(stride).min(self.node_limit.saturating_add(1));
        Ok(())
    }

    fn reason_to_stop(&mut self) -> Option<Stop> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            Some(Stop::Cancelled)
        } else if self.nodes > self.node_limit {
            Some(Stop::Nodes)
        } else {
            self.clock.as_mut().is_some_and(Clock::has_run_out).then_some(Stop::Time)
        }
    }

    /// Asks whether tables of `bytes` in all may be held. Call it before allocating.
    pub(crate) const fn hold(&self, bytes: usize) -> Result<(), Stop> {
        if bytes <= self.memory_limit { Ok(()) } else { Err(Stop::Memory) }
    }

    pub(crate) const fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(crate) const fn memory_limit(&self) -> usize {
        self.memory_limit
    }

    /// `None` without a node limit.
    pub(crate) fn nodes_left(&self) -> Option<u64> {
        (self.node_limit != u64::MAX).then(|| self.node_limit.saturating_sub(self.nodes))
    }

    /// `None` without a time limit.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.clock.as_ref().map(|clock| clock.allowed.saturating_sub(clock.started.elapsed()))
    }

    /// The meter for one of `parts` workers: the same deadline and token, a count from zero, and
    /// an equal share of the memory and of the nodes that are left.
    pub(crate) fn share(&self, parts: usize) -> Self {
        Self {
            nodes: 0,
            next_check: 0,
            node_limit: self.nodes_left().map_or(u64::MAX, |left| left / parts as u64),
            memory_limit: self.memory_limit / parts,
            ..self.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_exactly_the_node_limit() {
        let mut meter = Meter::start(&Limits::new().nodes(1000).time(Duration::MAX));
        assert_eq!((0..2000).filter(|_| meter.tick().is_ok()).count(), 1000);
        assert_eq!(meter.tick(), Err(Stop::Nodes));
    }

    #[test]
    fn notices_a_cancel_at_the_next_node() {
        let token = Cancel::new();
        let mut meter = Meter::start(&Limits::new().cancel(&token));
        assert_eq!(meter.tick(), Ok(()));
        token.cancel();
        assert_eq!(meter.tick(), Err(Stop::Cancelled));
    }

    #[test]
    fn no_time_allows_no_node() {
        assert_eq!(Meter::start(&Limits::new().time(Duration::ZERO)).tick(), Err(Stop::Time));
    }

    #[test]
    fn workers_share_what_is_left() {
        let mut meter = Meter::start(&Limits::new().nodes(100).memory(64));
        meter.spend(40).unwrap();
        let worker = meter.share(2);
        assert_eq!(worker.nodes_left(), Some(30));
        assert_eq!((worker.hold(32), worker.hold(33)), (Ok(()), Err(Stop::Memory)));
    }
}
