//! The path that a depth-first search is on, with a test for cycles in constant time.

use std::hash::Hash;
use std::mem;

use crate::Stop;
use crate::core::meter::{Meter, USER_CALL};
use crate::search::path::Path;
use crate::search::visited::hash_of;

/// The initial number of hash chains: enough that most are empty on a path of a hundred states.
const FIRST_CHAINS: usize = 2048;

/// The states of the current path, as a stack and as a hash set with separate chaining.
///
/// Backtracking removes nothing from the set. Instead a link in a hash chain counts as valid only
/// if its target is within the current depth and belongs to the same chain. Chains are ordered by
/// depth, so the stale entries left by backtracking are always at a chain's tail.
pub(super) struct PathSet<S, M> {
    steps: Vec<Step<S, M>>,
    /// For each hash chain, the index in `steps` of its first state. The number of chains is a
    /// power of two, and greater than the current depth.
    heads: Vec<usize>,
}

struct Step<S, M> {
    state: S,
    mv: Option<M>,
    chain: usize,
    next_in_chain: usize,
}

impl<S: Clone + Eq + Hash, M: Copy> PathSet<S, M> {
    pub(super) fn new() -> Self {
        Self { steps: Vec::new(), heads: vec![0; FIRST_CHAINS] }
    }

    /// The number of states in memory, including stale ones beyond the current depth.
    pub(super) const fn states_held(&self) -> usize {
        self.steps.len()
    }

    #[inline(always)]
    pub(super) fn state(&self, depth: usize) -> &S {
        &self.steps[depth].state
    }

    /// Cuts the path to its first `depth` states and appends `state`. Returns `false`, and appends
    /// nothing, if `state` is among those states and so would close a cycle.
    #[inline(always)]
    pub(super) fn branch_off(
        &mut self,
        depth: usize,
        state: &S,
        mv: Option<M>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        if depth >= self.heads.len() {
            self.add_chains(depth, meter)?;
        }
        let chain = hash_of(state) as usize & (self.heads.len() - 1);
        let mut at = self.heads[chain];
        let mut tail = None;
        while self.steps.get(at).is_some_and(|step| (step.chain == chain) & (at < depth)) {
            if self.steps[at].state == *state {
                return Ok(false);
            }
            tail = Some(at);
            at = self.steps[at].next_in_chain;
        }
        *tail.map_or(&mut self.heads[chain], |tail| &mut self.steps[tail].next_in_chain) = depth;
        let step = Step { state: state.clone(), mv, chain, next_in_chain: usize::MAX };
        put(&mut self.steps, depth, step, meter)?;
        Ok(true)
    }

    /// Doubles the number of hash chains, and rehashes the first `depth` states.
    #[cold]
    fn add_chains(&mut self, depth: usize, meter: &mut Meter) -> Result<(), Stop> {
        meter.charge(size_of_val(&self.heads[..]))?;
        self.heads = vec![0; 2 * self.heads.len()];
        for (at, step) in self.steps[..depth].iter_mut().enumerate().rev() {
            meter.poll(USER_CALL)?;
            step.chain = hash_of(&step.state) as usize & (self.heads.len() - 1);
            let next = mem::replace(&mut self.heads[step.chain], at);
            step.next_in_chain = if next > at { next } else { usize::MAX };
        }
        Ok(())
    }

    /// The current path from the start, up to and including the state at `depth`.
    pub(super) fn to(&self, depth: usize) -> Path<S, M> {
        let moves = self.steps[..=depth].iter().filter_map(|step| step.mv).collect();
        Path { moves, state: self.state(depth).clone() }
    }
}

/// Overwrites `stack[at]` with `item`, or pushes `item` if `at` is the stack's length.
#[inline(always)]
pub(super) fn put<T>(
    stack: &mut Vec<T>,
    at: usize,
    item: T,
    meter: &mut Meter,
) -> Result<(), Stop> {
    if let Some(old) = stack.get_mut(at) {
        *old = item;
    } else {
        meter.reserve(stack, 1)?;
        stack.push(item);
    }
    Ok(())
}
