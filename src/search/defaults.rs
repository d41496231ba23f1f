//! What a search may spend unless it is told otherwise, and the meter that holds it to that.

use crate::Limits;
use crate::core::meter::Meter;

/// The default bound on moves applied, for the searches that memory alone would not end.
pub(super) const DEFAULT_NODES: u64 = 10_000_000;

/// Every node of a generic search runs the user's rules.
pub(super) fn start_meter(limits: &Limits) -> Meter {
    let mut meter = Meter::start(limits);
    meter.expect_slow_nodes();
    meter
}
