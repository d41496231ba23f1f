//! The current state of an alpha-beta search, with the scorer's hooks and the node count kept in
//! step. Leaves are evaluated here, by a quiescence search if the scorer lists noisy moves.

use std::mem;

use super::window::{Evaluation, Window};
use crate::core::game::final_score;
use crate::core::meter::Meter;
use crate::search::walk::Walk;
use crate::{Game, Player, Score, Scorer, Status, Stop};

/// The greatest depth of the quiescence search, in moves beyond the horizon. It bounds the
/// recursion, with room to spare: a sequence of captures in chess has at most 30 moves.
pub(in crate::search) const MAX_NOISY_MOVES: usize = 64;

/// The user's scorer, with flags for behaviour that makes a search result inexact.
pub(super) struct TrackedScorer<S> {
    pub(super) scorer: S,
    /// Whether the scorer has ever left a legal move out of its candidates.
    pub(super) omits_moves: bool,
    /// Whether the scorer has ever scored an unfinished game as a win or a loss.
    pub(super) claims_wins: bool,
}

impl<S> TrackedScorer<S> {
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

/// Calls `look` on the state after `mv`, and counts one node. For rules without `UNDO`, that state
/// is a local copy. A small one can then stay in registers, as it could not with `Walk::enter`.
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
    pub(super) tracked: &'a mut TrackedScorer<S>,
    pub(super) meter: Meter,
    /// The candidate moves that the latest [`find_candidates`](Self::find_candidates) listed.
    pub(super) candidates: Vec<G::Move>,
    scored_moves: Vec<(Score, G::Move)>,
    /// A stack with the noisy moves of every state on the current path of the quiescence search.
    noisy_moves: Vec<G::Move>,
    legal_moves: Vec<G::Move>,
}

impl<'a, G: Game, S: Scorer<G>> Cursor<'a, G, S> {
    pub(super) fn new(
        game: &'a G,
        root: &G::State,
        tracked: &'a mut TrackedScorer<S>,
        meter: Meter,
    ) -> Self {
        tracked.scorer.reset(game, root);
        Self {
            walk: Walk::new(game, root),
            tracked,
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
        self.tracked.scorer.enter(self.walk.rules, &self.walk.state, mv);
        Ok(())
    }

    #[inline]
    pub(super) fn leave(&mut self, mv: G::Move) {
        self.tracked.scorer.leave(self.walk.rules, &self.walk.state, mv);
        self.walk.leave(mv);
    }

    /// The static evaluation of the current state, which is `ply` moves from the root.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, ply: usize) -> Evaluation {
        self.tracked.evaluate(self.walk.rules, &self.walk.state, ply)
    }

    /// The static evaluation of the state after `mv`. Also calls `visit` with that state. If
    /// `lists_noisy_moves` is set, that state's noisy moves are pushed onto `self.noisy_moves`.
    #[inline(always)]
    fn evaluate_move(
        &mut self,
        mv: G::Move,
        ply: usize,
        lists_noisy_moves: bool,
        visit: impl FnOnce(&G::State),
    ) -> Result<Evaluation, Stop> {
        let game = self.walk.rules;
        peek(
            &mut self.walk,
            mv,
            &mut self.meter,
            #[inline(always)]
            |state| {
                visit(state);
                self.tracked.scorer.enter(game, state, mv);
                let result = self.tracked.evaluate(game, state, ply + 1);
                if lists_noisy_moves && !result.is_final {
                    self.tracked.scorer.noisy_moves(game, state, &mut self.noisy_moves);
                }
                self.tracked.scorer.leave(game, state, mv);
                result
            },
        )
    }

    /// The value of the leaf that `mv` leads to, `beyond` moves past the horizon: its static
    /// evaluation, or the result of a quiescence search if it has noisy moves. `window` is from the
    /// first player's point of view.
    #[inline(always)]
    pub(super) fn search_leaf(
        &mut self,
        mv: G::Move,
        ply: usize,
        beyond: usize,
        window: Window,
    ) -> Result<Evaluation, Stop> {
        let first = self.noisy_moves.len();
        let mut result = self.evaluate_move(mv, ply, beyond < MAX_NOISY_MOVES, |_| {})?;
        if self.noisy_moves.len() > first {
            self.enter(mv)?;
            result.value = self.quiesce(first, result.value, ply + 1, beyond + 1, window)?;
            self.leave(mv);
        }
        Ok(result)
    }

    /// Quiescence search of the current state, whose noisy moves are `self.noisy_moves[first..]`.
    /// Pops those moves before returning.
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
        // Stand pat: a player who has a quiet move may accept the static evaluation.
        let has_quiet_move = self.noisy_moves.len() - first < self.count_legal_moves();
        let mut best =
            if has_quiet_move { estimate.for_player(player) } else { Score::MINUS_INFINITY };
        for at in first..self.noisy_moves.len() {
            // Beta cut-off.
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

    /// Sets `omits_moves` if the current state has fewer candidates than legal moves.
    pub(super) fn note_omitted_moves(&mut self) {
        if !self.tracked.omits_moves {
            self.tracked.omits_moves = self.candidates.len() < self.count_legal_moves();
        }
    }

    /// Fills `self.candidates` with the moves to search in the current state, and returns the one
    /// at the front. If the move `first` is among them, it is put at the front.
    #[inline]
    pub(super) fn find_candidates(&mut self, first: Option<G::Move>) -> Option<G::Move> {
        self.candidates.clear();
        self.tracked.scorer.candidates(self.walk.rules, &self.walk.state, &mut self.candidates);
        if self.candidates.is_empty() {
            self.walk.rules.moves(&self.walk.state, &mut self.candidates);
        }
        self.move_to_front(first);
        self.candidates.first().copied()
    }

    /// Puts the move `first` at the front of `self.candidates` if it is in that list, and keeps the
    /// order of the others.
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

    /// Sorts `moves` by static evaluation, best for `player` first. The sort is stable. Also calls
    /// `visit` with the state after each move.
    pub(super) fn sort(
        &mut self,
        moves: &mut [G::Move],
        player: Player,
        mut visit: impl FnMut(&G::State),
    ) -> Result<(), Stop> {
        self.scored_moves.clear();
        for &mv in &*moves {
            let value = self.evaluate_move(mv, 0, false, &mut visit)?.value.for_player(player);
            self.scored_moves.push((value, mv));
        }
        self.scored_moves.sort_by_key(|&(value, _)| -value);
        moves.iter_mut().zip(&self.scored_moves).for_each(|(mv, scored)| *mv = scored.1);
        Ok(())
    }
}
