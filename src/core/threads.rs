//! Runs workers side by side where the build has threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use super::meter::Meter;
use super::team::Team;
use crate::Stop;

/// More threads than this are never started, whatever is asked for.
const MAX_THREADS: usize = 256;

/// How many workers to plan for when the caller asks for `threads`.
pub(crate) fn usable(threads: usize) -> usize {
    if cfg!(feature = "parallel") { threads.clamp(1, MAX_THREADS) } else { 1 }
}

/// Ignores poisoning: a worker's panic ends the whole call, so what it left half done is never a result.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `lead` on this thread, where it may call the user's progress callback, and `help` on a
/// thread of its own for each of `helpers`. Each gets a fork of `meter`, which has all their nodes
/// afterwards. Without helpers, `lead` gets `meter` itself.
///
/// The first worker to fail, to panic or to call [`Meter::dismiss_team`] stops the others, and
/// decides the result. A helper whose thread cannot be started runs after `lead`, so `lead` must
/// never wait for one.
pub(crate) fn fan_out<H: Send>(
    meter: &mut Meter,
    helpers: &mut [H],
    help: impl Fn(&mut H, &mut Meter) -> Result<(), Stop> + Sync,
    lead: impl FnOnce(&mut Meter) -> Result<(), Stop>,
) -> Result<(), Stop> {
    if helpers.is_empty() {
        return meter.alone(lead);
    }
    let (team, workers) = (Arc::new(Team::default()), helpers.len() + 1);
    let fork = meter.fork(&team, workers);
    let waiting = Mutex::new(helpers.iter_mut());
    let help_next = || {
        let helper = lock(&waiting).next()?;
        Some(work(&team, fork.clone(), |meter| help(helper, meter)))
    };
    let nodes = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, help_next);
        let threads: Vec<_> = (1..workers).map(spawn).collect();
        let led = work(&team, fork.clone(), lead);
        let helped = threads.into_iter().filter_map(|thread| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
            Err(_) => help_next(),
        });
        helped.fold(led, u64::saturating_add)
    });
    // A limit that is passed only now stops the next piece of work, not this one.
    let _ = meter.spend(nodes);
    team.ending().unwrap_or(Ok(()))
}

/// Runs one worker of `team`, and returns its nodes.
fn work(team: &Team, mut meter: Meter, job: impl FnOnce(&mut Meter) -> Result<(), Stop>) -> u64 {
    match panic::catch_unwind(panic::AssertUnwindSafe(|| job(&mut meter))) {
        Ok(Ok(())) => {}
        Ok(failure) => team.end(failure),
        Err(panic) => {
            team.end(Err(Stop::Cancelled));
            panic::resume_unwind(panic)
        }
    }
    meter.nodes()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    /// Far more than any of these tests spends, unless a worker is not stopped.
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
    fn dismissed_workers_stop_without_failing() {
        let mut meter = Meter::start(&Limits::new().nodes(PLENTY).memory(64));
        let lead = |meter: &mut Meter| {
            meter.dismiss_team();
            meter.hold(32)
        };
        assert_eq!(fan_out(&mut meter, &mut [()], |(), meter| spin(meter), lead), Ok(()));
        assert_eq!(meter.check(), Ok(()));
    }

    #[test]
    fn a_panic_stops_the_other_workers() {
        let (mut meter, mut endings) = (Meter::start(&Limits::new().nodes(PLENTY)), [Ok(())]);
        let help = |ending: &mut Result<(), Stop>, meter: &mut Meter| {
            *ending = spin(meter);
            *ending
        };
        let run = || fan_out(&mut meter, &mut endings, help, |_| panic!("in a callback"));
        assert!(panic::catch_unwind(panic::AssertUnwindSafe(run)).is_err());
        assert_eq!(endings, [Err(Stop::Cancelled)]);
    }
}
