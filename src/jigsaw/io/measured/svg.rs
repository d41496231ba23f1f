//! Draws an assembly with its real outlines.

use std::fmt::Write;

use super::arrangement::Arrangement;
use super::poses::Pose;
use crate::core::svg::Svg;
use crate::jigsaw::measured::plane::{Point, length};
use crate::jigsaw::measured::{Assembly, Scan, Seam};
use crate::jigsaw::model::Side;

/// The length at which the median side of a piece is drawn, in pixels.
const SIDE_PIXELS: f64 = 56.0;
/// The blank margin around the drawing, in pixels.
const MARGIN: f64 = 28.0;
/// How far the background rectangle lies inside the frame, in pixels.
const INSET: f64 = 8.0;
/// An outline point nearer than this many pixels to the previous drawn point is skipped, to keep
/// the file small.
const MIN_STEP_PIXELS: f64 = 0.7;

const PAPER: &str = "#ffffff";
const TABLE: &str = "#dde2e8";
const CARD: [&str; 2] = ["#f6e3b4", "#eed292"];
const LEFT_OVER: &str = "#e3e6ea";
const INK: &str = "#5a4722";
const DOUBT: &str = "#d81e1e";

impl Scan {
    /// Draws `assembly`, which was made from these pieces, with their outlines laid together.
    ///
    /// Each piece shows its number. Doubtful joins are red, and show their matching cost in a
    /// tooltip. Smaller groups of joined pieces and the left-over pieces lie below the main group.
    pub fn to_svg(&self, assembly: &Assembly) -> String {
        let arrangement = Arrangement::new(self, assembly);
        let poses = &arrangement.poses;
        let mut colours = vec![LEFT_OVER; poses.len()];
        for laid in assembly.blocks().flat_map(Assembly::placements) {
            if let Some(colour) = colours.get_mut(laid.piece()) {
                *colour = CARD[(laid.cell().x() + laid.cell().y()) % 2];
            }
        }
        let mut drawing = Drawing::new(self.unit(), arrangement.frame, arrangement.far_corner);
        poses.iter().zip(colours).for_each(|(pose, colour)| drawing.piece(pose, colour));
        for seam in assembly.all_joins().filter(|seam| seam.is_doubtful()) {
            drawing.doubt(seam, poses);
        }
        // The piece numbers are drawn last, so that no neighbour's tab covers one.
        poses.iter().enumerate().for_each(|(piece, pose)| drawing.number(pose, piece));
        drawing.svg.finish()
    }
}

struct Drawing {
    svg: Svg,
    zoom: f64,
}

impl Drawing {
    fn new(unit: f64, frame: Point, whole: Point) -> Self {
        let zoom = SIDE_PIXELS / unit;
        let (frame, whole) = (frame * zoom, whole * zoom);
        let mut svg = Svg::new(whole.re + 2.0 * MARGIN, whole.im + 2.0 * MARGIN, PAPER);
        // A background rectangle makes holes visible. It is inset, so that it does not show around
        // a rim that is not quite straight.
        let corner = MARGIN + INSET;
        let inset = |length: f64| (length - 2.0 * INSET).max(0.0);
        svg.add(format_args!(
            r#"<rect x="{corner}" y="{corner}" width="{:.1}" height="{:.1}" fill="{TABLE}"/>"#,
            inset(frame.re),
            inset(frame.im)
        ));
        Self { svg, zoom }
    }

    fn piece(&mut self, pose: &Pose<'_>, colour: &str) {
        let points = self.points(Side::ALL.into_iter().flat_map(|side| pose.side(side)));
        self.svg.add(format_args!(
            r#"<polygon points="{points}" fill="{colour}" stroke="{INK}" stroke-width="0.8" stroke-linejoin="round"/>"#
        ));
    }

    fn number(&mut self, pose: &Pose<'_>, number: usize) {
        let centre = self.pixel(pose.centre());
        self.svg.label((centre.re, centre.im), SIDE_PIXELS / 5.5, INK, &number.to_string());
    }

    fn doubt(&mut self, seam: Seam, poses: &[Pose<'_>]) {
        // An `f32` prints briefly, and shows the huge cost of a forced join as `inf`.
        let cost = seam.cost() as f32;
        for (laid, side) in seam.placements().into_iter().zip(seam.sides()) {
            let Some(pose) = poses.get(laid.piece()) else { continue };
            let points = self.points(pose.side(side.side().turned(laid.turns())));
            self.svg.add(format_args!(
                r#"<polyline class="doubtful" points="{points}" fill="none" stroke="{DOUBT}" stroke-width="2.5" stroke-linejoin="round"><title>cost {cost}</title></polyline>"#
            ));
        }
    }

    fn pixel(&self, point: Point) -> Point {
        point * self.zoom + Point::new(MARGIN, MARGIN)
    }

    fn points(&self, points: impl Iterator<Item = Point>) -> String {
        let mut text = String::new();
        let mut last = None;
        for pixel in points.map(|point| self.pixel(point)) {
            if last.is_none_or(|last: Point| length(pixel - last) >= MIN_STEP_PIXELS) {
                let gap = if last.replace(pixel).is_some() { " " } else { "" };
                // Writing to a string cannot fail.
                let _ = write!(text, "{gap}{:.1},{:.1}", pixel.re, pixel.im);
            }
        }
        text
    }
}
