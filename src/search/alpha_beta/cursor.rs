//! The state that the search is at, with the scorer and the meter kept in step.

use std::mem;

use super::window::Evaluation;
use crate::core::meter::Meter;
use crate::search::walk::Walk;
use crate::{Game, Player, Score, Scorer, Status, Stop};

pub(super) struct Cursor<'a, G: Game, S> {
    walk: Walk<'a, G>,
    scorer: S,
    pub(super) meter: Meter,
    /// The moves of the state that [`find_candidates`](Self::find_candidates) was last called at.
    pub(super) candidates: Vec<G::Move>,
    scored_moves: Vec<(Score, G::Move)>,
}

impl<'a, G: Game, S: Scorer<G>> Cursor<'a, G, S> {
    pub(super) fn new(game: &'a G, root: &G::State, mut scorer: S, meter: Meter) -> Self {
        scorer.reset(game, root);
        let walk = Walk::new(game, root);
        Self { walk, scorer, meter, candidates: Vec::new(), scored_moves: Vec::new() }
    }

    #[inline]
    pub(super) fn status(&self) -> Status {
        self.walk.rules.status(&self.walk.state)
    }

    #[inline]
    pub(super) fn key(&self) -> u64 {
        self.walk.rules.key(&self.walk.state)
    }

    #[inline]
    pub(super) fn enter(&mut self, mv: G::Move) -> Result<(), Stop> {
        self.walk.enter(mv, &mut self.meter)?;
        self.scorer.enter(self.walk.rules, &self.walk.state, mv);
        Ok(())
    }

    #[inline]
    pub(super) fn leave(&mut self, mv: G::Move) {
        self.scorer.leave(self.walk.rules, &self.walk.state, mv);
        self.walk.leave(mv);
    }

    /// The static evaluation of the current state, which is `ply` moves from the root.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, ply: usize) -> Evaluation {
        let result = Score::of_result(self.status());
        let score = result.unwrap_or_else(|| self.scorer.score(self.walk.rules, &self.walk.state));
        Evaluation { value: score.delayed(ply as i32), is_final: result.is_some() }
    }

    /// The static evaluation of the state after `mv`.
    #[inline(always)]
    pub(super) fn evaluate_move(&mut self, mv: G::Move, ply: usize) -> Result<Evaluation, Stop> {
        self.enter(mv)?;
        let result = self.evaluate(ply + 1);
        self.leave(mv);
        Ok(result)
    }

    /// Lists the candidates with `first` in front, and gives the one in front.
    #[inline]
    pub(super) fn find_candidates(&mut self, first: Option<G::Move>) -> Option<G::Move> {
        self.candidates.clear();
        self.scorer.candidates(self.walk.rules, &self.walk.state, &mut self.candidates);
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
            let value = self.evaluate_move(mv, 0)?.value.for_player(player);
            self.scored_moves.push((value, mv));
        }
        self.scored_moves.sort_by_key(|&(value, _)| -value);
        self.candidates.clear();
        self.candidates.extend(self.scored_moves.iter().map(|&(_, mv)| mv));
        Ok(())
    }
}
