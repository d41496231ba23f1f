//! From photographs and scans of loose pieces to their outlines, and to their places on the box.
//!
//! A *sheet* is one image of loose pieces, the *ground* is its background, and a piece's *span* or
//! width is the distance between neighbouring corners. A [`Tracer`] takes one sheet through these
//! steps:
//!
//! 1. `ground` follows the colour of the ground across the sheet, by mean shift.
//! 2. `contrast` maps how far each pixel is from that colour.
//! 3. `isolines` traces that map by marching squares. No one threshold suits both a dark print and
//!    a smudge, so many are tried, as for maximally stable extremal regions (MSER).
//! 4. `pinches` cuts hairs and cracks off each contour, and `corners` finds its four corners.
//! 5. `selection` keeps, of each piece's contours, the one that `edges` finds on the sharpest edge.
//! 6. If pieces touch, `contacts` cuts them apart in the map, and steps 3 to 5 run again.
//! 7. `sides` cuts each contour into outlines with their colours, `thumbnail` samples its print,
//!    and `strays` reports what is left.
//!
//! [`Sheets`] combines the sheets into one [`Scan`](crate::jigsaw::Scan). `likeness` detects sheets
//! that were given twice, and finds sides that probably fit together, from which `camera` estimates
//! and undoes each sheet's tilt and distance. `box_picture` places the pieces on the picture of the
//! box, and `advice` says what would help if the puzzle is not solved.

mod advice;
mod box_picture;
mod camera;
mod contacts;
mod contour;
mod contrast;
mod corners;
mod edges;
mod ground;
mod isolines;
mod likeness;
mod pinches;
mod sampling;
mod selection;
mod sheet;
mod sides;
mod stack;
mod strays;
mod thumbnail;
mod tracer;

pub use advice::Advice;
pub use box_picture::BoxError;
pub(super) use camera::Camera;
pub(super) use contour::Contour;
pub(super) use sampling::patch;
pub use sheet::Sheet;
pub(super) use sheet::{centre, corners};
pub use sides::ContourError;
pub use stack::{Sheets, SheetsError, Source};
pub use strays::{Stray, StrayKind};
pub use tracer::{TraceProgress, Tracer, trace};
