//! Draws an assembly from the pieces' own pixels, with a small copy of each sheet as its key.

use std::borrow::Borrow;

use super::canvas::{Canvas, Pen};
use crate::Size;
use crate::jigsaw::io::measured::Arrangement;
use crate::jigsaw::measured::plane::{Motion, Point};
use crate::jigsaw::measured::{Assembly, Image, Outline};
use crate::jigsaw::model::Placement;
use crate::jigsaw::vision::{Camera, Contour, Sheet, Sheets, SheetsError, centre, corners, patch};

/// Pixels to a piece's span, unless the picture would have more than so many in all.
const SPAN: f64 = 140.0;
const MAX_PIXELS: f64 = 64e6;
/// The size of a key's pieces, beside those of the picture.
const KEY_SCALE: f64 = 0.45;
/// These lengths are in spans of the picture.
const MARGIN: f64 = 0.45;
const TEXT_HEIGHT: f64 = 0.09;
const ARROW_REACH: f64 = 0.3;

const PAPER: [u8; 3] = [221, 226, 232];
const INK: [u8; 3] = [28, 32, 40];
const WHITE: [u8; 3] = [255; 3];
const DOUBT: [u8; 3] = [235, 20, 20];

impl Sheets {
    /// Draws `assembly`, which was made from these sheets, with the pixels of their `images`. It
    /// takes those one at a time, so an iterator that decodes them keeps one in memory.
    ///
    /// Each piece shows its sheet, from 1, and its number, as `2:35`. Its arrow pointed up when it
    /// was scanned. Doubtful joins are red. Other blocks and left-over pieces lie below the main
    /// one, and then come the sheets, with each piece's number and a red ring round each stray.
    ///
    /// # Errors
    ///
    /// If an image is missing, or has another size than its sheet.
    pub fn to_image(
        &self,
        assembly: &Assembly,
        images: impl IntoIterator<Item = impl Borrow<Image>>,
    ) -> Result<Image, SheetsError> {
        self.draw(assembly, None, images)
    }

    /// As [`to_image`](Self::to_image), for an assembly that was laid on the `picture` of the box. A
    /// pale copy of that lies under the frame, and so shows where each loose piece goes.
    ///
    /// # Errors
    ///
    /// As for [`to_image`](Self::to_image).
    pub fn to_image_on_box(
        &self,
        assembly: &Assembly,
        picture: &Image,
        images: impl IntoIterator<Item = impl Borrow<Image>>,
    ) -> Result<Image, SheetsError> {
        self.draw(assembly, Some(picture).filter(|_| !assembly.is_full()), images)
    }

    fn draw(
        &self,
        assembly: &Assembly,
        backdrop: Option<&Image>,
        images: impl IntoIterator<Item = impl Borrow<Image>>,
    ) -> Result<Image, SheetsError> {
        let arrangement = Arrangement::new(self.scan(), assembly);
        let pieces = self.scan().outlines();
        let (keys, far_corner) = place_keys(self, arrangement.far_corner());
        let mut page = Page::new(self.span(), far_corner);
        let motion = |piece: usize| match assembly.find(piece).filter(|_| backdrop.is_some()) {
            Some(laid) => into_cell(&pieces[piece], laid, assembly.size(), arrangement.frame),
            None => arrangement.motion(piece),
        };
        if let Some(picture) = backdrop {
            page.backdrop(picture, arrangement.frame);
        }
        let mut images = images.into_iter();
        let mut first_piece = 0;
        for (number, (sheet, key)) in self.sheets().iter().zip(keys).enumerate() {
            let image = images.next().filter(|image| image.borrow().size() == sheet.size());
            let image = image.ok_or(SheetsError::WrongImage { sheet: number })?;
            for (piece, sides) in
                (first_piece..).zip(&pieces[first_piece..][..sheet.outlines().len()])
            {
                let camera = self.cameras()[number];
                page.piece(sides, motion(piece), image.borrow(), camera);
            }
            page.key(key, sheet, image.borrow());
            page.key_labels(key, sheet, number, first_piece);
            first_piece += sheet.outlines().len();
        }

        // Lines and labels go last, so that no tab covers one.
        let doubts = assembly.blocks().flat_map(Assembly::joins).filter(|seam| seam.is_doubtful());
        for at in doubts.flat_map(|seam| seam.sides()).filter(|at| at.piece() < pieces.len()) {
            page.doubt(&pieces[at.piece()][at.side() as usize], motion(at.piece()));
        }
        for (piece, (sides, source)) in pieces.iter().zip(self.sources()).enumerate() {
            let motion = motion(piece);
            let centre = centre(sides);
            let up = motion.apply(centre - Point::I) - motion.apply(centre);
            page.tag(motion.apply(centre), up, &format!("{}:{piece}", source.sheet + 1));
        }
        Ok(page.canvas.finish())
    }
}

/// What takes a piece to its cell of an even grid of `size`, which reaches from zero to `frame`.
fn into_cell(sides: &[Outline; 4], laid: Placement, size: Size, frame: Point) -> Motion {
    let mut cell = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(right, down)| {
        let x = (laid.cell().x() + right) as f64 / size.width() as f64;
        let y = (laid.cell().y() + down) as f64 / size.height() as f64;
        Point::new(x * frame.re, y * frame.im)
    });
    cell.rotate_left(laid.turns().into());
    Motion::aligning(&corners(sides), &cell)
}

fn rectangle(corner: Point, size: Point) -> Contour {
    Contour::new(vec![corner, corner + size.re, corner + size, corner + size - size.re])
}

fn key_size(sheet: &Sheet) -> Point {
    Point::new(sheet.size().width() as f64, sheet.size().height() as f64) * KEY_SCALE
}

/// The top left of each sheet's key, in rows below the `picture`, and the far corner of it all.
fn place_keys(sheets: &Sheets, picture: Point) -> (Vec<Point>, Point) {
    let gap = MARGIN * sheets.span();
    let (mut next, mut far_corner) = (Point::new(0.0, picture.im + 2.0 * gap), picture);
    let place = |size: Point| {
        if next.re > 0.0 && next.re + size.re > far_corner.re {
            next = Point::new(0.0, far_corner.im + gap);
        }
        let (corner, end) = (next, next + size);
        far_corner = Point::new(far_corner.re.max(end.re), far_corner.im.max(end.im));
        next.re = end.re + gap;
        corner
    };
    (sheets.sheets().iter().map(key_size).map(place).collect(), far_corner)
}

/// A canvas that is addressed in the unit of the sheets' pixels.
struct Page {
    canvas: Canvas,
    zoom: f64,
    /// In the canvas's pixels.
    span: f64,
}

impl Page {
    fn new(span: f64, far_corner: Point) -> Self {
        let whole = far_corner + Point::new(2.0, 2.0) * MARGIN * span;
        let zoom = (SPAN / span).min((MAX_PIXELS / (whole.re * whole.im)).sqrt());
        let size = Size::new((whole.re * zoom) as usize + 1, (whole.im * zoom) as usize + 1);
        Self { canvas: Canvas::new(size, PAPER), zoom, span: span * zoom }
    }

    fn origin(&self) -> Point {
        Point::new(MARGIN, MARGIN) * self.span
    }

    fn pixel(&self, point: Point) -> Point {
        self.origin() + point * self.zoom
    }

    fn line(&self, side: &Outline, motion: Motion) -> impl Iterator<Item = Point> {
        side.points().iter().map(move |&[x, y]| self.pixel(motion.apply(Point::new(x, y))))
    }

    fn piece(&mut self, sides: &[Outline; 4], motion: Motion, image: &Image, camera: Camera) {
        let contour = Contour::new(sides.iter().flat_map(|side| self.line(side, motion)).collect());
        let (back, origin, pixel) = (motion.inverse(), self.origin(), self.zoom.recip());
        let project = camera.projection();
        let source = |at: Point| project(back.apply((at - origin) * pixel));
        self.canvas.fill(&contour, |at| patch(image, source(at), pixel / 3.0));
        self.canvas.stroke(contour.points(), Pen { colour: INK, width: 0.8 });
    }

    /// Stretches `picture` from zero to `frame`, half faded into white.
    fn backdrop(&mut self, picture: &Image, frame: Point) {
        let (corner, size) = (self.origin(), frame * self.zoom);
        let across = picture.size().width() as f64 / size.re;
        let down = picture.size().height() as f64 / size.im;
        self.canvas.fill(&rectangle(corner, size), |at| {
            let source = Point::new((at - corner).re * across, (at - corner).im * down);
            patch(picture, source, across / 3.0).map(|level| 128 + level / 2)
        });
    }

    fn doubt(&mut self, side: &Outline, motion: Motion) {
        let points: Vec<_> = self.line(side, motion).collect();
        self.canvas.stroke(&points, Pen { colour: DOUBT, width: self.span / 35.0 });
    }

    /// A piece's label, and an arrow from it along the unit vector `up`.
    fn tag(&mut self, centre: Point, up: Point, text: &str) {
        let (centre, arrow) = (self.pixel(centre), up * ARROW_REACH * self.span);
        let barb = |side: f64| centre + arrow * Point::new(0.8, 0.16 * side);
        let strokes = [centre, centre + arrow, barb(1.0), centre + arrow, barb(-1.0)];
        self.canvas.stroke(&strokes, Pen { colour: WHITE, width: self.span / 32.0 });
        self.canvas.stroke(&strokes, Pen { colour: INK, width: self.span / 64.0 });
        self.canvas.label(centre, TEXT_HEIGHT * self.span, INK, text);
    }

    fn key(&mut self, corner: Point, sheet: &Sheet, image: &Image) {
        let (corner, size) = (self.pixel(corner), key_size(sheet) * self.zoom);
        let pixel = (self.zoom * KEY_SCALE).recip();
        self.canvas
            .fill(&rectangle(corner, size), |at| patch(image, (at - corner) * pixel, pixel / 3.0));
    }

    fn key_labels(&mut self, corner: Point, sheet: &Sheet, number: usize, first_piece: usize) {
        let (corner, zoom) = (self.pixel(corner), self.zoom * KEY_SCALE);
        let height = TEXT_HEIGHT * self.span;
        self.canvas.label(
            corner - Point::I * height,
            1.6 * height,
            INK,
            &format!("{}:", number + 1),
        );
        for (piece, sides) in (first_piece..).zip(sheet.outlines()) {
            self.canvas.label(corner + centre(sides) * zoom, height, INK, &piece.to_string());
        }
        for stray in sheet.strays() {
            let centre = corner + Point::new(stray.centre[0] as f64, stray.centre[1] as f64) * zoom;
            let radius = KEY_SCALE * self.span;
            let ring =
                (0..64).map(|step| centre + Point::from_polar(radius, f64::from(step) / 10.0));
            self.canvas
                .stroke(&ring.collect::<Vec<_>>(), Pen { colour: DOUBT, width: height / 4.0 });
        }
    }
}
