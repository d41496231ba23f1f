//! What a search may spend unless it is told otherwise.

use crate::Limits;

pub(super) const DEFAULT_LIMITS: Limits = Limits::new().nodes(10_000_000);
