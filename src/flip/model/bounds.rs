//! The size limits of a ruleset, which bound the memory that any input can ask for.

pub(crate) const MAX_CELLS: usize = 1 << 30;
/// The most colours, so that each is written as one decimal digit.
pub(crate) const MAX_COLOURS: u8 = 10;
pub(crate) const MAX_OFFSETS: usize = 1 << 16;
pub(crate) const MAX_BUTTONS: usize = 1 << 22;
/// The most wires (pairs of a button and a light) in a ruleset: enough to wire each of 16,384
/// buttons to each of 16,384 lights.
pub(crate) const MAX_WIRES: usize = 1 << 28;
