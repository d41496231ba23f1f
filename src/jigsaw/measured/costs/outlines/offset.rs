//! Finds the one distance by which all outlines are too large or too small.
//!
//! A threshold that is off, or a shadow, moves every outline outwards or inwards alike. Tabs then
//! grow as blanks shrink, and true mates lie twice that distance apart. So a sample of sides is
//! moved by twice each trial offset, and the offset that brings them nearest to their mates wins.

use super::outline::Outline;
use super::profile::{MIN_GAP, Profile, Smoothed};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::measured::kd_tree::KdTree;

const SAMPLE: usize = 48;
/// Fewer sides than this could be made to fit by chance.
const MIN_SIDES: usize = 12;
/// The trial offsets are this many steps either way, of these parts of a side: first coarse ones
/// with a search for mates, then fine ones against the mates that were found.
const STEPS: i32 = 4;
const COARSE: f64 = 0.01;
const FINE: f64 = 0.002;
/// An offset is taken only if it narrows the usual gap to this part of what it was.
const GAIN: f32 = 0.9;

/// How far the `outlines` lie outside the true ones. `profiles` are theirs, as they were traced.
pub(super) fn fit(
    outlines: &[Outline],
    profiles: &[Profile],
    unit: f64,
    meter: &mut Meter,
) -> Result<Option<f64>, Stop> {
    let sides: Vec<_> =
        (0..).zip(outlines).filter(|(_, side)| !side.is_flat()).map(|(n, _)| n).collect();
    if sides.len() < MIN_SIDES {
        return Ok(None);
    }
    let sample = sides.iter().step_by(sides.len().div_ceil(SAMPLE));
    let sample: Vec<_> =
        sample.map(|&side| (side, Smoothed::new(&outlines[side as usize]))).collect();
    let describe = |profile: &Profile| meter.poll(256).map(|()| profile.descriptor());
    let descriptors = profiles.iter().map(describe).collect::<Result<Vec<_>, _>>()?;
    let point = |side: u32| &descriptors[side as usize][..];
    let tree = KdTree::new(sides, point(0).len(), point, meter)?;

    let wanted = |side: &Smoothed, offset: f64| side.profile(unit, 2.0 * offset).mate();
    let mates_at = |offset: f64| -> Vec<(f32, u32)> {
        let nearest = |(own, side): &(u32, Smoothed)| {
            let wanted = wanted(side, offset);
            let near = tree.nearest(&wanted.descriptor(), 8, 200, &mut Random::new(0));
            let others = near.into_iter().filter(|other| other / 4 != own / 4);
            let gaps = others.map(|other| (wanted.distance(&profiles[other as usize]), other));
            gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((1.0, *own))
        };
        sample.iter().map(nearest).collect()
    };
    let best_gap_at = |offset| geometric_mean(mates_at(offset).into_iter().map(|(gap, _)| gap));
    let (coarse, _) = minimise(0.0, COARSE * unit, best_gap_at);
    let mates = mates_at(coarse);
    let (offset, gap) =
        minimise(coarse, FINE * unit, |offset| {
            let pairs = sample.iter().zip(&mates);
            geometric_mean(pairs.map(|((_, side), &(_, mate))| {
                wanted(side, offset).distance(&profiles[mate as usize])
            }))
        });
    Ok((gap < GAIN * best_gap_at(0.0)).then_some(offset))
}

/// The trial offset round `middle` with the least `gap`, and that gap.
fn minimise(middle: f64, step: f64, gap: impl Fn(f64) -> f32) -> (f64, f32) {
    let offsets = (-STEPS..=STEPS).map(|steps| middle + step * f64::from(steps));
    let trials = offsets.map(|offset| (offset, gap(offset)));
    trials.fold((middle, f32::INFINITY), |best, trial| if trial.1 < best.1 { trial } else { best })
}

/// Unlike the median, it heeds the sides whose mates are in the heap even if they are few.
fn geometric_mean(gaps: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = gaps.len() as f32;
    (gaps.map(|gap| gap.max(MIN_GAP).ln()).sum::<f32>() / count).exp()
}
