//! The outline of a piece, with a knob of its own for every shape.
//!
//! The 32 bits of a shape's number are dealt to eight measures of its knob, lowest bit first and to
//! the coarsest step. So no two shapes are alike, and the fewer a puzzle has, the more they differ.
//! Every knob is symmetric, so it still fits when its piece is turned over.

use crate::jigsaw::model::{Edge, EdgeKind, Piece, Side};

type Point = (f64, f64);

impl Piece {
    /// The outline as cubic Bézier curves, each its start, two control points and its end. It runs
    /// clockwise round the square from (0, 0) to (1, 1), with y downwards. Tabs reach out, and
    /// blanks in, by less than 0.3. A blank has the outline of its tab, and of no other.
    ///
    /// ```
    /// use gridplay::jigsaw::Piece;
    ///
    /// let curves = Piece::typed([0, 7, 0, 0]).path();
    /// assert_eq!(curves[0][0], (0.0, 0.0));
    /// assert!(curves.iter().any(|&[_, _, _, (x, _)]| x > 1.0));
    /// ```
    pub fn path(self) -> Vec<[(f64, f64); 4]> {
        let on_side = |side: Side| {
            let place = move |(along, out): Point| {
                let (near, far) = (0.5 + along, 0.5 - along);
                [(near, 0.0 - out), (1.0 + out, near), (far, 1.0 + out), (0.0 - out, far)]
                    [side as usize]
            };
            profile(self.edge(side)).into_iter().map(move |curve| curve.map(place))
        };
        Side::ALL.into_iter().flat_map(on_side).collect()
    }

    /// The [`path`](Self::path) as SVG path data, which a canvas's `Path2D` also reads.
    ///
    /// ```
    /// let square = gridplay::jigsaw::Piece::coloured([1, 2, 3, 4]);
    /// assert_eq!(square.to_svg_path(), "M0 0L1 0L1 1L0 1L0 0z");
    /// ```
    pub fn to_svg_path(self) -> String {
        let number = |value: f64| (value * 1e4).round() / 1e4 + 0.0;
        let segment = |curve: [Point; 4]| {
            let [_, first, second, end] =
                curve.map(|(x, y)| format!("{} {}", number(x), number(y)));
            if second == end { format!("L{end}") } else { format!("C{first} {second} {end}") }
        };
        format!("M0 0{}z", self.path().into_iter().map(segment).collect::<String>())
    }
}

/// The curves of an edge, as places along it from its middle and out from the piece.
fn profile(edge: Edge) -> Vec<[Point; 4]> {
    let sign = match edge.kind() {
        EdgeKind::Outer => 1.0,
        EdgeKind::Inner => -1.0,
        EdgeKind::Flat | EdgeKind::Colour => return vec![[-0.5, -0.5, 0.5, 0.5].map(|x| (x, 0.0))],
    };
    let rising =
        half_knob(edge.number()).map(|curve| curve.map(|(along, out)| (along, sign * out)));
    let mirrored = |[a, b, c, d]: [Point; 4]| [d, c, b, a].map(|(along, out)| (-along, out));
    rising.into_iter().chain(rising.into_iter().rev().map(mirrored)).collect()
}

/// From the corner over the shoulder, into the neck, out to the cheek, and up to the top.
fn half_knob(shape: u32) -> [[Point; 4]; 4] {
    let measure = |index: u32, least: f64, most: f64| {
        let step = (0..4).fold(0, |step, digit| step << 1 | shape >> (index + 8 * digit) & 1);
        least + (most - least) * f64::from(step) / 15.0
    };
    let (head, base, top) =
        (measure(0, 0.09, 0.165), measure(1, -0.05, 0.05), measure(2, 0.21, 0.29));
    let (wave, squareness) = (measure(3, -0.05, 0.09), measure(4, 0.4, 1.0));
    let neck = head * measure(5, 0.4, 0.8);
    let foot = neck + measure(6, 0.03, 0.14);
    let throat = base + 0.04;
    let cheek = throat + (top - throat) * measure(7, 0.45, 0.75);
    let bend = 0.45 * (cheek - throat);
    [
        [(-0.5, 0.0), (-0.38, wave), (-foot - 0.08, base), (-foot, base)],
        [(-foot, base), (-(foot + neck) / 2.0, base), (-neck, base + 0.015), (-neck, throat)],
        [(-neck, throat), (-neck, throat + bend), (-head, cheek - bend), (-head, cheek)],
        [
            (-head, cheek),
            (-head, cheek + squareness * (top - cheek)),
            (-squareness * head, top),
            (0.0, top),
        ],
    ]
}
