//! Draws layouts, boards and heaps of pieces.

mod path;
mod tile;

use self::tile::{CELL, OVERHANG, SHEET_CELL, Tile};
use crate::core::svg::Svg;
use crate::jigsaw::model::{Board, Join, Layout, Puzzle};
use crate::{Cell, Size};

const BACKGROUND: &str = "#f7f4ec";
const EMPTY: &str = "#dcd7ca";
const LAID: &str = "#7fb2d9";
const MISMATCH: &str = "#e01030";
/// A frame with more cells is drawn as a map, without tabs, colours or numbers.
const MAX_TILES: usize = 16_384;
/// The longer side of a map, in pixels.
const MAP_SIDE: f64 = 2048.0;

impl Layout {
    /// The layout as an SVG document: each piece with its number and its tabs or colours, and a red
    /// bar on each join that does not fit.
    ///
    /// Past 16,384 cells it shows only which cells are filled, and the joins that do not fit.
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
    /// The board as [`Layout::to_svg`] draws it, with the pieces that are not laid below it.
    pub fn to_svg(&self) -> String {
        draw(&self.layout, &self.unplaced().take(MAX_TILES).collect::<Vec<_>>())
    }
}

impl Puzzle {
    /// The pieces as an SVG document, apart and as they are listed: a sheet to print and cut out.
    /// It shows the first 16,384 at most.
    pub fn to_svg(&self) -> String {
        let shown: Vec<_> = (0..self.pieces().len().min(MAX_TILES)).collect();
        let sheet = Sheet::new(&shown, 0.0);
        let mut svg = Svg::new(sheet.width(), sheet.height(), BACKGROUND);
        sheet.draw(self, 0.0, &mut svg);
        svg.finish()
    }
}

/// Loose pieces in rows, clear of each other.
struct Sheet<'a> {
    pieces: &'a [usize],
    size: Size,
}

impl<'a> Sheet<'a> {
    /// About twice as wide as high, or wider if there is `room` in pixels.
    fn new(pieces: &'a [usize], room: f64) -> Self {
        let columns = (2 * pieces.len()).isqrt().max((room / SHEET_CELL) as usize).max(1);
        Self { pieces, size: Size::new(columns, pieces.len().div_ceil(columns)) }
    }

    fn width(&self) -> f64 {
        self.size.width() as f64 * SHEET_CELL
    }

    fn height(&self) -> f64 {
        self.size.height() as f64 * SHEET_CELL
    }

    fn draw(&self, puzzle: &Puzzle, top: f64, svg: &mut Svg) {
        for (&piece, cell) in self.pieces.iter().zip(self.size.cells()) {
            let (x, y) = (cell.x() as f64 * SHEET_CELL, cell.y() as f64 * SHEET_CELL);
            Tile::loose(puzzle, piece, (OVERHANG + x, OVERHANG + top + y)).draw(svg);
        }
    }
}

fn draw(layout: &Layout, loose: &[usize]) -> String {
    if layout.size().area() <= MAX_TILES { tiles(layout, loose) } else { map(layout) }
}

fn tiles(layout: &Layout, loose: &[usize]) -> String {
    let extent = |cells: usize| cells as f64 * CELL + 2.0 * OVERHANG;
    let (width, height) = (extent(layout.size().width()), extent(layout.size().height()));
    let sheet = Sheet::new(loose, width);
    let mut svg = Svg::new(width.max(sheet.width()), height + sheet.height(), BACKGROUND);
    sheet.draw(layout.puzzle(), height, &mut svg);
    let in_cells = format!("translate({OVERHANG} {OVERHANG}) scale({CELL})");
    let empty = layout.empty_cells();
    let hollows: String =
        empty.map(|cell| format!("M{}.06 {}.06h.88v.88h-.88z", cell.x(), cell.y())).collect();
    svg.add(format_args!(r#"<path transform="{in_cells}" fill="{EMPTY}" d="{hollows}"/>"#));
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

fn map(layout: &Layout) -> String {
    let (width, height) = (layout.size().width() as f64, layout.size().height() as f64);
    let scale = MAP_SIDE / width.max(height);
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

/// A path, in cells, with a rectangle for each run of a row that `has` its cells.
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

/// A path, in cells, with a line along each join that does not fit.
fn mismatches(layout: &Layout) -> String {
    let line = |join: Join| {
        let [first, second] = join.placements().map(|placement| placement.cell());
        let (x, y) = second.into();
        if first.y() == y { format!("M{x} {y}.15v.7") } else { format!("M{x}.15 {y}h.7") }
    };
    layout.joins().filter(|join| !join.fits()).map(line).collect()
}
