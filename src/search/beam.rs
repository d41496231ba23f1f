//! Beam search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::ops::Range;

use super::path::{Found, verdict};
use super::progress::Reporter;
use super::shard::Id;
use super::visited::{Visited, after};
use super::walk::{Walk, bytes_with_room, total};
use super::{DEFAULT_LIMITS, Path, Progress};
use crate::core::meter::Meter;
use crate::{Limits, Outcome, Puzzle, Score, Scorer, Stop};

/// Seeks a solution among the states that `scorer` likes best, 1,000 at each depth, within ten
/// million nodes and 1 GiB.
///
/// [`Beam`] has the details, and takes another width and other limits.
pub fn beam<P>(
    puzzle: &P,
    start: &P::State,
    scorer: impl Scorer<P>,
) -> Outcome<Path<P::State, P::Move>>
where
    P: Puzzle<State: Eq + Hash>,
{
    Beam::new().solve(puzzle, start, scorer)
}

/// Beam search with options.
///
/// At each depth it plays the scorer's [`candidates`](Scorer::candidates), and keeps the best
/// states that it has not kept before. A solution need not be the shortest. If the beam dies out,
/// it starts again at twice the width, and at last with all of [`Puzzle::branches`], so
/// `Unsolvable` is a proof. The scorer is [`reset`](Scorer::reset) for each state that is kept.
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
        Self { limits: DEFAULT_LIMITS, width: 1000 }
    }

    /// Replaces the limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Keeps this many states at each depth, and at least one.
    pub fn width(mut self, states: usize) -> Self {
        self.width = states.max(1);
        self
    }

    /// Seeks a solution. Stopped, it has the path to the state with the highest score.
    pub fn solve<P>(
        &self,
        puzzle: &P,
        start: &P::State,
        scorer: impl Scorer<P>,
    ) -> Outcome<Path<P::State, P::Move>>
    where
        P: Puzzle<State: Eq + Hash>,
    {
        self.solve_with_progress(puzzle, start, scorer, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far it has come.
    pub fn solve_with_progress<P>(
        &self,
        puzzle: &P,
        start: &P::State,
        mut scorer: impl Scorer<P>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Path<P::State, P::Move>>
    where
        P: Puzzle<State: Eq + Hash>,
    {
        let best_path = Path { moves: Vec::new(), state: start.clone() };
        if puzzle.is_solved(start) {
            return Outcome::Solved(best_path);
        }
        let meter = Meter::start(&self.limits);
        scorer.reset(puzzle, start);
        let mut search = Search {
            puzzle,
            best_score: scorer.score(puzzle, start),
            best_path,
            best_step: None,
            scorer,
            meter,
            reporter: Reporter::new(progress),
            trusts_candidates: true,
            steps: Vec::new(),
            ranking: BinaryHeap::new(),
        };
        match search.widen(start, self.width) {
            Ok(found) => verdict(found),
            Err(reason) => Outcome::Stopped { reason, best: Some(search.best_path) },
        }
    }
}

impl Default for Beam {
    fn default() -> Self {
        Self::new()
    }
}

/// A move from a kept state.
type Step<M> = (Id, M);

struct Search<'a, P: Puzzle, S, F> {
    puzzle: &'a P,
    scorer: S,
    meter: Meter,
    reporter: Reporter<F>,
    trusts_candidates: bool,
    best_score: Score,
    best_path: Path<P::State, P::Move>,
    /// The step to the best state, while that is of this pass and newer than `best_path`.
    best_step: Option<Step<P::Move>>,
    /// The steps out of the current layer. Their states are made again only if they are kept.
    steps: Vec<Step<P::Move>>,
    /// The score and index of each step. Unlike a sort, a heap can be left at any moment.
    ranking: BinaryHeap<(Score, Reverse<usize>)>,
}

/// How one pass of the beam ended.
enum Pass<M> {
    Solved(Step<M>),
    DiedOut { was_full: bool },
}

impl<P, S, F> Search<'_, P, S, F>
where
    P: Puzzle<State: Eq + Hash>,
    S: Scorer<P>,
    F: FnMut(&Progress),
{
    fn widen(&mut self, start: &P::State, mut width: usize) -> Result<Found<P>, Stop> {
        loop {
            let mut kept = Visited::new(start, &mut self.meter)?;
            let pass = self.pass(&mut kept, width);
            if let Ok(Pass::Solved((parent, mv))) = pass {
                return Ok(Some(kept.path(self.puzzle, parent, mv)));
            }
            if let Some((parent, mv)) = self.best_step.take() {
                self.best_path = kept.path(self.puzzle, parent, mv);
            }
            match pass? {
                Pass::DiedOut { was_full: true } => width = width.saturating_mul(2),
                _ if self.trusts_candidates => self.trusts_candidates = false,
                _ => return Ok(None),
            }
        }
    }

    fn pass(&mut self, kept: &mut Visited<P::State>, width: usize) -> Result<Pass<P::Move>, Stop> {
        let (mut layer, mut depth, mut was_full) = (0..1, 0, false);
        while !layer.is_empty() {
            depth += 1;
            if let Some(step) = self.score_steps(kept, layer.clone(), depth)? {
                return Ok(Pass::Solved(step));
            }
            self.keep_best(kept, width)?;
            was_full |= !self.ranking.is_empty();
            layer = layer.end..kept.len();
        }
        Ok(Pass::DiedOut { was_full })
    }

    /// Ranks the steps out of `layer`, unless one of them solves the puzzle.
    fn score_steps(
        &mut self,
        kept: &Visited<P::State>,
        layer: Range<Id>,
        depth: usize,
    ) -> Result<Option<Step<P::Move>>, Stop> {
        self.steps.clear();
        self.ranking.clear();
        let mut moves = Vec::new();
        let mut walk = Walk::new(self.puzzle, kept.state(layer.start));
        for parent in layer {
            walk.state.clone_from(kept.state(parent));
            self.choose_moves(&walk.state, &mut moves);
            self.meter.hold(total([kept.bytes(), self.bytes_with_room(moves.len())]))?;
            for mv in moves.drain(..) {
                self.meter.tick()?;
                walk.enter(mv);
                if self.puzzle.is_solved(&walk.state) {
                    return Ok(Some((parent, mv)));
                }
                self.rank(&walk.state, (parent, mv));
                walk.leave(mv);
            }
            let progress = Progress::at(self.meter.nodes(), depth);
            self.reporter.offer(Progress { best: Some(self.best_score), ..progress });
        }
        Ok(None)
    }

    fn choose_moves(&mut self, state: &P::State, out: &mut Vec<P::Move>) {
        self.scorer.reset(self.puzzle, state);
        if self.trusts_candidates {
            self.scorer.candidates(self.puzzle, state, out);
        } else {
            self.puzzle.branches(state, out);
        }
    }

    /// Scores `state`, which `step` has just led to.
    fn rank(&mut self, state: &P::State, step: Step<P::Move>) {
        self.scorer.enter(self.puzzle, state, step.1);
        let score = self.scorer.score(self.puzzle, state);
        self.scorer.leave(self.puzzle, state, step.1);
        if score > self.best_score {
            (self.best_score, self.best_step) = (score, Some(step));
        }
        self.ranking.push((score, Reverse(self.steps.len())));
        self.steps.push(step);
    }

    fn keep_best(&mut self, kept: &mut Visited<P::State>, width: usize) -> Result<(), Stop> {
        kept.other_bytes = self.bytes_with_room(0);
        let before = kept.len();
        while ((kept.len() - before) as usize) < width
            && let Some((_, Reverse(index))) = self.ranking.pop()
        {
            self.meter.check()?;
            let (parent, mv) = self.steps[index];
            let state = after(self.puzzle, kept.state(parent), mv);
            let hash = Visited::hash(&state);
            kept.insert(state, hash, parent, &mut self.meter)?;
        }
        Ok(())
    }

    /// The ranking grows in step with `steps`.
    fn bytes_with_room(&self, more: usize) -> usize {
        let steps = bytes_with_room(&self.steps, more);
        let ranks = steps / size_of::<Step<P::Move>>();
        total([steps, ranks.saturating_mul(size_of::<(Score, usize)>())])
    }
}
