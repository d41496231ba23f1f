//! Makes and unmakes moves.

use crate::core::meter::{Meter, USER_CALL};
use crate::core::traits::Child;
use crate::{Rules, Stop};

/// A current state on which moves are made and unmade: by [`Rules::UNDO`] if the rules have it, or
/// else by restoring a copy (copy-make).
pub(super) struct Walk<'a, R: Rules> {
    pub(super) rules: &'a R,
    pub(super) state: R::State,
    copies: Vec<R::State>,
    /// The number of moves made and not yet unmade.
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
        // The memory check takes the depth as the number of stored states, even when moves are
        // undone in place, since the single state may grow with each move.
        self.depth += 1;
        meter.check_states_fit::<R::State>(self.depth)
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

/// Calls `visit` with each child of `from`, and counts one node per child. `moves` is scratch
/// space.
#[inline(always)]
pub(super) fn each_child<R: Rules, E: From<Stop>>(
    rules: &R,
    from: &R::State,
    moves: &mut Vec<R::Move>,
    meter: &mut Meter,
    mut visit: impl FnMut(Child<R::State, R::Move>, &mut Meter) -> Result<(), E>,
) -> Result<(), E> {
    let nodes = meter.nodes();
    if let Some(successors) = rules.successors(from) {
        for child in successors {
            meter.tick()?;
            visit(child, meter)?;
        }
    } else {
        moves.clear();
        rules.moves(from, moves);
        for &mv in &*moves {
            meter.tick()?;
            visit(Child { mv, state: after(rules, from, mv), cost: None }, meter)?;
        }
    }
    // A state without moves adds nothing to the node count, but listing its moves still ran the
    // user's code, so check the limits here.
    if meter.nodes() == nodes {
        meter.poll(USER_CALL)?;
    }
    Ok(())
}

/// An early exit from [`each_child`]: the visitor found its target, or a limit was reached.
pub(super) enum Halt<T> {
    Found(T),
    Stopped(Stop),
}

impl<T> Halt<T> {
    pub(super) fn into_found(self) -> Result<T, Stop> {
        match self {
            Self::Found(found) => Ok(found),
            Self::Stopped(stop) => Err(stop),
        }
    }
}

impl<T> From<Stop> for Halt<T> {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
