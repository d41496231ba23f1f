//! Draws one piece.

use crate::core::svg::Svg;
use crate::jigsaw::model::{Border, Edge, EdgeKind, Piece, Placement, Puzzle, Side};

/// The side of a cell, in pixels.
pub(super) const CELL: f64 = 64.0;
/// The margin round the frame, which has room for a tab.
pub(super) const OVERHANG: f64 = 20.0;
/// The side of a cell on a sheet of loose pieces.
pub(super) const SHEET_CELL: f64 = CELL + 2.0 * OVERHANG;
const HALF: f64 = CELL / 2.0;

const INK: &str = "#23272f";
const TURNED_OVER: &str = r##" stroke="#7a3fc4" stroke-width="2.5" stroke-dasharray="4 2""##;
/// Corner, border and interior pieces with tabs.
const CARD: [&str; 3] = ["#8fb8de", "#b5d2ec", "#dcebf7"];
/// What shows of a piece of colours where its edge is flat.
const GREY: &str = "#b4b8bf";
/// Light enough for dark digits, and the first few far apart.
const COLOURS: [&str; 24] = [
    "#ff8a75", "#ffd54f", "#6ec6ff", "#81d884", "#ce9bf0", "#ffab4d", "#52d6c8", "#ff9ecb",
    "#d4e157", "#8c9eff", "#c9a184", "#fff3c4", "#3fae9c", "#e573a8", "#b3ecff", "#a5a53d",
    "#d9814a", "#c5f5c9", "#a67fd1", "#5d9bd1", "#ffd3c4", "#57b35b", "#e8d5ff", "#d4a929",
];

/// A piece, turned as it lies.
pub(super) struct Tile {
    piece: Piece,
    number: usize,
    /// The top left of its square, in pixels.
    corner: (f64, f64),
    /// Whether it lies on a sheet, apart from the others.
    is_loose: bool,
    is_hint: bool,
    is_turned_over: bool,
    /// Whether a flat edge may lie inside, as colour 0.
    flat_is_colour: bool,
}

impl Tile {
    /// A piece in the frame.
    pub(super) fn laid(puzzle: &Puzzle, placement: Placement) -> Self {
        let (x, y) = placement.cell().into();
        Self {
            piece: puzzle.laid(placement),
            number: placement.piece(),
            corner: (OVERHANG + x as f64 * CELL, OVERHANG + y as f64 * CELL),
            is_loose: false,
            is_hint: puzzle.is_hinted(placement.cell()),
            is_turned_over: placement.orientation().is_over(),
            flat_is_colour: puzzle.border() != Border::Flat,
        }
    }

    /// Piece number `piece` as it is listed, clear of its neighbours on a sheet.
    pub(super) fn loose(puzzle: &Puzzle, piece: usize, corner: (f64, f64)) -> Self {
        let laid = Self::laid(puzzle, Placement::new((0, 0), piece, 0));
        Self { corner, is_loose: true, is_hint: false, ..laid }
    }

    pub(super) fn draw(&self, svg: &mut Svg) {
        let has = |kind| self.piece.edges().map(Edge::kind).contains(&kind);
        let has_tabs = has(EdgeKind::Outer) || has(EdgeKind::Inner);
        let body = if has_tabs { CARD[self.piece.kind() as usize] } else { GREY };
        let ((x, y), outline) = (self.corner, self.piece.to_svg_path());
        svg.add(format_args!(
            r#"<path transform="matrix({CELL} 0 0 {CELL} {x} {y})" fill="{body}" stroke="{INK}" stroke-width="{}" d="{outline}"/>"#,
            1.0 / CELL
        ));
        for side in Side::ALL {
            let edge = self.piece.edge(side);
            match edge.kind() {
                EdgeKind::Colour => self.draw_colour(svg, side, colour(edge)),
                EdgeKind::Flat if self.flat_is_colour && !has_tabs => {
                    self.draw_colour(svg, side, GREY);
                }
                EdgeKind::Outer | EdgeKind::Inner => self.mark_shape(svg, side),
                EdgeKind::Flat => {}
            }
        }
        self.draw_number(svg);
    }

    /// The place that is `along` a side clockwise from its middle, and `out` from the piece.
    fn place(&self, side: Side, along: f64, out: f64) -> (f64, f64) {
        let reach = HALF + out;
        let (right, down) =
            [(along, -reach), (reach, along), (-along, reach), (-reach, -along)][side as usize];
        (self.corner.0 + HALF + right, self.corner.1 + HALF + down)
    }

    /// A [`place`](Self::place), as a path spells it.
    fn point(&self, side: Side, along: f64, out: f64) -> String {
        let (x, y) = self.place(side, along, out);
        format!("{x} {y}")
    }

    /// Gives a tab a dot of its shape's colour. Shapes can be hard to tell apart by eye, so a loose
    /// piece also gets their numbers.
    fn mark_shape(&self, svg: &mut Svg, side: Side) {
        let edge = self.piece.edge(side);
        let is_tab = edge.kind() == EdgeKind::Outer;
        if is_tab {
            let (x, y) = self.place(side, 0.0, 9.5);
            svg.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="3" fill="{}"/>"#, colour(edge)));
        }
        if self.is_loose {
            let number = edge.number().to_string();
            // Behind a tab, or beside a blank.
            let along = if is_tab { 0.0 } else { 19.0 };
            svg.label(self.place(side, along, -9.0), 0.7 * font_size(&number), INK, &number);
        }
    }

    fn draw_colour(&self, svg: &mut Svg, side: Side, fill: &str) {
        let [left, right] = [-HALF, HALF].map(|along| self.point(side, along, 0.0));
        let centre = self.point(side, 0.0, -HALF);
        svg.add(format_args!(
            r#"<path fill="{fill}" stroke="{INK}" stroke-width=".3" d="M{left}L{right}L{centre}z"/>"#
        ));
        svg.add(format_args!(r#"<path stroke="{INK}" stroke-width="1.5" d="M{left}L{right}"/>"#));
        let number = self.piece.edge(side).number().to_string();
        svg.label(self.place(side, 0.0, -10.0), font_size(&number), INK, &number);
    }

    /// The piece's number in a disc, which is dark for a hint, and has a dashed ring if the piece
    /// is turned over.
    fn draw_number(&self, svg: &mut Svg) {
        let (x, y) = self.place(Side::Top, 0.0, -HALF);
        let (fill, ink) = if self.is_hint { (INK, "white") } else { ("white", INK) };
        let ring = if self.is_turned_over { TURNED_OVER } else { "" };
        svg.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="11" fill="{fill}"{ring}/>"#));
        let number = self.number.to_string();
        svg.label((x, y), font_size(&number), ink, &number);
    }
}

fn colour(edge: Edge) -> &'static str {
    COLOURS[(edge.number() as usize - 1) % COLOURS.len()]
}

/// Keeps a number about 19 pixels wide at most.
fn font_size(number: &str) -> f64 {
    (30.0 / number.len() as f64).min(11.0)
}
