//! Lays the pieces that only the frame can place.

use super::bounds::Bounds;
use super::calibration::Signal;
use super::growth::{Growth, Policy};
use super::lns;
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::PartialAssembly;
use super::placer::{Placer, Rules};
use super::segments::Segments;
use crate::Size;
use crate::jigsaw::model::PieceSide;

/// Lays a corner that missing pieces have cut off, if only one loose piece has the flat sides for
/// it, and grows from there.
pub(super) fn reach_corners(placer: &mut Placer<'_, '_>) -> Result<(), Halt> {
    let frame = placer.frame();
    let Placer { costs, evidence, best, .. } = placer;
    for corner in frame.flat_corners() {
        if best.at(corner).is_some() || best.facing(corner) != [None; 4] {
            continue;
        }
        let ways = best.loose().flat_map(|piece| costs.ways_to_lay(piece, corner));
        let ways: Vec<_> = ways.filter(|laid| frame.allows(laid, costs)).take(2).collect();
        if let [only] = ways[..] {
            let policy = Policy::new(frame, Some(evidence.calibration.good_score()));
            Growth::new(costs, evidence, best, policy).grow_from(only)?;
        }
    }
    Ok(())
}

/// Lays every piece if the caller says that the heap `is_complete`, or if it seems to be.
///
/// The flat sides may count up to a whole frame by chance, as they do when whole rows are missing.
/// So without the caller's word, the full frame is kept only if the joins bear it out.
pub(super) fn fill_frame(placer: &mut Placer<'_, '_>, is_complete: bool) -> Result<(), Halt> {
    let sizes = whole_sizes(placer.costs, placer.rules.size, is_complete);
    let Some(size) = Bounds::best_size(&placer.best, placer.costs, sizes) else { return Ok(()) };
    let calibration = &placer.evidence.calibration;
    let has_the_size = placer.frame().rectangle().1.area() == size.area();
    if has_the_size && placer.best.loose_count() == 0 && calibration.signal != Signal::None {
        placer.rules.complete = is_complete;
        return Ok(());
    } else if !is_complete && !has_the_size && calibration.signal == Signal::Clear {
        return Ok(());
    }

    let empty = PartialAssembly::new(placer.costs.pieces());
    let (old, old_rules) = (std::mem::replace(&mut placer.best, empty), placer.rules);
    placer.rules = Rules { size: Some(size), complete: true, ..old_rules };
    let window = placer.policy(Bounds::closed(&old, placer.costs, Some(size)));
    let is_kept = placer.attempt(old.clone(), window).and_then(|_| {
        placer.start()?;
        lns::improve(placer)?;
        Ok(is_complete || calibration.signal == Signal::None || is_one_block(placer)?)
    });
    if !matches!(is_kept, Ok(true)) {
        (placer.best, placer.rules) = (old, old_rules);
    } else if !is_complete && calibration.signal == Signal::Clear {
        // A foreign piece may have made up the count for a missing one.
        placer.best.lift(|laid| {
            laid.joins()
                .map(|cost| calibration.score(cost) - calibration.misfit_score())
                .sum::<i32>()
                < 0
        });
    }
    is_kept.map(drop)
}

/// Whether four pieces in five hold together by joins that fit.
fn is_one_block(placer: &mut Placer<'_, '_>) -> Result<bool, Halt> {
    let mut block = placer.best.clone();
    Segments::blocks(&block, placer.evidence, &mut placer.costs.meter)?.keep_largest(&mut block);
    Ok(5 * block.len() >= 4 * block.pieces())
}

/// The frames with a cell for each piece, and a rim as long as the flat sides are many. Without flat
/// sides only a `given` size can be one. A heap that `is_complete` takes any if none has its rim.
fn whole_sizes(costs: &MeteredCost<'_>, given: Option<Size>, is_complete: bool) -> Vec<Size> {
    let pieces = costs.pieces();
    let flats = (0..4 * pieces).filter(|&side| costs.is_flat(PieceSide::at(side))).count();
    let widths = (1..=pieces).filter(|&width| pieces.is_multiple_of(width));
    let all = widths.map(|width| Size::new(width, pieces / width)).filter(|&size| match given {
        Some(given) => size == given,
        None => !costs.allows_turns || size.width() >= size.height(),
    });
    let has_the_rim = |size: &Size| match flats {
        0 => given.is_some(),
        _ => flats == 2 * (size.width() + size.height()),
    };
    let fitting: Vec<_> = all.clone().filter(has_the_rim).collect();
    if fitting.is_empty() && is_complete { all.collect() } else { fitting }
}
