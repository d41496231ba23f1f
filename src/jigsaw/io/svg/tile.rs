//! Draws one piece.

use crate::Cell;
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
    cell: Cell,
    /// Whether it lies on a sheet, apart from the others.
    is_loose: bool,
    is_hint: bool,
    /// Whether a flat edge may lie inside, as colour 0.
    flat_is_colour: bool,
}

impl Tile {
    /// A piece in the frame.
    pub(super) fn laid(puzzle: &Puzzle, placement: Placement) -> Self {
        Self {
            piece: puzzle.laid(placement),
            number: placement.piece(),
            cell: placement.cell(),
            is_loose: false,
            is_hint: puzzle.is_hinted(placement.cell()),
            flat_is_colour: puzzle.border() != Border::Flat,
        }
    }

    /// Piece number `piece` as it is listed, clear of its neighbours on a sheet.
    pub(super) fn loose(puzzle: &Puzzle, piece: usize, cell: Cell) -> Self {
        let laid = Self::laid(puzzle, Placement::new(cell, piece, 0));
        Self { is_loose: true, is_hint: false, ..laid }
    }

    pub(super) fn draw(&self, svg: &mut Svg) {
        let has = |kind| self.piece.edges().map(Edge::kind).contains(&kind);
        let has_tabs = has(EdgeKind::Outer) || has(EdgeKind::Inner);
        let body = if has_tabs { CARD[self.piece.kind() as usize] } else { GREY };
        let start = self.point(Side::Top, -HALF, 0.0);
        let outline = format!("M{start}{}z", Side::ALL.map(|side| self.outline(side)).concat());
        svg.add(format_args!(r#"<path fill="{body}" stroke="{INK}" d="{outline}"/>"#));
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
        let pitch = if self.is_loose { SHEET_CELL } else { CELL };
        let centre = |index: usize| OVERHANG + index as f64 * pitch + HALF;
        (centre(self.cell.x()) + right, centre(self.cell.y()) + down)
    }

    /// A [`place`](Self::place), as a path spells it.
    fn point(&self, side: Side, along: f64, out: f64) -> String {
        let (x, y) = self.place(side, along, out);
        format!("{x} {y}")
    }

    /// The path along a side, clockwise from its first corner.
    fn outline(&self, side: Side) -> String {
        let (edge, end) = (self.piece.edge(side), self.point(side, HALF, 0.0));
        // A blank is traced against its tab, so it is that shape given half a turn.
        let (sign, sweep) = match edge.kind() {
            EdgeKind::Outer => (1.0, 1),
            EdgeKind::Inner => (-1.0, 0),
            EdgeKind::Flat | EdgeKind::Colour => return format!("L{end}"),
        };
        let Knob { shift, radius } = Knob::of(edge);
        let at = |along: f64, out: f64| self.point(side, sign * shift + along, sign * out);
        let neck_in = format!("L{}Q{} {}", at(-8.0, 0.0), at(-2.0, 0.0), at(-4.5, 4.0));
        let head = format!("A{radius} {radius} 0 1 {sweep} {}", at(4.5, 4.0));
        format!("{neck_in}{head}Q{} {}L{end}", at(2.0, 0.0), at(8.0, 0.0))
    }

    /// Gives a tab a dot of its shape's colour. Many shapes look alike, so a piece that is to be
    /// cut out also gets their numbers.
    fn mark_shape(&self, svg: &mut Svg, side: Side) {
        let edge = self.piece.edge(side);
        let (Knob { shift, radius }, is_tab) = (Knob::of(edge), edge.kind() == EdgeKind::Outer);
        if is_tab {
            let (x, y) = self.place(side, shift, 2.0 * radius - 4.0);
            svg.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="4" fill="{}"/>"#, colour(edge)));
        }
        if self.is_loose {
            let number = edge.number().to_string();
            // Behind a tab, or beside a blank and towards the middle.
            let along = if is_tab { shift } else { 14.0_f64.copysign(shift) - shift };
            svg.label(self.place(side, along, -6.0), 0.7 * font_size(&number), INK, &number);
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

    /// The piece's number in a disc, which is dark for a hint.
    fn draw_number(&self, svg: &mut Svg) {
        let (x, y) = self.place(Side::Top, 0.0, -HALF);
        let (fill, ink) = if self.is_hint { (INK, "white") } else { ("white", INK) };
        svg.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="11" fill="{fill}"/>"#));
        let number = self.number.to_string();
        svg.label((x, y), font_size(&number), ink, &number);
    }
}

/// How a shape looks. Shapes that are 15 apart differ only in the colour of their dot.
struct Knob {
    /// From the middle of the side.
    shift: f64,
    radius: f64,
}

impl Knob {
    fn of(edge: Edge) -> Self {
        let shift = [0.0, -7.0, 7.0, -3.5, 3.5][edge.number() as usize % 5];
        Self { shift, radius: [6.0, 6.5, 7.0][edge.number() as usize % 3] }
    }
}

fn colour(edge: Edge) -> &'static str {
    COLOURS[(edge.number() as usize - 1) % COLOURS.len()]
}

/// Keeps a number about 19 pixels wide at most.
fn font_size(number: &str) -> f64 {
    (30.0 / number.len() as f64).min(11.0)
}
