//! Paints shapes, lines and numbers into pixels.

use crate::jigsaw::measured::Image;
use crate::jigsaw::measured::plane::{Point, length};
use crate::jigsaw::vision::Contour;
use crate::{Cell, Size};

/// A stroke font for the digits and the colon. Each pair of digits is a point `xy` on a grid 4 wide
/// and 6 high, and a space starts a new stroke.
const GLYPHS: [&str; 11] = [
    "103041453616050110",
    "112026",
    "01103041420646",
    "01103041423323 334445361605",
    "36300444",
    "400002324345361605",
    "30100105163645443303",
    "004016",
    "13020110304142331304051636454433",
    "16364541301001021343",
    "2222 2525",
];
const GLYPH_MIDDLE: Point = Point::new(2.0, 3.0);
const GLYPH_PITCH: f64 = 5.6;

pub(super) struct Canvas {
    size: Size,
    pixels: Vec<[u8; 3]>,
}

/// A round pen.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: [u8; 3],
    pub(super) width: f64,
}

impl Canvas {
    pub(super) fn new(size: Size, colour: [u8; 3]) -> Self {
        Self { size, pixels: vec![colour; size.area()] }
    }

    pub(super) fn finish(self) -> Image {
        Image::from_pixels(self.size, self.pixels)
    }

    /// Gives each pixel within `shape` the colour for its centre.
    pub(super) fn fill(&mut self, shape: &Contour, colour_at: impl Fn(Point) -> [u8; 3]) {
        for (y, columns) in shape.spans(self.size) {
            for cell in columns.map(|x| Cell::new(x, y)) {
                self.pixels[self.size.index_of(cell)] = colour_at(middle(cell));
            }
        }
    }

    /// Draws a line through `points`, anti-aliased by each pixel's distance from it.
    pub(super) fn stroke(&mut self, points: &[Point], pen: Pen) {
        let reach = pen.width / 2.0 + 0.5;
        for pair in points.windows(2) {
            let from = pair[0];
            let way = pair[1] - from;
            let near = |a: f64, b: f64, count: usize| {
                (a.min(b) - reach) as usize..count.min((a.max(b) + reach + 1.0) as usize)
            };
            let columns = near(from.re, pair[1].re, self.size.width());
            let rows = near(from.im, pair[1].im, self.size.height());
            for cell in rows.flat_map(|y| columns.clone().map(move |x| Cell::new(x, y))) {
                let offset = middle(cell) - from;
                let along = (offset * way.conj()).re / way.norm_sqr().max(f64::MIN_POSITIVE);
                let cover = (reach - length(offset - way * along.clamp(0.0, 1.0))).clamp(0.0, 1.0);
                for (old, new) in self.pixels[self.size.index_of(cell)].iter_mut().zip(pen.colour) {
                    *old = (f64::from(*old) * (1.0 - cover) + f64::from(new) * cover + 0.5) as u8;
                }
            }
        }
    }

    /// Writes `text`, which may hold only digits and colons, centred on `centre` and `height`
    /// pixels high, in white on a background of `colour`.
    pub(super) fn label(&mut self, centre: Point, height: f64, colour: [u8; 3], text: &str) {
        let unit = height / 6.0;
        let half = GLYPH_PITCH * unit * (text.len() - 1) as f64 / 2.0;
        self.stroke(&[centre - half, centre + half], Pen { colour, width: 1.7 * height });
        for (place, glyph) in text.bytes().enumerate() {
            let origin = centre - half + (GLYPH_PITCH * place as f64 - GLYPH_MIDDLE) * unit;
            let point = |&[x, y]: &[u8; 2]| Point::new((x - b'0').into(), (y - b'0').into());
            for stroke in GLYPHS[usize::from(glyph - b'0')].split(' ') {
                let points = stroke.as_bytes().as_chunks().0.iter().map(point);
                let points: Vec<_> = points.map(|point| origin + point * unit).collect();
                self.stroke(&points, Pen { colour: [255; 3], width: 0.8 * unit });
            }
        }
    }
}

fn middle(cell: Cell) -> Point {
    Point::new(cell.x() as f64 + 0.5, cell.y() as f64 + 0.5)
}
