//! The default node limit of the generic searches, and the meter that enforces their limits.

use crate::Limits;
use crate::core::meter::Meter;

/// The default limit on nodes (moves applied), for the searches that a memory limit alone would
/// never stop. The figure is a round one.
pub(super) const DEFAULT_NODES: u64 = 10_000_000;

/// Starts the meter of a generic search. Every node runs the user's code, which may be slow, so the
/// meter is told to read the clock often.
pub(super) fn start_meter(limits: &Limits) -> Meter {
    let mut meter = Meter::start(limits);
    meter.expect_slow_nodes();
    meter
}
