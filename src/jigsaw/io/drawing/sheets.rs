//! Draws an assembly from the pieces' own pixels. Below it goes a key for each source image
//! (sheet): a small copy with the pieces numbered.

use std::borrow::Borrow;

use super::canvas::{Canvas, Pen};
use crate::Size;
use crate::jigsaw::io::measured::Arrangement;
use crate::jigsaw::measured::plane::{Motion, Point};
use crate::jigsaw::measured::{Assembly, Image, Outline};
use crate::jigsaw::model::Placement;
use crate::jigsaw::vision::{Camera, Contour, Sheet, Sheets, SheetsError, centre, corners, patch};

/// The width at which a piece is drawn, in pixels, unless the drawing would exceed `MAX_PIXELS`.
const SPAN: f64 = 140.0;
/// A drawing that would have more pixels than this is scaled down.
const MAX_PIXELS: f64 = 64e6;
/// The scale of the small copies of the source images, relative to the assembled picture.
const KEY_SCALE: f64 = 0.45;
/// The margin around the drawing and between its parts, in piece widths.
const MARGIN: f64 = 0.45;
/// The height of a label's digits, in piece widths.
const TEXT_HEIGHT: f64 = 0.09;
/// The length of the arrow that shows which way was up in a piece's image, in piece widths.
const ARROW_REACH: f64 = 0.3;

const PAPER: [u8; 3] = [221, 226, 232];
const INK: [u8; 3] = [28, 32, 40];
const WHITE: [u8; 3] = [255; 3];
const DOUBT: [u8; 3] = [235, 20, 20];

impl Sheets {
    /// Draws `assembly`, which was made from these sheets, with the pixels of their `images`. The
    /// images are taken one at a time, so an iterator that decodes them keeps only one in memory.
    ///
    /// Each piece is labelled with its sheet, counted from 1, and its number, as `2:35`. Its arrow
    /// shows which way was up in the image. Doubtful joins are red. Smaller groups of joined pieces
    /// and left-over pieces lie below the main group. Then come the sheets, with each piece's
    /// number and a red ring around each object that is not a piece.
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

    /// As [`to_image`](Self::to_image), for an assembly made by matching the pieces to the
    /// `picture` on the puzzle's box. If the assembly has gaps, a pale copy of the picture lies
    /// under it to show where each piece goes.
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
        let (keys, far_corner) = place_keys(self, arrangement.far_corner);
        let mut page = Page::new(self.span(), far_corner);
        let motion = |piece: usize| match assembly.find(piece).filter(|_| backdrop.is_some()) {
            Some(laid) => into_cell(&pieces[piece], laid, assembly.size(), arrangement.frame),
            None => arrangement.poses[piece].motion(),
        };
        if let Some(picture) = backdrop {
            page.backdrop(picture, arrangement.frame);
        }
        let mut images = images.into_iter();
        let mut first_piece = 0;
        for (number, (sheet, key)) in self.sheets().iter().zip(keys).enumerate() {
            let image = images.next().filter(|image| image.borrow().size() == sheet.size());
            let image = image.ok_or(SheetsError::WrongImage { sheet: number })?;
            let camera = self.cameras()[number];
            let on_sheet = &pieces[first_piece..][..sheet.outlines().len()];
            for (piece, sides) in (first_piece..).zip(on_sheet) {
                page.piece(sides, motion(piece), image.borrow(), camera);
            }
            page.key(key, sheet, image.borrow(), number, first_piece);
            first_piece += sheet.outlines().len();
        }

        // Lines and labels go last, so that no tab covers one.
        let doubts = assembly.all_joins().filter(|seam| seam.is_doubtful());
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

/// The rigid motion that takes the piece with outlines `sides` to the cell and rotation given by
/// `laid`. The cells form a regular grid of `size`, from the origin to the point `frame`.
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

/// Lays out the thumbnails of the source images in rows below the assembled pieces, whose bottom
/// right corner is at `picture`. Returns each thumbnail's top left corner, and the bottom right
/// corner of the whole drawing.
fn place_keys(sheets: &Sheets, picture: Point) -> (Vec<Point>, Point) {
    let gap = MARGIN * sheets.span();
    let mut next = Point::new(0.0, picture.im + 2.0 * gap);
    let mut far_corner = picture;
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

/// A canvas that takes coordinates in pixels of the source images, and multiplies them by `zoom` to
/// get its own pixels.
struct Page {
    canvas: Canvas,
    zoom: f64,
    /// The width of a piece, in the canvas's pixels.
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
        side.trace().map(move |point| self.pixel(motion.apply(point)))
    }

    fn piece(&mut self, sides: &[Outline; 4], motion: Motion, image: &Image, camera: Camera) {
        let contour = Contour::new(sides.iter().flat_map(|side| self.line(side, motion)).collect());
        let back = motion.inverse();
        let origin = self.origin();
        let pixel = self.zoom.recip();
        let project = camera.projection();
        let source = |at: Point| project(back.apply((at - origin) * pixel));
        self.canvas.fill(&contour, |at| patch(image, source(at), pixel / 3.0));
        self.canvas.stroke(contour.points(), Pen { colour: INK, width: 0.8 });
    }

    /// Draws `picture` half faded to white, stretched from the origin to the point `frame`.
    fn backdrop(&mut self, picture: &Image, frame: Point) {
        let corner = self.origin();
        let size = frame * self.zoom;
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

    /// Draws a piece's label at `centre`, and an arrow from there along the unit vector `up`.
    fn tag(&mut self, centre: Point, up: Point, text: &str) {
        let centre = self.pixel(centre);
        let arrow = up * ARROW_REACH * self.span;
        let barb = |side: f64| centre + arrow * Point::new(0.8, 0.16 * side);
        let strokes = [centre, centre + arrow, barb(1.0), centre + arrow, barb(-1.0)];
        self.canvas.stroke(&strokes, Pen { colour: WHITE, width: self.span / 32.0 });
        self.canvas.stroke(&strokes, Pen { colour: INK, width: self.span / 64.0 });
        self.canvas.label(centre, TEXT_HEIGHT * self.span, INK, text);
    }

    /// Draws a thumbnail of source image `number` at `corner`, with its pieces numbered from
    /// `first` and a ring around each object that is not a piece.
    fn key(&mut self, corner: Point, sheet: &Sheet, image: &Image, number: usize, first: usize) {
        let corner = self.pixel(corner);
        let zoom = self.zoom * KEY_SCALE;
        let pixel = zoom.recip();
        let colour_at = |at: Point| patch(image, (at - corner) * pixel, pixel / 3.0);
        self.canvas.fill(&rectangle(corner, key_size(sheet) * self.zoom), colour_at);

        let height = TEXT_HEIGHT * self.span;
        let title = format!("{}:", number + 1);
        self.canvas.label(corner - Point::I * height, 1.6 * height, INK, &title);
        for (piece, sides) in (first..).zip(sheet.outlines()) {
            self.canvas.label(corner + centre(sides) * zoom, height, INK, &piece.to_string());
        }
        for stray in sheet.strays() {
            let centre = corner + Point::new(stray.centre[0] as f64, stray.centre[1] as f64) * zoom;
            let radius = KEY_SCALE * self.span;
            let point = |step: i32| centre + Point::from_polar(radius, f64::from(step) / 10.0);
            let ring: Vec<_> = (0..64).map(point).collect();
            self.canvas.stroke(&ring, Pen { colour: DOUBT, width: height / 4.0 });
        }
    }
}
