//! Estimates the common offset of all outlines: the distance by which they are too large or too
//! small.
//!
//! A biased threshold, or a shadow, moves every outline outwards or inwards alike. Tabs then grow
//! as blanks shrink, and the outlines of true mates differ by twice the offset. A grid search
//! therefore moves a sample of sides by twice each trial offset, and picks the offset that brings
//! them nearest to their best mates.

use super::outline::Outline;
use super::profile::{MIN_GAP, Profile, Smoothed};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::measured::kd_tree::KdTree;

/// The most sides that are sampled to estimate how far the outlines lie outside the true edges.
const MAX_SAMPLED_SIDES: usize = 48;
/// The fewest non-flat sides that are needed to estimate the offset: the distance by which all
/// outlines lie outside the pieces' true edges. With fewer, some offset could improve the fit by
/// chance.
const MIN_SIDES: usize = 12;
/// The grid search for the outlines' offset from the pieces' true edges tries, in each round, a
/// central value, this many steps below it, and as many above.
const STEPS: i32 = 4;
/// The step, in median side lengths, of the first round of the grid search for the outlines' offset
/// from the pieces' true edges. This round finds each side's best mate anew at each offset.
const COARSE_STEP: f64 = 0.01;
/// The step, in median side lengths, of the second round of the grid search for the outlines'
/// offset from the pieces' true edges. This round keeps the mates that the first found.
const FINE_STEP: f64 = 0.002;
/// An estimate of the outlines' offset from the pieces' true edges is accepted only if correcting
/// for it brings best mates closer. The geometric mean of the distances between their shapes must
/// fall below this fraction of its uncorrected value.
const MAX_GAP_RATIO: f32 = 0.9;

/// Estimates how far the `outlines` lie outside the true edges, in their own coordinates. Returns
/// `None` if there are too few sides or no offset clearly helps. `profiles` are the outlines'
/// profiles at offset zero, and `unit` is the median side length.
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
    let sample = sides.iter().step_by(sides.len().div_ceil(MAX_SAMPLED_SIDES));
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
    let (coarse, _) = minimise(0.0, COARSE_STEP * unit, best_gap_at);
    let mates = mates_at(coarse);
    let gap_to_mates_at = |offset| {
        let wanted = sample.iter().map(|(_, side)| wanted(side, offset));
        let mates = mates.iter().map(|&(_, mate)| &profiles[mate as usize]);
        geometric_mean(wanted.zip(mates).map(|(wanted, mate)| wanted.distance(mate)))
    };
    let (offset, gap) = minimise(coarse, FINE_STEP * unit, gap_to_mates_at);
    Ok((gap < MAX_GAP_RATIO * best_gap_at(0.0)).then_some(offset))
}

/// Grid search: tries offsets `step` apart round `middle`, and returns the one with the least
/// `gap`, together with that gap.
fn minimise(middle: f64, step: f64, gap: impl Fn(f64) -> f32) -> (f64, f32) {
    let offsets = (-STEPS..=STEPS).map(|steps| middle + step * f64::from(steps));
    let trials = offsets.map(|offset| (offset, gap(offset)));
    trials.fold((middle, f32::INFINITY), |best, trial| if trial.1 < best.1 { trial } else { best })
}

/// The geometric mean of `gaps`. Unlike the median, it responds to the small gaps of true mates
/// even if most sides have no mate in the scan.
fn geometric_mean(gaps: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = gaps.len() as f32;
    (gaps.map(|gap| gap.max(MIN_GAP).ln()).sum::<f32>() / count).exp()
}
