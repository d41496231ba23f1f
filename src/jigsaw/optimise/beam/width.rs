//! Schedules the width of a beam at each step, so that it can end just within its limits.

use std::time::Duration;

use crate::core::meter::Meter;

/// The fraction of the remaining time or nodes that a beam leaves unspent as a safety margin. The
/// value is a round number.
const MARGIN: f64 = 0.01;
/// The beam width at the first step, as a fraction of the full width. The width grows towards the
/// full width in later steps. A heuristic value.
const FIRST_SHARE: f64 = 0.1;
/// The number of final steps over which the width falls linearly towards zero. A heuristic value.
const TAPERED_STEPS: f64 = 6.0;
/// The decay per step of the exponential moving averages that estimate the cost of expanding a
/// state. With 0.8 they cover about the last five steps.
const DECAY: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::jigsaw::optimise) enum Width {
    /// A width of about this many states, averaged over the steps.
    Fixed(usize),
    /// The width at which the beam search ends just within its time and node limits. The width
    /// `guess` is used until the cost of expanding a state has been measured.
    ToTheLimit { guess: usize },
}

/// Chooses the beam's width at each step, by dividing the remaining time and nodes among the
/// remaining steps according to the measured cost of recent states.
#[derive(Debug)]
pub(super) struct WidthSchedule {
    width: Width,
    /// The width of each step, relative to the mean width.
    shares: Vec<f64>,
    shares_left: f64,
    budgets: [Budget; 2],
    /// The number of states that recent steps expanded, as an exponentially decaying sum.
    states: f64,
}

/// Tracks one limited resource, either nodes or seconds: the amount left, the safety margin, and an
/// exponentially decaying sum of recent spending.
#[derive(Clone, Copy, Debug)]
struct Budget {
    left: f64,
    margin: f64,
    spent: f64,
}

impl WidthSchedule {
    pub(super) fn new(width: Width, steps: usize, meter: &Meter) -> Self {
        let mut shares: Vec<_> = (0..steps).map(|step| share(step, steps)).collect();
        let mean = shares.iter().sum::<f64>() / steps as f64;
        shares.iter_mut().for_each(|share| *share /= mean);
        let budgets =
            budget_left(meter).map(|left| Budget { left, margin: left * MARGIN, spent: 0.0 });
        Self { width, shares, shares_left: steps as f64, budgets, states: 0.0 }
    }

    /// The beam width for step number `step`. `states` is the number of states that the previous
    /// step expanded, from which the cost of a state is measured.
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
        for (budget, left) in self.budgets.iter_mut().zip(budget_left(meter)) {
            if left.is_finite() {
                budget.spent = budget.spent * DECAY + (budget.left - left);
                budget.left = left;
                let states_left = (left - budget.margin) / budget.spent * self.states;
                width = width.min(states_left / self.shares_left);
            }
        }
        // Timings of the first few states are unreliable, so rely on `guess` until there are more.
        if self.states < guess.min(1000.0) { guess.min(width.max(1000.0)) } else { width }
    }
}

/// The nodes and the seconds that `meter` has left, in that order. Each is infinite if it has no
/// limit.
pub(in crate::jigsaw::optimise) fn budget_left(meter: &Meter) -> [f64; 2] {
    let nodes = meter.nodes_left().map(|nodes| nodes as f64);
    [nodes, meter.time_left().as_ref().map(Duration::as_secs_f64)]
        .map(|left| left.unwrap_or(f64::INFINITY))
}

/// The relative beam width at `step` of `steps`. It grows quadratically, since width helps most
/// when few pieces are left, and tapers over the last few cells, which have little choice.
fn share(step: usize, steps: usize) -> f64 {
    let done = step as f64 / steps as f64;
    let taper = ((steps - step) as f64 / TAPERED_STEPS).min(1.0);
    (FIRST_SHARE + (1.0 - FIRST_SHARE) * done * done) * taper
}
