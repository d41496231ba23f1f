//! The open and closed states of a best-first search.
//!
//! The key of an open state is its cost so far plus its estimate. A cheaper way to a closed state
//! reopens it, so some state of a cheapest solution is always open at its true cost. With an
//! admissible heuristic, no key that is popped is therefore above the cost of that solution.

use std::hash::Hash;
use std::mem;

use super::open_list::OpenList;
use super::radix_heap::Entry;
use crate::core::hash_index::Id;
use crate::core::meter::{Meter, USER_CALL};
use crate::search::progress::Progress;
use crate::search::visited::{Batch, Node, Visited, hash_of};
use crate::search::walk::each_child;
use crate::{Heuristic, Rules, Stop};

/// Limits the batching of generated children, which saves cache misses but can delay reaching the
/// goal. Each time the least f-value rises, batching is allowed for another `n / 8` nodes, where
/// `n` is the node count so far and 8 is this constant. So at most an eighth of the nodes are
/// wasted.
const NODES_PER_BATCHED_NODE: u64 = 8;
/// The cost of skipping a stale entry of the open list (about one cache miss), in the units of work
/// that `Meter::poll` counts between checks of the limits.
const STEPS_PER_STALE_ENTRY: usize = 16;

/// What a best-first search stores with each state. The struct is packed so that `is_open` fits
/// into the padding of a `Node`.
#[derive(Clone, Copy)]
#[repr(Rust, packed)]
pub(super) struct Label {
    /// The least known cost from a start (the g-value).
    pub(super) cost: u64,
    pub(super) is_open: bool,
}

/// The zero heuristic, with which A\* is Dijkstra's algorithm.
pub(in crate::search) struct NoEstimate;

impl<R: Rules> Heuristic<R> for NoEstimate {
    #[inline]
    fn estimate(&mut self, _: &R, _: &R::State) -> u64 {
        0
    }
}

/// The cost of a newly found path to a state, before it is compared with the best known cost.
#[derive(Clone, Copy)]
struct Tentative {
    cost: u64,
    parent_estimate: u64,
}

/// The open list and the closed list.
pub(super) struct Lists<'a, R: Rules, H> {
    pub(super) rules: &'a R,
    heuristic: H,
    pub(super) visited: Visited<R::State, R::Move, Label>,
    /// The priority queue. There is no decrease-key: a state whose cost falls is pushed again, and
    /// its stale entries are skipped when popped.
    open: OpenList,
    /// States whose key (cost plus estimate) is above this are never queued.
    max_key: u64,
    /// Whether a closed state has been reopened. The stored costs of its descendants may then be
    /// too high.
    pub(super) has_reopened: bool,
}

impl<R: Rules<State: Eq + Hash>, H: Heuristic<R>> Lists<'_, R, H> {
    /// Edge relaxation: opens the state of `child` if this path to it is the cheapest so far.
    /// Returns the state's id and its previous least cost, which is `u64::MAX` for a new state.
    #[inline(always)]
    fn relax(
        &mut self,
        child: Node<R::State, R::Move, Tentative>,
        hash: impl FnOnce(&R::State) -> u32,
        meter: &mut Meter,
    ) -> Result<(Id, u64), Stop> {
        let Node { state, parent, mv, label: Tentative { cost, parent_estimate } } = child;
        let unreached = Node { state, parent, mv, label: Label { cost: u64::MAX, is_open: true } };
        let (id, node) = self.visited.insert_with(self.rules, unreached, hash, meter)?;
        let known = node.label.cost;
        if cost < known
            && let Some(mv) = mv
        {
            self.has_reopened |= !node.label.is_open;
            node.parent = parent;
            node.mv = Some(mv);
            node.label = Label { cost, is_open: true };
            let left = self.heuristic.estimate_after(self.rules, &node.state, mv, parent_estimate);
            let key = cost.saturating_add(left);
            if key <= self.max_key {
                self.open.push(Entry::new(key, left, id), meter)?;
            }
        }
        Ok((id, known))
    }
}

/// A best-first search in progress. The caller alternates [`close_next`](Self::close_next) and
/// [`expand`](Self::expand).
pub(super) struct Frontier<'a, R: Rules, H> {
    pub(super) lists: Lists<'a, R, H>,
    pub(super) meter: Meter,
    /// Generated children that have yet to be looked up in the visited set and opened (edge
    /// relaxation). They are processed together, so that their cache misses overlap.
    batch: Batch<R::State, R::Move, Tentative>,
    /// Once the search's node count passes this, generated children go to the open list without
    /// waiting for a full batch. It is set anew each time the least f-value of the open list rises.
    batch_until: u64,
    moves: Vec<R::Move>,
}

impl<'a, R: Rules<State: Eq + Hash>, H: Heuristic<R>> Frontier<'a, R, H> {
    #[inline]
    pub(super) fn new(rules: &'a R, heuristic: H, meter: Meter) -> Self {
        let lists = Lists {
            rules,
            heuristic,
            visited: Visited::new(),
            open: OpenList::new(),
            max_key: u64::MAX - 1,
            has_reopened: false,
        };
        Self { lists, meter, batch: Batch::new(), batch_until: 0, moves: Vec::new() }
    }

    /// From now on, opens no state whose f-value (cost plus estimate) is above `key`.
    pub(super) fn cap_keys(&mut self, key: u64) {
        self.lists.max_key = self.lists.max_key.min(key);
    }

    pub(super) fn add_starts(
        &mut self,
        starts: impl IntoIterator<Item = R::State>,
    ) -> Result<(), Stop> {
        for state in starts {
            self.meter.poll(USER_CALL)?;
            let estimate = self.lists.heuristic.estimate(self.lists.rules, &state);
            let start = Node::start(state, Label { cost: 0, is_open: true });
            let (id, _) = self.lists.visited.insert(self.lists.rules, start, &mut self.meter)?;
            if estimate <= self.lists.max_key {
                self.lists.open.push(Entry::new(estimate, estimate, id), &mut self.meter)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn progress(&self) -> Progress {
        Progress { lower_bound: self.lists.open.floor(), ..Progress::at(self.meter.nodes(), 0) }
    }

    /// Closes the open state with the least f-value, and returns its id and its heuristic estimate.
    #[inline(always)]
    pub(super) fn close_next(&mut self) -> Result<Option<(Id, u64)>, Stop> {
        loop {
            if !self.batch.is_empty() && self.is_flush_due() {
                self.flush()?;
            }
            let Some((key, id)) = self.lists.open.pop(&mut self.meter)? else { return Ok(None) };
            let label = &mut self.lists.visited[id].label;
            if label.is_open {
                label.is_open = false;
                return Ok(Some((id, key.saturating_sub(label.cost))));
            }
            self.meter.poll(STEPS_PER_STALE_ENTRY)?;
        }
    }

    /// Adds to the open list each child of `parent` that is new or now cheaper to reach. `estimate`
    /// is the parent's heuristic estimate. The children may wait in a batch until a later
    /// [`close_next`](Self::close_next).
    #[inline(always)]
    pub(super) fn expand(&mut self, parent: Id, estimate: u64) -> Result<(), Stop> {
        // Batching the children's look-ups pays once they miss the CPU cache. It also pays for
        // states that own heap memory, since the unbatched `expand_now` clones two states.
        if !self.lists.visited.outgrows_cache() && !mem::needs_drop::<R::State>() {
            return self.expand_now(parent, estimate, |cost| cost, |_, _, _, _| Ok(()));
        }
        let Node { state: ref from, parent: grandparent, label, .. } = self.lists.visited[parent];
        let grandparent = &self.lists.visited[grandparent].state;
        each_child(
            self.lists.rules,
            from,
            &mut self.moves,
            &mut self.meter,
            #[inline(always)]
            |child, meter| {
                // Parent pruning: costs are never negative, so returning to the previous state
                // cannot be cheaper.
                if child.state == *grandparent {
                    return Ok(());
                }
                let tentative = Tentative {
                    cost: label.cost.saturating_add(child.cost(self.lists.rules, from)),
                    parent_estimate: estimate,
                };
                let node = Node::child(child.state, parent, child.mv, tentative);
                self.batch.push(node, self.lists.visited.len(), meter)
            },
        )
    }

    /// Whether the batched children must be added to the open list now. That must happen before a
    /// state with a higher f-value is popped. Until then they may wait for a full batch. But
    /// waiting keeps A\* from going depth first through the states that tie with the goal's
    /// f-value, so the wait is bounded.
    #[inline(always)]
    fn is_flush_due(&mut self) -> bool {
        let nodes = self.meter.nodes();
        let has_ties = self.lists.open.has_ties();
        if !has_ties {
            self.batch_until = nodes + nodes / NODES_PER_BATCHED_NODE;
        }
        !has_ties || nodes > self.batch_until || self.batch.is_full()
    }

    #[inline(never)]
    fn flush(&mut self) -> Result<(), Stop> {
        for (hash, child) in self.batch.drain(&self.lists.visited) {
            self.lists.relax(child, |_| hash, &mut self.meter)?;
        }
        Ok(())
    }

    /// Adds the children of `parent` to the open list as [`expand`](Self::expand) does, but at once
    /// instead of in batches. `weigh` maps each move's cost to the cost used in the search.
    /// `record` is called for each move that reaches a child at its least known cost, and is told
    /// whether the move lowered that cost.
    #[inline(always)]
    pub(super) fn expand_now(
        &mut self,
        parent: Id,
        estimate: u64,
        weigh: impl Fn(u64) -> u64,
        mut record: impl FnMut(Id, R::Move, bool, &mut Meter) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Node { state: from, parent: grandparent, label, .. } =
            self.lists.visited[parent].clone();
        let grandparent = self.lists.visited[grandparent].state.clone();
        each_child(
            self.lists.rules,
            &from,
            &mut self.moves,
            &mut self.meter,
            #[inline(always)]
            |child, meter| {
                let step = weigh(child.cost(self.lists.rules, &from));
                // Parent pruning: returning to the previous state costs more than the known path,
                // unless the move is free.
                if child.state == grandparent && step > 0 {
                    return Ok(());
                }
                let cost = label.cost.saturating_add(step);
                let tentative = Tentative { cost, parent_estimate: estimate };
                let node = Node::child(child.state, parent, child.mv, tentative);
                let (id, known) = self.lists.relax(node, hash_of, meter)?;
                if cost <= known { record(id, child.mv, cost < known, meter) } else { Ok(()) }
            },
        )
    }
}
