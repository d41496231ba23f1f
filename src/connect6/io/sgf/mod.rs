//! The Smart Game Format. It is read as other programs write it, and written as `FF[4]` asks.

mod date;
mod read;
mod write;

pub(super) use read::{opens_bare, read};
pub(super) use write::write;
