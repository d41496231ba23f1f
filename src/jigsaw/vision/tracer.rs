//! The entry points for tracing the pieces in an image, and the pipeline that they run.

use std::borrow::Cow;

use super::contrast::Contrast;
use super::corners::Cornered;
use super::ground::Samples;
use super::selection::{self, Candidate, Selection, THRESHOLDS};
use super::sheet::{Look, Sheet, corners};
use super::stack::{Sheets, SheetsError};
use super::thumbnail::Thumbnail;
use super::{contacts, edges, sampling, sides, strays};
use crate::core::meter::Meter;
use crate::jigsaw::measured::Image;
use crate::{Limits, Stop};

/// A larger image is shrunk to at most this many pixels, which also averages out its noise.
const WORKING_PIXELS: usize = 4_000_000;
/// If the pieces in the downscaled image are fewer than this many pixels wide, the image is traced
/// again at twice the resolution or more.
const AMPLE_SPAN: f64 = 50.0;
/// How many candidate background colours are tried. The commonest colour may be that of the pieces'
/// backs, or of the table round the paper.
const GROUNDS: usize = 3;
/// If the pieces traced against one background colour have a mean merit of at least this, no
/// further colour is tried. A piece's merit is its edge strength, from 0 to 1, minus penalties for
/// its shape.
const CONVINCING_MERIT: f64 = 0.55;

/// A piece counts as badly traced if its roughness exceeds this. Roughness is the amount by which
/// its contour turns more sharply than a die-cut side would, in radians, summed along its sides. A
/// well traced piece has up to about 4.
const MAX_ROUGHNESS: f64 = 8.0;

/// Finds the pieces on a scan or photograph, and traces them.
///
/// The pieces must lie on a plain background of any colour, face up or face down. Use a [`Tracer`]
/// to set limits or follow progress, and [`Sheets`](super::Sheets) to prepare the results for
/// assembly.
///
/// ```
/// # #[cfg(feature = "image")] {
/// use gridplay::jigsaw::{self, Image};
///
/// let sheet = jigsaw::trace(&Image::decode(&std::fs::read("docs/pictures/sheet-1.jpg")?)?)?;
/// assert_eq!(sheet.outlines().len(), 6);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If it would take more than 1 GiB of memory beside the image.
pub fn trace(image: &Image) -> Result<Sheet, Stop> {
    Tracer::new().trace(image)
}

/// Traces the outlines of the loose pieces in a photograph or scan, within limits.
///
/// For the node limit, each comparison of a pixel with the background counts as one node. A result
/// depends only on the image, and may change between releases.
///
/// ```
/// use gridplay::jigsaw::{Image, Tracer};
/// use gridplay::{Limits, Stop};
///
/// let blank = Image::from_grey((100, 100), &[255; 10_000])?;
/// assert!(Tracer::new().trace(&blank)?.outlines().is_empty());
/// let hasty = Tracer::new().limits(Limits::new().nodes(100));
/// assert_eq!(hasty.trace(&blank), Err(Stop::Nodes));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Tracer {
    limits: Limits,
}

/// How a [`Tracer`] is getting on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceProgress {
    /// The work done so far, in comparisons of a pixel with the background.
    pub nodes: u64,
    /// The estimated fraction of the work that is done, from 0 to 1. It restarts from 0 if the
    /// image must be traced again, because no clear pieces were found or some pieces touch.
    pub done: f64,
}

impl Tracer {
    /// A tracer that may use 1 GiB of memory besides the image. There is no default limit on nodes,
    /// since the image's size bounds the work.
    pub const fn new() -> Self {
        Self { limits: Limits::new() }
    }

    /// Bounds each call. What `limits` leaves unset keeps its default.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// The pieces in `image`, which may be none.
    ///
    /// # Errors
    ///
    /// If a limit is reached.
    pub fn trace(&self, image: &Image) -> Result<Sheet, Stop> {
        self.trace_with_progress(image, |_| {})
    }

    /// As [`trace`](Self::trace), calling `progress` on this thread after each of the contrast
    /// thresholds at which the image is traced.
    ///
    /// # Errors
    ///
    /// If a limit is reached.
    pub fn trace_with_progress(
        &self,
        image: &Image,
        mut progress: impl FnMut(&TraceProgress),
    ) -> Result<Sheet, Stop> {
        let mut meter = Meter::start(&self.limits);
        let mut at_zoom = |zoom| meter.scoped(|meter| trace_at(image, zoom, meter, &mut progress));
        let size = image.size();
        let zoom = (size.area() as f64 / WORKING_PIXELS as f64).sqrt().ceil() as usize;
        let zoom = zoom.min(size.width()).min(size.height());
        let sheet = at_zoom(zoom)?;
        let is_too_coarse = zoom > 1 && sheet.span() < AMPLE_SPAN * zoom as f64;
        if is_too_coarse { at_zoom(zoom / 2) } else { Ok(sheet) }
    }

    /// As [`Sheets::new`], within this tracer's limits.
    ///
    /// # Errors
    ///
    /// As for [`Sheets::new`], or if a limit is reached.
    pub fn combine(&self, sheets: impl IntoIterator<Item = Sheet>) -> Result<Sheets, SheetsError> {
        self.combine_with_progress(sheets, |_| {})
    }

    /// As [`combine`](Self::combine), calling `progress` on this thread after each round of
    /// estimating the cameras' tilts and distances.
    ///
    /// # Errors
    ///
    /// As for [`combine`](Self::combine).
    pub fn combine_with_progress(
        &self,
        sheets: impl IntoIterator<Item = Sheet>,
        mut progress: impl FnMut(&TraceProgress),
    ) -> Result<Sheets, SheetsError> {
        let mut report = |done| progress(&TraceProgress { nodes: 0, done });
        Sheets::within(sheets.into_iter().collect(), &mut Meter::start(&self.limits), &mut report)
    }
}

/// Traces a copy of `image` that is downscaled by `zoom`. The result is in the original's pixels.
fn trace_at(
    image: &Image,
    zoom: usize,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&TraceProgress),
) -> Result<Sheet, Stop> {
    // Eight bytes per pixel. The downscaled image takes 3. A contrast map and a piece mask take 2
    // together, and are held for both the current background colour and the best so far. The final
    // mask takes 1.
    meter.charge(8 * image.size().area() / (zoom * zoom))?;
    let small = match zoom {
        1 => Cow::Borrowed(image),
        _ => Cow::Owned(sampling::shrink(image, zoom, meter)?),
    };
    let samples = Samples::new(&small);
    let noise = samples.noise;
    let mut best: Option<(Contrast, Selection)> = None;
    for ground in samples.take(GROUNDS) {
        let map = Contrast::new(&small, &ground, meter)?;
        let found = meter.scoped(|meter| select(&map, noise, meter, progress))?;
        let Some(selection) = found else { continue };
        let is_convincing = selection.merit() >= CONVINCING_MERIT * selection.pieces.len() as f64;
        // The background colours compete by the total merit of their pieces. It is weighted by
        // piece size, or specks in the print could outvote a handful of real pieces.
        let weight = |selection: &Selection| selection.merit() * selection.span.sqrt();
        if best.as_ref().is_none_or(|(_, best)| weight(&selection) > weight(best)) {
            best = Some((map, selection));
        }
        if is_convincing {
            break;
        }
    }
    let Some((mut map, mut selection)) = best else { return Ok(Sheet::empty(image.size())) };
    if let Some(parted) = contacts::cut(&map, selection.threshold(), selection.breadth(), meter)?
        && let Some(more) = select(&parted, noise, meter, progress)?
        && more.pieces.len() > selection.pieces.len()
    {
        map = parted;
        selection = more;
    }

    let zoom = zoom as f64;
    let strays = strays::find(&map, &selection, zoom, meter)?;
    let mut pieces = Vec::new();
    let mut taken = Contrast::blank(small.size());
    for Candidate { shape, roughness, .. } in selection.pieces {
        meter.check()?;
        let shape =
            Cornered::find(&edges::snap(&shape.traced, selection.span, &map)).unwrap_or(shape);
        let Ok(outlines) = sides::coloured(&shape, &small, zoom) else { continue };
        let corners = corners(&outlines).map(|corner| corner / zoom);
        taken.fill(&shape.traced, 1);
        let look = Look {
            thumbnail: Thumbnail::of_piece(corners, &small, &taken),
            has_shadow: edges::has_shadow(&shape.traced, selection.span, &map),
            is_rough: roughness > MAX_ROUGHNESS,
        };
        pieces.push((outlines, look));
    }
    Ok(Sheet::new(image.size(), pieces, strays))
}

/// Traces `map` at each threshold above the `noise`, and chooses the best contour for each piece.
fn select(
    map: &Contrast,
    noise: u8,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&TraceProgress),
) -> Result<Option<Selection>, Stop> {
    let mut candidates = Vec::new();
    for (tried, threshold) in (1..).zip(THRESHOLDS) {
        if threshold > noise {
            selection::gather(map, threshold, &mut candidates, meter)?;
        }
        let done = f64::from(tried) / THRESHOLDS.len() as f64;
        progress(&TraceProgress { nodes: meter.nodes(), done });
    }
    Selection::new(candidates, map.size(), meter)
}
