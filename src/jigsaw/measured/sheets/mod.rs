//! From scans of loose pieces to their outlines, and back to a picture of the answer.
//!
//! A [`Tracer`] takes one sheet through these steps:
//!
//! 1. `ground` follows the colour of the ground across the sheet, by mean shift.
//! 2. `contrast` maps how far each pixel is from that colour.
//! 3. `isolines` traces that map by marching squares. No one threshold suits both a dark print and
//!    a smudge, so it tries many, as maximally stable extremal regions do.
//! 4. `pinches` cuts hairs and cracks off each contour, and `corners` looks for its four corners.
//! 5. `selection` keeps, of each piece's contours, the one that `edges` finds on the sharpest edge.
//! 6. `sides` cuts that into outlines with their colours, and `strays` reports what is left.
//!
//! [`Sheets`] makes one [`Scan`](super::Scan) of the sheets, which `drawing` draws on a `canvas`.

mod canvas;
mod contour;
mod contrast;
mod corners;
mod drawing;
mod edges;
mod ground;
mod isolines;
mod pinches;
mod sampling;
mod selection;
mod sheet;
mod sides;
mod stack;
mod strays;
mod tracer;

pub use sheet::Sheet;
pub use sides::ContourError;
pub use stack::{Sheets, SheetsError, Source};
pub use strays::{Stray, StrayKind};
pub use tracer::{TraceProgress, Tracer, trace};
