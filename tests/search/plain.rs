//! The textbook searches that the real ones are held to.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use gridplay::{Game, Player, Puzzle, Rules, Score, Scorer, Status};

use crate::common::legal_moves;

pub fn after<R: Rules>(rules: &R, state: &R::State, mv: R::Move) -> R::State {
    let mut next = state.clone();
    rules.apply(&mut next, mv);
    next
}

/// The state after `moves`, each of which must be legal.
pub fn replay<R: Rules>(rules: &R, start: &R::State, moves: &[R::Move]) -> R::State {
    let mut state = start.clone();
    for &mv in moves {
        rules.try_apply(&mut state, mv).unwrap();
    }
    state
}

pub fn fewest_moves<P: Puzzle<State: Eq + Hash>>(puzzle: &P, start: &P::State) -> Option<usize> {
    beam(puzzle, start, usize::MAX, |_| Score::ZERO)
}

/// Dijkstra's algorithm, with a list for a queue.
pub fn distances<R: Rules<State: Eq + Hash>>(
    rules: &R,
    starts: &[R::State],
) -> HashMap<R::State, u64> {
    let (mut closed, mut open) =
        (HashMap::new(), Vec::from_iter(starts.iter().map(|at| (0, at.clone()))));
    while let Some(nearest) = (0..open.len()).min_by_key(|&at| open[at].0) {
        let (cost, state) = open.swap_remove(nearest);
        closed.entry(state.clone()).or_insert_with(|| {
            let step = |mv| (cost + rules.cost_of_move(&state, mv), after(rules, &state, mv));
            open.extend(legal_moves(rules, &state).into_iter().map(step));
            cost
        });
    }
    closed
}

/// The moves that a breadth-first search applies, up to the one that solves the puzzle.
pub fn bfs_nodes<P: Puzzle<State: Eq + Hash>>(puzzle: &P, start: &P::State) -> u64 {
    let (mut seen, mut queue) = (HashSet::from([start.clone()]), VecDeque::from([start.clone()]));
    let mut nodes = 0;
    while let Some(state) = queue.pop_front() {
        for child in children(puzzle, &state) {
            nodes += 1;
            if puzzle.is_solved(&child) {
                return nodes;
            }
            if seen.insert(child.clone()) {
                queue.push_back(child);
            }
        }
    }
    nodes
}

/// The depth at which one pass of a beam meets a solution.
pub fn beam<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    start: &P::State,
    width: usize,
    score: impl Fn(&P::State) -> Score,
) -> Option<usize> {
    let (mut seen, mut layer, mut depth) = (HashSet::new(), vec![start.clone()], 0);
    while !layer.iter().any(|state| puzzle.is_solved(state)) {
        layer.sort_by_key(|state| Reverse(score(state)));
        let kept = layer.into_iter().filter(|state| seen.insert(state.clone())).take(width);
        layer = kept.flat_map(|state| children(puzzle, &state)).collect();
        depth += 1;
        if layer.is_empty() {
            return None;
        }
    }
    Some(depth)
}

pub fn children<R: Rules>(rules: &R, state: &R::State) -> Vec<R::State> {
    legal_moves(rules, state).into_iter().map(|mv| after(rules, state, mv)).collect()
}

pub fn solutions<P: Puzzle>(puzzle: &P, state: &P::State, depth: usize) -> Vec<Vec<P::Move>> {
    if puzzle.is_solved(state) {
        return vec![Vec::new()];
    }
    let mut branches = Vec::new();
    if depth > 0 {
        puzzle.branches(state, &mut branches);
    }
    let through = |mv| {
        let rests = solutions(puzzle, &after(puzzle, state, mv), depth - 1);
        rests.into_iter().map(move |rest| [vec![mv], rest].concat())
    };
    branches.into_iter().flat_map(through).collect()
}

pub fn minimax<G: Game>(
    game: &G,
    state: &G::State,
    scorer: &mut impl Scorer<G>,
    depth: usize,
) -> Score {
    scorer.reset(game, state);
    let player = match game.status(state) {
        Status::Won(player) => return Score::WIN.for_player(player),
        Status::Draw => return Score::ZERO,
        Status::Turn(_) if depth == 0 => return scorer.score(game, state),
        Status::Turn(player) => player,
    };
    let mut moves = Vec::new();
    scorer.candidates(game, state, &mut moves);
    if moves.is_empty() {
        moves = legal_moves(game, state);
    }
    let reply = |mv| delayed(minimax(game, &after(game, state, mv), scorer, depth - 1), 1);
    let scores = moves.into_iter().map(reply);
    if player == Player::First { scores.max() } else { scores.min() }.unwrap()
}

/// The score as it looks `moves` earlier.
pub fn delayed(score: Score, moves: usize) -> Score {
    match score.moves_to_end() {
        Some(end) if score.is_win() => Score::win_in(end + moves),
        Some(end) => Score::loss_in(end + moves),
        None => score,
    }
}
