//! Makes and unmakes moves.

use crate::core::meter::Meter;
use crate::{Rules, Stop};

/// A state that moves can be taken back from: by [`Rules::UNDO`], or else from copies.
pub(super) struct Walk<'a, R: Rules> {
    pub(super) rules: &'a R,
    pub(super) state: R::State,
    copies: Vec<R::State>,
    /// The moves that have been entered and not left.
    depth: usize,
}

impl<'a, R: Rules> Walk<'a, R> {
    pub(super) fn new(rules: &'a R, start: &R::State) -> Self {
        Self { rules, state: start.clone(), copies: Vec::new(), depth: 0 }
    }

    /// Plays `mv`, which counts as a node.
    #[inline]
    pub(super) fn enter(&mut self, mv: R::Move, meter: &mut Meter) -> Result<(), Stop> {
        meter.tick()?;
        if R::UNDO.is_none() {
            meter.reserve(&mut self.copies, 1)?;
            self.copies.push(self.state.clone());
        }
        self.rules.apply(&mut self.state, mv);
        // Without copies, the one state may still grow with each move.
        self.depth += 1;
        meter.hold_states::<R::State>(self.depth)
    }

    /// Takes back `mv`, the move entered last.
    #[inline]
    pub(super) fn leave(&mut self, mv: R::Move) {
        self.depth -= 1;
        if let Some(undo) = R::UNDO {
            undo(self.rules, &mut self.state, mv);
        } else if let Some(copy) = self.copies.pop() {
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
