//! A puzzle and a game in one, on a random graph: with transpositions at different depths, circles,
//! dead ends, and players who move several times in a row.

use gridplay::{Game, Player, Puzzle, Rules, Score, Scorer, Status, Undo};
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Clone, Debug)]
pub struct Vertex {
    pub next: Vec<usize>,
    pub player: Player,
    pub points: i64,
    pub is_goal: bool,
}

/// With `UNDOES`, searches take moves back instead of copying states.
#[derive(Clone, Debug)]
pub struct Graph<const UNDOES: bool = false>(pub Vec<Vertex>);

/// From one vertex to another.
pub type Edge = (usize, usize);

impl<const UNDOES: bool> Rules for Graph<UNDOES> {
    type State = usize;
    type Move = Edge;

    const UNDO: Option<Undo<Self>> =
        if UNDOES { Some(|_, at, (from, _)| *at = from) } else { None };

    fn moves(&self, &at: &usize, out: &mut Vec<Edge>) {
        out.extend(self.0[at].next.iter().map(|&to| (at, to)));
    }

    fn apply(&self, at: &mut usize, (from, to): Edge) {
        assert_eq!(*at, from, "a search played an illegal move");
        *at = to;
    }
}

impl<const UNDOES: bool> Puzzle for Graph<UNDOES> {
    fn is_solved(&self, &at: &usize) -> bool {
        self.0[at].is_goal
    }
}

impl<const UNDOES: bool> Game for Graph<UNDOES> {
    fn status(&self, &at: &usize) -> Status {
        match &self.0[at] {
            vertex if !vertex.next.is_empty() => Status::Turn(vertex.player),
            vertex if vertex.points % 2 == 0 => Status::Draw,
            vertex => Status::Won(vertex.player),
        }
    }
}

/// Knows where the search is only from the hooks, and offers at most `breadth` candidates.
#[derive(Clone, Copy)]
pub struct Follower {
    at: Option<usize>,
    breadth: usize,
}

impl Follower {
    pub fn new(breadth: usize) -> Self {
        Self { at: None, breadth }
    }
}

impl<const UNDOES: bool> Scorer<Graph<UNDOES>> for Follower {
    fn score(&mut self, graph: &Graph<UNDOES>, &at: &usize) -> Score {
        assert_eq!(self.at, Some(at));
        Score::new(graph.0[at].points)
    }

    fn reset(&mut self, _: &Graph<UNDOES>, &at: &usize) {
        self.at = Some(at);
    }

    fn enter(&mut self, _: &Graph<UNDOES>, &at: &usize, (from, to): Edge) {
        assert_eq!((self.at.replace(to), at), (Some(from), to));
    }

    fn leave(&mut self, _: &Graph<UNDOES>, &at: &usize, (from, to): Edge) {
        assert_eq!((self.at.replace(from), at), (Some(to), to));
    }

    fn candidates(&mut self, graph: &Graph<UNDOES>, &at: &usize, out: &mut Vec<Edge>) {
        assert_eq!(self.at, Some(at));
        out.extend(graph.0[at].next.iter().take(self.breadth).map(|&to| (at, to)));
    }
}

/// Graphs whose edges may lead anywhere.
pub fn graphs() -> impl Strategy<Value = Graph> {
    vertices(|_, step, len| Some(step % len))
}

/// Graphs whose edges lead a little way onwards, so that all play ends.
pub fn acyclic_graphs() -> impl Strategy<Value = Graph> {
    vertices(|at, step, len| Some(at + 1 + step % 8).filter(|&to| to < len))
}

fn vertices(target: fn(usize, usize, usize) -> Option<usize>) -> impl Strategy<Value = Graph> {
    let vertex = (vec(0..1000_usize, 0..6), any::<bool>(), -9..9_i64, prop::bool::weighted(0.06));
    vec(vertex, 1..40).prop_map(move |drawn| {
        let len = drawn.len();
        let vertices =
            drawn.into_iter().enumerate().map(|(at, (steps, first, points, is_goal))| {
                let mut next: Vec<_> =
                    steps.iter().filter_map(|&step| target(at, step, len)).collect();
                next.sort_unstable();
                next.dedup();
                let player = if first { Player::First } else { Player::Second };
                Vertex { next, player, points, is_goal }
            });
        Graph(vertices.collect())
    })
}
