//! From scans of loose pieces to their outlines.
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
//! [`Sheets`] makes one [`Scan`](crate::jigsaw::Scan) of the sheets.

mod contour;
mod contrast;
mod corners;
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

pub(super) use contour::Contour;
pub(super) use sampling::patch;
pub use sheet::Sheet;
pub(super) use sheet::centre;
pub use sides::ContourError;
pub use stack::{Sheets, SheetsError, Source};
pub use strays::{Stray, StrayKind};
pub use tracer::{TraceProgress, Tracer, trace};
