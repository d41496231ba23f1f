//! Predicts the size of a search by following a sample of its states.

use super::kernel::{Kernel, Pick, State, start};
use super::tables::Tables;
use crate::Stop;
use crate::meter::Meter;
use crate::random::Random;

/// About how many nodes the whole search has.
///
/// Each level is thinned to `sample` states, evenly spaced, which then stand for the rest. This
/// uses only arithmetic that is the same on every platform, since shards must agree on a plan.
pub(super) fn nodes<const N: usize>(
    tables: &Tables,
    sample: usize,
    meter: &mut Meter,
) -> Result<f64, Stop> {
    let mut random = Random::new(0);
    let (mut states, mut children): (Vec<State<N>>, _) = (vec![start(tables)], Vec::new());
    let mut picks = Vec::new();
    let (mut nodes, mut weight) = (0.0, 1.0);
    for step in 0..tables.stages.len() {
        meter.check()?;
        let kernel = Kernel::new(tables, step);
        let (mut next, mut count) = (0, 0);
        while next < states.len() {
            picks.resize(picks.len().max(count + kernel.room(sample)), Pick::default());
            count += kernel.pick(&states, &mut next, &mut picks[count..], sample);
        }
        if count == 0 {
            break;
        }
        nodes += weight * count as f64;
        let kept = count.min(sample);
        weight *= count as f64 / kept as f64;
        for place in 0..kept {
            let spread = place as u64 * count as u64 + random.below(count) as u64;
            picks[place] = picks[(spread / kept as u64) as usize];
        }
        children.resize(kept, [0; N]);
        kernel.lay(&states, &picks[..kept], &mut children);
        std::mem::swap(&mut states, &mut children);
    }
    Ok(nodes)
}
