//! Splits a contour at its pinches: the places where it nearly touches itself.
//!
//! This removes a hair, bridges a crack where the print looks like the background, and separates
//! two pieces that touch at a point. A tab's neck and a blank's mouth are several times wider than
//! a pinch, and so are kept.

use super::contour::Contour;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::length;

/// The widest gap at which two parts of a contour count as touching (a pinch), as a multiple of the
/// contour's area divided by its perimeter. The gap comes to about 4% of a piece's side, even for a
/// contour round a whole cluster of pieces.
const WIDTH: f64 = 0.27;
/// The fewest contour points in a loop that is cut off where the contour nearly touches itself (a
/// pinch). The spacing of the points is half the width of the widest pinch.
const MIN_LOOP: usize = 8;
/// Where a contour nearly touches itself, a loop of fewer points than this may be a sharp tip or
/// notch of the piece (a wedge), which must not be cut off.
const MAX_WEDGE: usize = 24;
/// Tells a sharp tip or notch of the piece (a wedge) from a hair that sticks out of it. Both form a
/// short loop of the contour. Take the points three steps before and after the loop: at a wedge
/// they are closer together than this. The unit is the widest gap at which a contour counts as
/// touching itself.
const WEDGE_OPENING: f64 = 2.6;
/// The most contour points in a loop that is cut off where the contour nearly touches itself. This
/// many are enough to go round one piece.
const MAX_LOOP: usize = 1000;

/// Splits `contour` wherever it nearly touches itself, and returns the parts that enclose at least
/// `min_area`.
pub(super) fn cut(
    contour: Contour,
    min_area: f64,
    meter: &mut Meter,
) -> Result<Vec<Contour>, Stop> {
    let mut parts = Vec::new();
    let mut waiting = vec![contour];
    while let Some(contour) = waiting.pop() {
        let perimeter = contour.perimeter();
        let width = (WIDTH * contour.area() / perimeter).max(1.0);
        let even = contour.resampled((2.0 * perimeter / width) as usize);
        let (rest, loops) = take_shortcuts(&even, &shortcuts(&even, width, meter)?);
        parts.extend(Some(rest).filter(|rest| rest.area() >= min_area));
        waiting.extend(loops.into_iter().filter(|cut_off| cut_off.area() >= min_area));
    }
    Ok(parts)
}

/// For each contour point, the number of steps forward to the last point that lies within the
/// distance `width` of it. Jumping there cuts off a loop. The number is 1 if there is no loop to
/// cut off.
fn shortcuts(contour: &Contour, width: f64, meter: &mut Meter) -> Result<Vec<usize>, Stop> {
    let count = contour.points().len();
    let reach = MAX_LOOP.min(count / 2);
    // The coordinates are divided by `width` and stored in separate arrays, so that the compiler
    // vectorises the distance tests.
    let wrapped = contour.points().iter().cycle().take(count + reach + 1);
    let (xs, ys): (Vec<_>, Vec<_>) =
        wrapped.map(|point| ((point.re / width) as f32, (point.im / width) as f32)).unzip();
    let shortcut = |from: usize| {
        meter.poll(reach / 4)?;
        let ahead = from + MIN_LOOP.min(reach + 1)..from + reach + 1;
        let mut ahead = xs[ahead.clone()].iter().zip(&ys[ahead]);
        let (x, y) = (xs[from], ys[from]);
        let is_near = |(u, v): (&f32, &f32)| (u - x) * (u - x) + (v - y) * (v - y) <= 1.0;
        let is_pinched = ahead.clone().fold(0, |near, point| near + u32::from(is_near(point))) > 0;
        let last = is_pinched.then(|| ahead.rposition(is_near)).flatten();
        let is_wedge = |steps: usize| {
            let [before, after] = [-3, steps as isize + 3].map(|at| contour.after(from, at));
            steps < MAX_WEDGE && length(after - before) < WEDGE_OPENING * width
        };
        Ok(last.map(|last| MIN_LOOP + last).filter(|&steps| !is_wedge(steps)).unwrap_or(1))
    };
    (0..count).map(shortcut).collect()
}

/// Walks round `contour`, jumping from each point `i` forward by `shortcuts[i]` points. Returns the
/// contour that was walked, and the loops that were jumped over.
fn take_shortcuts(contour: &Contour, shortcuts: &[usize]) -> (Contour, Vec<Contour>) {
    let count = shortcuts.len();
    // Point 0 may lie inside a loop that is to be jumped over, so one lap is walked first to find a
    // start outside it.
    let mut at = 0;
    while at < count {
        at += shortcuts[at];
    }
    let end = at + count;
    let mut rest = Vec::new();
    let mut loops = Vec::new();
    while at < end {
        let steps = shortcuts[at % count];
        rest.push(contour.after(at, 0));
        if steps > 1 {
            loops.push(Contour::new((at..=at + steps).map(|i| contour.after(i, 0)).collect()));
        }
        at += steps;
    }
    (Contour::new(rest), loops)
}
