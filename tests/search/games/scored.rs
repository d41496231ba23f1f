//! Games on random graphs with margins and hooks, and the plain searches that know about those.

use std::ops::RangeInclusive;

use gridplay::{Game, Player, Rules, Score, Scorer, Status, Undo};
use proptest::prelude::*;

use crate::common::legal_moves;
use crate::graph::{Edge, Follower, Graph, acyclic_graphs, graphs};
use crate::plain::after;

/// Which wins have a margin.
#[derive(Clone, Copy, Debug)]
pub enum Margins {
    None,
    Narrow,
    /// From 0 to the widest that there is, and some wins are outright.
    Extreme,
}

#[derive(Clone, Debug)]
pub struct Scored<const UNDOES: bool = false> {
    pub graph: Graph<UNDOES>,
    margins: Margins,
    /// The true values, from which the hooks take their bounds. Without them there are no hooks.
    hints: Option<Vec<Score>>,
}

pub fn games() -> impl Strategy<Value = Scored> {
    prop_oneof![with_margins(graphs()), finite_games()]
}

pub fn finite_games() -> impl Strategy<Value = Scored> {
    with_margins(acyclic_graphs())
}

fn with_margins(graphs: impl Strategy<Value = Graph>) -> impl Strategy<Value = Scored> {
    let margins = prop::sample::select(&[Margins::None, Margins::Narrow, Margins::Extreme][..]);
    (graphs, margins).prop_map(|(graph, margins)| Scored { graph, margins, hints: None })
}

impl Scored {
    /// The same game, with `UNDO`, bounds and priorities.
    pub fn with_hooks(&self) -> Scored<true> {
        Scored {
            graph: Graph(self.graph.0.clone()),
            margins: self.margins,
            hints: Some(self.values()),
        }
    }

    /// The first player's true score at each vertex, by value iteration from all draws.
    pub fn values(&self) -> Vec<Score> {
        let mut values = vec![Score::ZERO; self.graph.0.len()];
        loop {
            let value = |at: usize| {
                let replies = self.graph.0[at].next.iter().map(|&to| delayed(values[to]));
                result(self, &at).unwrap_or_else(|| best_for(self.graph.0[at].player, replies))
            };
            let next: Vec<_> = (0..values.len()).map(value).collect();
            if next == values {
                return values;
            }
            values = next;
        }
    }
}

impl<const UNDOES: bool> Rules for Scored<UNDOES> {
    type State = usize;
    type Move = Edge;

    const UNDO: Option<Undo<Self>> =
        if UNDOES { Some(|_, at, (from, _)| *at = from) } else { None };

    fn moves(&self, at: &usize, out: &mut Vec<Edge>) {
        self.graph.moves(at, out);
    }

    fn apply(&self, at: &mut usize, edge: Edge) {
        self.graph.apply(at, edge);
    }
}

impl<const UNDOES: bool> Game for Scored<UNDOES> {
    fn status(&self, at: &usize) -> Status {
        self.graph.status(at)
    }

    fn margin(&self, &at: &usize) -> Option<u32> {
        assert!(matches!(self.status(&at), Status::Won(_)));
        match self.margins {
            Margins::None => None,
            Margins::Narrow => Some(self.graph.0[at].points.unsigned_abs() as u32),
            Margins::Extreme => [None, Some(0), Some(1), Some(70_000), Some(u32::MAX)][at % 5],
        }
    }

    fn score_bounds(&self, &at: &usize) -> RangeInclusive<Score> {
        let Some(values) = &self.hints else { return Score::LOSS..=Score::WIN };
        let value = values[at].for_player(self.status(&at).to_move().unwrap());
        let any_win = Score::win_in(usize::MAX).with_margin(0);
        let lower = [Score::LOSS, value, value.min(Score::ZERO), value.min(any_win)];
        let upper = [Score::WIN, value, value.max(Score::ZERO)];
        lower[at % 4]..=upper[at % 3]
    }

    fn move_priority(&self, _: &usize, (from, to): Edge) -> i32 {
        if self.hints.is_some() { [i32::MIN, 0, 5, i32::MAX][(from + to) % 4] } else { 0 }
    }
}

/// A [`Follower`] that may also name noisy moves, and claim wins that it knows nothing about.
#[derive(Clone, Copy)]
pub struct Guess {
    pub follower: Follower,
    pub has_noisy_moves: bool,
    pub claims_wins: bool,
}

impl<const UNDOES: bool> Scorer<Scored<UNDOES>> for Guess {
    fn score(&mut self, game: &Scored<UNDOES>, at: &usize) -> Score {
        match self.follower.score(&game.graph, at) {
            _ if self.claims_wins && at % 5 == 1 => Score::WIN,
            _ if self.claims_wins && at % 5 == 2 => Score::LOSS,
            estimate => estimate,
        }
    }

    fn reset(&mut self, game: &Scored<UNDOES>, at: &usize) {
        self.follower.reset(&game.graph, at);
    }

    fn enter(&mut self, game: &Scored<UNDOES>, at: &usize, edge: Edge) {
        self.follower.enter(&game.graph, at, edge);
    }

    fn leave(&mut self, game: &Scored<UNDOES>, at: &usize, edge: Edge) {
        self.follower.leave(&game.graph, at, edge);
    }

    fn candidates(&mut self, game: &Scored<UNDOES>, at: &usize, out: &mut Vec<Edge>) {
        self.follower.candidates(&game.graph, at, out);
    }

    /// They lead onwards, so that they run out.
    fn noisy_moves(&mut self, game: &Scored<UNDOES>, at: &usize, out: &mut Vec<Edge>) {
        let is_noisy = |&(from, to): &Edge| self.has_noisy_moves && to > from && to % 3 != 0;
        out.extend(legal_moves(game, at).into_iter().filter(is_noisy));
    }
}

/// The first player's score in a game that is over.
pub fn result<G: Game>(game: &G, state: &G::State) -> Option<Score> {
    let win = || game.margin(state).map_or(Score::WIN, |margin| Score::WIN.with_margin(margin));
    match game.status(state) {
        Status::Turn(_) => None,
        Status::Draw => Some(Score::ZERO),
        Status::Won(winner) => Some(win().for_player(winner)),
    }
}

/// The score as it looks one move earlier.
pub fn delayed(score: Score) -> Score {
    let outright = crate::plain::delayed(score, 1);
    score.margin().map_or(outright, |margin| outright.with_margin(margin.unsigned_abs() as u32))
}

fn best_for(player: Player, scores: impl Iterator<Item = Score>) -> Score {
    if player == Player::First { scores.max() } else { scores.min() }.unwrap()
}

/// Minimax with margins, which plays out the noisy moves at the horizon.
pub fn minimax<G: Game>(
    game: &G,
    state: &G::State,
    scorer: &mut impl Scorer<G>,
    depth: usize,
) -> Score {
    let Status::Turn(player) = game.status(state) else { return result(game, state).unwrap() };
    let legal = legal_moves(game, state);
    let mut moves = Vec::new();
    let mut scores = Vec::new();
    scorer.reset(game, state);
    if depth == 0 {
        scorer.noisy_moves(game, state, &mut moves);
        scores.extend((moves.len() < legal.len()).then(|| scorer.score(game, state)));
    } else {
        scorer.candidates(game, state, &mut moves);
        moves = if moves.is_empty() { legal } else { moves };
    }
    for mv in moves {
        let next = after(game, state, mv);
        scores.push(delayed(minimax(game, &next, scorer, depth.saturating_sub(1))));
    }
    best_for(player, scores.into_iter())
}
