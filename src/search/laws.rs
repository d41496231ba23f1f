//! Tests an implementation of the traits against the laws that the searches rely on.
//!
//! Each function plays eight seeded games of up to 400 random moves, and reports the first law that
//! it finds broken. Passing is evidence, not proof. Call them from your own tests:
//!
//! ```
//! use gridplay::{Rules, Undo, search::laws};
//!
//! struct Stairs;
//!
//! impl Rules for Stairs {
//!     type State = u32;
//!     type Move = u32;
//!
//!     const UNDO: Option<Undo<Self>> = Some(|_, left, _| *left += 1); // Wrong for two steps.
//!
//!     fn moves(&self, left: &u32, out: &mut Vec<u32>) {
//!         out.extend(1..=2.min(*left));
//!     }
//!
//!     fn apply(&self, left: &mut u32, steps: u32) {
//!         *left -= steps;
//!     }
//! }
//!
//! let error = laws::check_rules(&Stairs, &10).unwrap_err();
//! assert!(error.to_string().starts_with("UNDO of 2 does not restore"));
//! ```

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use super::alpha_beta::{AlphaBeta, MAX_NOISY_MOVES};
use super::best_first::distances;
use super::closures;
use super::walk::after;
use crate::core::game::final_score;
use crate::core::random::Random;
use crate::{Game, Heuristic, IllegalMove, Limits, Outcome, Puzzle, Rules, Score, Scorer, Stop};

/// The number of random games that each check plays.
const PLAYOUTS: u64 = 8;
/// The most moves in one random game, since random play in a puzzle need never end. The figure is a
/// round one.
const MAX_MOVES: usize = 400;
/// The node limit of the search for one state's true value, against which `Game::score_bounds` is
/// tested. It keeps the check of all sampled states to a few million nodes.
const NODES_PER_VALUE: u64 = 1000;

/// Why a check did not pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LawError {
    /// A law is broken. The text says which, and in what state.
    #[error("{0}")]
    Broken(String),
    /// There are too many states to visit them all.
    #[error("the puzzle is too large to check: {0}")]
    Stopped(Stop),
}

/// Returns [`LawError::Broken`] with the message unless the law holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err(LawError::Broken(format!($($message)+)));
        }
    };
}

/// Checks that `Rules::moves` appends distinct moves in a fixed order, that `try_apply` accepts
/// exactly those moves, and that `UNDO` restores the state.
pub fn check_rules<R>(rules: &R, start: &R::State) -> Result<(), LawError>
where
    R: Rules<State: PartialEq + Debug>,
{
    let at_start = legal_moves(rules, start);
    let mut random = Random::new(PLAYOUTS);
    for (states, played) in playouts(rules, start) {
        for state in &states {
            let legal = check_list("moves", state, |out| rules.moves(state, out))?;
            // Also try moves that are legal in other states, since a faulty `try_apply` is most
            // likely to accept those.
            let tried = [&legal, &played, &at_start].map(|moves| pick(moves, &mut random));
            for mv in tried.into_iter().flatten() {
                check_try_apply(rules, state, mv, legal.contains(&mv))?;
            }
        }
        check_undo(rules, &states, &played)?;
    }
    Ok(())
}

/// Makes the checks of [`check_rules`], and also checks that `Puzzle::branches` lists distinct
/// legal moves in a fixed order.
///
/// ```
#[doc = include_str!("doc_games/fare.txt")]
/// assert_eq!(gridplay::search::laws::check_puzzle(&Fare, &30), Ok(()));
/// ```
pub fn check_puzzle<P>(puzzle: &P, start: &P::State) -> Result<(), LawError>
where
    P: Puzzle<State: PartialEq + Debug>,
{
    check_rules(puzzle, start)?;
    for state in playouts(puzzle, start).flat_map(|(states, _)| states) {
        let legal = legal_moves(puzzle, &state);
        for branch in check_list("branches", &state, |out| puzzle.branches(&state, out))? {
            ensure!(legal.contains(&branch), "the branch {branch:?} is not legal in {state:?}");
        }
    }
    Ok(())
}

/// Checks that following only `Puzzle::branches` reaches every solved state that legal moves reach.
/// This check visits all states, so the puzzle must be small: it gives up at 1 GiB.
pub fn check_branches_keep_solutions<P>(puzzle: &P, start: &P::State) -> Result<(), LawError>
where
    P: Puzzle<State: Eq + Hash + Debug>,
{
    let reach = |list: fn(&P, &P::State, &mut Vec<P::Move>)| {
        let until_solved = closures::rules(|state: &P::State| {
            let mut moves = Vec::new();
            if !puzzle.is_solved(state) {
                list(puzzle, state, &mut moves);
            }
            Vec::from_iter(moves.into_iter().map(|mv| after(puzzle, state, mv)))
        });
        match distances(&until_solved, [start.clone()]) {
            Outcome::Solved(reached) => Ok(reached),
            Outcome::Stopped { reason, .. } => Err(LawError::Stopped(reason)),
        }
    };
    let by_moves = reach(P::moves)?;
    let by_branches = reach(P::branches)?;
    for (solved, _) in by_moves.iter().filter(|(state, _)| puzzle.is_solved(state)) {
        ensure!(by_branches.get(solved).is_some(), "the branches lose the solution {solved:?}");
    }
    Ok(())
}

/// As [`check_rules`], with three more checks. There are legal moves exactly while it is someone's
/// turn. Two states have the same `key` exactly if they are the same position, with the same margin
/// of victory. `score_bounds` contains the true value, wherever a short search can find that value.
///
/// ```
#[doc = include_str!("doc_games/matches.txt")]
/// assert_eq!(gridplay::search::laws::check_game(&Matches, &(21, Player::First)), Ok(()));
/// ```
pub fn check_game<G>(game: &G, start: &G::State) -> Result<(), LawError>
where
    G: Game<State: PartialEq + Debug>,
{
    check_rules(game, start)?;
    let mut seen = HashMap::new();
    for state in playouts(game, start).flat_map(|(states, _)| states) {
        let status = game.status(&state);
        let legal = legal_moves(game, &state);
        let agree = status.is_over() == legal.is_empty();
        ensure!(agree, "the status is {status:?} with the moves {legal:?} in {state:?}");
        check_keys_near(game, &state, &legal)?;
        // States with the same key may differ in their history, so compare only their status, moves
        // and result.
        let position = (status, legal, final_score(game, &state, status));
        let known = seen.entry(game.key(&state)).or_insert_with(|| position.clone());
        ensure!(*known == position, "two positions share the key of {state:?}");
        check_score_bounds(game, &state)?;
    }
    Ok(())
}

/// Checks that a scorer updated incrementally by its hooks agrees with a `fresh` scorer that is
/// reset to each state, when moves are made, when they are undone, and after a reset. Also checks
/// that candidates and noisy moves are distinct legal moves, that priors are finite and not
/// negative, and that sequences of noisy moves end.
pub fn check_scorer<R, S>(
    rules: &R,
    start: &R::State,
    fresh: impl Fn() -> S,
) -> Result<(), LawError>
where
    R: Rules<State: Debug>,
    S: Scorer<R>,
{
    let compare = |scorer: &mut S, state: &R::State, hook: &str| {
        let mut plain = fresh();
        plain.reset(rules, state);
        let score = scorer.score(rules, state);
        let right = plain.score(rules, state);
        ensure!(score == right, "the score after {hook} is {score}, not {right}, in {state:?}");
        Ok(())
    };
    let mut scorer = fresh();
    for (states, played) in playouts(rules, start) {
        scorer.reset(rules, start);
        compare(&mut scorer, start, "reset")?;
        for (state, &mv) in states[1..].iter().zip(&played) {
            scorer.enter(rules, state, mv);
            compare(&mut scorer, state, "enter")?;
            check_candidates(rules, state, &mut scorer)?;
            check_noisy_moves(rules, state.clone(), fresh())?;
        }
        // Undo only half of the moves, so that the next `reset` starts from an unrelated state.
        for (at, &mv) in played.iter().enumerate().skip(played.len() / 2).rev() {
            scorer.leave(rules, &states[at + 1], mv);
            compare(&mut scorer, &states[at], "leave")?;
        }
    }
    Ok(())
}

/// Checks that `estimate_after` agrees with `estimate`, and that no estimate exceeds the cost of a
/// random line of play from its state to a solution. Start at or near a solved state, so that
/// random play reaches a solution.
///
/// ```
#[doc = include_str!("doc_games/fare.txt")]
/// use gridplay::search::laws::check_heuristic;
///
/// // A ticket for a day costs 3, and one for a week 14.
/// assert_eq!(check_heuristic(&Fare, &30, |days: &u64| 2 * days), Ok(()));
/// assert!(check_heuristic(&Fare, &30, |days: &u64| 3 * days).is_err());
/// ```
pub fn check_heuristic<P: Puzzle<State: Debug>>(
    puzzle: &P,
    start: &P::State,
    mut heuristic: impl Heuristic<P>,
) -> Result<(), LawError> {
    for (states, played) in playouts(puzzle, start) {
        let estimates: Vec<_> =
            states.iter().map(|state| heuristic.estimate(puzzle, state)).collect();
        let mut cost = u64::MAX;
        for (at, state) in states.iter().enumerate().rev() {
            let estimate = estimates[at];
            cost = if puzzle.is_solved(state) { 0 } else { cost };
            ensure!(
                estimate <= cost,
                "the estimate {estimate} is above the cost {cost} in {state:?}"
            );
            let Some(before) = at.checked_sub(1) else { break };
            let kept = heuristic.estimate_after(puzzle, state, played[before], estimates[before]);
            ensure!(kept == estimate, "estimate_after gives {kept}, not {estimate}, in {state:?}");
            cost = cost.saturating_add(puzzle.cost_of_move(&states[before], played[before]));
        }
    }
    Ok(())
}

fn check_score_bounds<G: Game<State: Debug>>(game: &G, state: &G::State) -> Result<(), LawError> {
    if game.status(state).is_over() {
        return Ok(());
    }
    let bounds = game.score_bounds(state);
    let are_results =
        [bounds.start(), bounds.end()].iter().all(|end| end.points().unwrap_or(0) == 0);
    ensure!(are_results, "score_bounds gives {bounds:?}, not wins, losses or zero, in {state:?}");
    ensure!(!bounds.is_empty(), "score_bounds gives {bounds:?}, which is empty, in {state:?}");
    if bounds == (Score::LOSS..=Score::WIN) {
        return Ok(());
    }
    // Depth-limited alpha-beta ignores `score_bounds`, so it gives an independent value to check
    // the bounds against.
    let search = AlphaBeta::new().limits(Limits::new().nodes(NODES_PER_VALUE));
    let analysis = search.solve(game, state, |_: &G::State| Score::ZERO).solved();
    if let Some(value) = analysis.filter(|found| found.is_exact()).map(|found| found.score()) {
        ensure!(
            bounds.contains(&value),
            "score_bounds gives {bounds:?} where the value is {value}, in {state:?}"
        );
    }
    Ok(())
}

/// Follows a random line of noisy moves from `state`, and checks that they are legal and that the
/// line ends within the depth of the quiescence search.
fn check_noisy_moves<R: Rules<State: Debug>>(
    rules: &R,
    mut state: R::State,
    mut scorer: impl Scorer<R>,
) -> Result<(), LawError> {
    let mut random = Random::new(0);
    scorer.reset(rules, &state);
    for _ in 0..=MAX_NOISY_MOVES {
        // A search never asks for the noisy moves of a finished game.
        let legal = legal_moves(rules, &state);
        if legal.is_empty() {
            return Ok(());
        }
        let noisy =
            check_list("noisy_moves", &state, |out| scorer.noisy_moves(rules, &state, out))?;
        for mv in &noisy {
            ensure!(legal.contains(mv), "the noisy move {mv:?} is not legal in {state:?}");
        }
        let Some(mv) = pick(&noisy, &mut random) else { return Ok(()) };
        rules.apply(&mut state, mv);
        scorer.enter(rules, &state, mv);
    }
    Err(LawError::Broken(format!("{MAX_NOISY_MOVES} noisy moves in a row lead on to {state:?}")))
}

fn check_candidates<R: Rules<State: Debug>>(
    rules: &R,
    state: &R::State,
    scorer: &mut impl Scorer<R>,
) -> Result<(), LawError> {
    let legal = legal_moves(rules, state);
    let candidates = check_list("candidates", state, |out| scorer.candidates(rules, state, out))?;
    for mv in &candidates {
        ensure!(legal.contains(mv), "the candidate {mv:?} is not legal in {state:?}");
    }
    if !candidates.is_empty() {
        let mut priors = vec![1.0; candidates.len()];
        scorer.candidate_priors(rules, state, &candidates, &mut priors);
        let are_weights = priors.iter().all(|prior| (0.0..=f32::MAX).contains(prior));
        ensure!(are_weights, "the priors {priors:?} are not weights in {state:?}");
    }
    Ok(())
}

/// Checks that `append` adds distinct moves to a list, in a fixed order and without clearing the
/// list. Returns those moves.
fn check_list<M: Copy + Eq + Debug>(
    name: &str,
    state: &impl Debug,
    mut append: impl FnMut(&mut Vec<M>),
) -> Result<Vec<M>, LawError> {
    let mut list = Vec::new();
    append(&mut list);
    for (at, mv) in list.iter().enumerate() {
        ensure!(!list[..at].contains(mv), "{name} has {mv:?} twice in {state:?}");
    }
    let mut twice = list.clone();
    append(&mut twice);
    ensure!(twice == list.repeat(2), "{name} must append, in a fixed order, in {state:?}");
    Ok(list)
}

fn check_try_apply<R: Rules<State: PartialEq + Debug>>(
    rules: &R,
    state: &R::State,
    mv: R::Move,
    is_legal: bool,
) -> Result<(), LawError> {
    let expected = match is_legal {
        true => (Ok(()), after(rules, state, mv)),
        false => (Err(IllegalMove(mv)), state.clone()),
    };
    let mut tried = state.clone();
    let found = (rules.try_apply(&mut tried, mv), tried);
    ensure!(
        found == expected,
        "try_apply of {mv:?} in {state:?} gives {found:?}, not {expected:?}"
    );
    Ok(())
}

fn check_undo<R: Rules<State: PartialEq + Debug>>(
    rules: &R,
    states: &[R::State],
    played: &[R::Move],
) -> Result<(), LawError> {
    let Some(undo) = R::UNDO else { return Ok(()) };
    let mut state = states[played.len()].clone();
    for (before, &mv) in states.iter().zip(played).rev() {
        undo(rules, &mut state, mv);
        let is_back = state == *before && legal_moves(rules, &state) == legal_moves(rules, before);
        ensure!(is_back, "UNDO of {mv:?} does not restore {before:?}, but gives {state:?}");
    }
    Ok(())
}

/// Checks `Game::key` around `state`: a move changes the key exactly if it changes the state,
/// `UNDO` restores the key, and two move orders that transpose give the same key.
fn check_keys_near<G: Game<State: PartialEq + Debug>>(
    game: &G,
    state: &G::State,
    legal: &[G::Move],
) -> Result<(), LawError> {
    let (Some(&a), Some(&b)) = (legal.first(), legal.last()) else { return Ok(()) };
    let mut next = after(game, state, a);
    let key = game.key(state);
    let follows = (next == *state) == (game.key(&next) == key);
    ensure!(follows, "the key after {a:?} in {state:?} must change exactly if the state does");
    if let Some(undo) = G::UNDO {
        undo(game, &mut next, a);
        ensure!(game.key(&next) == key, "UNDO of {a:?} does not restore the key of {state:?}");
    }
    let both = |first, second| {
        let mut state = after(game, state, first);
        game.try_apply(&mut state, second).ok().map(|()| state)
    };
    if let (Some(one), Some(other)) = (both(a, b), both(b, a)) {
        let is_same = one != other || game.key(&one) == game.key(&other);
        ensure!(is_same, "the key depends on the order of {a:?} and {b:?} in {state:?}");
    }
    Ok(())
}

/// Random games from `start`: the states of each, and the moves between them.
fn playouts<R: Rules>(
    rules: &R,
    start: &R::State,
) -> impl Iterator<Item = (Vec<R::State>, Vec<R::Move>)> {
    (0..PLAYOUTS).map(Random::new).map(|mut random| {
        let mut states = vec![start.clone()];
        let mut played = Vec::new();
        while played.len() < MAX_MOVES
            && let Some(mv) = pick(&legal_moves(rules, &states[played.len()]), &mut random)
        {
            states.push(after(rules, &states[played.len()], mv));
            played.push(mv);
        }
        (states, played)
    })
}

fn legal_moves<R: Rules>(rules: &R, state: &R::State) -> Vec<R::Move> {
    let mut moves = Vec::new();
    rules.moves(state, &mut moves);
    moves
}

fn pick<T: Copy>(items: &[T], random: &mut Random) -> Option<T> {
    items.get(random.below(items.len())).copied()
}
