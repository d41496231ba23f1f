//! Lays the pieces that only the frame can place.

use super::bounds::Bounds;
use super::calibration::Signal;
use super::growth::{Growth, Policy};
use super::lns;
use super::metered_cost::{Halt, MeteredCost};
use super::partial_assembly::{Join, PartialAssembly};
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
    let signal = placer.evidence.calibration.signal;
    let is_full =
        placer.best.len() == size.area() && placer.frame().rectangle().1.area() == size.area();
    if is_full && signal != Signal::None {
        placer.rules.complete = is_complete;
        return Ok(());
    }

    let empty = PartialAssembly::new(placer.costs.pieces());
    let (old, old_rules) = (std::mem::replace(&mut placer.best, empty), placer.rules);
    placer.rules = Rules { size: Some(size), complete: true, ..old_rules };
    let window = placer.policy(Bounds::closed(&old, placer.costs, Some(size)));
    let is_kept = placer.attempt(old.clone(), window).and_then(|_| {
        if is_complete || signal != Signal::Clear {
            placer.start()?;
            lns::improve(placer)?;
        }
        Ok(is_complete || is_borne_out(placer)?)
    });
    if !matches!(is_kept, Ok(true)) {
        (placer.best, placer.rules) = (old, old_rules);
    }
    is_kept.map(drop)
}

/// Whether the filled frame holds together, rather than being blocks that were forced side by side.
/// With a clear signal it first lifts any foreign piece that made up the count for a missing one.
fn is_borne_out(placer: &mut Placer<'_, '_>) -> Result<bool, Halt> {
    let calibration = &placer.evidence.calibration;
    let needed = match calibration.signal {
        Signal::None => return Ok(true),
        Signal::Weak => placer.best.len() * 9 / 10,
        Signal::Clear => {
            placer.best.lift(|laid| calibration.is_misfit(laid.joins()));
            placer.best.len().max(placer.best.pieces() * 9 / 10)
        }
    };
    let (mut block, weight) =
        (placer.best.clone(), |join: Join| calibration.lenient_score(join.cost));
    Segments::contract(&block, weight, 0, &mut placer.costs.meter)?.keep_largest(&mut block);
    Ok(block.len() >= needed)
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
