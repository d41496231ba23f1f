//! Draws layouts, boards and unplaced pieces as SVG. `tile` draws one piece, and `path` computes a
//! piece's outline.

mod path;
mod tile;

use self::tile::{CELL, LOOSE_CELL, OVERHANG, Tile};
use crate::core::svg::Svg;
use crate::jigsaw::model::{Board, Join, Layout, Puzzle};
use crate::{Cell, Size};

const BACKGROUND: &str = "#f7f4ec";
const EMPTY: &str = "#dcd7ca";
const LAID: &str = "#7fb2d9";
const MISMATCH: &str = "#e01030";
/// The maximum number of cells or pieces that are drawn in detail: 128 by 128, which bounds the
/// file's size. A larger layout is drawn as an overview, without tabs, colours or numbers.
const MAX_DETAILED: usize = 16_384;
/// The length in pixels of the longer side of the overview that is drawn for a very large layout.
const OVERVIEW_SIDE: f64 = 2048.0;

impl Layout {
    /// Draws the layout as an SVG document: each piece with its number and its tabs or colours, and
    /// a red bar between adjacent pieces whose edges do not match.
    ///
    /// A layout of more than 16,384 cells shows only which cells are filled, and the mismatches.
    ///
    /// ```
    /// let layout = gridplay::jigsaw::Generator::new((4, 3)).generate_solved()?;
    /// assert!(layout.to_svg().starts_with("<svg"));
    /// # Ok::<(), gridplay::jigsaw::GenerateError>(())
    /// ```
    pub fn to_svg(&self) -> String {
        draw(self, &[])
    }
}

impl Board {
    /// Draws the board as [`Layout::to_svg`] does, with the unplaced pieces below the frame.
    pub fn to_svg(&self) -> String {
        draw(&self.layout, &self.unplaced().take(MAX_DETAILED).collect::<Vec<_>>())
    }
}

impl Puzzle {
    /// Draws the pieces as an SVG document, spaced apart and in list order, as a sheet to print and
    /// cut out. Only the first 16,384 pieces are drawn.
    pub fn to_svg(&self) -> String {
        let shown: Vec<_> = (0..self.pieces().len().min(MAX_DETAILED)).collect();
        let grid = LooseGrid::new(&shown, 0.0);
        let mut svg = Svg::new(grid.width(), grid.height(), BACKGROUND);
        grid.draw(self, 0.0, &mut svg);
        svg.finish()
    }
}

/// A grid in which unplaced pieces are drawn, far enough apart that their tabs do not overlap.
struct LooseGrid<'a> {
    pieces: &'a [usize],
    size: Size,
}

impl<'a> LooseGrid<'a> {
    /// Arranges `pieces` in a grid about twice as wide as high, or wider if `frame_width`, in
    /// pixels, has room for more columns.
    fn new(pieces: &'a [usize], frame_width: f64) -> Self {
        let columns = (2 * pieces.len()).isqrt().max((frame_width / LOOSE_CELL) as usize).max(1);
        Self { pieces, size: Size::new(columns, pieces.len().div_ceil(columns)) }
    }

    fn width(&self) -> f64 {
        self.size.width() as f64 * LOOSE_CELL
    }

    fn height(&self) -> f64 {
        self.size.height() as f64 * LOOSE_CELL
    }

    fn draw(&self, puzzle: &Puzzle, top: f64, svg: &mut Svg) {
        for (&piece, cell) in self.pieces.iter().zip(self.size.cells()) {
            let (x, y) = (cell.x() as f64 * LOOSE_CELL, cell.y() as f64 * LOOSE_CELL);
            Tile::loose(puzzle, piece, (OVERHANG + x, OVERHANG + top + y)).draw(svg);
        }
    }
}

/// Draws `layout` with the `loose` pieces below it, or only an overview if it is very large.
fn draw(layout: &Layout, loose: &[usize]) -> String {
    if layout.size().area() > MAX_DETAILED {
        return draw_overview(layout);
    }
    let extent = |cells: usize| cells as f64 * CELL + 2.0 * OVERHANG;
    let (width, height) = (extent(layout.size().width()), extent(layout.size().height()));
    let grid = LooseGrid::new(loose, width);
    let mut svg = Svg::new(width.max(grid.width()), height + grid.height(), BACKGROUND);
    grid.draw(layout.puzzle(), height, &mut svg);
    let in_cells = format!("translate({OVERHANG} {OVERHANG}) scale({CELL})");
    let empty = layout.empty_cells();
    let empty_squares: String =
        empty.map(|cell| format!("M{}.06 {}.06h.88v.88h-.88z", cell.x(), cell.y())).collect();
    svg.add(format_args!(r#"<path transform="{in_cells}" fill="{EMPTY}" d="{empty_squares}"/>"#));
    for placement in layout.placements() {
        Tile::laid(layout.puzzle(), placement).draw(&mut svg);
    }
    let bars = mismatches(layout);
    for (colour, width) in [("white", 0.14), (MISMATCH, 0.09)] {
        svg.add(format_args!(
            r#"<path transform="{in_cells}" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" d="{bars}"/>"#
        ));
    }
    svg.finish()
}

fn draw_overview(layout: &Layout) -> String {
    let (width, height) = (layout.size().width() as f64, layout.size().height() as f64);
    let scale = OVERVIEW_SIDE / width.max(height);
    let mut svg = Svg::new((width * scale).ceil(), (height * scale).ceil(), EMPTY);
    let filled = runs(layout.size(), |cell| layout.get(cell).is_some());
    let holes = runs(layout.size(), |cell| !layout.puzzle().frame().contains(cell));
    for (fill, path) in [(LAID, filled), (BACKGROUND, holes)] {
        svg.add(format_args!(r#"<path transform="scale({scale})" fill="{fill}" d="{path}"/>"#));
    }
    svg.add(format_args!(
        r#"<path transform="scale({scale})" stroke="{MISMATCH}" stroke-width="{}" d="{}"/>"#,
        2.0 / scale,
        mismatches(layout)
    ));
    svg.finish()
}

/// SVG path data, in units of cells, with one rectangle for each horizontal run of cells for which
/// `has` returns `true`.
fn runs(size: Size, has: impl Fn(Cell) -> bool) -> String {
    let mut path = String::new();
    for y in 0..size.height() {
        let mut x = 0;
        while x < size.width() {
            let length = (x..size.width()).take_while(|&x| has(Cell::new(x, y))).count();
            if length > 0 {
                path += &format!("M{x} {y}h{length}v1h-{length}z");
            }
            x += length + 1;
        }
    }
    path
}

/// SVG path data, in units of cells, with a line between each two adjacent pieces whose edges do
/// not match.
fn mismatches(layout: &Layout) -> String {
    let line = |join: Join| {
        let [first, second] = join.placements().map(|placement| placement.cell());
        let (x, y) = second.into();
        if first.y() == y { format!("M{x} {y}.15v.7") } else { format!("M{x}.15 {y}h.7") }
    };
    layout.joins().filter(|join| !join.fits()).map(line).collect()
}
