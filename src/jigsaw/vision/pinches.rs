//! Cuts a contour where it nearly meets itself.
//!
//! That takes off a hair, bridges a crack where the print is like the ground, and parts two pieces
//! that touch at a point. A tab's neck and a blank's mouth are several times wider.

use super::contour::Contour;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::length;

/// The widest pinch, in areas per perimeter. That is about 4% of a side, also round a whole
/// cluster of pieces.
const WIDTH: f64 = 0.27;
/// Points lie half a width apart. A loop has at least this many.
const MIN_LOOP: usize = 8;
/// A sharp tip or notch belongs to the cut. It has fewer points than this, and three points
/// further on it has opened to less than so many widths, unlike the foot of a hair.
const MAX_WEDGE: usize = 24;
const WEDGE_OPENING: f64 = 2.6;
/// A loop round one piece has fewer points than this.
const MAX_LOOP: usize = 1000;

/// The parts of `contour` that have at least `min_area`, without their pinches.
pub(super) fn cut(
    contour: Contour,
    min_area: f64,
    meter: &mut Meter,
) -> Result<Vec<Contour>, Stop> {
    let (mut parts, mut waiting) = (Vec::new(), vec![contour]);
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

/// For each point, the steps to the last point within `width` of it; 1 if that makes no loop.
fn shortcuts(contour: &Contour, width: f64, meter: &mut Meter) -> Result<Vec<usize>, Stop> {
    let count = contour.points().len();
    let reach = MAX_LOOP.min(count / 2);
    // In widths and a coordinate at a time, so that the compiler uses vector instructions.
    let round = || contour.points().iter().cycle().take(count + reach + 1);
    let (xs, ys): (Vec<_>, Vec<_>) =
        round().map(|point| ((point.re / width) as f32, (point.im / width) as f32)).unzip();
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

/// The contour that takes every shortcut, and the loops that it leaves out.
fn take_shortcuts(contour: &Contour, shortcuts: &[usize]) -> (Contour, Vec<Contour>) {
    let count = shortcuts.len();
    // One round brings the walk out of any loop that it starts in.
    let mut at = 0;
    while at < count {
        at += shortcuts[at];
    }
    let (end, mut rest, mut loops) = (at + count, Vec::new(), Vec::new());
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
