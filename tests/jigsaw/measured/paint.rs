//! Paints sheets of loose pieces, as a scanner or a camera would see them.

use std::f64::consts::TAU;

use gridplay::Size;
use gridplay::jigsaw::Image;

use super::cut::{self, Dice, PITCH, Point};

pub type Colour = [u8; 3];

/// Pieces lie this many sides apart.
const SPACING: f64 = 2.0;
/// Lines to a row of pixels, for smooth edges.
const LINES: usize = 4;

/// A printed puzzle.
pub struct Jigsaw {
    size: Size,
    /// Pixels between two corners.
    side: f64,
    /// In reading order and in sides, where they lie in the picture.
    contours: Vec<Vec<Point>>,
    /// The colour at a point of the picture, which is 1 wide and 1 high.
    print: fn(Point) -> Colour,
}

impl Jigsaw {
    pub fn new(size: (usize, usize), side: f64, print: fn(Point) -> Colour) -> Self {
        let pieces = cut::in_place(size.into(), &mut Dice::new(1)).into_iter();
        let in_sides = |point: &Point| point.map(|at| at / PITCH);
        let contours = pieces.map(|sides| sides.concat().iter().map(in_sides).collect());
        Self { size: size.into(), side, contours: contours.collect(), print }
    }

    /// The pieces' numbers, shuffled.
    pub fn shuffled(&self) -> Vec<usize> {
        let (mut order, mut dice): (Vec<_>, _) = ((0..self.size.area()).collect(), Dice::new(2));
        (1..order.len()).rev().for_each(|last| order.swap(last, dice.below(last + 1)));
        order
    }

    /// The middle of place number `place`, on a sheet with so many `columns`.
    pub fn place(&self, place: usize, columns: usize) -> Point {
        [place % columns, place / columns].map(|at| (at as f64 + 0.55) * SPACING * self.side)
    }

    /// A sheet with `places`, of which the first hold `pieces` at any angle.
    pub fn sheet(&self, pieces: &[usize], places: (usize, usize), ground: Colour) -> Painting {
        let pixels = |places: usize| ((places as f64 + 0.1) * SPACING * self.side) as usize;
        let mut sheet = Painting::new((pixels(places.0), pixels(places.1)), ground);
        for (place, &piece) in pieces.iter().enumerate() {
            let angle = sheet.dice.within(TAU);
            self.lay(piece, self.place(place, places.0), angle, &mut sheet);
        }
        sheet
    }

    /// The contour of `piece`, turned clockwise by `angle` about its middle, which lies `at`.
    pub fn contour(&self, piece: usize, at: Point, angle: f64) -> Vec<Point> {
        let moved = |&point| similar(point, self.middle(piece), angle, self.side, at);
        self.contours[piece].iter().map(moved).collect()
    }

    /// Paints `piece`, with a soft shadow to its lower right.
    pub fn lay(&self, piece: usize, at: Point, angle: f64, sheet: &mut Painting) {
        for step in 1..=6 {
            let shifted = at.map(|at| at + self.side * f64::from(step) / 150.0);
            sheet.fill(&self.contour(piece, shifted, angle), 0.04, |_| [0; 3]);
        }
        sheet.fill(&self.contour(piece, at, angle), 1.0, |pixel| {
            let [x, y] = similar(pixel, at, -angle, self.side.recip(), self.middle(piece));
            (self.print)([x / self.size.width() as f64, y / self.size.height() as f64])
        });
    }

    /// The print as its box shows it: smaller, paler, and cropped a little carelessly.
    pub fn box_picture(&self) -> Image {
        let size = (60 * self.size.width(), 60 * self.size.height());
        let far = [size.0 as f64, size.1 as f64];
        let mut picture = Painting::new(size, [0; 3]);
        picture.fill(&rectangle([0.0; 2], far), 1.0, |[x, y]| {
            (self.print)([0.01 + 0.99 * x / far[0], 0.99 * y / far[1]]).map(|c| 30 + c / 5 * 4)
        });
        picture.photograph(2.0, 0.1)
    }

    /// Rounds off every corner of every piece, from `reach` sides before it to as far after it.
    pub fn rounded(mut self, reach: f64) -> Self {
        let gap = |a: Point, b: Point| (a[0] - b[0]).hypot(a[1] - b[1]);
        for contour in &mut self.contours {
            // A corner ends one side and starts the next.
            let mut rounded = Vec::new();
            let sides: Vec<_> = contour.chunk_by(|a, b| gap(*a, *b) > 1e-9).collect();
            for (side, next) in sides.iter().zip(sides.iter().cycle().skip(1)) {
                let [start, corner] = [side[0], next[0]];
                let is_kept = |&at: &Point| gap(at, start).min(gap(at, corner)) > reach;
                rounded.extend(side.iter().copied().filter(is_kept));
                let towards =
                    |at: &Point| similar(*at, corner, 0.0, reach / gap(*at, corner), corner);
                let from = side.iter().rfind(|at| gap(**at, corner) > reach).map(towards).unwrap();
                let to = next.iter().find(|at| gap(**at, corner) > reach).map(towards).unwrap();
                let curve = |t: f64, c: usize| {
                    (1.0 - t).powi(2) * from[c] + 2.0 * t * (1.0 - t) * corner[c] + t * t * to[c]
                };
                rounded.extend((0..=8).map(|step| [0, 1].map(|c| curve(f64::from(step) / 8.0, c))));
            }
            *contour = rounded;
        }
        self
    }

    pub fn are_neighbours(&self, a: usize, b: usize) -> bool {
        let [[ax, ay], [bx, by]] = [a, b].map(|piece| self.middle(piece));
        (ax - bx).abs() + (ay - by).abs() == 1.0
    }

    fn middle(&self, piece: usize) -> Point {
        [piece % self.size.width(), piece / self.size.width()].map(|at| at as f64 + 0.5)
    }
}

/// Turns and scales `point` about `from`, which it moves to `to`.
fn similar(point: Point, from: Point, angle: f64, scale: f64, to: Point) -> Point {
    let ((sin, cos), x, y) = (angle.sin_cos(), point[0] - from[0], point[1] - from[1]);
    [to[0] + scale * (x * cos - y * sin), to[1] + scale * (x * sin + y * cos)]
}

pub fn cardboard(_: Point) -> Colour {
    [170, 150, 120]
}

/// The sun over three hills, of which the nearest is dark.
pub fn sunset([x, y]: Point) -> Colour {
    let hill = |height: f64, waves: f64| y > height + 0.06 * (waves * (x + height)).sin();
    let colour = if hill(0.84, 5.0) {
        [20.0, 55.0 + 30.0 * x, 40.0]
    } else if hill(0.68, 8.0) {
        [50.0 + 50.0 * x, 130.0, 70.0]
    } else if hill(0.55, 13.0) {
        [110.0, 80.0 + 40.0 * x, 150.0]
    } else if (x - 0.62).hypot(0.75 * (y - 0.36)) < 0.13 {
        [255.0, 220.0, 70.0]
    } else {
        [70.0 + 330.0 * y, 120.0 + 40.0 * x, 220.0 - 260.0 * y]
    };
    colour.map(|channel| channel as u8)
}

/// The sunset behind a swarm of balloons, so that each piece has something to be known by.
pub fn balloons([x, y]: Point) -> Colour {
    let at = [x * 15.0, y * 10.0];
    let mut dice = Dice::new(1000 + 97 * at[0] as u64 + 7919 * at[1] as u64);
    let radius = 0.27 + dice.within(0.1);
    let [dx, dy] = at.map(|at| at.fract() - 0.5 - dice.within(0.5 - radius));
    let colours = [[230, 40, 50], [250, 240, 225], [250, 190, 30], [120, 30, 130]];
    if dx.hypot(dy) < radius { colours[dice.below(4)] } else { sunset([x, y]) }
}

pub fn disc([x, y]: Point, radius: f64) -> Vec<Point> {
    let point = |step| (f64::from(step) * TAU / 32.0).sin_cos();
    (0..32).map(point).map(|(sin, cos)| [x + radius * cos, y + radius * sin]).collect()
}

pub fn rectangle([left, top]: Point, [right, bottom]: Point) -> Vec<Point> {
    vec![[left, top], [right, top], [right, bottom], [left, bottom]]
}

pub struct Painting {
    pub size: Size,
    pixels: Vec<[f32; 3]>,
    pub dice: Dice,
}

impl Painting {
    pub fn new(size: (usize, usize), ground: Colour) -> Self {
        let pixels = vec![ground.map(f32::from); size.0 * size.1];
        Self { size: size.into(), pixels, dice: Dice::new(3) }
    }

    pub fn fill(&mut self, polygon: &[Point], opacity: f32, colour: impl Fn(Point) -> Colour) {
        let width = self.size.width();
        let rows = polygon.iter().map(|point| point[1] as usize);
        let rows = rows.clone().min().unwrap()..self.size.height().min(rows.max().unwrap() + 1);
        for y in rows {
            let mut cover = vec![0.0; width];
            let heights = (0..LINES).map(|line| y as f64 + (line as f64 + 0.5) / LINES as f64);
            for [from, to] in heights.flat_map(|height| spans(polygon, height)) {
                for (x, cover) in
                    cover.iter_mut().enumerate().take(to as usize + 1).skip(from as usize)
                {
                    *cover += (to.min(x as f64 + 1.0) - from.max(x as f64)).max(0.0) as f32;
                }
            }
            for (x, cover) in cover.into_iter().enumerate().filter(|&(_, cover)| cover > 0.0) {
                let new = colour([x as f64 + 0.5, y as f64 + 0.5]);
                for (old, new) in self.pixels[y * width + x].iter_mut().zip(new) {
                    *old += (f32::from(new) - *old) * opacity * cover / LINES as f32;
                }
            }
        }
    }

    /// As a camera sees it that is tilted by `degrees` towards the `bearing`, in radians, and is `zoom`
    /// times as near. With the painting comes the map from its old points to its new ones.
    pub fn tilted(
        &self,
        degrees: f64,
        bearing: f64,
        zoom: f64,
    ) -> (Self, impl Fn(Point) -> Point + use<>) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let middle = [self.size.width(), self.size.height()].map(|at| at as f64 / 2.0);
        let distance = 1.7 * middle[0].hypot(middle[1]);
        let size = Size::new((2.3 * zoom * middle[0]) as usize, (2.3 * zoom * middle[1]) as usize);
        let centre = [size.width(), size.height()].map(|at| at as f64 / 2.0);
        let shown = |cell: gridplay::Cell| {
            let pixel = [cell.x(), cell.y()].map(|at| at as f64 + 0.5);
            let [u, v] = similar(pixel, centre, -bearing, zoom.recip(), [0.0; 2]);
            let depth = cos - u * sin / distance;
            self.at(similar([u / depth, v * cos / depth], [0.0; 2], bearing, 1.0, middle))
        };
        let seen = move |point| {
            let [x, y] = similar(point, middle, -bearing, 1.0, [0.0; 2]);
            similar([x * cos, y], [0.0; 2], bearing, zoom / (1.0 + x * sin / distance), centre)
        };
        (Self { size, pixels: size.cells().map(shown).collect(), dice: Dice::new(3) }, seen)
    }

    /// Bilinear interpolation. Beyond the painting, its edge goes on.
    fn at(&self, [x, y]: Point) -> [f32; 3] {
        let width = self.size.width();
        let x = (x - 0.5).clamp(0.0, width as f64 - 1.001);
        let y = (y - 0.5).clamp(0.0, self.size.height() as f64 - 1.001);
        let mix = |a: f32, b: f32, at: f64| a + (b - a) * at.fract() as f32;
        let row = |y: usize, c: usize| {
            let pair = &self.pixels[y * width + x as usize..];
            mix(pair[0][c], pair[1][c], x)
        };
        [0, 1, 2].map(|c| mix(row(y as usize, c), row(y as usize + 1, c), y))
    }

    /// The image with `noise`, in light that falls by `fading` towards the far corner.
    pub fn photograph(mut self, noise: f64, fading: f64) -> Image {
        let mut bytes = Vec::new();
        for (cell, pixel) in self.size.cells().zip(self.pixels) {
            let x = cell.x() as f64 / self.size.width() as f64;
            let y = cell.y() as f64 / self.size.height() as f64;
            let (light, grain) = (1.0 - fading * (x * x + y * y) / 2.0, self.dice.within(noise));
            bytes.extend(pixel.map(|channel| (f64::from(channel) * light + grain + 0.5) as u8));
        }
        Image::from_rgb(self.size, bytes).unwrap()
    }
}

/// Where the line at height `y` enters and leaves `polygon`.
fn spans(polygon: &[Point], y: f64) -> Vec<[f64; 2]> {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let mut crossings: Vec<_> = edges
        .filter(|(a, b)| (a[1] < y) != (b[1] < y))
        .map(|(a, b)| a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]))
        .collect();
    crossings.sort_by(f64::total_cmp);
    crossings.as_chunks().0.to_vec()
}

#[cfg(feature = "image")]
pub fn jpeg(image: &Image) -> Vec<u8> {
    let (mut file, size) = (Vec::new(), image.size());
    let (bytes, rgb) = (image.pixels().as_flattened(), image::ExtendedColorType::Rgb8);
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 85);
    encoder.encode(bytes, size.width() as u32, size.height() as u32, rgb).unwrap();
    file
}
