//! Enforces [`Limits`] on running work: counts nodes and memory, and watches the clock and the
//! cancel token.

use std::sync::Arc;
use std::time::Duration;

use super::heap_gauge::{HeapGauge, Instant};
use super::worker_group::{Member, WorkerGroup};
use crate::{Cancel, Limits, Stop};

/// The target time between two readings of the clock. The number of nodes between readings adapts
/// to meet it. A round figure, far below the 50 ms within which a deadline must be noticed.
const CLOCK_PERIOD: Duration = Duration::from_micros(200);
/// The most nodes between two readings of the clock. A round figure.
const MAX_STRIDE: u64 = 1024;
/// The most nodes between two readings of the clock when nodes run a user's code. Even if each node
/// suddenly takes 6 ms (three calls of that code at 2 ms), a deadline is noticed within 50 ms.
const MAX_STRIDE_OF_SLOW_NODES: u64 = 8;
/// The steps of work that [`Meter::poll`] lets pass between two checks of the limits. A step takes
/// a few nanoseconds, so the limits are checked several times a millisecond.
const STEPS_BETWEEN_CHECKS: usize = 1 << 15;
/// The cost of one call of a user's code, which may be slow, in the units of work that
/// [`Meter::poll`] counts. It is set so that the limits are checked every eight calls.
pub(crate) const USER_CALL: usize = STEPS_BETWEEN_CHECKS / MAX_STRIDE_OF_SLOW_NODES as usize;

/// Counts the nodes and the memory of one solver call, and returns a [`Stop`] when a limit is
/// reached. After a stop for nodes, time or a cancel, every later check returns the same stop.
#[derive(Clone, Debug)]
pub(crate) struct Meter {
    nodes: u64,
    /// The node count at which the limits are next checked.
    next_check: u64,
    node_limit: u64,
    /// The steps of work passed to [`poll`](Self::poll) since the last check of the limits.
    steps: usize,
    memory_limit: usize,
    /// The bytes of long-lived tables that are charged against the memory limit.
    charged: usize,
    heap: HeapGauge,
    cancel: Option<Cancel>,
    clock: Option<Clock>,
    /// This thread's link to the other workers of a parallel search, if it runs in one.
    member: Option<Member>,
    /// Whether this meter is inside a parallel section (`fan_out`) that has no helper threads. Such
    /// a section uses its caller's meter instead of a new one per worker.
    is_sole_worker: bool,
    stop: Option<Stop>,
}

#[derive(Clone, Debug)]
struct Clock {
    started: Instant,
    allowed: Duration,
    last_reading: Duration,
    /// The current number of nodes between two readings of the clock.
    stride: u64,
    max_stride: u64,
}

impl Clock {
    /// Reads the clock, and returns whether the time limit has passed. Also adjusts the number of
    /// nodes between readings, so that readings come about [`CLOCK_PERIOD`] apart.
    fn has_run_out(&mut self) -> bool {
        let elapsed = self.started.elapsed();
        self.stride = if elapsed.saturating_sub(self.last_reading) < CLOCK_PERIOD {
            (self.stride * 2).min(self.max_stride)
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
            steps: 0,
            // No allocation can be larger, and asking for one panics.
            memory_limit: limits.memory_limit().min(isize::MAX as usize),
            charged: 0,
            heap: HeapGauge::new(limits.memory_limit()),
            cancel: limits.cancel_token().cloned(),
            clock: limits.time_limit().map(|allowed| Clock {
                started: Instant::now(),
                allowed,
                last_reading: Duration::ZERO,
                stride: 1,
                max_stride: MAX_STRIDE,
            }),
            member: None,
            is_sole_worker: false,
            stop: None,
        }
    }

    /// Makes the meter read the clock every few search nodes, however fast the search has been so
    /// far. This is for searches that run a user's code, which may slow down at any moment. Call it
    /// before the first node.
    pub(crate) const fn expect_slow_nodes(&mut self) {
        if let Some(clock) = &mut self.clock {
            clock.max_stride = MAX_STRIDE_OF_SLOW_NODES;
        }
    }

    /// Counts one node, and fails if a limit has been reached.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), Stop> {
        self.spend(1)
    }

    /// Counts a batch of nodes, and fails if a limit has been reached. Hot loops keep a local count
    /// and pass it here now and then.
    #[inline]
    pub(crate) fn spend(&mut self, nodes: u64) -> Result<(), Stop> {
        self.nodes = self.nodes.saturating_add(nodes);
        if self.nodes < self.next_check { Ok(()) } else { self.check() }
    }

    /// Counts `steps` of work that is not measured in nodes, such as set-up, and checks the limits
    /// periodically. A step is a few nanoseconds of work, such as one operation on a word.
    #[inline]
    pub(crate) fn poll(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < STEPS_BETWEEN_CHECKS { Ok(()) } else { self.check() }
    }

    /// Checks the node limit, the deadline and the cancel token now, and schedules the next check.
    pub(crate) fn check(&mut self) -> Result<(), Stop> {
        self.stop = self.stop.or_else(|| self.reason_to_stop());
        if let Some(stop) = self.stop {
            self.next_check = 0;
            return Err(stop);
        }
        // Without a clock the meter cannot tell how slow nodes are, so the cancel token and the
        // other workers' stop flag are checked at every node.
        let stride = match &self.clock {
            Some(clock) => clock.stride,
            None if self.cancel.is_some() || self.member.is_some() => 1,
            None => u64::MAX,
        };
        let until_limit = (self.node_limit - self.total_nodes()).saturating_add(1);
        self.next_check = self.nodes.saturating_add(stride.min(until_limit));
        self.steps = 0;
        Ok(())
    }

    fn reason_to_stop(&mut self) -> Option<Stop> {
        if let Some(stop) = self.member.as_mut().and_then(|member| member.sync(self.nodes)) {
            Some(stop)
        } else if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            Some(Stop::Cancelled)
        } else if self.total_nodes() > self.node_limit {
            Some(Stop::Nodes)
        } else {
            self.clock.as_mut().is_some_and(Clock::has_run_out).then_some(Stop::Time)
        }
    }

    /// Checks that `bytes` more would fit in the memory limit, without charging them. Call it
    /// before allocating, and compute `bytes` with saturating arithmetic.
    pub(crate) const fn check_fits(&self, bytes: usize) -> Result<(), Stop> {
        if bytes <= self.bytes_left() { Ok(()) } else { Err(Stop::Memory) }
    }

    /// Charges `bytes` of long-lived tables against the memory limit, or fails if they do not fit.
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), Stop> {
        self.check_fits(bytes)?;
        self.charged += bytes;
        Ok(())
    }

    /// Checks that the heap memory owned by a user's states of type `S` fits in the memory limit,
    /// now that the search stores `count` of them. For a type that owns no heap, this compiles to
    /// nothing.
    #[inline(always)]
    pub(crate) fn check_states_fit<S>(&mut self, count: usize) -> Result<(), Stop> {
        if std::mem::needs_drop::<S>() && self.heap.is_due(count) {
            // A transposition table may take all the memory that is left while the search goes on,
            // so the states' heap memory is always allowed at least a quarter of the limit.
            let allowed = self.bytes_left().max(self.memory_limit / 4);
            if self.heap.measure(count, self.charged) > allowed {
                return Err(Stop::Memory);
            }
        }
        Ok(())
    }

    /// Checks the limits when a lazy iterator resumes. The iterator's caller may have allocated any
    /// amount of memory since the last item, so that growth is not charged to the search.
    pub(crate) fn resume(&mut self) -> Result<(), Stop> {
        self.heap.skip_pause();
        self.check()
    }

    /// Drops a list that has grown only by [`reserve`](Self::reserve), and refunds its bytes.
    pub(crate) fn free<T>(&mut self, list: Vec<T>) {
        self.charged -= list.capacity() * size_of::<T>();
    }

    /// Reserves capacity in `list` for `more` items, and charges the growth against the memory
    /// limit.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if more <= list.capacity() - list.len() { Ok(()) } else { self.grow(list, more) }
    }

    /// Appends `more` copies of `item` to `list`, and charges the growth against the memory limit.
    /// It checks the other limits as it goes, since filling a large list takes a while.
    pub(crate) fn extend<T: Clone>(
        &mut self,
        list: &mut Vec<T>,
        more: usize,
        item: T,
    ) -> Result<(), Stop> {
        self.reserve(list, more)?;
        let len = list.len() + more;
        while list.len() < len {
            let added = (len - list.len()).min(STEPS_BETWEEN_CHECKS);
            list.resize(list.len() + added, item.clone());
            self.poll(added)?;
        }
        Ok(())
    }

    #[cold]
    fn grow<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        // Near the memory limit a list grows by less than double, so that it can use all the memory
        // that is left.
        let lacking = more - (list.capacity() - list.len());
        let added = list.capacity().min(self.bytes_left() / size_of::<T>().max(1) / 4).max(lacking);
        self.charge(added.saturating_mul(size_of::<T>()))?;
        list.reserve_exact(list.capacity() + added - list.len());
        Ok(())
    }

    /// Runs `work`, and then refunds all the memory that it charged. `work` must free those tables
    /// before it returns.
    pub(crate) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let charged = self.charged;
        let result = work(self);
        self.charged = charged;
        result
    }

    /// Refunds `bytes` that were charged for tables which have since been freed.
    pub(crate) const fn refund(&mut self, bytes: usize) {
        self.charged -= bytes;
    }

    /// The bytes that are left under the memory limit.
    pub(crate) const fn bytes_left(&self) -> usize {
        self.memory_limit - self.charged
    }

    /// The nodes that were counted on this meter.
    pub(crate) const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The nodes of the whole solver call: this thread's, and those that other threads had reported
    /// when this thread last synchronised.
    pub(crate) fn total_nodes(&self) -> u64 {
        self.nodes.saturating_add(self.member.as_ref().map_or(0, Member::others))
    }

    /// The nodes that are left under the node limit, or `None` if there is no such limit.
    pub(crate) fn nodes_left(&self) -> Option<u64> {
        (self.node_limit != u64::MAX).then(|| self.node_limit.saturating_sub(self.total_nodes()))
    }

    /// The time until the deadline, or `None` if there is no time limit.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.clock.as_ref().map(|clock| clock.allowed.saturating_sub(clock.started.elapsed()))
    }

    /// Tells all workers of the innermost [`fan_out`](super::threads::fan_out) that the work has
    /// succeeded. Their meters stop them at their next check.
    pub(crate) fn finish_group(&self) {
        if let Some(member) = self.member.as_ref().filter(|_| !self.is_sole_worker) {
            member.group.end(Ok(()));
        }
    }

    /// Runs `work` as a parallel section (`fan_out`) that has only this one worker. During `work`,
    /// [`finish_group`](Self::finish_group) does nothing, since it would otherwise stop the workers
    /// of an enclosing parallel section.
    pub(super) fn as_sole_worker<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_sole_worker = std::mem::replace(&mut self.is_sole_worker, true);
        let result = work(self);
        self.is_sole_worker = was_sole_worker;
        result
    }

    /// A meter for one of the `workers` threads of `group`. It counts nodes from zero, shares the
    /// node limit with the group, and gets an equal share of the memory that is left.
    pub(super) fn fork(&self, group: &Arc<WorkerGroup>, workers: usize) -> Self {
        let share = self.nodes_left().unwrap_or(u64::MAX) / workers as u64;
        Self {
            nodes: 0,
            next_check: 0,
            memory_limit: self.bytes_left() / workers,
            charged: 0,
            heap: HeapGauge::new(self.bytes_left() / workers),
            is_sole_worker: false,
            member: Some(Member::new(group, self.total_nodes(), share)),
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
    fn slow_nodes_are_never_far_from_a_reading_of_the_clock() {
        let mut meter = Meter::start(&Limits::new().time(Duration::MAX));
        meter.expect_slow_nodes();
        for _ in 0..10_000 {
            meter.tick().unwrap();
            assert!(meter.next_check - meter.nodes <= MAX_STRIDE_OF_SLOW_NODES);
        }
    }

    #[test]
    fn a_list_can_fill_the_memory_limit() {
        let mut meter = Meter::start(&Limits::new().memory(1000));
        let mut list = Vec::new();
        while meter.reserve(&mut list, 1).is_ok() {
            list.push(0_u64);
        }
        assert_eq!((list.len(), meter.bytes_left()), (125, 0));
    }

    #[test]
    fn no_time_allows_no_node() {
        assert_eq!(Meter::start(&Limits::new().time(Duration::ZERO)).tick(), Err(Stop::Time));
    }

    #[test]
    fn polling_notices_a_cancel_and_costs_no_nodes() {
        let token = Cancel::new();
        let mut meter = Meter::start(&Limits::new().nodes(0).cancel(&token));
        assert_eq!(meter.poll(usize::MAX), Ok(()));
        token.cancel();
        assert_eq!(meter.poll(STEPS_BETWEEN_CHECKS), Err(Stop::Cancelled));
    }

    #[test]
    fn memory_is_charged_until_its_scope_ends() {
        let mut meter = Meter::start(&Limits::new().memory(64));
        meter.charge(16).unwrap();
        assert_eq!(
            meter.scoped(|meter| meter.charge(40).and(meter.check_fits(9))),
            Err(Stop::Memory)
        );
        assert_eq!(meter.bytes_left(), 48);
    }
}
