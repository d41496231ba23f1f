//! The open and closed states of a best-first search.
//!
//! The key of an open state is its cost so far plus its estimate. A cheaper way to a closed state
//! reopens it, so some state of a cheapest solution is always open at its true cost. With an
//! admissible heuristic, no key that is popped is therefore above the cost of that solution.

use std::hash::Hash;

use super::radix_heap::RadixHeap;
use crate::core::hash_index::Id;
use crate::core::meter::{Meter, USER_CALL};
use crate::search::progress::Progress;
use crate::search::visited::{Node, Visited};
use crate::search::walk::after;
use crate::{Heuristic, Rules, Stop};

/// Packed, so that the flag fits into the padding of a node.
#[derive(Clone, Copy)]
#[repr(Rust, packed)]
pub(super) struct Label {
    /// The least cost from a start that is known.
    pub(super) cost: u64,
    pub(super) is_open: bool,
}

pub(super) struct Frontier<'a, R: Rules, H> {
    rules: &'a R,
    heuristic: H,
    pub(super) meter: Meter,
    pub(super) visited: Visited<R::State, R::Move, Label>,
    /// A state whose cost falls is pushed again, and its older entries find it closed.
    open: RadixHeap,
    moves: Vec<R::Move>,
}

impl<'a, R: Rules<State: Eq + Hash>, H: Heuristic<R>> Frontier<'a, R, H> {
    pub(super) fn new(rules: &'a R, heuristic: H, meter: Meter) -> Self {
        let (visited, open) = (Visited::new(), RadixHeap::new());
        Self { rules, heuristic, meter, visited, open, moves: Vec::new() }
    }

    pub(super) fn add_start(&mut self, state: R::State) -> Result<(), Stop> {
        let estimate = self.heuristic.estimate(self.rules, &state);
        let start = Node::start(state, Label { cost: 0, is_open: true });
        let (id, _) = self.visited.insert(start, &mut self.meter)?;
        if estimate < u64::MAX {
            self.open.push(estimate, estimate, id, &mut self.meter)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn progress(&self) -> Progress {
        Progress { lower_bound: self.open.floor(), ..Progress::at(self.meter.nodes(), 0) }
    }

    /// Closes the open state with the least key, and gives it with its estimate.
    #[inline]
    pub(super) fn close_next(&mut self) -> Result<Option<(Id, u64)>, Stop> {
        while let Some((key, id)) = self.open.pop(&mut self.meter)? {
            let label = &mut self.visited[id].label;
            if label.is_open {
                label.is_open = false;
                return Ok(Some((id, key.saturating_sub(label.cost))));
            }
            self.meter.poll(16)?;
        }
        Ok(None)
    }

    /// Opens each child of `parent` that is new, or cheaper to reach than was known.
    #[inline]
    pub(super) fn expand(&mut self, parent: Id, estimate: u64) -> Result<(), Stop> {
        let Node { ref state, parent: grandparent, label, .. } = self.visited[parent];
        self.moves.clear();
        self.rules.moves(state, &mut self.moves);
        if self.moves.is_empty() {
            return self.meter.poll(USER_CALL);
        }
        for &mv in &self.moves {
            self.meter.tick()?;
            let from = &self.visited[parent].state;
            let state = after(self.rules, from, mv);
            // No move costs less than nothing, so the way back is never cheaper.
            if state == self.visited[grandparent].state {
                continue;
            }
            let cost = label.cost.saturating_add(self.rules.cost_of_move(from, mv));
            let unreached = Node::child(state, parent, mv, Label { cost: u64::MAX, is_open: true });
            let (id, node) = self.visited.insert(unreached, &mut self.meter)?;
            if cost < node.label.cost {
                (node.parent, node.mv, node.label) =
                    (parent, Some(mv), Label { cost, is_open: true });
                let left = self.heuristic.estimate_after(self.rules, &node.state, mv, estimate);
                let key = cost.saturating_add(left);
                if key < u64::MAX {
                    self.open.push(key, left, id, &mut self.meter)?;
                }
            }
        }
        Ok(())
    }
}
