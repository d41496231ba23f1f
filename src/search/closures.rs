//! A puzzle from two closures, and the search that takes them directly.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;

use super::best_first::{AStar, NoEstimate};
use super::bfs::Bfs;
use super::path::Trail;
use super::visited::hash_of;
use crate::core::traits::Child;
use crate::{Outcome, Puzzle, Rules};

/// Finds a cheapest way from any of `starts` to a state that `is_goal`, within 1 GiB.
///
/// `successors` lists the states one move away: alone, for breadth-first search, or each in a pair
/// with its `u64` cost, for Dijkstra's algorithm. For a heuristic, other limits or another search,
/// make a [`puzzle`] of the same closures.
///
/// ```
/// use gridplay::search::shortest_path;
///
/// let fewest = shortest_path([3], |&n| [n + 1, 2 * n], |&n| n == 14).into_result()?;
/// assert_eq!(fewest.states(), [3, 6, 7, 14]);
///
/// let cheapest = shortest_path([2, 3], |&n| [(n + 1, 1), (2 * n, 5)], |&n| n == 14).into_result()?;
/// assert_eq!((cheapest.states(), cheapest.cost()), (&[3, 4, 5, 6, 7, 14][..], 9));
/// # Ok::<(), gridplay::Unsolved>(())
/// ```
pub fn shortest_path<S: Clone + Eq + Hash, I: IntoIterator<Item: Successor<S>>>(
    starts: impl IntoIterator<Item = S>,
    successors: impl Fn(&S) -> I,
    is_goal: impl Fn(&S) -> bool,
) -> Outcome<Trail<S, Choice>> {
    let puzzle = puzzle(successors, is_goal);
    if I::Item::HAS_COST {
        AStar::new().solve_from(&puzzle, starts, NoEstimate)
    } else {
        Bfs::new().solve_from(&puzzle, starts)
    }
}

/// Makes a [`Puzzle`] for any search from two closures. `successors` lists the states one move
/// away, alone or each in a pair with its `u64` cost.
///
/// ```
/// use gridplay::search;
///
/// let hundred = search::puzzle(|&n: &u32| [n + 1, 2 * n], |&n| n == 100);
/// let path = search::bfs(&hundred, &3).into_result()?;
/// assert_eq!(path.states(&hundred, &3), [3, 6, 12, 24, 25, 50, 100]);
/// # Ok::<(), gridplay::Unsolved>(())
/// ```
pub fn puzzle<S, I, F, G>(
    successors: F,
    is_goal: G,
) -> FnPuzzle<S, F, G, impl Fn(&S) -> Option<usize> + Copy>
where
    I: IntoIterator<Item: Successor<S>>,
    F: Fn(&S) -> I,
    G: Fn(&S) -> bool,
{
    FnPuzzle { successors, is_goal, number: |_: &S| None, state: PhantomData }
}

/// Makes [`Rules`] from a closure: a [`puzzle`] with no goal, for the searches that need none.
///
/// ```
/// use gridplay::search;
///
/// let clock = search::rules(|&hour: &u32| [(hour + 5) % 12]);
/// assert_eq!(search::distances(&clock, [0]).solved().unwrap().get(&1), Some(5));
/// ```
pub fn rules<S, I, F>(
    successors: F,
) -> FnPuzzle<S, F, impl Fn(&S) -> bool + Copy, impl Fn(&S) -> Option<usize> + Copy>
where
    I: IntoIterator<Item: Successor<S>>,
    F: Fn(&S) -> I,
{
    puzzle(successors, |_| false)
}

/// An item that a puzzle's `successors` closure may yield: a state `S`, for a move that costs 1, or
/// a pair of a state and the move's cost.
#[diagnostic::on_unimplemented(
    message = "a successor is a `{S}` or a `({S}, u64)`, not a `{Self}`"
)]
pub trait Successor<S> {
    /// Whether this kind of successor carries a move cost. If not, every move costs 1.
    const HAS_COST: bool;

    /// The state, and the cost of the move to it.
    fn into_parts(self) -> (S, u64);
}

impl<S> Successor<S> for S {
    const HAS_COST: bool = false;

    fn into_parts(self) -> (S, u64) {
        (self, 1)
    }
}

impl<S> Successor<S> for (S, u64) {
    const HAS_COST: bool = true;

    fn into_parts(self) -> (S, u64) {
        self
    }
}

/// A move in a [`puzzle`] made from closures. It picks one of the successors that the closure
/// listed. Two choices are equal if they have the same [`index`](Self::index).
#[derive(Clone, Copy, Debug, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Choice {
    /// The successor's index plus one. The niche of `NonZeroU32` keeps an `Option<Choice>` as small
    /// as a `Choice`.
    place: NonZeroU32,
    /// A hash of the successor and its cost, by which the successor is found again if the closure
    /// lists successors in a different order on each call, as iterating a new `HashSet` does.
    fingerprint: u32,
}

impl Choice {
    /// The index of the chosen successor in the list that the `successors` closure gave, from 0.
    pub const fn index(self) -> usize {
        self.place.get() as usize - 1
    }
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl Hash for Choice {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.place.hash(hasher);
    }
}

/// The puzzle that [`puzzle`] and [`rules`] return. `S` is the state, and `F`, `G` and `N` are the
/// closures that list successors, test for the goal and number the states.
#[derive(Clone, Copy)]
#[must_use]
pub struct FnPuzzle<S, F, G, N> {
    successors: F,
    is_goal: G,
    number: N,
    state: PhantomData<fn(&S)>,
}

impl<S, F, G, N> FnPuzzle<S, F, G, N> {
    /// Gives each state a small, dense index, as [`Rules::number_of`] does. States are then looked
    /// up in an array instead of hashed, which makes searches of a grid several times as fast.
    ///
    /// ```
    /// use gridplay::search;
    ///
    /// let steps = |&(x, y): &(usize, usize)| [((x + 1) % 100, y), (x, (y + 1) % 100)];
    /// let torus = search::puzzle(steps, |&cell| cell == (70, 80)).numbered(|&(x, y)| 100 * y + x);
    /// assert_eq!(search::dijkstra(&torus, &(0, 0)).solved().unwrap().cost(), 150);
    /// ```
    pub fn numbered(
        self,
        number: impl Fn(&S) -> usize,
    ) -> FnPuzzle<S, F, G, impl Fn(&S) -> Option<usize>> {
        let Self { successors, is_goal, state, .. } = self;
        FnPuzzle { successors, is_goal, number: move |of: &S| Some(number(of)), state }
    }
}

impl<S: Hash, I: IntoIterator<Item: Successor<S>>, F: Fn(&S) -> I, G, N> FnPuzzle<S, F, G, N> {
    #[inline(always)]
    fn list(&self, state: &S) -> impl Iterator<Item = Child<S, Choice>> {
        (self.successors)(state).into_iter().enumerate().map(|(index, successor)| {
            let (next, cost) = successor.into_parts();
            let place = NonZeroU32::MIN.saturating_add(index as u32);
            let mv = Choice { place, fingerprint: hash_of(&next).wrapping_add(cost as u32) };
            Child { mv, state: next, cost: Some(cost) }
        })
    }

    /// The successor of `state` that `choice` stands for, and its cost. It is found by the hash
    /// stored in `choice`. If no successor has that hash, as when the move was serialised on
    /// another platform, it is found by its index in the list.
    fn follow(&self, state: &S, choice: Choice) -> Option<Child<S, Choice>> {
        let matches = |listed: &Child<S, Choice>| listed.mv.fingerprint == choice.fingerprint;
        match self.list(state).nth(choice.index()) {
            Some(in_place) if matches(&in_place) => Some(in_place),
            in_place => self.list(state).find(matches).or(in_place),
        }
    }
}

impl<S, I, F, G, N> Rules for FnPuzzle<S, F, G, N>
where
    S: Clone + Hash,
    I: IntoIterator<Item: Successor<S>>,
    F: Fn(&S) -> I,
    N: Fn(&S) -> Option<usize>,
{
    type State = S;
    type Move = Choice;

    fn moves(&self, state: &S, out: &mut Vec<Choice>) {
        out.extend(self.list(state).map(|child| child.mv));
    }

    fn apply(&self, state: &mut S, choice: Choice) {
        if let Some(child) = self.follow(state, choice) {
            *state = child.state;
        }
    }

    fn cost_of_move(&self, state: &S, choice: Choice) -> u64 {
        if I::Item::HAS_COST {
            self.follow(state, choice).and_then(|child| child.cost).unwrap_or(u64::MAX)
        } else {
            1
        }
    }

    #[inline(always)]
    fn successors(&self, state: &S) -> Option<impl Iterator<Item = Child<S, Choice>>> {
        Some(self.list(state))
    }

    #[inline(always)]
    fn number_of(&self, state: &S) -> Option<usize> {
        (self.number)(state)
    }
}

impl<S, F, G: Fn(&S) -> bool, N> Puzzle for FnPuzzle<S, F, G, N>
where
    Self: Rules<State = S>,
{
    #[inline]
    fn is_solved(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }
}

impl<S, F, G, N> fmt::Debug for FnPuzzle<S, F, G, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnPuzzle").finish_non_exhaustive()
    }
}
