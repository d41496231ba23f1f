//! The outline of a piece as Bézier curves, with a different knob for every shape number.
//!
//! A knob has eight geometric parameters of four bits each. The 32 bits of the shape number are
//! distributed over them round-robin, and the number's lowest bits become the parameters' most
//! significant bits. So no two shapes look alike, and small shape numbers differ the most. Every
//! knob is symmetric, so it still fits when its piece is flipped.

use crate::jigsaw::model::{Edge, EdgeKind, Piece, Side};

type Point = (f64, f64);

impl Piece {
    /// The piece's outline as cubic Bézier curves, each given as its start, two control points and
    /// its end. The outline runs clockwise around the square from (0, 0) to (1, 1), with y
    /// downwards. Tabs protrude, and blanks cut in, by less than 0.3. A blank has the same contour
    /// as the tab that fits it, and as no other tab.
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

/// The Bézier curves of one edge, in coordinates relative to that edge: the distance along it from
/// its middle, and the distance outwards from the piece.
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

/// The left half of the tab for `shape`, as four Bézier curves: from the piece's corner to the foot
/// of the knob, to the narrowest point of the neck, to the widest point of the head, and to the
/// tip.
fn half_knob(shape: u32) -> [[Point; 4]; 4] {
    let parameter = |index: u32, least: f64, most: f64| {
        let step = (0..4).fold(0, |step, digit| step << 1 | shape >> (index + 8 * digit) & 1);
        least + (most - least) * f64::from(step) / 15.0
    };
    // `head`, `neck` and `foot` are half-widths of the knob. `base`, `throat`, `cheek` and `top`
    // are the heights of its foot, neck, widest point and tip. All are fractions of the piece's
    // side.
    let head = parameter(0, 0.09, 0.165);
    let base = parameter(1, -0.05, 0.05);
    let top = parameter(2, 0.21, 0.29);
    let wave = parameter(3, -0.05, 0.09);
    let squareness = parameter(4, 0.4, 1.0);
    let neck = head * parameter(5, 0.4, 0.8);
    let foot = neck + parameter(6, 0.03, 0.14);
    let throat = base + 0.04;
    let cheek = throat + (top - throat) * parameter(7, 0.45, 0.75);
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
