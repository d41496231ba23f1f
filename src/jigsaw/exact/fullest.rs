//! The best that a stopped search has to show.

use std::sync::Arc;

use super::heap::Choice;
use super::plan::Plan;
use crate::jigsaw::model::Layout;

/// The longest path that has been offered, with the plan that it follows.
#[derive(Clone, Debug, Default)]
pub(super) struct Fullest(Option<(Arc<Plan>, Vec<Choice>)>);

impl Fullest {
    pub(super) fn offer(&mut self, plan: &Arc<Plan>, path: &[Choice]) {
        if self.0.is_none() || path.len() > self.depth() {
            self.0 = Some((plan.clone(), path.to_vec()));
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |(_, path)| path.len())
    }

    pub(super) fn layout(&self) -> Option<Layout> {
        self.0.as_ref().map(|(plan, path)| plan.layout(path))
    }
}
