//! The laws of the traits, checked by seeded random play through any implementation.
//!
//! Each function panics at the first law that is broken. [`check_puzzle`] and [`check_game`]
//! include [`check_rules`].

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::hash::Hash;

use gridplay::{Game, IllegalMove, Puzzle, Rules, Scorer};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const PLAYOUTS: u64 = 8;
/// Play in a puzzle need never end.
const MAX_MOVES: usize = 400;

/// Legal moves are appended, distinct and in a fixed order; `try_apply` takes exactly those; and
/// `UNDO` restores the state.
pub fn check_rules<R: Rules<State: PartialEq + Debug>>(rules: &R, start: &R::State) {
    let at_start = legal_moves(rules, start);
    for seed in 0..PLAYOUTS {
        let mut dice = Dice::new(seed);
        let (states, played) = playout(rules, start, &mut dice);
        for state in &states {
            let legal = check_list("moves", |out| rules.moves(state, out));
            // Moves from other states are the ones most likely to be let through by mistake.
            let tried = [&legal, &played, &at_start].map(|moves| dice.pick(moves));
            for mv in tried.into_iter().flatten() {
                check_try_apply(rules, state, mv, legal.contains(&mv));
            }
        }
        check_undo(rules, &states, &played);
    }
}

/// The laws of [`check_rules`], and that branches are distinct legal moves in a fixed order.
pub fn check_puzzle<P: Puzzle<State: PartialEq + Debug>>(puzzle: &P, start: &P::State) {
    check_rules(puzzle, start);
    for state in random_states(puzzle, start) {
        let legal = legal_moves(puzzle, &state);
        for branch in check_list("branches", |out| puzzle.branches(&state, out)) {
            assert!(legal.contains(&branch), "the branch {branch:?} is not legal in {state:?}");
        }
    }
}

/// Branches reach every solved state that legal moves reach. This visits all states, so the puzzle
/// must be small.
pub fn check_branches_keep_solutions<P>(puzzle: &P, start: &P::State)
where
    P: Puzzle<State: Eq + Hash + Debug>,
{
    let by_branches = solved_states(puzzle, start, P::branches);
    for solved in solved_states(puzzle, start, P::moves) {
        assert!(by_branches.contains(&solved), "the branches lose the solution {solved:?}");
    }
}

/// The laws of [`check_rules`]; there are moves exactly while it is someone's turn; and states have
/// the same key exactly if they are the same position.
pub fn check_game<G: Game<State: PartialEq + Debug>>(game: &G, start: &G::State) {
    check_rules(game, start);
    let mut seen = HashMap::new();
    for state in random_states(game, start) {
        let (status, legal) = (game.status(&state), legal_moves(game, &state));
        assert_eq!(status.is_over(), legal.is_empty(), "{status:?} with the moves {legal:?}");
        check_keys_near(game, &state, &legal);
        // States may differ in their history and still be one position.
        let position = (status, legal);
        let known = seen.entry(game.key(&state)).or_insert_with(|| position.clone());
        assert_eq!(*known, position, "two positions share the key of {state:?}");
    }
}

/// A scorer that follows play by its hooks agrees with a `fresh` one that is reset to each state,
/// forwards, backwards and after a jump; and its candidates are distinct legal moves.
pub fn check_scorer<R, S>(rules: &R, start: &R::State, fresh: impl Fn() -> S)
where
    R: Rules<State: Debug>,
    S: Scorer<R>,
{
    let compare = |scorer: &mut S, state: &R::State, when: &str| {
        let mut plain = fresh();
        plain.reset(rules, state);
        let expected = plain.score(rules, state);
        assert_eq!(scorer.score(rules, state), expected, "the score after {when} in {state:?}");
    };
    let mut scorer = fresh();
    for seed in 0..PLAYOUTS {
        let (states, played) = playout(rules, start, &mut Dice::new(seed));
        scorer.reset(rules, start);
        compare(&mut scorer, start, "reset");
        for (state, &mv) in states[1..].iter().zip(&played) {
            scorer.enter(rules, state, mv);
            compare(&mut scorer, state, "enter");
            check_candidates(rules, state, &mut scorer);
        }
        // Only half of the way back, so that the next reset is a jump.
        for (at, &mv) in played.iter().enumerate().skip(played.len() / 2).rev() {
            scorer.leave(rules, &states[at + 1], mv);
            compare(&mut scorer, &states[at], "leave");
        }
    }
}

fn check_candidates<R: Rules>(rules: &R, state: &R::State, scorer: &mut impl Scorer<R>) {
    let legal = legal_moves(rules, state);
    for mv in check_list("candidates", |out| scorer.candidates(rules, state, out)) {
        assert!(legal.contains(&mv), "the candidate {mv:?} is not legal");
    }
}

/// Checks a function that appends moves to a list, and gives those moves.
fn check_list<M: Copy + Eq + Debug>(name: &str, mut append: impl FnMut(&mut Vec<M>)) -> Vec<M> {
    let mut list = Vec::new();
    append(&mut list);
    for (at, mv) in list.iter().enumerate() {
        assert!(!list[..at].contains(mv), "{name} has {mv:?} twice");
    }
    let mut twice = list.clone();
    append(&mut twice);
    assert_eq!(twice, list.repeat(2), "{name} must append, in a fixed order");
    list
}

fn check_try_apply<R>(rules: &R, state: &R::State, mv: R::Move, is_legal: bool)
where
    R: Rules<State: PartialEq + Debug>,
{
    let expected = match is_legal {
        true => (Ok(()), after(rules, state, mv)),
        false => (Err(IllegalMove(mv)), state.clone()),
    };
    let mut tried = state.clone();
    let result = rules.try_apply(&mut tried, mv);
    assert_eq!((result, tried), expected, "try_apply of {mv:?} in {state:?}");
}

fn check_undo<R>(rules: &R, states: &[R::State], played: &[R::Move])
where
    R: Rules<State: PartialEq + Debug>,
{
    let Some(undo) = R::UNDO else { return };
    let mut state = states[played.len()].clone();
    for (before, &mv) in states.iter().zip(played).rev() {
        undo(rules, &mut state, mv);
        assert_eq!(state, *before, "UNDO of {mv:?}");
        assert_eq!(legal_moves(rules, &state), legal_moves(rules, before), "UNDO of {mv:?}");
    }
}

/// A move changes the key if it changes the state, `UNDO` restores it, and the order of moves that
/// lead to equal states makes no difference to it.
fn check_keys_near<G: Game<State: PartialEq + Debug>>(
    game: &G,
    state: &G::State,
    legal: &[G::Move],
) {
    let (Some(&a), Some(&b)) = (legal.first(), legal.last()) else { return };
    let mut next = after(game, state, a);
    assert_eq!(next == *state, game.key(&next) == game.key(state), "the key after {a:?}");
    if let Some(undo) = G::UNDO {
        undo(game, &mut next, a);
        assert_eq!(game.key(&next), game.key(state), "the key after UNDO of {a:?}");
    }
    let both = |first, second| {
        let mut state = after(game, state, first);
        game.try_apply(&mut state, second).ok().map(|()| state)
    };
    if let (Some(one), Some(other)) = (both(a, b), both(b, a))
        && one == other
    {
        assert_eq!(game.key(&one), game.key(&other), "the key depends on the order of moves");
    }
}

fn solved_states<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    start: &P::State,
    list: fn(&P, &P::State, &mut Vec<P::Move>),
) -> HashSet<P::State> {
    let (mut seen, mut open) = (HashSet::new(), vec![start.clone()]);
    while let Some(state) = open.pop() {
        if seen.insert(state.clone()) && !puzzle.is_solved(&state) {
            let mut moves = Vec::new();
            list(puzzle, &state, &mut moves);
            open.extend(moves.into_iter().map(|mv| after(puzzle, &state, mv)));
        }
    }
    seen.retain(|state| puzzle.is_solved(state));
    seen
}

fn random_states<R: Rules>(rules: &R, start: &R::State) -> impl Iterator<Item = R::State> {
    (0..PLAYOUTS).flat_map(|seed| playout(rules, start, &mut Dice::new(seed)).0)
}

/// The states of one random game, from `start`, and the moves between them.
fn playout<R: Rules>(
    rules: &R,
    start: &R::State,
    dice: &mut Dice,
) -> (Vec<R::State>, Vec<R::Move>) {
    let (mut states, mut played) = (vec![start.clone()], Vec::new());
    while played.len() < MAX_MOVES
        && let Some(mv) = dice.pick(&legal_moves(rules, &states[played.len()]))
    {
        states.push(after(rules, &states[played.len()], mv));
        played.push(mv);
    }
    (states, played)
}

pub fn legal_moves<R: Rules>(rules: &R, state: &R::State) -> Vec<R::Move> {
    let mut moves = Vec::new();
    rules.moves(state, &mut moves);
    moves
}

pub fn after<R: Rules>(rules: &R, state: &R::State, mv: R::Move) -> R::State {
    let mut next = state.clone();
    rules.apply(&mut next, mv);
    next
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        let index = self.0.next_u64().checked_rem(items.len() as u64)?;
        Some(items[index as usize])
    }
}
