//! Separates pieces that touch in an image, by concave-point splitting.
//!
//! Where two pieces touch, the background runs into a cusp from either side. Two cusps that point
//! at each other are joined by a cut. A watershed would cut at the narrowest place, which is often
//! the neck of the touching tab; a neck is round, and so has no cusps.

use super::contour::{Contour, peaks};
use super::contrast::Contrast;
use super::isolines;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::sort::SortByNumber;
use crate::jigsaw::measured::plane::{Point, direction, length, mean};

/// A contour that encloses at least this area holds more than one piece. The unit is the square of
/// the span, which is the distance between neighbouring corners of a piece.
const MIN_CLUMP_AREA: f64 = 1.45;
/// A hole in the foreground is taken for part of a piece's print, and ignored, if its area in
/// squared piece widths is less than this.
const MIN_HOLE_AREA: f64 = 0.01;
/// Contours are resampled at this many points per piece width before cusps are sought.
const POINTS_PER_SPAN: f64 = 50.0;
/// The turning angle at a contour point is the angle between two chords: from the point this many
/// steps before it, and to the point this many steps after it.
const REACH: isize = 3;
/// The least concave turning angle of a cusp, in radians. The neck of a tab turns by only 0.8 to
/// 1.2.
const MIN_CUSP_TURN: f64 = 1.3;
/// The longest cut between two touching pieces, in piece widths. Pieces that were pushed together
/// seldom touch along more.
const MAX_CUT: f64 = 0.7;
/// The height of a tab, in piece widths. A cut between touching pieces is rejected if a better cut
/// is offset from it by less than this sideways, and less than `TAB_HALF_WIDTH` lengthways. The
/// better cut then frees a tab's tip, and the rejected one would sever that tab at its neck.
const TAB_HEIGHT: f64 = 0.4;
/// Half the width of a tab's neck, in piece widths.
const TAB_HALF_WIDTH: f64 = 0.13;
/// The perimeter of a tab, in piece widths. No cut is made between two cusps that are closer than
/// this along one contour, because it would only cut a tab off its own piece.
const TAB_PERIMETER: f64 = 1.2;
/// A cut between touching pieces joins two cusps (sharp concave points), which must point at each
/// other. This is the least cosine of the angle between a cusp's direction and the line to the
/// other.
const MIN_AIM: f64 = 0.6;
/// A cut between touching pieces is extended by this many pixels at each end. It then still
/// separates them when they are traced at a lower contrast threshold, where their contact is wider.
const OVERSHOOT: f64 = 2.0;

/// A sharp concave point of a contour, where two pieces may touch.
struct Cusp {
    tip: Point,
    /// A unit vector from the background into the pieces.
    aim: Point,
    /// The turning angle of the contour at the tip, in radians.
    turn: f64,
    is_in_hole: bool,
    /// An identifier that the cusps of one contour share.
    contour: usize,
    /// The arc lengths from the contour's start to the cusp and from the cusp to its end, in piece
    /// widths.
    along: [f64; 2],
}

/// A copy of `map` with a line of background drawn along each contact between two pieces, or `None`
/// if no pieces touch. `span` is the width of a piece in pixels.
pub(super) fn cut(
    map: &Contrast,
    threshold: u8,
    span: f64,
    meter: &mut Meter,
) -> Result<Option<Contrast>, Stop> {
    let mut cusps = Vec::new();
    isolines::outer_contours(map, threshold, f64::MIN, meter, |contour, _| {
        if !(-MIN_HOLE_AREA..MIN_CLUMP_AREA).contains(&(contour.area() / (span * span))) {
            cusps.extend(find_cusps(&contour, cusps.len(), span));
        }
        Ok(())
    })?;
    let mut pairs = Vec::new();
    for (a, from) in cusps.iter().enumerate() {
        meter.poll(4 * a)?;
        let cost = |(b, to)| Some((cut_cost(from, to, span)?, [a, b]));
        pairs.extend(cusps[..a].iter().enumerate().filter_map(cost));
        // The memory of `pairs` is counted twice, to allow for spare capacity and the sort's
        // buffer.
        meter.check_fits(size_of_val(&cusps[..]) + 2 * size_of_val(&pairs[..]))?;
    }
    pairs.sort_by_number(|pair| pair.0);
    let mut parted = None;
    let mut cuts: Vec<[Point; 2]> = Vec::new();
    for (_, pair) in pairs {
        meter.poll(4 * cuts.len())?;
        let [from, to] = pair.map(|cusp| cusps[cusp].tip);
        let is_in_the_way = |better: &[Point; 2]| {
            let offset = (mean(better) - mean(&[from, to])) * direction(to - from).conj() / span;
            let is_at_neck = offset.re.abs() < TAB_HALF_WIDTH && offset.im.abs() < TAB_HEIGHT;
            is_at_neck || better.contains(&from) || better.contains(&to)
        };
        if !cuts.iter().any(is_in_the_way) {
            cuts.push([from, to]);
            clear_line(parted.get_or_insert_with(|| map.clone()), from, to);
        }
    }
    Ok(parted)
}

fn find_cusps(contour: &Contour, number: usize, span: f64) -> Vec<Cusp> {
    let is_in_hole = contour.area() < 0.0;
    let count = (contour.perimeter() / span * POINTS_PER_SPAN) as usize + 1;
    let contour = contour.resampled(count);
    let turns: Vec<_> = (0..count).map(|point| -contour.bend(point, REACH).arg()).collect();
    let cusp = |point: usize| {
        let tip = contour.points()[point];
        let aim = 2.0 * tip - contour.after(point, -REACH) - contour.after(point, REACH);
        let along = [point, count - point].map(|points| points as f64 / POINTS_PER_SPAN);
        Cusp { tip, aim: direction(aim), turn: turns[point], is_in_hole, contour: number, along }
    };
    peaks(&turns, REACH as usize).filter(|&point| turns[point] >= MIN_CUSP_TURN).map(cusp).collect()
}

/// The cost of a cut between two cusps, to separate touching pieces: the cut's length, raised if
/// the cusps are blunt or point past each other. `None` if the cusps cannot be the two ends of one
/// contact. `span` is a piece's width in pixels. If both cusps lie on one contour, `to` must come
/// before `from`.
fn cut_cost(from: &Cusp, to: &Cusp, span: f64) -> Option<f64> {
    let line = to.tip - from.tip;
    let aim = [from.aim, -to.aim].map(|aim| (aim * direction(line).conj()).re);
    let between = (from.along[0] - to.along[0]).min(from.along[1] + to.along[0]);
    let is_contact = length(line) <= MAX_CUT * span
        && aim[0].min(aim[1]) >= MIN_AIM
        && (from.contour != to.contour || between > TAB_PERIMETER)
        && !(from.is_in_hole && to.is_in_hole);
    is_contact.then(|| length(line) / (aim[0] * aim[1] * from.turn * to.turn).powi(2))
}

fn clear_line(map: &mut Contrast, from: Point, to: Point) {
    let along = direction(to - from);
    let (from, to) = (from - along * OVERSHOOT, to + along * OVERSHOOT);
    // A line 1.5 pixels wide leaves no two pixels touching across it, even at their corners.
    let across = along * Point::I * 0.75;
    let line = Contour::new(vec![from - across, to - across, to + across, from + across]);
    map.fill(&line, 0);
}
