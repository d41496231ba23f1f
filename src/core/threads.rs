//! Runs the workers of a parallel search on scoped threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use super::meter::Meter;
use super::worker_group::WorkerGroup;
use crate::Stop;

/// The most threads that one call uses, whatever the caller asks for. The value is only a safety
/// cap.
const MAX_THREADS: usize = 256;

/// The number of workers to use when the caller asks for `threads`. It is 1 without the `parallel`
/// feature.
pub(crate) fn usable(threads: usize) -> usize {
    if cfg!(feature = "parallel") { threads.clamp(1, MAX_THREADS) } else { 1 }
}

/// Locks `shared` and ignores mutex poisoning. A worker's panic propagates out of the whole call,
/// so data that the worker left inconsistent never reaches a result.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fork-join: runs `lead` on this thread, where it may call the user's progress callback, and
/// `help` on a new thread for each of `helpers`. Each worker gets a fork of `meter`, and their
/// nodes are added to `meter` at the end. Without helpers, `lead` gets `meter` itself.
///
/// The first worker to fail, to panic or to call [`Meter::finish_group`] stops the others, and
/// decides the result. A helper whose thread cannot be started runs after `lead`, so `lead` must
/// never wait for a helper.
pub(crate) fn fan_out<H: Send>(
    meter: &mut Meter,
    helpers: &mut [H],
    help: impl Fn(&mut H, &mut Meter) -> Result<(), Stop> + Sync,
    lead: impl FnOnce(&mut Meter) -> Result<(), Stop>,
) -> Result<(), Stop> {
    if helpers.is_empty() {
        return meter.as_sole_worker(lead);
    }
    let group = Arc::new(WorkerGroup::default());
    let workers = helpers.len() + 1;
    let fork = meter.fork(&group, workers);
    let waiting = Mutex::new(helpers.iter_mut());
    let help_next = || {
        let helper = lock(&waiting).next()?;
        Some(work(&group, fork.clone(), |meter| help(helper, meter)))
    };
    let nodes = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, help_next);
        let threads: Vec<_> = (1..workers).map(spawn).collect();
        let lead_nodes = work(&group, fork.clone(), lead);
        let helper_nodes = threads.into_iter().filter_map(|thread| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
            Err(_) => help_next(),
        });
        helper_nodes.fold(lead_nodes, u64::saturating_add)
    });
    // The workers have finished, so a limit that their total exceeds is ignored here. The meter
    // reports it at its next check.
    let _ = meter.spend(nodes);
    group.ending().unwrap_or(Ok(()))
}

/// Runs `job` as one worker of `group`, and returns the nodes that it spent. A failure or a panic
/// stops the other workers.
fn work(
    group: &WorkerGroup,
    mut meter: Meter,
    job: impl FnOnce(&mut Meter) -> Result<(), Stop>,
) -> u64 {
    match panic::catch_unwind(panic::AssertUnwindSafe(|| job(&mut meter))) {
        Ok(Ok(())) => {}
        Ok(failure) => group.end(failure),
        Err(panic) => {
            group.end(Err(Stop::Cancelled));
            panic::resume_unwind(panic)
        }
    }
    meter.nodes()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    /// A node limit that these tests reach only if a worker fails to stop.
    const PLENTY: u64 = 1 << 31;

    fn spin(meter: &mut Meter) -> Result<(), Stop> {
        loop {
            meter.tick()?;
        }
    }

    #[test]
    fn workers_draw_on_one_node_limit() {
        let mut meter = Meter::start(&Limits::new().nodes(100_000));
        meter.spend(40_000).unwrap();
        let ending = fan_out(&mut meter, &mut [(); 3], |(), meter| spin(meter), |_| Ok(()));
        assert_eq!(ending, Err(Stop::Nodes));
        assert!((100_000..110_000).contains(&meter.nodes()), "{}", meter.nodes());
    }

    #[test]
    fn a_finished_group_stops_without_failing() {
        let mut meter = Meter::start(&Limits::new().nodes(PLENTY).memory(64));
        let lead = |meter: &mut Meter| {
            meter.finish_group();
            meter.check_fits(32)
        };
        assert_eq!(fan_out(&mut meter, &mut [()], |(), meter| spin(meter), lead), Ok(()));
        assert_eq!(meter.check(), Ok(()));
    }

    #[test]
    fn a_panic_stops_the_other_workers() {
        let mut meter = Meter::start(&Limits::new().nodes(PLENTY));
        let mut endings = [Ok(())];
        let help = |ending: &mut Result<(), Stop>, meter: &mut Meter| {
            *ending = spin(meter);
            *ending
        };
        let run = || fan_out(&mut meter, &mut endings, help, |_| panic!("in a callback"));
        assert!(panic::catch_unwind(panic::AssertUnwindSafe(run)).is_err());
        assert_eq!(endings, [Err(Stop::Cancelled)]);
    }
}
