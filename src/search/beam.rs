//! Beam search, made complete by restarting at twice the width (iterative widening).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use super::defaults::{DEFAULT_NODES, start_meter};
use super::path::Path;
use super::progress::{Progress, Reporter};
use super::visited::{Node, Visited};
use super::walk::{Walk, after};
use crate::core::hash_index::Id;
use crate::core::meter::Meter;
use crate::{Limits, Outcome, Puzzle, Rules, Score, Scorer, Stop};

/// Seeks a solution by beam search, which keeps the 1,000 states that `scorer` rates highest at
/// each depth. It stops at ten million nodes or 1 GiB.
///
/// [`Beam`] has the details, and takes another width and other limits.
///
/// ```
#[doc = include_str!("doc_games/fare.txt")]
/// use gridplay::{Score, search};
///
/// // Cover 700 days with tickets, each for a day or a week.
/// let fewer_left = |&days: &u64| Score::new(-(days as i64));
/// assert_eq!(search::beam(&Fare, &700, fewer_left).solved().unwrap().moves(), [7; 100]);
/// ```
pub fn beam<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    start: &P::State,
    scorer: impl Scorer<P>,
) -> Outcome<Path<P::State, P::Move>> {
    Beam::new().solve(puzzle, start, scorer)
}

/// Beam search with options.
///
/// At each depth it plays the scorer's [`candidates`](Scorer::candidates), and keeps the best
/// states that it has not kept before. A solution need not be the shortest. If the beam dies out,
/// the search restarts at twice the width. As a last resort it searches all of
/// [`Puzzle::branches`], so `Unsolvable` is a proof. The scorer is [`reset`](Scorer::reset) for
/// each state that is kept.
///
/// ```
/// # use gridplay::{Puzzle, Rules};
/// # struct Reach(i64);
/// # impl Rules for Reach {
/// #     type State = i64;
/// #     type Move = i64;
/// #     fn moves(&self, _: &i64, out: &mut Vec<i64>) { out.extend([-7, 100]) }
/// #     fn apply(&self, sum: &mut i64, step: i64) { *sum += step }
/// # }
/// # impl Puzzle for Reach { fn is_solved(&self, sum: &i64) -> bool { *sum == self.0 } }
/// use gridplay::{Score, search::Beam};
///
/// let nearness = |sum: &i64| Score::new(-(sum - 986).abs());
/// let path = Beam::new().width(4).solve(&Reach(986), &0, nearness).solved().unwrap();
/// assert_eq!(path.moves().len(), 12);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Beam {
    limits: Limits,
    width: usize,
}

impl Beam {
    /// A beam of width 1,000, within ten million nodes and 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new(), width: 1000 }
    }

    /// Bounds each call. The defaults are ten million nodes and 1 GiB.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Sets the beam width: the number of states kept at each depth. The minimum is 1.
    pub fn width(mut self, states: usize) -> Self {
        self.width = states.max(1);
        self
    }

    /// Seeks a solution. A stopped search gives no partial answer.
    pub fn solve<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        scorer: impl Scorer<P>,
    ) -> Outcome<Path<P::State, P::Move>> {
        self.solve_with_progress(puzzle, start, scorer, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far it has come.
    pub fn solve_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        scorer: impl Scorer<P>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Path<P::State, P::Move>> {
        let outcome = self.approach_with_progress(puzzle, start, scorer, progress);
        outcome.stopped().map_or(outcome, Outcome::from)
    }

    /// As [`solve`](Self::solve), except that a stopped search gives a partial answer: the path to
    /// the state with the highest score.
    pub fn approach<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        scorer: impl Scorer<P>,
    ) -> Outcome<Path<P::State, P::Move>> {
        self.approach_with_progress(puzzle, start, scorer, |_| {})
    }

    /// As [`approach`](Self::approach), and tells `progress` how far it has come.
    pub fn approach_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        mut scorer: impl Scorer<P>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Path<P::State, P::Move>> {
        let best_path = Path { moves: Vec::new(), state: start.clone() };
        if puzzle.is_solved(start) {
            return Outcome::Solved(best_path);
        }
        let mut meter = start_meter(&self.limits.or_nodes(DEFAULT_NODES));
        scorer.reset(puzzle, start);
        let mut search = Search {
            puzzle,
            best_score: scorer.score(puzzle, start),
            best_path,
            best_node: None,
            scorer,
            reporter: Reporter::new(progress),
            width: self.width,
            trusts_candidates: true,
        };
        match search.widen(start, &mut meter) {
            Ok(found) => found.map_or(Outcome::Unsolvable(()), Outcome::Solved),
            Err(reason) => Outcome::Stopped { reason, best: Some(search.best_path) },
        }
    }
}

impl Default for Beam {
    fn default() -> Self {
        Self::new()
    }
}

/// A solution of the puzzle `P`, or none.
type Found<P> = Option<Path<<P as Rules>::State, <P as Rules>::Move>>;

struct Search<'a, P: Puzzle, S, F> {
    puzzle: &'a P,
    scorer: S,
    reporter: Reporter<F>,
    width: usize,
    /// Whether only the scorer's candidate moves are searched, rather than all of
    /// `Puzzle::branches`.
    trusts_candidates: bool,
    best_score: Score,
    best_path: Path<P::State, P::Move>,
    /// The highest-scoring node so far, if it was found since the latest restart of the beam. Its
    /// path is written to `best_path` when that run ends.
    best_node: Option<Node<P::State, P::Move>>,
}

/// The working data of one beam search at a fixed width.
struct Pass<'a, P: Puzzle> {
    walk: Walk<'a, P>,
    kept: Visited<P::State, P::Move>,
    /// The moves out of the current layer, each with its parent. To save memory the child states
    /// are not stored, but recomputed for the moves that are kept.
    steps: Vec<(Id, P::Move)>,
    /// The score of each move in `steps`, with its index there. A heap is used because, unlike a
    /// sort, it lets the limits be checked between items.
    ranking: BinaryHeap<(Score, Reverse<usize>)>,
    /// Whether this run of the beam has dropped a move because a layer was full.
    has_pruned: bool,
}

impl<'a, P, S, F> Search<'a, P, S, F>
where
    P: Puzzle<State: Eq + Hash>,
    S: Scorer<P>,
    F: FnMut(&Progress),
{
    /// Repeats the beam search until it finds a solution or has been exhaustive. After a run that
    /// dropped moves for lack of width, the width doubles. After one that did not, the search
    /// switches from the scorer's candidate moves to all of `Puzzle::branches`.
    fn widen(&mut self, start: &P::State, meter: &mut Meter) -> Result<Found<P>, Stop> {
        loop {
            let (found, has_pruned) = meter.scoped(|meter| {
                let mut pass = Pass::new(self.puzzle, start, meter)?;
                let found = self.descend(&mut pass, meter);
                if let Some(best) = self.best_node.take() {
                    self.best_path = pass.kept.path(&best);
                }
                Ok((found?, pass.has_pruned))
            })?;
            match found {
                None if has_pruned => self.width = self.width.saturating_mul(2),
                None if self.trusts_candidates => self.trusts_candidates = false,
                _ => return Ok(found),
            }
        }
    }

    /// Runs the beam search once at the current width, layer by layer, until a solution is found or
    /// a layer is empty.
    fn descend(&mut self, pass: &mut Pass<'a, P>, meter: &mut Meter) -> Result<Found<P>, Stop> {
        let mut layer = 0..1;
        let mut depth = 0;
        let mut moves = Vec::new();
        while !layer.is_empty() {
            depth += 1;
            for parent in layer.clone() {
                if let Some(path) = self.expand(pass, parent, &mut moves, meter)? {
                    return Ok(Some(path));
                }
                let progress = Progress::at(meter.nodes(), depth);
                self.reporter.offer(Progress { best: Some(self.best_score), ..progress });
            }
            pass.keep_best(self.width, meter)?;
            layer = layer.end..pass.kept.len();
        }
        Ok(None)
    }

    /// Scores the children of `parent`, and adds them to `pass.ranking`, from which the next layer
    /// is chosen. Returns the path at once if a child is solved.
    fn expand(
        &mut self,
        pass: &mut Pass<'a, P>,
        parent: Id,
        moves: &mut Vec<P::Move>,
        meter: &mut Meter,
    ) -> Result<Found<P>, Stop> {
        pass.walk.state.clone_from(&pass.kept[parent].state);
        self.scorer.reset(self.puzzle, &pass.walk.state);
        if self.trusts_candidates {
            self.scorer.candidates(self.puzzle, &pass.walk.state, moves);
        } else {
            self.puzzle.branches(&pass.walk.state, moves);
        }
        pass.reserve(moves.len(), meter)?;
        for mv in moves.drain(..) {
            pass.walk.enter(mv, meter)?;
            let state = &pass.walk.state;
            let node = || Node::child(state.clone(), parent, mv, ());
            if self.puzzle.is_solved(state) {
                return Ok(Some(pass.kept.path(&node())));
            }
            self.scorer.enter(self.puzzle, state, mv);
            let score = self.scorer.score(self.puzzle, state);
            self.scorer.leave(self.puzzle, state, mv);
            if score > self.best_score {
                (self.best_score, self.best_node) = (score, Some(node()));
            }
            pass.ranking.push((score, Reverse(pass.steps.len())));
            pass.steps.push((parent, mv));
            pass.walk.leave(mv);
        }
        Ok(None)
    }
}

impl<'a, P: Puzzle<State: Eq + Hash>> Pass<'a, P> {
    fn new(puzzle: &'a P, start: &P::State, meter: &mut Meter) -> Result<Self, Stop> {
        let walk = Walk::new(puzzle, start);
        let mut kept = Visited::new();
        kept.insert(puzzle, Node::start(start.clone(), ()), meter)?;
        Ok(Self { walk, kept, steps: Vec::new(), ranking: BinaryHeap::new(), has_pruned: false })
    }

    /// Reserves room for `more` moves in `steps`, and charges the memory limit for that and for as
    /// many entries of `ranking`.
    fn reserve(&mut self, more: usize, meter: &mut Meter) -> Result<(), Stop> {
        let before = self.steps.capacity();
        meter.reserve(&mut self.steps, more)?;
        meter.charge((self.steps.capacity() - before) * size_of::<(Score, usize)>())
    }

    /// Builds the next layer of the beam: plays the highest-scoring moves out of the current layer
    /// until they have given `width` new states, or none are left.
    fn keep_best(&mut self, width: usize, meter: &mut Meter) -> Result<(), Stop> {
        let before = self.kept.len();
        while ((self.kept.len() - before) as usize) < width
            && let Some((_, Reverse(index))) = self.ranking.pop()
        {
            meter.check()?;
            let (parent, mv) = self.steps[index];
            let state = after(self.walk.rules, &self.kept[parent].state, mv);
            self.kept.insert(self.walk.rules, Node::child(state, parent, mv, ()), meter)?;
        }
        self.has_pruned |= !self.ranking.is_empty();
        self.steps.clear();
        self.ranking.clear();
        Ok(())
    }
}
