//! One solution for each state that meets the goal, or one witness against them all.

use std::borrow::Cow;

use super::System;
use crate::Stop;
use crate::flip::goal::Goal;
use crate::flip::grid::{Grid, depth};
use crate::flip::witness::Witness;
use crate::flip::work::Work;

/// A way to one state that meets the goal.
#[derive(Clone, Debug)]
pub(in crate::flip) struct Start {
    /// How often to press each button.
    pub(in crate::flip) grid: Grid,
    /// No way to that state has fewer presses.
    pub(in crate::flip) floor: u64,
}

/// A start for each state that meets the goal and can be reached. There is at least one.
pub(in crate::flip) fn starts(
    system: System<'_>,
    lights: &Grid,
    work: &mut Work<'_>,
) -> Result<Result<Vec<Start>, Witness>, Stop> {
    let (rules, colours) = (system.rules, system.rules.colours());
    let largest = lights.size().area().max(rules.button_size().area());
    let grid_bytes = largest.div_ceil(8) * depth(colours - 1);
    // With two colours, the change that puts out the lights is the lights.
    let is_own_gap = colours == 2 && *rules.goal() == Goal::Off;
    work.hold(if is_own_gap { 1 } else { 2 }, grid_bytes)?;
    let targets = (!is_own_gap).then(|| rules.targets()).into_iter().flatten();
    let gaps = targets.map(|target| {
        let mut gap = target.into_owned();
        gap.add(lights, colours - 1, colours);
        Cow::Owned(gap)
    });

    // Without quiet patterns there is no other way, and the floor is not worth a pass.
    let has_choice = !system.orders().is_empty();
    let reach = rules.widest_reach() as u64;
    let floor = |gap: &Grid| if has_choice { gap.total().div_ceil(reach) } else { 0 };

    let (mut starts, mut witnesses) = (Vec::new(), Vec::new());
    for gap in gaps.chain(is_own_gap.then_some(Cow::Borrowed(lights))) {
        work.keep(1, grid_bytes)?;
        match system.solve(&gap, work)? {
            Ok(grid) => starts.push(Start { grid, floor: floor(&gap) }),
            Err(weights) => witnesses.push(weights),
        }
    }
    if starts.is_empty() {
        return Ok(Err(Witness::new(combine(witnesses, lights, colours, work)?)));
    }
    Ok(Ok(starts))
}

/// From a witness against each uniform colour, one against all: a combination whose weights sum
/// to zero, while the board's weighted sum does not. Were there none, the second sum would be a
/// fixed multiple of the first, and that multiple a colour which its witness did not refute.
fn combine(
    mut witnesses: Vec<Grid>,
    lights: &Grid,
    colours: u8,
    work: &mut Work<'_>,
) -> Result<Grid, Stop> {
    if let [_] = witnesses[..] {
        return Ok(witnesses.swap_remove(0));
    }
    let modulus = u64::from(colours);
    // Each pair of sums that can be had, with how often it takes each witness.
    let mut reached = vec![((0, 0), Vec::new())];
    for weights in &witnesses {
        let own = (weights.total(), weighted_sum(weights, lights, work)?);
        for ((plain, weighted), times) in std::mem::take(&mut reached) {
            for more in 0..colours {
                let add = |sum, own| (sum + u64::from(more) * own) % modulus;
                let sums = (add(plain, own.0), add(weighted, own.1));
                if reached.iter().all(|(known, _)| *known != sums) {
                    reached.push((sums, [&times[..], &[more]].concat()));
                }
            }
        }
    }
    let refutes_all = reached.iter().find(|((plain, weighted), _)| *plain == 0 && *weighted != 0);
    let mut sum = Grid::zeros(lights.size());
    for (weights, &times) in witnesses.iter().zip(refutes_all.iter().flat_map(|(_, times)| times)) {
        work.check()?;
        sum.add(weights, times, colours);
    }
    Ok(sum)
}

fn weighted_sum(weights: &Grid, lights: &Grid, work: &mut Work<'_>) -> Result<u64, Stop> {
    (0..lights.plane_length()).try_fold(0, |sum, word| {
        work.pace(16)?;
        let pairs = weights.digits(word).into_iter().zip(lights.digits(word));
        Ok(sum + u64::from(pairs.map(|(weight, light)| u16::from(weight * light)).sum::<u16>()))
    })
}
