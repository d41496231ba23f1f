//! Finds the four corners on a piece's contour.
//!
//! Tabs have sharp turns too. So of all turns, it takes the four that are most like corners
//! together. Each way to be unlike is divided by what is usual in real pieces, and the squares are
//! summed.

use std::f64::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use super::contour::Contour;
use crate::jigsaw::measured::plane::{Point, direction, length};

/// Points round the contour: about 55 to the distance between two corners.
const POINTS: usize = 384;
/// A turn is measured between the chords of this many points before and after it.
const REACH: isize = 4;
/// The way that a side leaves its corner is measured between these points, past the rounded tip.
const ARM: [isize; 2] = [2, 8];
/// In radians, as are the other angles.
const MIN_TURN: f64 = 0.45;
const MAX_TURNS: usize = 20;

/// A corner that turns by less is blunt.
const SHARP_TURN: f64 = 1.3;
const USUAL_BLUNTNESS: f64 = 0.35;
/// Between a side's arm and its chord.
const USUAL_FLARE: f64 = 0.4;
/// From the middle of a chord to the centre of its side, along it and in chords.
const USUAL_LOPSIDEDNESS: f64 = 0.08;
/// Between a right angle and that of two chords.
const USUAL_SKEW: f64 = 0.25;
/// The logarithm of the ratio of the piece's area to that between its corners.
const USUAL_AREA_GAP: f64 = 0.25;
/// What is more unlike a piece than this is none.
const MAX_ODDNESS: f64 = 30.0;

/// A contour with its corners.
#[derive(Clone, Debug)]
pub(super) struct Cornered {
    pub(super) contour: Contour,
    /// Numbers of points, ascending.
    pub(super) corners: [usize; 4],
    /// How unlike a piece it is, from 0 to 1.
    pub(super) oddness: f64,
}

impl Cornered {
    /// `None` if `contour`, which runs clockwise, is not shaped like a piece.
    pub(super) fn find(contour: &Contour) -> Option<Self> {
        let contour = contour.resampled(POINTS);
        let turns = sharp_turns(&contour);
        let (oddness, corners) = best_four(&contour, &turns)?;
        Some(Self { corners, contour, oddness: oddness / MAX_ODDNESS })
    }

    /// The corners, joined by straight lines.
    pub(super) fn quadrilateral(&self) -> Contour {
        quadrilateral(&self.contour, self.corners)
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

fn quadrilateral(contour: &Contour, corners: [usize; 4]) -> Contour {
    Contour::new(corners.map(|corner| contour.points()[corner]).into())
}

fn between(from: usize, to: usize) -> RangeInclusive<usize> {
    from..=if to > from { to } else { to + POINTS }
}

/// A local maximum of curvature.
#[derive(Clone, Copy)]
struct Turn {
    point: usize,
    angle: f64,
}

/// The sharpest convex turns, in their order round the contour.
fn sharp_turns(contour: &Contour) -> Vec<Turn> {
    let bend = |point: usize| {
        let here = contour.points()[point];
        (contour.after(point, REACH) - here) * (here - contour.after(point, -REACH)).conj()
    };
    // This grows with a convex angle, and is cheaper.
    let sharpness = |bend: Point| if bend.im > 0.0 { 1.0 - direction(bend).re } else { 0.0 };
    let sharpnesses: Vec<_> = (0..POINTS).map(bend).map(sharpness).collect();
    let is_peak = |&point: &usize| {
        (1..=REACH as usize).all(|steps| {
            sharpnesses[point] > sharpnesses[(point + steps) % POINTS]
                && sharpnesses[point] >= sharpnesses[(point + POINTS - steps) % POINTS]
        })
    };
    let peaks = (0..POINTS).filter(is_peak).map(|point| Turn { point, angle: bend(point).arg() });
    let mut turns: Vec<_> = peaks.filter(|turn| turn.angle >= MIN_TURN).collect();
    turns.sort_by(|a, b| b.angle.total_cmp(&a.angle));
    turns.truncate(MAX_TURNS);
    turns.sort_by_key(|turn| turn.point);
    turns
}

/// Branch and bound over every four of `turns`: the least oddness, and its corners.
fn best_four(contour: &Contour, turns: &[Turn]) -> Option<(f64, [usize; 4])> {
    let (count, area) = (turns.len(), contour.area());
    let sides_from = |&from| turns.iter().map(|&to| side_oddness(contour, from, to)).collect();
    let sides: Vec<Vec<f64>> = turns.iter().map(sides_from).collect();
    let (mut least, mut best) = (MAX_ODDNESS, None);
    for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
        for (c, d) in (b + 1..count).flat_map(|c| (c + 1..count).map(move |d| (c, d))) {
            let of_sides = sides[a][b] + sides[b][c] + sides[c][d] + sides[d][a];
            if of_sides < least {
                let corners = [a, b, c, d].map(|turn| turns[turn].point);
                let oddness = of_sides + shape_oddness(&quadrilateral(contour, corners), area);
                if oddness < least {
                    (least, best) = (oddness, Some(corners));
                }
            }
        }
    }
    Some((least, best?))
}

/// A side starts at a sharp corner, leaves both corners along its chord, and has its tab in the
/// middle.
fn side_oddness(contour: &Contour, from: Turn, to: Turn) -> f64 {
    let (start, end) = (contour.points()[from.point], contour.points()[to.point]);
    let (points, level) = (between(from.point, to.point), direction(end - start).conj());
    let count = points.clone().count();
    if !(POINTS / 16..=POINTS / 2).contains(&count) {
        return f64::INFINITY;
    }
    let arm = |turn: Turn, way: isize| {
        let [near, far] = ARM.map(|steps| contour.after(turn.point, way * steps));
        ((far - near) * level * way as f64).arg()
    };
    let centre = points.map(|point| contour.points()[point % POINTS]).sum::<Point>() / count as f64;
    let lopsidedness = ((centre - start) * level).re / length(end - start) - 0.5;
    ((SHARP_TURN - from.angle).max(0.0) / USUAL_BLUNTNESS).powi(2)
        + (arm(from, 1) / USUAL_FLARE).powi(2)
        + (arm(to, -1) / USUAL_FLARE).powi(2)
        + (lopsidedness / USUAL_LOPSIDEDNESS).powi(2)
}

/// The corners form a rectangle of about the piece's `area`.
fn shape_oddness(corners: &Contour, area: f64) -> f64 {
    let skew = |corner: usize| {
        let [before, here, after] = [-1, 0, 1].map(|steps| corners.after(corner, steps));
        ((((after - here) * (here - before).conj()).arg() - FRAC_PI_2) / USUAL_SKEW).powi(2)
    };
    (0..4).map(skew).sum::<f64>() + ((corners.area() / area).ln() / USUAL_AREA_GAP).powi(2)
}
