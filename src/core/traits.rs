//! The traits for states and moves, for puzzles, and for their heuristics.

use std::fmt::Debug;

/// The fixed rules of a puzzle or game: its states, its legal moves, and how a move changes a
/// state.
///
/// Implement this and [`Puzzle`] or [`Game`](crate::Game) to use everything in [`search`](crate::search).
///
/// ```
/// use gridplay::Rules;
///
/// /// Take one to three matches from a heap.
/// struct Matches;
///
/// impl Rules for Matches {
///     type State = u32;
///     type Move = u32;
///
///     fn moves(&self, heap: &u32, out: &mut Vec<u32>) {
///         out.extend(1..=3.min(*heap));
///     }
///
///     fn apply(&self, heap: &mut u32, taken: u32) {
///         *heap -= taken;
///     }
/// }
///
/// let mut heap = 2;
/// assert!(Matches.try_apply(&mut heap, 3).is_err());
/// assert_eq!(heap, 2);
/// ```
pub trait Rules {
    /// What changes during play.
    type State: Clone;

    /// One step from a state to the next.
    type Move: Copy + Eq + Debug;

    /// An optional function that takes back the move that was applied last. Without it, a search
    /// clones the state before each move, which is the better choice for small states.
    const UNDO: Option<Undo<Self>> = None;

    /// Appends the legal moves to `out`, each once and in a fixed order.
    fn moves(&self, state: &Self::State, out: &mut Vec<Self::Move>);

    /// Plays a move, which must be legal. [`try_apply`](Self::try_apply) checks that.
    fn apply(&self, state: &mut Self::State, mv: Self::Move);

    /// Plays a move if it is legal.
    ///
    /// # Errors
    ///
    /// An illegal move is returned in the error, and the state is unchanged.
    fn try_apply(
        &self,
        state: &mut Self::State,
        mv: Self::Move,
    ) -> Result<(), IllegalMove<Self::Move>> {
        let mut legal = Vec::new();
        self.moves(state, &mut legal);
        if !legal.contains(&mv) {
            return Err(IllegalMove(mv));
        }
        self.apply(state, mv);
        Ok(())
    }

    /// What it costs to play `mv` in `state`; one by default. The searches for the cheapest path
    /// add these up, and a sum of `u64::MAX` or more counts as no path.
    fn cost_of_move(&self, _state: &Self::State, _mv: Self::Move) -> u64 {
        1
    }

    /// A small, dense index for `state`, such as `y * width + x` on a grid; none by default. The
    /// searches that store states then look them up in an array, which is several times as fast as
    /// hashing.
    ///
    /// Equal states must have equal numbers. A state is hashed as usual if its number is far above
    /// the count of states met so far, or is that of another state too.
    #[inline]
    fn number_of(&self, _state: &Self::State) -> Option<usize> {
        None
    }

    /// Each legal move with the state that it leads to and its cost, for rules that compute these
    /// faster together than one move at a time; `None` by default. The results must agree with
    /// [`moves`](Self::moves), [`apply`](Self::apply) and [`cost_of_move`](Self::cost_of_move).
    #[doc(hidden)]
    #[inline]
    fn successors(
        &self,
        _state: &Self::State,
    ) -> Option<impl Iterator<Item = Child<Self::State, Self::Move>>> {
        None::<std::iter::Empty<_>>
    }
}

/// A successor state, with the move `mv` that led to it. The crate does not export this type, so
/// only the crate's own games can override `Rules::successors`.
#[derive(Debug)]
pub struct Child<S, M> {
    pub(crate) mv: M,
    pub(crate) state: S,
    /// The move's cost, if it is known already.
    pub(crate) cost: Option<u64>,
}

impl<S, M: Copy> Child<S, M> {
    /// The cost of the move, which was played in the state `from`.
    #[inline(always)]
    pub(crate) fn cost(&self, rules: &impl Rules<State = S, Move = M>, from: &S) -> u64 {
        self.cost.unwrap_or_else(|| rules.cost_of_move(from, self.mv))
    }
}

/// The function in [`Rules::UNDO`]: it gets the state after a move, and that move.
pub type Undo<R> = fn(&R, &mut <R as Rules>::State, <R as Rules>::Move);

/// A move that [`Rules::try_apply`] refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the move {0:?} is not legal here")]
pub struct IllegalMove<M>(pub M);

/// Rules for one player, whose goal is a solved state.
///
/// ```
/// use gridplay::{Puzzle, Rules, search};
///
/// /// Measure four litres with jugs of three and five.
/// struct Jugs;
///
/// impl Rules for Jugs {
///     type State = (u8, u8);
///     type Move = (u8, u8);
///
///     fn moves(&self, &(small, large): &(u8, u8), out: &mut Vec<(u8, u8)>) {
///         let all = small + large;
///         out.extend([(0, large), (3, large), (small, 0), (small, 5)]);
///         out.extend([(all.min(3), all - all.min(3)), (all - all.min(5), all.min(5))]);
///         out.sort();
///         out.dedup();
///     }
///
///     fn apply(&self, jugs: &mut (u8, u8), after: (u8, u8)) {
///         *jugs = after;
///     }
/// }
///
/// impl Puzzle for Jugs {
///     fn is_solved(&self, &(_, large): &(u8, u8)) -> bool {
///         large == 4
///     }
/// }
///
/// assert_eq!(search::bfs(&Jugs, &(0, 0)).solved().unwrap().moves().len(), 6);
/// ```
pub trait Puzzle: Rules {
    /// Whether `state` is a solution.
    fn is_solved(&self, state: &Self::State) -> bool;

    /// Appends a subset of the legal moves that keeps every solution reachable; all of them by
    /// default. A jigsaw offers only the placements in its first empty cell, so that a search
    /// meets each solution once and not once for every order of laying it.
    fn branches(&self, state: &Self::State, out: &mut Vec<Self::Move>) {
        self.moves(state, out);
    }
}

/// Estimates the cost from a state to the nearest solution, to guide A\* and IDA\*.
///
/// Those searches find the cheapest solution if the heuristic is admissible: never above the true
/// cost. It need not be consistent. `u64::MAX` says that no solution can be reached. Any closure
/// from `&State` to `u64` is a heuristic; implement the trait to update the estimate move by move.
///
/// ```
/// # use gridplay::{Puzzle, Rules};
/// # /// Press keys until all are down.
/// # struct Keys;
/// # impl Rules for Keys {
/// #     type State = [bool; 40];
/// #     type Move = usize;
/// #     fn moves(&self, _: &[bool; 40], out: &mut Vec<usize>) { out.extend(0..40) }
/// #     fn apply(&self, down: &mut [bool; 40], key: usize) { down[key] ^= true }
/// # }
/// # impl Puzzle for Keys { fn is_solved(&self, down: &[bool; 40]) -> bool { *down == [true; 40] } }
/// use gridplay::{Heuristic, search};
///
/// /// A move toggles one of 40 keys, and all must be down.
/// struct KeysUp;
///
/// impl Heuristic<Keys> for KeysUp {
///     fn estimate(&mut self, _: &Keys, down: &[bool; 40]) -> u64 {
///         down.iter().filter(|&&down| !down).count() as u64
///     }
///
///     fn estimate_after(&mut self, _: &Keys, down: &[bool; 40], key: usize, before: u64) -> u64 {
///         if down[key] { before - 1 } else { before + 1 }
///     }
/// }
///
/// assert_eq!(search::ida_star(&Keys, &[false; 40], KeysUp).solved().unwrap().cost(), 40);
/// ```
pub trait Heuristic<R: Rules> {
    /// The estimated cost from `state` to the nearest solution. It must depend only on `state`, and
    /// not on earlier calls.
    fn estimate(&mut self, rules: &R, state: &R::State) -> u64;

    /// The same value as [`estimate`](Self::estimate), computed incrementally: `mv` has just led to
    /// `state` from a state whose estimate was `before`.
    #[inline]
    fn estimate_after(&mut self, rules: &R, state: &R::State, _mv: R::Move, _before: u64) -> u64 {
        self.estimate(rules, state)
    }
}

impl<R: Rules, F: FnMut(&R::State) -> u64> Heuristic<R> for F {
    #[inline]
    fn estimate(&mut self, _: &R, state: &R::State) -> u64 {
        self(state)
    }
}
