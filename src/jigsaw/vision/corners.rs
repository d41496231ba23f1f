//! Finds the four corners on a piece's contour.
//!
//! Tabs have sharp turns too, so each set of four candidate corners is scored as a whole, by a sum
//! of squared z-scores. A rounded corner is also a candidate, and is placed where its two straight
//! sides would meet.

use std::f64::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use super::contour::{Contour, peaks};
use crate::core::sort::SortByNumber;
use crate::jigsaw::measured::plane::{Point, direction, length, mean};

/// A contour is resampled to this many points. The straight distance between neighbouring corners
/// of a piece is then about 55 point spacings.
const POINTS: usize = 384;
/// The turning angle at a contour point is the angle between two chords: from the point this many
/// steps before it, and to the point this many steps after it.
const REACH: isize = 4;
/// The direction in which a side leaves a corner is measured between two contour points. These are
/// their distances from the corner, in points. The nearer one lies beyond the corner's blurred tip.
const ARM: [isize; 2] = [2, 8];
/// The least turning angle of a candidate corner, in radians.
const MIN_TURN: f64 = 0.45;
/// Only this many of a contour's sharpest turns are candidate corners, since every set of four is
/// tried.
const MAX_TURNS: usize = 20;

/// The half-lengths, in contour points, of the arcs that are tried as rounded corners. They allow
/// radii of up to about a third of a side.
const ARC_REACHES: [isize; 3] = [7, 10, 13];
/// How far the contour just before and after a rounded corner may deviate from a straight line, in
/// units of the spacing of the contour's points.
const STRAIGHTNESS: f64 = 0.5;
/// How far the extrapolated tip of a rounded corner may lie from the contour, in units of the
/// spacing of its points. Blur alone takes about one unit off a sharp corner.
const TIP_GAPS: RangeInclusive<f64> = 2.0..=9.0;

/// The most that a die-cut side turns at one contour point, in radians, even round the neck of a
/// tab. The angle is measured between chords to the points two steps before and after.
const MAX_SMOOTH_TURN: f64 = 0.6;
/// A corner that turns by less than this many radians is penalised as blunt.
const SHARP_TURN: f64 = 1.3;
/// The standard deviation, in real pieces, of the amount by which a corner's turning angle falls
/// short of `SHARP_TURN`, in radians.
const BLUNTNESS_SPREAD: f64 = 0.35;
/// The standard deviation, in real pieces, of the angle in radians between a side's chord and the
/// direction in which the side leaves its corner.
const FLARE_SPREAD: f64 = 0.4;
/// The standard deviation, in real pieces, of how far a side's centroid lies from the middle of its
/// chord. The offset is measured along the chord, in chord lengths.
const LOPSIDEDNESS_SPREAD: f64 = 0.08;
/// The standard deviation, in real pieces, of each angle in the quadrilateral formed by the four
/// corners, in radians. The mean is a right angle.
const SKEW_SPREAD: f64 = 0.25;
/// The standard deviation, in real pieces, of `ln(quadrilateral's area / piece's area)`, where the
/// quadrilateral is formed by the piece's four corners.
const AREA_SPREAD: f64 = 0.25;
/// The penalty for each rounded corner, added to the sum of squared z-scores of four candidate
/// corners. Few true corners are rounded, whereas every tab is.
const ROUNDED_SCORE: f64 = 2.0;
/// A contour is rejected as not a piece if even its best four corners have a sum of squared
/// z-scores above this.
const MAX_CORNER_SCORE: f64 = 30.0;

/// The contour of a piece, with its four corners located.
#[derive(Clone, Debug)]
pub(super) struct Cornered {
    /// The contour as the image shows it.
    pub(super) traced: Contour,
    /// The traced contour, but with each rounded corner extended to a sharp tip.
    pub(super) contour: Contour,
    /// The indices of the corners among the contour's points, in ascending order.
    pub(super) corners: [usize; 4],
    /// How unlike a piece the shape is, from 0 for an ideal piece to 1 at the threshold of
    /// rejection.
    pub(super) penalty: f64,
}

impl Cornered {
    /// Locates the corners of the clockwise `contour`. `None` if it is not shaped like a piece.
    pub(super) fn find(contour: &Contour) -> Option<Self> {
        let traced = contour.resampled(POINTS);
        let mut turns = sharp_turns(&traced);
        turns.extend(ARC_REACHES.into_iter().flat_map(|reach| rounded_turns(&traced, reach)));
        turns.sort_by_number(|turn| turn.point as f64);
        let (score, corners) = best_four(&traced, &turns)?;
        let mut points = traced.points().to_vec();
        for Corner { point, tip, arc, .. } in corners {
            for steps in (1 - arc)..arc {
                let end = traced.after(point, arc * steps.signum());
                points[(point + POINTS).wrapping_add_signed(steps) % POINTS] =
                    tip + (end - tip) * (steps.abs() as f64 / arc as f64);
            }
        }
        let corners = corners.map(|turn| turn.point);
        let penalty = score / MAX_CORNER_SCORE;
        Some(Self { traced, contour: Contour::new(points), corners, penalty })
    }

    /// The total turning along the sides in excess of `MAX_SMOOTH_TURN`, in radians. A die-cut
    /// piece is smooth between its corners, unlike debris or a contour that has strayed into the
    /// print.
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

    /// The piece's width: the side of a square with the same area as the quadrilateral of its
    /// corners.
    pub(super) fn span(&self) -> f64 {
        self.quadrilateral().area().sqrt()
    }

    /// The indices of the points of side number `side`, including both its corners. Indices may run
    /// past the last point, and must then be wrapped.
    pub(super) fn side(&self, side: usize) -> RangeInclusive<usize> {
        between(self.corners[side], self.corners[(side + 1) % 4])
    }
}

fn between(from: usize, to: usize) -> RangeInclusive<usize> {
    from..=if to > from { to } else { to + POINTS }
}

/// A candidate corner: a local maximum of the contour's curvature.
#[derive(Clone, Copy)]
struct Corner {
    point: usize,
    angle: f64,
    /// The point where the two sides meet, extrapolated if the corner is rounded.
    tip: Point,
    /// How many contour points to either side belong to the arc of a rounded corner; 0 for a sharp
    /// corner.
    arc: isize,
}

/// The candidate corners in contour order: the local maxima of the convex turning angle, which is
/// measured between chords to the points `reach` steps before and after.
fn convex_turns(contour: &Contour, reach: isize) -> Vec<Corner> {
    // `1 - cos(angle)` grows with a convex angle, and is cheaper to compute than the angle.
    let sharpness = |bend: Point| if bend.im > 0.0 { 1.0 - direction(bend).re } else { 0.0 };
    let sharpnesses: Vec<_> = (0..POINTS).map(|at| sharpness(contour.bend(at, reach))).collect();
    let turn = |point| {
        let angle = contour.bend(point, reach).arg();
        Corner { point, angle, tip: contour.points()[point], arc: 0 }
    };
    peaks(&sharpnesses, reach as usize).map(turn).filter(|turn| turn.angle >= MIN_TURN).collect()
}

/// The candidate rounded corners: places where two straight stretches of the contour, at about a
/// right angle, are joined by a curve that extends up to `arc` points to either side.
fn rounded_turns(contour: &Contour, arc: isize) -> impl Iterator<Item = Corner> {
    let step = contour.perimeter() / POINTS as f64;
    // Fits a line to the contour just beyond a rounded corner's arc, before the corner (`way` is
    // -1) or after it (1). Returns the centre of the fitted points and the line's direction away
    // from the corner, or `None` if the points are not on a line.
    let line = move |point: usize, way: isize| {
        let points: Vec<_> = (arc..arc + (arc + ARC_REACHES[0]) / 2)
            .map(|at| contour.after(point, way * at))
            .collect();
        let (near, far) = points.split_at(points.len() / 2);
        let centre = mean(&points);
        let away = direction(mean(far) - mean(near));
        let is_on_line = |at: &Point| ((at - centre) * away.conj()).im.abs() <= STRAIGHTNESS * step;
        points.iter().all(is_on_line).then_some((centre, away))
    };
    let rounded = move |Corner { point, tip: nearest, .. }| {
        let (before, back) = line(point, -1)?;
        let (after, ahead) = line(point, 1)?;
        let angle = (ahead * -back.conj()).arg();
        let tip = before + back * ((after - before) * ahead.conj()).im / (back * ahead.conj()).im;
        let is_corner = (angle - FRAC_PI_2).abs() <= 2.0 * SKEW_SPREAD
            && TIP_GAPS.contains(&(length(tip - nearest) / step));
        is_corner.then_some(Corner { point, angle, tip, arc })
    };
    convex_turns(contour, arc).into_iter().filter_map(rounded)
}

fn sharp_turns(contour: &Contour) -> Vec<Corner> {
    let mut turns = convex_turns(contour, REACH);
    turns.sort_by_number(|turn| -turn.angle);
    turns.truncate(MAX_TURNS);
    turns
}

/// Chooses the four of `turns` that are most like a piece's corners, by exhaustive search for the
/// lowest sum of squared z-scores. Returns that sum and the four, or `None` if no sum is below
/// `MAX_CORNER_SCORE`.
fn best_four(contour: &Contour, turns: &[Corner]) -> Option<(f64, [Corner; 4])> {
    let count = turns.len();
    let area = contour.area();
    let sides_from = |&from| turns.iter().map(|&to| side_score(contour, from, to)).collect();
    let sides: Vec<Vec<f64>> = turns.iter().map(sides_from).collect();
    let mut least = MAX_CORNER_SCORE;
    let mut best = None;
    for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
        for (c, d) in (b + 1..count).flat_map(|c| (c + 1..count).map(move |d| (c, d))) {
            let of_sides = sides[a][b] + sides[b][c] + sides[c][d] + sides[d][a];
            // Lower-bound pruning: `shape_score` is never negative, so the total is at least the
            // four sides' scores.
            if of_sides < least {
                let corners = [a, b, c, d].map(|turn| turns[turn]);
                let tips = Contour::new(corners.map(|turn| turn.tip).into());
                let score = of_sides + shape_score(&tips, area);
                if score < least {
                    least = score;
                    best = Some(corners);
                }
            }
        }
    }
    Some((least, best?))
}

/// The sum of squared z-scores for a side between two candidate corners; lower is better. An ideal
/// side starts at a sharp corner, leaves both corners along its chord, and has its tab in the
/// middle.
fn side_score(contour: &Contour, from: Corner, to: Corner) -> f64 {
    let (start, end) = (from.tip, to.tip);
    let points = between(from.point, to.point);
    let level = direction(end - start).conj();
    let count = points.clone().count();
    if !(POINTS / 16..=POINTS / 2).contains(&count) {
        return f64::INFINITY;
    }
    let arm = |turn: Corner, way: isize| {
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

/// A sum of squared z-scores for how far the quadrilateral `corners` is from a rectangle whose area
/// is the piece's `area`.
fn shape_score(corners: &Contour, area: f64) -> f64 {
    let skew = |corner| ((corners.bend(corner, 1).arg() - FRAC_PI_2) / SKEW_SPREAD).powi(2);
    (0..4).map(skew).sum::<f64>() + ((corners.area() / area).ln() / AREA_SPREAD).powi(2)
}
