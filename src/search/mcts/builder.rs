//! The options of Monte Carlo tree search, and the threads that carry it out.

use std::sync::Mutex;

use super::analysis::MctsAnalysis;
use super::params::{PUCT_EXPLORATION, UCT_EXPLORATION};
use super::tree::{Policy, Tree};
use super::worker::Worker;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::core::threads::{fan_out, lock, usable};
use crate::search::defaults::{DEFAULT_NODES, start_meter};
use crate::search::progress::NODES_BETWEEN_REPORTS;
use crate::{Game, Limits, Never, Outcome, Scorer, Status, Stop};

/// Finds a good move by Monte Carlo tree search with `playouts` random games, within 1 GiB. No
/// scorer is needed.
///
/// [`best`](Outcome::best) is `None` only once the game is over. [`Mcts`] has the details, and
/// takes a scorer, a seed, threads and other limits.
///
/// ```
#[doc = include_str!("../doc_games/matches.txt")]
/// // The game of `alpha_beta`'s example: whoever takes the last match wins.
/// let analysis = gridplay::search::mcts(&Matches, &(10, Player::First), 5000).best().unwrap();
/// assert_eq!(analysis.best_move(), 2);
/// assert!(analysis.proved().unwrap().is_win());
/// ```
pub fn mcts<G: Game>(
    game: &G,
    state: &G::State,
    playouts: u64,
) -> Outcome<MctsAnalysis<G::Move>, Status> {
    Mcts::new().playouts(playouts).run(game, state, |_, meter, main| main(meter), |_| {})
}

/// Monte Carlo tree search with options.
///
/// A playout walks down the tree to a leaf and evaluates it: by random moves to the end of the
/// game, or by the [`scorer`](Self::scorer) `S`. After 1,000 random moves it counts as a draw.
/// Players need not alternate. Wins, losses and draws that the tree proves are backed up exactly.
/// In a game with a [margin](Game::margin), a wider win is worth more and a wider loss less.
///
/// ```
#[doc = include_str!("../doc_games/matches.txt")]
/// use gridplay::{Score, search::Mcts};
///
/// let start = (1001, Player::First);
/// let leave_fours = |&(heap, player): &(u32, Player)| {
///     Score::new(if heap % 4 == 0 { -300 } else { 300 }).for_player(player)
/// };
/// let analysis = Mcts::new().scorer(leave_fours).playouts(200).solve(&Matches, &start).best().unwrap();
/// assert_eq!(analysis.best_move(), 1);
/// assert_eq!(analysis.visits().iter().map(|&(_, visits)| visits).sum::<u64>(), 200);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Mcts<S = Never> {
    limits: Limits,
    playouts: Option<u64>,
    seed: u64,
    threads: usize,
    exploration: Option<f32>,
    score_scale: Option<u32>,
    scorer: Option<S>,
}

impl Mcts {
    /// A search on one thread, with as many random playouts as ten million nodes and 1 GiB allow.
    pub const fn new() -> Self {
        Self {
            limits: Limits::new(),
            playouts: None,
            seed: 0,
            threads: 1,
            exploration: None,
            score_scale: None,
            scorer: None,
        }
    }
}

impl Default for Mcts {
    fn default() -> Self {
        Self::new()
    }
}

/// The work of the calling thread, which runs playouts and reports progress.
type MainWork<'a> = &'a mut dyn FnMut(&mut Meter) -> Result<(), Stop>;

impl<S> Mcts<S> {
    /// Bounds each call. The defaults are 1 GiB and, unless playouts are set, ten million nodes.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Ends after this many playouts, on all threads together. This lifts the default bound on
    /// nodes.
    pub const fn playouts(mut self, playouts: u64) -> Self {
        self.playouts = Some(playouts);
        self
    }

    /// Seeds the random playouts; 0 by default.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Grows one tree on this many threads. With more than one, results vary from run to run.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Sets the exploration constant, from 0 to 1,000. A higher one favours moves with few visits.
    /// The default is 0.5 for random playouts (UCT), and 1 with a scorer (PUCT). Rewards range from
    /// 0 to 1.
    pub fn exploration(mut self, constant: f64) -> Self {
        self.exploration = Some(if constant > 0.0 { constant.min(1000.0) as f32 } else { 0.0 });
        self
    }

    /// Evaluates leaves with `scorer` in place of random play, and searches its
    /// [`candidates`](Scorer::candidates) by their [priors](Scorer::candidate_priors). Each thread
    /// gets a clone.
    pub fn scorer<T>(self, scorer: T) -> Mcts<T> {
        let Self { limits, playouts, seed, threads, exploration, score_scale, .. } = self;
        Mcts { limits, playouts, seed, threads, exploration, score_scale, scorer: Some(scorer) }
    }

    /// Sets how the scorer's evaluations become expected results, from 0 for a loss to 1 for a win.
    /// The expected result is the logistic function of `evaluation / points`, so an evaluation of
    /// `points` gives 0.73. The default is [the scorer's own](Scorer::score_scale), and the minimum
    /// is 1.
    pub const fn score_scale(mut self, points: u32) -> Self {
        self.score_scale = Some(points);
        self
    }

    /// Finds a good move for the player whose turn it is.
    ///
    /// The outcome is `Solved` after all playouts, or sooner if the result is proved. A stopped
    /// search gives the analysis so far. A game that is over is `Unsolvable`, with its final
    /// status.
    pub fn solve<G>(&self, game: &G, state: &G::State) -> Outcome<MctsAnalysis<G::Move>, Status>
    where
        G: Game<State: Sync, Move: Send> + Sync,
        S: Scorer<G> + Clone + Send,
    {
        self.solve_with_progress(game, state, |_| {})
    }

    /// As [`solve`](Self::solve), and gives `progress` the analysis every few thousand nodes.
    pub fn solve_with_progress<G>(
        &self,
        game: &G,
        state: &G::State,
        progress: impl FnMut(&MctsAnalysis<G::Move>),
    ) -> Outcome<MctsAnalysis<G::Move>, Status>
    where
        G: Game<State: Sync, Move: Send> + Sync,
        S: Scorer<G> + Clone + Send,
    {
        let mut seeds = Random::new(self.seed);
        let playouts = self.playouts;
        let mut helpers: Vec<_> =
            (1..usable(self.threads)).map(|_| (self.scorer.clone(), seeds.next_u64())).collect();
        let with_helpers = |tree: &Mutex<Tree<G::Move>>, meter: &mut Meter, main: MainWork<'_>| {
            let help = |(scorer, seed): &mut (Option<S>, u64), meter: &mut Meter| {
                let mut worker = Worker::new(game, state, scorer.take(), *seed);
                while worker.play_out(tree, playouts, meter)? {}
                Ok(())
            };
            fan_out(meter, &mut helpers, help, main)
        };
        self.run(game, state, with_helpers, progress)
    }

    /// Runs the search. `launch` must call the [`MainWork`] closure that it is given, and may run
    /// helper threads beside it. Since `launch` starts the threads, this function needs no `Sync`
    /// bounds, and so [`mcts`] accepts any game.
    fn run<G: Game>(
        &self,
        game: &G,
        state: &G::State,
        launch: impl FnOnce(&Mutex<Tree<G::Move>>, &mut Meter, MainWork<'_>) -> Result<(), Stop>,
        mut progress: impl FnMut(&MctsAnalysis<G::Move>),
    ) -> Outcome<MctsAnalysis<G::Move>, Status>
    where
        S: Scorer<G> + Clone,
    {
        let limits = self.limits.or_nodes_unless(self.playouts.is_some(), DEFAULT_NODES);
        let mut meter = start_meter(&limits);
        let status = game.status(state);
        if status.is_over() {
            return Outcome::Unsolvable(status);
        }
        let (policy, exploration) = match self.scorer {
            None => (Policy::Uct, self.exploration.unwrap_or(UCT_EXPLORATION)),
            Some(_) => (Policy::Puct, self.exploration.unwrap_or(PUCT_EXPLORATION)),
        };
        let points = self.score_scale.or_else(|| self.scorer.as_ref().map(S::score_scale));
        let tree = Mutex::new(Tree::new(policy, exploration, points.unwrap_or(1).max(1) as f32));
        let mut worker = Worker::new(game, state, self.scorer.clone(), self.seed);
        let expanded = worker.expand_root(&mut lock(&tree), &mut meter);
        let mut main = |meter: &mut Meter| {
            let mut due = NODES_BETWEEN_REPORTS;
            while worker.play_out(&tree, self.playouts, meter)? {
                if meter.nodes() >= due {
                    due = meter.nodes() + NODES_BETWEEN_REPORTS;
                    let analysis = lock(&tree).analysis(meter.total_nodes());
                    analysis.iter().for_each(&mut progress);
                }
            }
            Ok(())
        };
        let ending = expanded.and_then(|()| launch(&tree, &mut meter, &mut main));
        let analysis = lock(&tree).analysis(meter.nodes());
        match (ending, analysis.or_else(|| worker.fallback(meter.nodes()))) {
            (_, None) => Outcome::Unsolvable(status),
            (Ok(()), Some(analysis)) => Outcome::Solved(analysis),
            (Err(reason), best) => Outcome::Stopped { reason, best },
        }
    }
}
