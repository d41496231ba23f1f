//! The solutions that the workers of one search have found.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::is_same_picture;
use crate::jigsaw::model::Layout;

/// By default, for a search that ends at the first solution.
#[derive(Debug, Default)]
pub(super) struct Finds {
    first: OnceLock<Layout>,
    wants_second: bool,
    /// Whether there is a solution that is not a turn of the first.
    has_second: AtomicBool,
}

impl Finds {
    /// For a search that ends at the second. The first may be `known` already.
    pub(super) fn second(known: Option<Layout>) -> Self {
        let first = known.map(OnceLock::from).unwrap_or_default();
        Self { first, wants_second: true, ..Self::default() }
    }

    /// Once there are enough, this stops the other workers.
    pub(super) fn add(&self, solution: Layout, meter: &mut Meter) -> Result<(), Stop> {
        if let Err(solution) = self.first.set(solution)
            && let Some(first) = self.first.get().filter(|_| self.wants_second)
            && !is_same_picture(first, &solution, meter)?
        {
            self.has_second.store(true, Ordering::Relaxed);
        }
        if self.are_enough() {
            meter.dismiss_team();
        }
        Ok(())
    }

    pub(super) fn are_enough(&self) -> bool {
        self.first.get().is_some() && self.wants_second == self.has_second.load(Ordering::Relaxed)
    }

    pub(super) fn into_first(self) -> Option<Layout> {
        self.first.into_inner()
    }
}
