//! Draws layouts.

use super::layout::Layout;
use crate::svg::Svg;

const CELL: f64 = 48.0;

impl Layout {
    /// The layout as an SVG picture.
    pub fn to_svg(&self) -> String {
        let size = self.size();
        let mut svg = Svg::new(size.width() as f64 * CELL, size.height() as f64 * CELL, "white");
        for placement in self.placements() {
            let (x, y) = placement.cell().into();
            let centre = ((x as f64 + 0.5) * CELL, (y as f64 + 0.5) * CELL);
            svg.label(centre, 12.0, "black", &placement.piece().to_string());
        }
        svg.finish()
    }
}
