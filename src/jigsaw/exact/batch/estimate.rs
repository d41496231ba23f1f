//! Predicts the size of a search by following a sample of its states: Knuth's estimator, with a
//! population that is resampled at each step.

use super::kernel::{Kernel, Pick, Picker, State, start};
use super::program::{MAX_STATE_BYTES, Program};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;

impl Program {
    /// About how many nodes the whole search has, judging by `sample` states a step.
    pub(in crate::jigsaw::exact) fn estimate(
        &self,
        sample: usize,
        meter: &mut Meter,
    ) -> Result<f64, Stop> {
        match self.start.len() {
            16 => nodes::<16>(self, sample, meter),
            32 => nodes::<32>(self, sample, meter),
            64 => nodes::<64>(self, sample, meter),
            _ => nodes::<MAX_STATE_BYTES>(self, sample, meter),
        }
    }
}

/// Each level is thinned to `sample` states, evenly spaced, which then stand for the rest. This
/// uses only arithmetic that is the same on every platform, since shards must agree on a plan.
fn nodes<const N: usize>(program: &Program, sample: usize, meter: &mut Meter) -> Result<f64, Stop> {
    let enough = 16 * sample;
    meter.hold(program.bytes() + 2 * sample * N + enough * size_of::<Pick>())?;
    let mut random = Random::new(0);
    let (mut states, mut children): (Vec<State<N>>, _) = (vec![start(program)], Vec::new());
    let (mut picker, mut picks) = (Picker::default(), Vec::new());
    let (mut nodes, mut weight) = (0.0, 1.0);
    for step in 0..program.stages.len() {
        meter.check()?;
        let kernel = Kernel::new(program, step);
        let mut next = 0;
        let count = picker.pick(kernel, &states, &mut next, &mut picks, enough);
        if count == 0 {
            break;
        }
        weight *= states.len() as f64 / next as f64;
        nodes += weight * count as f64;
        let kept = count.min(sample);
        weight *= count as f64 / kept as f64;
        for place in 0..kept {
            let spread = place as u64 * count as u64 + random.below(count) as u64;
            picks[place] = picks[(spread / kept as u64) as usize];
        }
        children.truncate(kept);
        kernel.lay(&states, &picks[..kept], &mut children);
        std::mem::swap(&mut states, &mut children);
    }
    Ok(nodes)
}
