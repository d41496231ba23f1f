//! How wide a beam is at each step.

use std::time::Duration;

use crate::core::meter::Meter;

/// The share of the time or nodes that a beam keeps in reserve.
const MARGIN: f64 = 0.01;
/// The width of the first step, relative to the widest.
const FIRST_SHARE: f64 = 0.1;
const TAPERED_STEPS: f64 = 6.0;
/// The decay, at each step, of the moving averages of what a state costs.
const DECAY: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::jigsaw::optimise) enum Width {
    /// About this many states on average.
    Fixed(usize),
    /// As many as let the beam end just within the meter's limits, starting from a guess.
    ToTheLimit { guess: usize },
}

/// Shares out what is left among the steps that are left, by what the last steps cost.
#[derive(Debug)]
pub(super) struct WidthSchedule {
    width: Width,
    /// The width of each step, relative to the mean.
    shares: Vec<f64>,
    shares_left: f64,
    gauges: [Gauge; 2],
    states: f64,
}

/// Nodes or seconds.
#[derive(Clone, Copy, Debug)]
struct Gauge {
    left: f64,
    margin: f64,
    spent: f64,
}

impl WidthSchedule {
    pub(super) fn new(width: Width, steps: usize, meter: &Meter) -> Self {
        let mut shares: Vec<_> = (0..steps).map(|step| share(step, steps)).collect();
        let mean = shares.iter().sum::<f64>() / steps as f64;
        shares.iter_mut().for_each(|share| *share /= mean);
        let gauges = left(meter).map(|left| Gauge { left, margin: left * MARGIN, spent: 0.0 });
        Self { width, shares, shares_left: steps as f64, gauges, states: 0.0 }
    }

    /// The width for step number `step`, which follows one that took `states` states further.
    pub(super) fn width(&mut self, step: usize, states: usize, meter: &Meter) -> usize {
        let mean = match self.width {
            Width::Fixed(width) => width as f64,
            Width::ToTheLimit { guess } => self.affordable(states, meter, guess as f64),
        };
        self.shares_left -= self.shares[step];
        (mean * self.shares[step]).ceil().max(1.0) as usize
    }

    fn affordable(&mut self, states: usize, meter: &Meter, guess: f64) -> f64 {
        self.states = self.states * DECAY + states as f64;
        let mut width = f64::INFINITY;
        for (gauge, left) in self.gauges.iter_mut().zip(left(meter)) {
            if left.is_finite() {
                gauge.spent = gauge.spent * DECAY + (gauge.left - left);
                gauge.left = left;
                let states_left = (left - gauge.margin) / gauge.spent * self.states;
                width = width.min(states_left / self.shares_left);
            }
        }
        // The first few states tell little about what many will cost.
        if self.states < guess.min(1000.0) { guess.min(width.max(1000.0)) } else { width }
    }
}

/// The nodes and the seconds that `meter` has left, each infinite without a limit.
pub(in crate::jigsaw::optimise) fn left(meter: &Meter) -> [f64; 2] {
    let nodes = meter.nodes_left().map(|nodes| nodes as f64);
    [nodes, meter.time_left().as_ref().map(Duration::as_secs_f64)]
        .map(|left| left.unwrap_or(f64::INFINITY))
}

/// Width pays most where pieces are scarce, but the last few cells have little left to choose.
fn share(step: usize, steps: usize) -> f64 {
    let done = step as f64 / steps as f64;
    let taper = ((steps - step) as f64 / TAPERED_STEPS).min(1.0);
    (FIRST_SHARE + (1.0 - FIRST_SHARE) * done * done) * taper
}
