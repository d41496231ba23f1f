//! Draws boards as SVG, with the presses of a solution, or with the weights on the lights that
//! prove a board unsolvable.

use std::fmt::Write;

use crate::core::svg::Svg;
use crate::flip::model::{Board, Grid, Solution, Witness};
use crate::{Cell, Size};

const BACKGROUND: &str = "#151a26";
const COLOURS: [&str; 10] = [
    "#343d54", "#ffc94a", "#4fc3f7", "#7ed98a", "#c792ea", "#ff9e64", "#5c7cfa", "#f5f0e1",
    "#2bb3a3", "#a98467",
];
const PRESS: &str = "#e5395b";
const WEIGHT: &str = "#1769aa";
/// The distance between the centres of neighbouring tiles, in pixels.
const PITCH: f64 = 40.0;
const MARGIN: f64 = 8.0;
/// The longest side, in cells, of a board that is drawn with tiles and numbers. A larger board is
/// drawn as plain runs of colour.
const MAX_TILED_SIDE: usize = 64;
/// The most cells drawn along a side. A larger board is subsampled to every second cell, every
/// third, and so on.
const MAX_PLAIN_SIDE: usize = 1024;

impl Board {
    /// The lights as an SVG document.
    ///
    /// Past 64 cells a side the picture is plainer, and past 1,024 it shows evenly spaced cells.
    pub fn to_svg(&self) -> String {
        draw(self, None)
    }
}

impl Solution {
    /// `board` as an SVG document, with a disc on each button to press. A number in the disc says
    /// how often to press, if more than once; under lit-only rules, it gives the press's place in
    /// the order.
    pub fn to_svg(&self, board: &Board) -> String {
        let label = |cell, times: u8| match times {
            _ if board.rules().is_lit_only() => {
                let turns = (1..).zip(self.moves()).filter(|&(_, button)| button == cell);
                turns.map(|(turn, _): (u64, _)| turn.to_string()).collect::<Vec<_>>().join(",")
            }
            1 => String::new(),
            _ => times.to_string(),
        };
        draw(board, Some(Marks { grid: self.grid(), colour: PRESS, label: &label }))
    }
}

impl Witness {
    /// `board` as an SVG document. Each light to which this proof of unsolvability gives a non-zero
    /// weight is labelled with that weight.
    pub fn to_svg(&self, board: &Board) -> String {
        let label = |_, weight: u8| weight.to_string();
        draw(board, Some(Marks { grid: self.weights(), colour: WEIGHT, label: &label }))
    }
}

/// The labelled discs that show a solution's presses, or the weights in a proof of unsolvability.
/// There is one for each non-zero cell of `grid`. They are drawn on the board's cells, or below the
/// board if `grid` has another size.
struct Marks<'a> {
    grid: &'a Grid,
    colour: &'static str,
    label: &'a dyn Fn(Cell, u8) -> String,
}

fn draw(board: &Board, marks: Option<Marks<'_>>) -> String {
    let longer_side = board.size().width().max(board.size().height());
    let mark_count = marks.as_ref().map_or(0, |marks| marks.grid.size().area());
    if longer_side <= MAX_TILED_SIDE && mark_count <= MAX_TILED_SIDE.pow(2) {
        tiled(board, marks)
    } else {
        plain(board, marks.filter(|marks| marks.grid.size() == board.size()), longer_side)
    }
}

fn tiled(board: &Board, marks: Option<Marks<'_>>) -> String {
    let size = board.size();
    let apart = marks.as_ref().map(|marks| marks.grid.size()).filter(|&marked| marked != size);
    let count = apart.map_or(0, Size::area);
    let columns = size.width().max(count.min(16));
    let rows = size.height() + count.div_ceil(columns);
    let extent = |cells: usize| cells as f64 * PITCH + 2.0 * MARGIN;
    let centre =
        |x: usize, y: usize| (extent(x) - MARGIN + PITCH / 2.0, extent(y) - MARGIN + PITCH / 2.0);
    let beneath = |index: usize| centre(index % columns, size.height() + index / columns);

    let mut svg = Svg::new(extent(columns), extent(rows), BACKGROUND);
    for (cell, colour) in size.cells().filter_map(|cell| Some((cell, board.get(cell)?))) {
        let (x, y) = centre(cell.x(), cell.y());
        let (left, top) = (x - 18.0, y - 18.0);
        let fill = COLOURS[usize::from(colour)];
        svg.add(format_args!(
            r#"<rect x="{left}" y="{top}" width="36" height="36" rx="7" fill="{fill}"/>"#
        ));
    }
    (0..count).for_each(|index| disc(&mut svg, beneath(index), BACKGROUND, ""));
    if let Some(Marks { grid, colour, label }) = marks {
        for (cell, digit) in grid.non_zero() {
            let at = apart.map_or(centre(cell.x(), cell.y()), |own| beneath(own.index_of(cell)));
            disc(&mut svg, at, colour, &label(cell, digit));
        }
    }
    svg.finish()
}

fn disc(svg: &mut Svg, (x, y): (f64, f64), fill: &str, label: &str) {
    svg.add(format_args!(
        r#"<circle cx="{x}" cy="{y}" r="11" fill="{fill}" stroke="white" stroke-width="2"/>"#
    ));
    if !label.is_empty() {
        svg.label((x, y), (30.0 / label.len() as f64).min(13.0), "white", label);
    }
}

/// Draws a large board compactly: one SVG path per colour, with a horizontal line for each run of
/// cells. Marks are drawn as thinner lines.
fn plain(board: &Board, marks: Option<Marks<'_>>, longer_side: usize) -> String {
    let step = longer_side.div_ceil(MAX_PLAIN_SIDE);
    let shown =
        Size::new(board.size().width().div_ceil(step), board.size().height().div_ceil(step));
    let scale = MAX_PLAIN_SIDE / longer_side.div_ceil(step).max(MAX_TILED_SIDE);
    let mut svg =
        Svg::new((shown.width() * scale) as f64, (shown.height() * scale) as f64, BACKGROUND);
    let mut paint = |colour: &str, thickness: f64, has: &dyn Fn(Cell) -> bool| {
        let path = runs(shown, |x, y| has(Cell::new(x * step, y * step)));
        svg.add(format_args!(
            r#"<path transform="scale({scale}) translate(0 .5)" stroke="{colour}" stroke-width="{thickness}" d="{path}"/>"#
        ));
    };
    for (colour, fill) in (0..board.rules().colours()).zip(COLOURS) {
        paint(fill, 1.0, &|cell| board.get(cell) == Some(colour));
    }
    if let Some(marks) = marks {
        paint(marks.colour, 0.4, &|cell| marks.grid.get(cell) != Some(0));
    }
    svg.finish()
}

/// The SVG path data of a horizontal line through each run of cells for which `has` holds.
fn runs(size: Size, has: impl Fn(usize, usize) -> bool) -> String {
    let mut path = String::new();
    for y in 0..size.height() {
        let mut x = 0;
        while x < size.width() {
            let length = (x..size.width()).take_while(|&x| has(x, y)).count();
            if length > 0 {
                // Writing to a string cannot fail.
                let _ = write!(path, "M{x} {y}h{length}");
            }
            x += length + 1;
        }
    }
    path
}
