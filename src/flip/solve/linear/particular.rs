//! Finds a particular solution for each target (a state that meets the goal), or one witness that
//! proves every target unreachable.

use std::borrow::Cow;
use std::mem;

use super::system::System;
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Goal, Grid, Witness, depth};

/// A particular solution of the linear system: presses that lead to one goal state.
#[derive(Clone, Debug)]
pub(crate) struct Particular {
    /// How often to press each button.
    pub(crate) grid: Grid,
    /// The total number of presses in `grid`.
    pub(crate) presses: u64,
    /// A lower bound on the presses of every solution that leads to the same goal state.
    pub(crate) lower_bound: u64,
}

/// One solution for each goal state that is reachable from `lights` when any button may be pressed.
/// If no goal state is reachable, the inner result is a witness that proves it.
pub(crate) fn particular(
    system: System<'_>,
    lights: &Grid,
    meter: &mut Meter,
) -> Result<Result<Vec<Particular>, Witness>, Stop> {
    let rules = system.rules;
    let colours = system.rules.colours();
    let largest = lights.size().area().max(rules.button_size().area());
    let grid_bytes = largest.div_ceil(8) * depth(colours - 1);
    // The right-hand side (the gap) is the target minus the lights. With two colours and the goal
    // of all lights off, that is `lights` itself, which needs no copy.
    let is_own_gap = colours == 2 && *rules.goal() == Goal::Off;
    meter.check_fits(if is_own_gap { grid_bytes } else { 2 * grid_bytes })?;
    let targets = (!is_own_gap).then(|| rules.targets()).into_iter().flatten();
    let gaps = targets.map(|target| {
        let mut gap = target.into_owned();
        gap.add(lights, colours - 1, colours);
        Cow::Owned(gap)
    });

    // With a trivial null space the solution is unique, so computing a lower bound is pointless.
    let has_choice = !system.orders().is_empty();
    let reach = rules.widest_reach() as u64;
    let lower_bound = |gap: &Grid| if has_choice { gap.total().div_ceil(reach) } else { 0 };

    let (mut solutions, mut witnesses) = (Vec::new(), Vec::new());
    for gap in gaps.chain(is_own_gap.then_some(Cow::Borrowed(lights))) {
        meter.charge(grid_bytes)?;
        match system.solve(&gap, meter)? {
            Ok(grid) => {
                let lower_bound = lower_bound(&gap);
                solutions.push(Particular { presses: grid.total(), grid, lower_bound });
            }
            Err(weights) => witnesses.push(weights),
        }
    }
    if solutions.is_empty() {
        return Ok(Err(Witness::new(combine(witnesses, lights, colours, meter)?)));
    }
    Ok(Ok(solutions))
}

/// Combines `witnesses`, each a weighting of the lights that proves one single-colour goal state
/// unreachable, into one that proves this for every colour. Modulo `colours`, its weights must sum
/// to zero, while the weighted sum of `lights` must not. Euclid's algorithm on the weights' sums
/// yields generators of all zero-sum combinations, and one of those generators qualifies.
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
