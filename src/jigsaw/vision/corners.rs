//! Finds the four corners on a piece's contour.
//!
//! Tabs have sharp turns too, so it scores every four candidate corners together, by a sum of squared
//! z-scores. A rounded corner is a candidate too, and lies where its two straight sides would meet.

use std::f64::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use super::contour::{Contour, peaks};
use crate::jigsaw::measured::plane::{Point, direction, length, mean};

/// Points round the contour: about 55 to the distance between two corners.
const POINTS: usize = 384;
/// A turn is measured between the chords of this many points before and after it.
const REACH: isize = 4;
/// The way that a side leaves its corner is measured between these points, past the rounded tip.
const ARM: [isize; 2] = [2, 8];
/// In radians, as are the other angles.
const MIN_TURN: f64 = 0.45;
const MAX_TURNS: usize = 20;

/// The arc of a rounded corner is sought within each of these many points to either side. That allows
/// radii up to about a third of a side.
const ARC_REACHES: [isize; 3] = [7, 10, 13];
/// In steps between points: how far a rounded corner's sides may stray from a line, and how far its
/// tip lies from the contour. Blur alone takes about one step off a sharp corner.
const STRAIGHTNESS: f64 = 0.5;
const TIP_GAPS: RangeInclusive<f64> = 2.0..=9.0;

/// A die turns by less than this between chords of two points, even round the neck of a tab.
const MAX_SMOOTH_TURN: f64 = 0.6;
/// A corner that turns by less is blunt.
const SHARP_TURN: f64 = 1.3;
/// The standard deviations in real pieces, first of the angle by which a corner is blunt.
const BLUNTNESS_SPREAD: f64 = 0.35;
/// Of the angle between a side's arm and its chord.
const FLARE_SPREAD: f64 = 0.4;
/// Of the distance along a chord from its middle to the centre of its side, in chords.
const LOPSIDEDNESS_SPREAD: f64 = 0.08;
/// Of the difference between a right angle and that of two chords.
const SKEW_SPREAD: f64 = 0.25;
/// Of the logarithm of the ratio of the piece's area to that between its corners.
const AREA_SPREAD: f64 = 0.25;
/// What a rounded corner adds to the score, since few corners are rounded and all tabs are.
const ROUNDED_SCORE: f64 = 2.0;
/// A contour whose best corners score above this is rejected.
const MAX_CORNER_SCORE: f64 = 30.0;

/// A contour with its corners.
#[derive(Clone, Debug)]
pub(super) struct Cornered {
    /// The edge as the image shows it.
    pub(super) traced: Contour,
    /// The same points, but with each rounded corner drawn out to its tip.
    pub(super) contour: Contour,
    /// Numbers of points, ascending.
    pub(super) corners: [usize; 4],
    /// How unlike a piece it is, from 0 to 1.
    pub(super) oddness: f64,
}

impl Cornered {
    /// `None` if `contour`, which runs clockwise, is not shaped like a piece.
    pub(super) fn find(contour: &Contour) -> Option<Self> {
        let traced = contour.resampled(POINTS);
        let mut turns = sharp_turns(&traced);
        turns.extend(ARC_REACHES.into_iter().flat_map(|reach| rounded_turns(&traced, reach)));
        turns.sort_by_key(|turn| turn.point);
        let (score, corners) = best_four(&traced, &turns)?;
        let mut points = traced.points().to_vec();
        for Turn { point, tip, arc, .. } in corners {
            for steps in (1 - arc)..arc {
                let end = traced.after(point, arc * steps.signum());
                points[(point + POINTS).wrapping_add_signed(steps) % POINTS] =
                    tip + (end - tip) * (steps.abs() as f64 / arc as f64);
            }
        }
        let corners = corners.map(|turn| turn.point);
        let oddness = score / MAX_CORNER_SCORE;
        Some(Self { traced, contour: Contour::new(points), corners, oddness })
    }

    /// The sum of all turns beyond those of a die's cut, in radians. A die is smooth between its
    /// corners, unlike junk, and unlike a contour that has strayed into the print.
    pub(super) fn roughness(&self) -> f64 {
        let between_corners = (0..4).flat_map(|side| {
            let (first, last) = self.side(side).into_inner();
            first + REACH as usize..=last - REACH as usize
        });
        let turns = between_corners.map(|point| self.contour.bend(point % POINTS, 2));
        let sharp = turns.filter(|turn| turn.im.abs() > MAX_SMOOTH_TURN * turn.re);
        sharp.map(|turn| (turn.arg().abs() - MAX_SMOOTH_TURN).max(0.0)).sum()
    }

    /// The corners, joined by straight lines.
    pub(super) fn quadrilateral(&self) -> Contour {
        Contour::new(self.corners.map(|corner| self.contour.points()[corner]).into())
    }

    /// The side of a square as large as that.
    pub(super) fn span(&self) -> f64 {
        self.quadrilateral().area().sqrt()
    }

    /// The numbers of the points of side number `side`, with both its corners. They may run past
    /// the last point.
    pub(super) fn side(&self, side: usize) -> RangeInclusive<usize> {
        between(self.corners[side], self.corners[(side + 1) % 4])
    }
}

fn between(from: usize, to: usize) -> RangeInclusive<usize> {
    from..=if to > from { to } else { to + POINTS }
}

/// A local maximum of curvature.
#[derive(Clone, Copy)]
struct Turn {
    point: usize,
    angle: f64,
    /// Where the sides meet, and how many points to either side the corner is rounded off.
    tip: Point,
    arc: isize,
}

/// The convex turns between chords of `reach` points, in their order round the contour.
fn convex_turns(contour: &Contour, reach: isize) -> Vec<Turn> {
    // This grows with a convex angle, and is cheaper.
    let sharpness = |bend: Point| if bend.im > 0.0 { 1.0 - direction(bend).re } else { 0.0 };
    let sharpnesses: Vec<_> = (0..POINTS).map(|at| sharpness(contour.bend(at, reach))).collect();
    let turn = |point| {
        let angle = contour.bend(point, reach).arg();
        Turn { point, angle, tip: contour.points()[point], arc: 0 }
    };
    peaks(&sharpnesses, reach as usize).map(turn).filter(|turn| turn.angle >= MIN_TURN).collect()
}

/// The arcs of up to `arc` points to either side that join two straight stretches at about a right angle.
fn rounded_turns(contour: &Contour, arc: isize) -> impl Iterator<Item = Turn> {
    let step = contour.perimeter() / POINTS as f64;
    // A point of the straight stretch past the arc, and its direction away from the corner.
    let line = move |point: usize, way: isize| {
        let points: Vec<_> = (arc..arc + (arc + ARC_REACHES[0]) / 2)
            .map(|at| contour.after(point, way * at))
            .collect();
        let (near, far) = points.split_at(points.len() / 2);
        let (centre, away) = (mean(&points), direction(mean(far) - mean(near)));
        let is_on_line = |at: &Point| ((at - centre) * away.conj()).im.abs() <= STRAIGHTNESS * step;
        points.iter().all(is_on_line).then_some((centre, away))
    };
    convex_turns(contour, arc).into_iter().filter_map(
        move |Turn { point, tip: nearest, .. }| {
            let ((before, back), (after, ahead)) = (line(point, -1)?, line(point, 1)?);
            let angle = (ahead * -back.conj()).arg();
            let tip =
                before + back * ((after - before) * ahead.conj()).im / (back * ahead.conj()).im;
            let is_corner = (angle - FRAC_PI_2).abs() <= 2.0 * SKEW_SPREAD
                && TIP_GAPS.contains(&(length(tip - nearest) / step));
            is_corner.then_some(Turn { point, angle, tip, arc })
        },
    )
}

fn sharp_turns(contour: &Contour) -> Vec<Turn> {
    let mut turns = convex_turns(contour, REACH);
    turns.sort_by(|a, b| b.angle.total_cmp(&a.angle));
    turns.truncate(MAX_TURNS);
    turns
}

/// Branch and bound over every four of `turns`: the least score, and its corners.
fn best_four(contour: &Contour, turns: &[Turn]) -> Option<(f64, [Turn; 4])> {
    let (count, area) = (turns.len(), contour.area());
    let sides_from = |&from| turns.iter().map(|&to| side_score(contour, from, to)).collect();
    let sides: Vec<Vec<f64>> = turns.iter().map(sides_from).collect();
    let (mut least, mut best) = (MAX_CORNER_SCORE, None);
    for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
        for (c, d) in (b + 1..count).flat_map(|c| (c + 1..count).map(move |d| (c, d))) {
            let of_sides = sides[a][b] + sides[b][c] + sides[c][d] + sides[d][a];
            if of_sides < least {
                let corners = [a, b, c, d].map(|turn| turns[turn]);
                let tips = Contour::new(corners.map(|turn| turn.tip).into());
                let score = of_sides + shape_score(&tips, area);
                if score < least {
                    (least, best) = (score, Some(corners));
                }
            }
        }
    }
    Some((least, best?))
}

/// A side starts at a sharp corner, leaves both corners along its chord, and has its tab in the
/// middle.
fn side_score(contour: &Contour, from: Turn, to: Turn) -> f64 {
    let (start, end) = (from.tip, to.tip);
    let (points, level) = (between(from.point, to.point), direction(end - start).conj());
    let count = points.clone().count();
    if !(POINTS / 16..=POINTS / 2).contains(&count) {
        return f64::INFINITY;
    }
    let arm = |turn: Turn, way: isize| {
        let [near, far] =
            ARM.map(|steps| contour.after(turn.point, way * (steps + (turn.arc - ARM[0]).max(0))));
        ((far - near) * level * way as f64).arg()
    };
    let centre = points.map(|point| contour.points()[point % POINTS]).sum::<Point>() / count as f64;
    let lopsidedness = ((centre - start) * level).re / length(end - start) - 0.5;
    let roundness = if from.arc > 0 { ROUNDED_SCORE } else { 0.0 };
    roundness
        + ((SHARP_TURN - from.angle).max(0.0) / BLUNTNESS_SPREAD).powi(2)
        + (arm(from, 1) / FLARE_SPREAD).powi(2)
        + (arm(to, -1) / FLARE_SPREAD).powi(2)
        + (lopsidedness / LOPSIDEDNESS_SPREAD).powi(2)
}

/// The corners form a rectangle of about the piece's `area`.
fn shape_score(corners: &Contour, area: f64) -> f64 {
    let skew = |corner: usize| {
        let [before, here, after] = [-1, 0, 1].map(|steps| corners.after(corner, steps));
        ((((after - here) * (here - before).conj()).arg() - FRAC_PI_2) / SKEW_SPREAD).powi(2)
    };
    (0..4).map(skew).sum::<f64>() + ((corners.area() / area).ln() / AREA_SPREAD).powi(2)
}
