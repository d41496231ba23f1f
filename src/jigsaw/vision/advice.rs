//! Advice on how to photograph the pieces again when a puzzle is not solved from its images.

use std::fmt;

use super::sheet::Sheet;
use super::stack::Sheets;
use super::strays::StrayKind;

/// Flatter light is advised if more than this fraction of the pieces have a shadow.
const MAX_SHADOWED: f64 = 0.5;
/// A plainer background is advised if more than this fraction of the pieces were traced badly or
/// not at all.
const MAX_FLAWED: f64 = 0.02;
/// A closer photograph is advised if a piece's corners are fewer than this many pixels apart. The
/// tabs then differ from each other by only about a pixel.
const MIN_SPAN: f64 = 70.0;
/// A view from above is advised if the tangent of the camera's tilt exceeds this (20 degrees).
/// Beyond that, the pieces' thickness hides their near or far edges.
const MAX_TILT: f64 = 0.36;
/// The pieces are taken to show their unprinted backs if their colours vary less than this, in
/// 8-bit levels. The measure is each piece's mean absolute deviation, averaged over the pieces.
const MIN_PRINT: f32 = 6.0;

/// Something that would help to solve pieces from images. Its `Display` says what to do, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Advice {
    /// Use more diffuse light, since the pieces cast shadows that blur their edges.
    FlatterLight,
    /// Use a plainer background, since some pieces are hard to tell from this one.
    PlainerGround,
    /// Photograph from closer, since the pieces are small in the images.
    Closer,
    /// Photograph from straight above, since the camera was strongly tilted.
    FromAbove,
    /// Photograph the pieces' backs, since their print makes the edges hard to trace.
    Backs,
    /// Photograph the printed fronts, since colours can tell apart tabs of the same shape.
    Fronts,
    /// Supply the picture on the box, so that the pieces' print can be located on it.
    Box,
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FlatterLight => "use flatter light, as shadows blur the pieces' edges",
            Self::PlainerGround => "use a plainer ground, of a vivid colour that the print lacks",
            Self::Closer => "take fewer pieces at a time, from nearer",
            Self::FromAbove => "hold the camera straight above the pieces",
            Self::Backs => "show the pieces' backs, whose edges are easier to trace",
            Self::Fronts => "show the pieces' printed fronts, in case their tabs are alike",
            Self::Box => "give the picture on the box",
        })
    }
}

impl Sheets {
    /// What would help if these sheets are not solved, judged by their images. The list is never
    /// empty.
    ///
    /// ```
    /// # #[cfg(feature = "image")] {
    /// use gridplay::jigsaw::{self, Advice, Image, Sheets};
    ///
    /// let image = Image::decode(&std::fs::read("docs/pictures/sheet-1.jpg")?)?;
    /// assert!(Sheets::new([jigsaw::trace(&image)?])?.advice().contains(&Advice::Box));
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn advice(&self) -> Vec<Advice> {
        let looks: Vec<_> = self.sheets().iter().flat_map(Sheet::looks).collect();
        let share = |count: usize| count as f64 / looks.len() as f64;
        let shadowed = looks.iter().filter(|look| look.has_shadow).count();
        let strays = self.sheets().iter().flat_map(Sheet::strays);
        let lost = strays.filter(|stray| stray.kind == StrayKind::NotAPiece).count();
        let is_flawed =
            share(lost + looks.iter().filter(|look| look.is_rough).count()) > MAX_FLAWED;
        let detail: f32 = looks.iter().map(|look| look.thumbnail.detail()).sum();
        let is_printed = detail >= MIN_PRINT * looks.len() as f32;
        let advice = [
            (Advice::FlatterLight, share(shadowed) > MAX_SHADOWED),
            (Advice::PlainerGround, is_flawed),
            (Advice::Closer, self.span() < MIN_SPAN),
            (Advice::FromAbove, self.cameras().iter().any(|at| at.tilt().norm() > MAX_TILT)),
            (Advice::Backs, is_flawed && is_printed),
            (Advice::Fronts, !is_printed),
            (Advice::Box, is_printed),
        ];
        advice.into_iter().filter_map(|(advice, applies)| applies.then_some(advice)).collect()
    }
}
