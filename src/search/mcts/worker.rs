//! One thread's part of Monte Carlo tree search: playing the moves to a selected leaf, and
//! evaluating the leaf.

use std::sync::Mutex;

use super::analysis::MctsAnalysis;
use super::params::{MAX_PLAYOUT_MOVES, VISITS_TO_EXPAND};
use super::tree::{Child, Leaf, LeafReport, Tree};
use crate::core::game::final_score;
use crate::core::meter::{Meter, USER_CALL};
use crate::core::random::Random;
use crate::core::threads::lock;
use crate::search::walk::Walk;
use crate::{Game, Player, Score, Scorer, Stop};

pub(super) struct Worker<'a, G: Game, S> {
    walk: Walk<'a, G>,
    scorer: Option<S>,
    random: Random,
    /// A scratch copy of the state for random playouts, whose moves are never undone.
    scratch: G::State,
    path: Vec<(usize, G::Move)>,
    moves: Vec<G::Move>,
    priors: Vec<f32>,
    report: LeafReport<G::Move>,
}

impl<'a, G: Game, S: Scorer<G>> Worker<'a, G, S> {
    pub(super) fn new(game: &'a G, root: &G::State, mut scorer: Option<S>, seed: u64) -> Self {
        if let Some(scorer) = &mut scorer {
            scorer.reset(game, root);
        }
        Self {
            walk: Walk::new(game, root),
            scorer,
            random: Random::new(seed),
            scratch: root.clone(),
            path: Vec::new(),
            moves: Vec::new(),
            priors: Vec::new(),
            report: LeafReport {
                score: Score::ZERO,
                mover: Player::First,
                children: Vec::new(),
                omits_moves: false,
            },
        }
    }

    /// Lists the root's moves and adds them to `tree`.
    pub(super) fn expand_root(
        &mut self,
        tree: &mut Tree<G::Move>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.report.score = self.score().unwrap_or(Score::ZERO);
        self.list_children(meter)?;
        tree.expand_root(&self.report, meter)
    }

    /// An analysis that names the first candidate move, for when a limit stops the search before
    /// the root is expanded.
    pub(super) fn fallback(&self, nodes: u64) -> Option<MctsAnalysis<G::Move>> {
        let line = vec![*self.moves.first()?];
        let visits = self.moves.iter().map(|&mv| (mv, 0)).collect();
        Some(MctsAnalysis { line, visits, value: 0.5, proved: None, playouts: 0, nodes })
    }

    /// Runs one iteration of selection, evaluation and backpropagation. Returns `false` without
    /// doing so if `playouts` playouts have begun or the root is proved.
    pub(super) fn play_out(
        &mut self,
        tree: &Mutex<Tree<G::Move>>,
        playouts: Option<u64>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        self.path.clear();
        self.report.children.clear();
        let leaf = match lock(tree) {
            tree if tree.is_done(playouts) => return Ok(false),
            mut tree => tree.select(&mut self.path),
        };
        let evaluated = match leaf {
            Leaf::Open { visits } => self.evaluate_leaf(visits, meter),
            Leaf::Proved { score } => {
                self.report.score = score;
                meter.tick()
            }
        };
        let mut tree = lock(tree);
        let ending = evaluated.and_then(|()| tree.back_up(&self.path, &self.report, meter));
        ending.inspect_err(|_| tree.abandon(&self.path)).map(|()| true)
    }

    /// Plays the moves of `self.path`, evaluates the leaf into `self.report`, and undoes the moves.
    /// `visits` is the leaf's visit count, which decides whether it is expanded.
    fn evaluate_leaf(&mut self, visits: u64, meter: &mut Meter) -> Result<(), Stop> {
        let game = self.walk.rules;
        for &(_, mv) in &self.path {
            self.walk.enter(mv, meter)?;
            self.scorer.iter_mut().for_each(|scorer| scorer.enter(game, &self.walk.state, mv));
        }
        self.report.score = match self.score() {
            Some(score) => score,
            None => self.play_at_random(meter)?,
        };
        if self.scorer.is_some() || visits >= VISITS_TO_EXPAND {
            self.list_children(meter)?;
        }
        for &(_, mv) in self.path.iter().rev() {
            if let Some(scorer) = &mut self.scorer {
                meter.poll(USER_CALL)?;
                scorer.leave(game, &self.walk.state, mv);
            }
            self.walk.leave(mv);
        }
        Ok(())
    }

    /// The scorer's evaluation of the current state, if there is a scorer.
    fn score(&mut self) -> Option<Score> {
        Some(self.scorer.as_mut()?.score(self.walk.rules, &self.walk.state))
    }

    /// The first player's score at the end of a game of random moves.
    fn play_at_random(&mut self, meter: &mut Meter) -> Result<Score, Stop> {
        let game = self.walk.rules;
        let state = &mut self.scratch;
        state.clone_from(&self.walk.state);
        for _ in 0..MAX_PLAYOUT_MOVES {
            self.moves.clear();
            game.moves(state, &mut self.moves);
            if self.moves.is_empty() {
                break;
            }
            meter.tick()?;
            game.apply(state, self.moves[self.random.below(self.moves.len())]);
        }
        Ok(final_score(game, state, game.status(state)).unwrap_or(Score::ZERO))
    }

    /// Adds the moves of the current state to `self.report` as the leaf's children, and plays each
    /// to see if it ends the game.
    fn list_children(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let game = self.walk.rules;
        self.report.mover = game.status(&self.walk.state).to_move().unwrap_or(Player::First);
        self.choose_moves();
        for (&mv, &prior) in self.moves.iter().zip(&self.priors) {
            self.walk.enter(mv, meter)?;
            let result = final_score(game, &self.walk.state, game.status(&self.walk.state));
            self.walk.leave(mv);
            self.report.children.push(Child { mv, prior, result });
        }
        Ok(())
    }

    /// Fills `self.moves` and `self.priors` for the current state. Without a scorer the priors are
    /// random, and only shuffle the order in which children are first visited.
    fn choose_moves(&mut self) {
        let game = self.walk.rules;
        let state = &self.walk.state;
        self.moves.clear();
        self.priors.clear();
        game.moves(state, &mut self.moves);
        if let Some(scorer) = &mut self.scorer {
            // The scorer's candidate moves replace the legal moves, unless it offers no candidate.
            let legal = self.moves.len();
            scorer.candidates(game, state, &mut self.moves);
            if self.moves.len() > legal {
                self.moves.drain(..legal);
            }
            self.report.omits_moves = self.moves.len() < legal;
            self.priors.resize(self.moves.len(), 1.0);
            scorer.candidate_priors(game, state, &self.moves, &mut self.priors);
            normalise(&mut self.priors);
        } else {
            let fraction = |_| self.random.below(1 << 16) as f32 / (1 << 16) as f32;
            self.priors.extend(self.moves.iter().map(fraction));
        }
    }
}

/// Scales `weights` to sum to one. Negative and NaN weights count as zero, and if all count as zero
/// the result is uniform.
fn normalise(weights: &mut [f32]) {
    let valid = |weight: f32| if weight > 0.0 { f64::from(weight.min(f32::MAX)) } else { 0.0 };
    let sum: f64 = weights.iter().copied().map(valid).sum();
    let equal = 1.0 / weights.len() as f32;
    for weight in weights {
        *weight = if sum > 0.0 { (valid(*weight) / sum) as f32 } else { equal };
    }
}
