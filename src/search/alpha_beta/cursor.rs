//! The state that the search is at, with the scorer and the meter kept in step. It evaluates the
//! horizon, by a quiescence search where the scorer names noisy moves.

use std::mem;

use super::window::{Evaluation, Window};
use crate::core::game::final_score;
use crate::core::meter::Meter;
use crate::search::walk::Walk;
use crate::{Game, Player, Score, Scorer, Status, Stop};

/// The quiescence search goes this many moves beyond the horizon at most, which bounds its
/// recursion. Chess needs 30 for its captures.
pub(in crate::search) const MAX_NOISY_MOVES: usize = 64;

/// A scorer, with what it has done so far that keeps a result from being exact.
pub(super) struct Guide<S> {
    pub(super) scorer: S,
    /// Whether it has left a legal move out of its candidates.
    pub(super) omits_moves: bool,
    /// Whether it has scored an unfinished game as a win or a loss.
    pub(super) claims_wins: bool,
}

impl<S> Guide<S> {
    /// The static evaluation of `state`, which is `ply` moves from the root.
    #[inline(always)]
    fn evaluate<G: Game>(&mut self, game: &G, state: &G::State, ply: usize) -> Evaluation
    where
        S: Scorer<G>,
    {
        if let Some(result) = final_score(game, state, game.status(state)) {
            return Evaluation { value: result.delayed(ply as i32), is_final: true };
        }
        let estimate = self.scorer.score(game, state);
        if estimate.points().is_none() {
            self.claims_wins = true;
        }
        Evaluation { value: estimate.delayed(ply as i32), is_final: false }
    }
}

/// Looks at the state after `mv`, which counts as a node. Unlike entering and leaving the move, this
/// lets a small state stay in registers.
#[inline(always)]
pub(super) fn peek<G: Game, T>(
    walk: &mut Walk<'_, G>,
    mv: G::Move,
    meter: &mut Meter,
    look: impl FnOnce(&G::State) -> T,
) -> Result<T, Stop> {
    if G::UNDO.is_none() {
        meter.tick()?;
        let mut next = walk.state.clone();
        walk.rules.apply(&mut next, mv);
        return Ok(look(&next));
    }
    walk.enter(mv, meter)?;
    let seen = look(&walk.state);
    walk.leave(mv);
    Ok(seen)
}

pub(super) struct Cursor<'a, G: Game, S> {
    pub(super) walk: Walk<'a, G>,
    pub(super) guide: &'a mut Guide<S>,
    pub(super) meter: Meter,
    /// The moves of the state that [`find_candidates`](Self::find_candidates) was last called at.
    pub(super) candidates: Vec<G::Move>,
    scored_moves: Vec<(Score, G::Move)>,
    /// The noisy moves of each state on the path of the quiescence search.
    noisy_moves: Vec<G::Move>,
    legal_moves: Vec<G::Move>,
}

impl<'a, G: Game, S: Scorer<G>> Cursor<'a, G, S> {
    pub(super) fn new(game: &'a G, root: &G::State, guide: &'a mut Guide<S>, meter: Meter) -> Self {
        guide.scorer.reset(game, root);
        Self {
            walk: Walk::new(game, root),
            guide,
            meter,
            candidates: Vec::new(),
            scored_moves: Vec::new(),
            noisy_moves: Vec::new(),
            legal_moves: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn status(&self) -> Status {
        self.walk.rules.status(&self.walk.state)
    }

    #[inline]
    pub(super) fn enter(&mut self, mv: G::Move) -> Result<(), Stop> {
        self.walk.enter(mv, &mut self.meter)?;
        self.guide.scorer.enter(self.walk.rules, &self.walk.state, mv);
        Ok(())
    }

    #[inline]
    pub(super) fn leave(&mut self, mv: G::Move) {
        self.guide.scorer.leave(self.walk.rules, &self.walk.state, mv);
        self.walk.leave(mv);
    }

    /// The static evaluation of the current state, which is `ply` moves from the root.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, ply: usize) -> Evaluation {
        self.guide.evaluate(self.walk.rules, &self.walk.state, ply)
    }

    /// The static evaluation of the state after `mv`. With `lists_noisy_moves`, those of that state
    /// are added to their list.
    #[inline(always)]
    fn evaluate_move(
        &mut self,
        mv: G::Move,
        ply: usize,
        lists_noisy_moves: bool,
    ) -> Result<Evaluation, Stop> {
        let game = self.walk.rules;
        peek(
            &mut self.walk,
            mv,
            &mut self.meter,
            #[inline(always)]
            |state| {
                self.guide.scorer.enter(game, state, mv);
                let result = self.guide.evaluate(game, state, ply + 1);
                if lists_noisy_moves && !result.is_final {
                    self.guide.scorer.noisy_moves(game, state, &mut self.noisy_moves);
                }
                self.guide.scorer.leave(game, state, mv);
                result
            },
        )
    }

    /// The value of `mv`, which leads `beyond` moves past the horizon: the static evaluation once the
    /// noisy moves have been played out. `window` is in the first player's view.
    #[inline(always)]
    pub(super) fn search_leaf(
        &mut self,
        mv: G::Move,
        ply: usize,
        beyond: usize,
        window: Window,
    ) -> Result<Evaluation, Stop> {
        let first = self.noisy_moves.len();
        let mut result = self.evaluate_move(mv, ply, beyond < MAX_NOISY_MOVES)?;
        if self.noisy_moves.len() > first {
            self.enter(mv)?;
            result.value = self.quiesce(first, result.value, ply + 1, beyond + 1, window)?;
            self.leave(mv);
        }
        Ok(result)
    }

    /// Searches the noisy moves from `first` on, and takes them off their list.
    #[inline(never)]
    fn quiesce(
        &mut self,
        first: usize,
        estimate: Score,
        ply: usize,
        beyond: usize,
        window: Window,
    ) -> Result<Score, Stop> {
        let player = self.status().to_move().unwrap_or(Player::First);
        let window = window.for_player(player);
        // Stand pat: a player who has a quiet move may keep the estimate.
        let has_quiet_move = self.noisy_moves.len() - first < self.count_legal_moves();
        let mut best =
            if has_quiet_move { estimate.for_player(player) } else { Score::MINUS_INFINITY };
        for at in first..self.noisy_moves.len() {
            if best >= window.beta {
                break;
            }
            let window = window.above(best).for_player(player);
            let reply = self.search_leaf(self.noisy_moves[at], ply, beyond, window)?;
            best = best.max(reply.value.for_player(player));
        }
        self.noisy_moves.truncate(first);
        Ok(best.for_player(player))
    }

    fn count_legal_moves(&mut self) -> usize {
        self.legal_moves.clear();
        self.walk.rules.moves(&self.walk.state, &mut self.legal_moves);
        self.legal_moves.len()
    }

    /// Notes whether the candidates of the current state leave out a legal move.
    pub(super) fn note_omitted_moves(&mut self) {
        if !self.guide.omits_moves {
            self.guide.omits_moves = self.candidates.len() < self.count_legal_moves();
        }
    }

    /// Lists the candidates with `first` in front, and gives the one in front.
    #[inline]
    pub(super) fn find_candidates(&mut self, first: Option<G::Move>) -> Option<G::Move> {
        self.candidates.clear();
        self.guide.scorer.candidates(self.walk.rules, &self.walk.state, &mut self.candidates);
        if self.candidates.is_empty() {
            self.walk.rules.moves(&self.walk.state, &mut self.candidates);
        }
        self.move_to_front(first);
        self.candidates.first().copied()
    }

    /// Moves `first` to the front if it is a candidate, and keeps the order of the others.
    #[inline]
    pub(super) fn move_to_front(&mut self, first: Option<G::Move>) {
        let Some(mut carried) = first.filter(|mv| self.candidates.contains(mv)) else { return };
        for mv in &mut self.candidates {
            carried = mem::replace(mv, carried);
            if Some(carried) == first {
                break;
            }
        }
    }

    /// Orders the candidates by static evaluation, best for `player` first, and ties as they were.
    pub(super) fn sort_candidates(&mut self, player: Player) -> Result<(), Stop> {
        self.scored_moves.clear();
        for at in 0..self.candidates.len() {
            let mv = self.candidates[at];
            let value = self.evaluate_move(mv, 0, false)?.value.for_player(player);
            self.scored_moves.push((value, mv));
        }
        self.scored_moves.sort_by_key(|&(value, _)| -value);
        self.candidates.clear();
        self.candidates.extend(self.scored_moves.iter().map(|&(_, mv)| mv));
        Ok(())
    }
}
