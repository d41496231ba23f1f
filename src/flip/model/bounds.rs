//! The largest rules that are accepted.

pub(crate) const MAX_CELLS: usize = 1 << 30;
pub(crate) const MAX_COLOURS: u8 = 10;
pub(crate) const MAX_OFFSETS: usize = 1 << 16;
pub(crate) const MAX_BUTTONS: usize = 1 << 22;
/// Enough to wire each of 16,384 buttons to each of as many lights.
pub(crate) const MAX_WIRES: usize = 1 << 28;
