//! Draws an assembly in pixels: `sheets` lays the traced pieces out on a `canvas`.

mod canvas;
mod sheets;
