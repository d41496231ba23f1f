//! A particular solution for each target, or one witness against them all.

use std::borrow::Cow;
use std::mem;

use super::system::System;
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Goal, Grid, Witness, depth};

/// A solution that leads to one target.
#[derive(Clone, Debug)]
pub(crate) struct Particular {
    /// How often to press each button.
    pub(crate) grid: Grid,
    /// The sum of `grid`.
    pub(crate) presses: u64,
    /// No solution for that target has fewer presses.
    pub(crate) lower_bound: u64,
}

/// A solution for each target that can be reached. There is at least one.
pub(crate) fn particular(
    system: System<'_>,
    lights: &Grid,
    meter: &mut Meter,
) -> Result<Result<Vec<Particular>, Witness>, Stop> {
    let (rules, colours) = (system.rules, system.rules.colours());
    let largest = lights.size().area().max(rules.button_size().area());
    let grid_bytes = largest.div_ceil(8) * depth(colours - 1);
    // The gap is the target minus the lights: modulo 2 and with the goal off, just the lights.
    let is_own_gap = colours == 2 && *rules.goal() == Goal::Off;
    meter.hold(if is_own_gap { grid_bytes } else { 2 * grid_bytes })?;
    let targets = (!is_own_gap).then(|| rules.targets()).into_iter().flatten();
    let gaps = targets.map(|target| {
        let mut gap = target.into_owned();
        gap.add(lights, colours - 1, colours);
        Cow::Owned(gap)
    });

    // Without quiet patterns the solution is unique, so the bound is not worth a pass.
    let has_choice = !system.orders().is_empty();
    let reach = rules.widest_reach() as u64;
    let lower_bound = |gap: &Grid| if has_choice { gap.total().div_ceil(reach) } else { 0 };

    let (mut solutions, mut witnesses) = (Vec::new(), Vec::new());
    for gap in gaps.chain(is_own_gap.then_some(Cow::Borrowed(lights))) {
        meter.keep(grid_bytes)?;
        match system.solve(&gap, meter)? {
            Ok(grid) => solutions.push(Particular {
                presses: grid.total(),
                grid,
                lower_bound: lower_bound(&gap),
            }),
            Err(weights) => witnesses.push(weights),
        }
    }
    if solutions.is_empty() {
        return Ok(Err(Witness::new(combine(witnesses, lights, colours, meter)?)));
    }
    Ok(Ok(solutions))
}

/// From a witness against each uniform colour, one against all: a combination whose weights sum
/// to zero, while the board's weighted sum does not. Euclid's algorithm on the sums of the weights
/// gives combinations that generate all with the sum zero, so one of them will do.
fn combine(
    mut witnesses: Vec<Grid>,
    lights: &Grid,
    colours: u8,
    meter: &mut Meter,
) -> Result<Grid, Stop> {
    if let [_] = witnesses[..] {
        return Ok(witnesses.swap_remove(0));
    }
    let modulus = u64::from(colours);
    let mut larger = (modulus, Grid::zeros(lights.size()));
    for weights in witnesses {
        let mut smaller = (weights.total() % modulus, weights);
        while let Some(quotient) = larger.0.checked_div(smaller.0) {
            meter.check()?;
            larger.0 %= smaller.0;
            larger.1.add(&smaller.1, (colours - quotient as u8) % colours, colours);
            mem::swap(&mut larger, &mut smaller);
        }
        if !smaller.1.dot(lights).is_multiple_of(modulus) {
            return Ok(smaller.1);
        }
    }
    unreachable!("otherwise some colour has the board's sums, and its witness does not refute it")
}
