//! How well a contour lies on an edge in the image, and moving it onto the edge.
//!
//! Both look at the contrast along lines across the contour. A piece's edge is sharp, unlike a
//! shadow's. It has ground outside, unlike an edge in the print, and none inside, unlike a hair.

use super::contour::Contour;
use super::contrast::Contrast;
use crate::jigsaw::measured::plane::Point;

/// A fall in contrast of this much over two pixels is as likely a shadow's slope as an edge.
const FAIR_FALL: f32 = 12.0;
/// Contrast of this much outside an edge makes it as likely that the piece goes on there as not.
const FAIR_GROUND: f32 = 16.0;
/// The piece and the ground are looked for this many pixels to either side of an edge.
const BEYOND: usize = 3;
/// A threshold lies within this many pixels of the edge that it follows.
const NEAR: usize = 2;
/// One point in so many is enough to judge a contour.
const JUDGED: usize = 3;
/// A contour may move by this part of the piece's span, as shadows are about so wide.
const REACH: f64 = 0.05;
/// What a move of one pixel costs, beside an edge's strength: against the last point's move, and
/// against staying.
const BEND_COST: f32 = 0.2;
const MOVE_COST: f32 = 0.01;
/// A point moves by the median of its own offset and those of this many points to either side.
const SMOOTHING: usize = 2;

/// The contrast at steps of one pixel outwards across a contour. Its places are numbered from 0,
/// and the contour lies at the middle one.
struct Section(Vec<f32>);

impl Section {
    fn read(&mut self, map: &Contrast, contour: &Contour, index: usize, reach: usize) {
        let (point, out) = (contour.points()[index], contour.outwards(index, 2));
        let offsets = -((reach + BEYOND) as isize)..(reach + BEYOND + 1) as isize;
        self.0.clear();
        self.0.extend(offsets.map(|offset| map.at(point + out * offset as f64)));
    }

    fn places(&self) -> usize {
        self.0.len() - 2 * BEYOND
    }

    fn fall(&self, place: usize) -> f32 {
        (self.0[place + BEYOND - 1] - self.0[place + BEYOND + 1]).max(0.0)
    }

    /// How much each place is like a piece's edge, from 0 to 1.
    fn strengths(&self) -> impl Iterator<Item = f32> {
        let share = |value: f32, fair: f32| value * value / (value * value + fair * fair);
        (0..self.places()).map(move |place| {
            let (inside, outside) = (self.0[place], self.0[place + 2 * BEYOND]);
            let doubt = share(outside, FAIR_GROUND).max(1.0 - share(inside, FAIR_FALL));
            share(self.fall(place), FAIR_FALL) * (1.0 - doubt / 2.0)
        })
    }

    /// The steepest point of the slope at `place`, to a fraction of a pixel. A threshold lies
    /// further out beside bright print than beside dark, but this is the cut for both.
    fn steepest(&self, mut place: usize) -> f64 {
        place = place.clamp(1, self.places() - 2);
        while place > 1 && self.fall(place - 1) > self.fall(place) {
            place -= 1;
        }
        while place < self.places() - 2 && self.fall(place + 1) > self.fall(place) {
            place += 1;
        }
        let [before, here, after] = [place - 1, place, place + 1].map(|place| self.fall(place));
        let bend = 2.0 * here - before - after;
        let vertex = if bend > 0.0 { (after - before) / (2.0 * bend) } else { 0.0 };
        place as f64 + f64::from(vertex.clamp(-1.0, 1.0))
    }
}

/// The mean strength of the edge along `contour`, from 0 to 1.
pub(super) fn quality(contour: &Contour, map: &Contrast) -> f64 {
    let mut section = Section(Vec::new());
    let strength = |index| {
        section.read(map, contour, index, NEAR);
        f64::from(section.strengths().fold(0.0, f32::max))
    };
    let judged = (0..contour.points().len()).step_by(JUDGED);
    judged.clone().map(strength).sum::<f64>() / judged.len() as f64
}

/// Whether the ground is disturbed along a fifth of `contour`, just outside it.
pub(super) fn has_shadow(contour: &Contour, span: f64, map: &Contrast) -> bool {
    let outside = |index| {
        contour.after(index, 0)
            + contour.outwards(index, 2) * (REACH * span / 2.0).max(BEYOND as f64)
    };
    let count = contour.points().len();
    5 * (0..count).filter(|&index| map.at(outside(index)) > FAIR_GROUND).count() > count
}

/// An active contour: moves the points of a piece of `span` across, onto its strongest smooth edge.
pub(super) fn snap(contour: &Contour, span: f64, map: &Contrast) -> Contour {
    let (count, reach) = (contour.points().len(), (REACH * span) as usize + NEAR);
    let read = |index| {
        let mut section = Section(Vec::new());
        section.read(map, contour, index, reach);
        section
    };
    let sections: Vec<_> = (0..count).map(read).collect();
    let places = sections.iter().zip(strongest_path(&sections, reach));
    let offsets: Vec<_> = places.map(|(at, place)| at.steepest(place) - reach as f64).collect();
    let moved = |index: usize| -> Point {
        let mut near: [f64; 2 * SMOOTHING + 1] =
            std::array::from_fn(|i| offsets[(index + count + i - SMOOTHING) % count]);
        near.sort_by(f64::total_cmp);
        contour.points()[index] + contour.outwards(index, 2) * near[SMOOTHING]
    };
    Contour::new((0..count).map(moved).collect())
}

/// Viterbi's algorithm: a place in each section, with the most strength for the least bending.
fn strongest_path(sections: &[Section], middle: usize) -> Vec<usize> {
    let mut totals = vec![vec![0.0; 2 * middle + 1]];
    for (last, section) in sections.iter().enumerate() {
        let total = |(place, strength): (usize, f32)| {
            let moved = MOVE_COST * place.abs_diff(middle) as f32;
            best_step(&totals[last], place).1 + strength - moved
        };
        totals.push(section.strengths().enumerate().map(total).collect());
    }
    let last = &totals[sections.len()];
    let mut place = (0..last.len()).max_by(|&a, &b| last[a].total_cmp(&last[b])).unwrap_or(middle);
    let mut path = vec![0; sections.len()];
    for index in (0..sections.len()).rev() {
        path[index] = place;
        place = best_step(&totals[index], place).0;
    }
    path
}

/// The place in the last section from which `place` is best reached, and the total from there.
fn best_step(totals: &[f32], place: usize) -> (usize, f32) {
    let steps = place.saturating_sub(2)..totals.len().min(place + 3);
    let steps = steps.map(|from| (from, totals[from] - BEND_COST * from.abs_diff(place) as f32));
    steps.fold((place, f32::MIN), |best, step| if step.1 > best.1 { step } else { best })
}
