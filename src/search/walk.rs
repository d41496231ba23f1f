//! Steps into moves and back out of them.

use crate::Rules;

/// A state that moves can be taken back from: by [`Rules::UNDO`], or else from copies.
pub(super) struct Walk<'a, R: Rules> {
    pub(super) rules: &'a R,
    pub(super) state: R::State,
    copies: Vec<R::State>,
}

impl<'a, R: Rules> Walk<'a, R> {
    pub(super) fn new(rules: &'a R, start: &R::State) -> Self {
        Self { rules, state: start.clone(), copies: Vec::new() }
    }

    #[inline]
    pub(super) fn enter(&mut self, mv: R::Move) {
        if R::UNDO.is_none() {
            self.copies.push(self.state.clone());
        }
        self.rules.apply(&mut self.state, mv);
    }

    /// Takes back `mv`, the move entered last.
    #[inline]
    pub(super) fn leave(&mut self, mv: R::Move) {
        if let Some(undo) = R::UNDO {
            undo(self.rules, &mut self.state, mv);
        } else if let Some(copy) = self.copies.pop() {
            self.state = copy;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_with_room(&self.copies, usize::from(R::UNDO.is_none()))
    }
}

/// What `list` takes at most once `more` items have been pushed.
#[inline]
pub(super) fn bytes_with_room<T>(list: &Vec<T>, more: usize) -> usize {
    let needed = list.len() + more;
    let capacity = if needed > list.capacity() { 2 * needed } else { list.capacity() };
    capacity.saturating_mul(size_of::<T>())
}

/// Adds sizes that may each be near the whole address space.
#[inline]
pub(super) fn total<const N: usize>(bytes: [usize; N]) -> usize {
    bytes.into_iter().fold(0, usize::saturating_add)
}
