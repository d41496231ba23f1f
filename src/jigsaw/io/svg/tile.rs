//! Draws one piece as SVG: its outline, its edge colours and its number.

use crate::core::svg::Svg;
use crate::jigsaw::model::{Border, Edge, EdgeKind, Piece, Placement, Puzzle, Side};

/// The side length of a cell in the drawing, in pixels.
pub(super) const CELL: f64 = 64.0;
/// The margin around the frame and around each unplaced piece, in pixels. A tab protrudes by less
/// than 0.3 of a cell, so it fits in this margin.
pub(super) const OVERHANG: f64 = 20.0;
/// The side length, in pixels, of the square that an unplaced piece takes up with its margins.
pub(super) const LOOSE_CELL: f64 = CELL + 2.0 * OVERHANG;
const HALF: f64 = CELL / 2.0;

const INK: &str = "#23272f";
/// The SVG attributes of the dashed ring around the number of a flipped piece.
const FLIPPED_RING: &str = r##" stroke="#7a3fc4" stroke-width="2.5" stroke-dasharray="4 2""##;
/// The fill colours of corner, border and interior pieces that have tabs or blanks.
const FILL_BY_KIND: [&str; 3] = ["#8fb8de", "#b5d2ec", "#dcebf7"];
/// The fill colour of a piece without tabs or blanks. It stays visible at the piece's flat edges.
const GREY: &str = "#b4b8bf";
/// The palette for edge colours and for the dots on tabs. All entries are light enough for dark
/// digits, and the first few differ most, since small puzzles use only those.
const COLOURS: [&str; 24] = [
    "#ff8a75", "#ffd54f", "#6ec6ff", "#81d884", "#ce9bf0", "#ffab4d", "#52d6c8", "#ff9ecb",
    "#d4e157", "#8c9eff", "#c9a184", "#fff3c4", "#3fae9c", "#e573a8", "#b3ecff", "#a5a53d",
    "#d9814a", "#c5f5c9", "#a67fd1", "#5d9bd1", "#ffd3c4", "#57b35b", "#e8d5ff", "#d4a929",
];

/// One piece of a puzzle, and where to draw it.
pub(super) struct Tile<'a> {
    puzzle: &'a Puzzle,
    placement: Placement,
    /// The piece's edges, rotated and mirrored as they are shown.
    piece: Piece,
    /// The top left corner of the piece's square in the drawing, in pixels.
    corner: (f64, f64),
    /// Whether the piece is drawn on its own, outside the frame.
    is_loose: bool,
}

impl<'a> Tile<'a> {
    /// The drawing of a piece that is placed in the frame.
    pub(super) fn laid(puzzle: &'a Puzzle, placement: Placement) -> Self {
        let (x, y) = placement.cell().into();
        let corner = (OVERHANG + x as f64 * CELL, OVERHANG + y as f64 * CELL);
        Self { puzzle, placement, piece: puzzle.laid(placement), corner, is_loose: false }
    }

    /// The drawing of the unplaced piece number `piece`, unrotated, with its top left at `corner`.
    pub(super) fn loose(puzzle: &'a Puzzle, piece: usize, corner: (f64, f64)) -> Self {
        Self { corner, is_loose: true, ..Self::laid(puzzle, Placement::new((0, 0), piece, 0)) }
    }

    pub(super) fn draw(&self, svg: &mut Svg) {
        let has = |kind| self.piece.edges().map(Edge::kind).contains(&kind);
        let has_tabs = has(EdgeKind::Outer) || has(EdgeKind::Inner);
        let body = if has_tabs { FILL_BY_KIND[self.piece.kind() as usize] } else { GREY };
        let (x, y) = self.corner;
        let outline = self.piece.to_svg_path();
        svg.add(format_args!(
            r#"<path transform="matrix({CELL} 0 0 {CELL} {x} {y})" fill="{body}" stroke="{INK}" stroke-width="{}" d="{outline}"/>"#,
            1.0 / CELL
        ));
        for side in Side::ALL {
            let edge = self.piece.edge(side);
            match edge.kind() {
                EdgeKind::Colour => self.draw_colour(svg, side, colour(edge)),
                // If the border rule allows flat edges inside the frame, they are drawn like a
                // coloured edge, in grey and with the number 0.
                EdgeKind::Flat if self.puzzle.border() != Border::Flat && !has_tabs => {
                    self.draw_colour(svg, side, GREY);
                }
                EdgeKind::Outer | EdgeKind::Inner => self.mark_shape(svg, side),
                EdgeKind::Flat => {}
            }
        }
        self.draw_number(svg);
    }

    /// Converts coordinates relative to `side` into pixels of the drawing. `along` runs clockwise
    /// from the middle of the side, and `out` runs away from the piece, both in pixels.
    fn point(&self, side: Side, along: f64, out: f64) -> (f64, f64) {
        let reach = HALF + out;
        let (right, down) =
            [(along, -reach), (reach, along), (-along, reach), (-reach, -along)][side as usize];
        (self.corner.0 + HALF + right, self.corner.1 + HALF + down)
    }

    /// Marks the tab or blank on `side`, since shapes can be hard to tell apart by eye. A tab gets
    /// a dot in a colour that depends on its shape, and an unplaced piece also gets the shape's
    /// number.
    fn mark_shape(&self, svg: &mut Svg, side: Side) {
        let edge = self.piece.edge(side);
        let is_tab = edge.kind() == EdgeKind::Outer;
        if is_tab {
            let (x, y) = self.point(side, 0.0, 9.5);
            svg.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="3" fill="{}"/>"#, colour(edge)));
        }
        if self.is_loose {
            let number = edge.number().to_string();
            // The number goes at the base of a tab, or beside a blank, where the piece has room for
            // it.
            let along = if is_tab { 0.0 } else { 19.0 };
            svg.label(self.point(side, along, -9.0), 0.7 * font_size(&number), INK, &number);
        }
    }

    /// Draws a coloured edge as a triangle from `side` to the piece's centre, with the colour's
    /// number.
    fn draw_colour(&self, svg: &mut Svg, side: Side, fill: &str) {
        let [left, right, centre] = [(-HALF, 0.0), (HALF, 0.0), (0.0, -HALF)]
            .map(|(along, out)| self.point(side, along, out))
            .map(|(x, y)| format!("{x} {y}"));
        svg.add(format_args!(
            r#"<path fill="{fill}" stroke="{INK}" stroke-width=".3" d="M{left}L{right}L{centre}z"/>"#
        ));
        svg.add(format_args!(r#"<path stroke="{INK}" stroke-width="1.5" d="M{left}L{right}"/>"#));
        let number = self.piece.edge(side).number().to_string();
        svg.label(self.point(side, 0.0, -10.0), font_size(&number), INK, &number);
    }

    /// Draws the piece's number in a disc at its centre. The disc is dark for a hint (a pre-placed
    /// piece), and has a dashed ring if the piece is flipped.
    fn draw_number(&self, svg: &mut Svg) {
        let (x, y) = self.point(Side::Top, 0.0, -HALF);
        let is_hint = !self.is_loose && self.puzzle.is_hinted(self.placement.cell());
        let (fill, ink) = if is_hint { (INK, "white") } else { ("white", INK) };
        let ring = if self.placement.is_turned_over() { FLIPPED_RING } else { "" };
        svg.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="11" fill="{fill}"{ring}/>"#));
        let number = self.placement.piece().to_string();
        svg.label((x, y), font_size(&number), ink, &number);
    }
}

fn colour(edge: Edge) -> &'static str {
    COLOURS[(edge.number() as usize - 1) % COLOURS.len()]
}

/// The font size, in pixels, that keeps the digits of `number` within a width of about 19 pixels.
fn font_size(number: &str) -> f64 {
    (30.0 / number.len() as f64).min(11.0)
}
