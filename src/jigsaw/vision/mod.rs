//! From photographs and scans of loose pieces to their outlines, and to their places on the box.
//!
//! A [`Tracer`] takes one sheet through these steps:
//!
//! 1. `ground` follows the colour of the ground across the sheet, by mean shift.
//! 2. `contrast` maps how far each pixel is from that colour.
//! 3. `isolines` traces that map by marching squares. No one threshold suits both a dark print and
//!    a smudge, so it tries many, as maximally stable extremal regions do.
//! 4. `pinches` cuts hairs and cracks off each contour, and `corners` looks for its four corners.
//! 5. `selection` keeps, of each piece's contours, the one that `edges` finds on the sharpest edge.
//! 6. If pieces touch, `contacts` cuts them apart in the map, and steps 3 to 5 run again.
//! 7. `sides` cuts each contour into outlines with their colours, `thumbnail` samples its print, and
//!    `strays` reports what is left.
//!
//! [`Sheets`] makes one [`Scan`](crate::jigsaw::Scan) of the sheets. `likeness` finds those that were
//! given twice, and the likely mates by which `camera` undoes each one's tilt and distance.
//! `box_picture` lays the pieces on the box, and `advice` says what would help if they are not solved.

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
