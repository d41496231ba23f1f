//! The Smart Game Format (SGF). The reader accepts the dialects of other programs, and the writer
//! follows the `FF[4]` standard.

mod date;
mod read;
mod write;

pub(super) use read::{opens_bare, read};
pub(super) use write::write;
