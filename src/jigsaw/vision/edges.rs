//! Measures how well a contour lies on an edge in the image, and snaps the contour to that edge.
//!
//! Both steps sample the contrast along the contour's normals. A piece's edge is sharp, unlike a
//! shadow's. It has background outside, unlike an edge in the print, and none inside, unlike a
//! hair.

use super::contour::Contour;
use super::contrast::Contrast;
use crate::jigsaw::measured::plane::Point;

/// A drop in contrast of this many 8-bit levels over two pixels is equally likely to be a piece's
/// edge or a shadow's. A steeper drop is more likely the piece's.
const FAIR_FALL: f32 = 12.0;
/// A pixel just outside an edge that differs from the background by this many 8-bit levels is
/// equally likely to be background or part of the piece.
const FAIR_GROUND: f32 = 16.0;
/// The piece's interior and the background are sampled this many pixels to either side of an edge.
const BEYOND: usize = 3;
/// A thresholded contour is assumed to lie within this many pixels of the true edge.
const NEAR: usize = 2;
/// The mean edge strength along a contour is estimated from one point in this many, to save time.
const QUALITY_STRIDE: usize = 3;
/// The furthest that a contour is moved when it is snapped to the piece's edge, as a fraction of
/// the piece's width. A shadow, which the contour may have followed instead, is about that wide.
const REACH: f64 = 0.05;
/// The smoothness penalty when a contour is snapped to the piece's edge, in units of edge strength.
/// It is charged for each pixel by which the displacements of two neighbouring points differ.
const BEND_COST: f32 = 0.2;
/// The penalty, in units of edge strength, for each pixel by which a contour point is moved when it
/// is snapped to the piece's edge.
const MOVE_COST: f32 = 0.01;
/// When a contour is snapped to the piece's edge, its points' displacements are smoothed by a
/// median filter. This is the filter's radius, in contour points.
const SMOOTHING: usize = 2;

/// A profile of the contrast along a contour's outward normal, at steps of one pixel. The candidate
/// positions of the edge (places) are numbered from 0, and the contour lies at the middle one.
struct Profile(Vec<f32>);

impl Profile {
    fn read(&mut self, map: &Contrast, contour: &Contour, index: usize, reach: usize) {
        let point = contour.points()[index];
        let out = contour.outwards(index, 2);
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

    /// The edge strength at each position of the profile, from 0 to 1: high where the contrast
    /// drops sharply from piece to background.
    fn strengths(&self) -> impl Iterator<Item = f32> {
        let share = |value: f32, fair: f32| value * value / (value * value + fair * fair);
        (0..self.places()).map(move |place| {
            let (inside, outside) = (self.0[place], self.0[place + 2 * BEYOND]);
            let doubt = share(outside, FAIR_GROUND).max(1.0 - share(inside, FAIR_FALL));
            share(self.fall(place), FAIR_FALL) * (1.0 - doubt / 2.0)
        })
    }

    /// The sub-pixel position of the steepest gradient near the profile's position `place`, by hill
    /// climbing and a parabolic fit. The steepest gradient marks the piece's edge whatever its
    /// print, whereas a threshold is crossed further out where the print has more contrast.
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
    let mut profile = Profile(Vec::new());
    let strength = |index| {
        profile.read(map, contour, index, NEAR);
        f64::from(profile.strengths().fold(0.0, f32::max))
    };
    let judged = (0..contour.points().len()).step_by(QUALITY_STRIDE);
    judged.clone().map(strength).sum::<f64>() / judged.len() as f64
}

/// Whether the background just outside `contour` is disturbed, as by a shadow, along more than a
/// fifth of its length. `span` is the piece's width in pixels.
pub(super) fn has_shadow(contour: &Contour, span: f64, map: &Contrast) -> bool {
    let gap = (REACH * span / 2.0).max(BEYOND as f64);
    let outside = |index| contour.after(index, 0) + contour.outwards(index, 2) * gap;
    let count = contour.points().len();
    5 * (0..count).filter(|&index| map.at(outside(index)) > FAIR_GROUND).count() > count
}

/// An active contour (snake): moves each point along its normal onto the strongest smooth edge
/// nearby. `span` is the piece's width in pixels.
pub(super) fn snap(contour: &Contour, span: f64, map: &Contrast) -> Contour {
    let count = contour.points().len();
    let reach = (REACH * span) as usize + NEAR;
    let read = |index| {
        let mut profile = Profile(Vec::new());
        profile.read(map, contour, index, reach);
        profile
    };
    let profiles: Vec<_> = (0..count).map(read).collect();
    let places = profiles.iter().zip(strongest_path(&profiles, reach));
    let offsets: Vec<_> = places.map(|(at, place)| at.steepest(place) - reach as f64).collect();
    let moved = |index: usize| -> Point {
        let mut near: [f64; 2 * SMOOTHING + 1] =
            std::array::from_fn(|i| offsets[(index + count + i - SMOOTHING) % count]);
        near.sort_unstable_by(f64::total_cmp);
        contour.points()[index] + contour.outwards(index, 2) * near[SMOOTHING]
    };
    Contour::new((0..count).map(moved).collect())
}

/// The Viterbi algorithm: chooses the edge's position in each of `profiles`, one per contour point.
/// It maximises the total edge strength, less penalties for bending and for moving away from
/// `middle`, which is the contour's present position in every profile.
fn strongest_path(profiles: &[Profile], middle: usize) -> Vec<usize> {
    let mut totals = vec![vec![0.0; 2 * middle + 1]];
    for (last, profile) in profiles.iter().enumerate() {
        let total = |(place, strength): (usize, f32)| {
            let moved = MOVE_COST * place.abs_diff(middle) as f32;
            best_step(&totals[last], place).1 + strength - moved
        };
        totals.push(profile.strengths().enumerate().map(total).collect());
    }
    let last = &totals[profiles.len()];
    let mut place = (0..last.len()).max_by(|&a, &b| last[a].total_cmp(&last[b])).unwrap_or(middle);
    let mut path = vec![0; profiles.len()];
    for index in (0..profiles.len()).rev() {
        path[index] = place;
        place = best_step(&totals[index], place).0;
    }
    path
}

/// One Viterbi transition. `totals` has the best path's score for each edge position at the
/// previous contour point. Returns the best of those positions from which to reach `place`, and its
/// score minus the penalty for the sideways step.
fn best_step(totals: &[f32], place: usize) -> (usize, f32) {
    let steps = place.saturating_sub(2)..totals.len().min(place + 3);
    let steps = steps.map(|from| (from, totals[from] - BEND_COST * from.abs_diff(place) as f32));
    steps.fold((place, f32::MIN), |best, step| if step.1 > best.1 { step } else { best })
}
