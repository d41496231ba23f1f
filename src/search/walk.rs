//! Makes and unmakes moves.

use crate::core::meter::Meter;
use crate::{Rules, Stop};

/// A state that moves can be taken back from: by [`Rules::UNDO`], or else from copies.
pub(super) struct Walk<'a, R: Rules> {
    pub(super) rules: &'a R,
    pub(super) state: R::State,
    copies: Vec<R::State>,
    /// The heap behind `copies`.
    heap: usize,
}

impl<'a, R: Rules> Walk<'a, R> {
    pub(super) fn new(rules: &'a R, start: &R::State) -> Self {
        Self { rules, state: start.clone(), copies: Vec::new(), heap: 0 }
    }

    /// Plays `mv`, which counts as a node.
    #[inline]
    pub(super) fn enter(&mut self, mv: R::Move, meter: &mut Meter) -> Result<(), Stop> {
        meter.tick()?;
        if R::UNDO.is_none() {
            meter.reserve(&mut self.copies, 1)?;
            let copy = self.state.clone();
            self.heap += heap_of(self.rules, &copy);
            self.copies.push(copy);
        }
        self.rules.apply(&mut self.state, mv);
        match heap_of(self.rules, &self.state) {
            0 => Ok(()),
            heap => meter.hold(self.heap + heap),
        }
    }

    /// Takes back `mv`, the move entered last.
    #[inline]
    pub(super) fn leave(&mut self, mv: R::Move) {
        if let Some(undo) = R::UNDO {
            undo(self.rules, &mut self.state, mv);
        } else if let Some(copy) = self.copies.pop() {
            self.heap -= heap_of(self.rules, &copy);
            self.state = copy;
        }
    }
}

/// The state that `mv` leads to.
#[inline]
pub(super) fn after<R: Rules>(rules: &R, state: &R::State, mv: R::Move) -> R::State {
    let mut next = state.clone();
    rules.apply(&mut next, mv);
    next
}

/// The heap behind `state`, with the allocator's own record of it. Sums of these do not overflow
/// before they pass a memory limit.
#[inline]
pub(super) fn heap_of<R: Rules>(rules: &R, state: &R::State) -> usize {
    match rules.state_heap_bytes(state) {
        0 => 0,
        bytes => bytes.min(usize::MAX / 4) + 2 * size_of::<usize>(),
    }
}
