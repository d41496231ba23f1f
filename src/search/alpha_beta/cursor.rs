//! The state that the search is at, with the scorer and the meter kept in step.

use std::mem;

use super::value::{Value, Verdict, for_player, value_of};
use crate::core::meter::Meter;
use crate::search::walk::{Walk, bytes_with_room, total};
use crate::{Game, Player, Score, Scorer, Status, Stop};

pub(super) struct Cursor<'a, G: Game, S> {
    walk: Walk<'a, G>,
    scorer: S,
    pub(super) meter: Meter,
    /// The moves of the state that [`find_candidates`](Self::find_candidates) was last called at.
    pub(super) candidates: Vec<G::Move>,
    glances: Vec<(Value, G::Move)>,
}

impl<'a, G: Game, S: Scorer<G>> Cursor<'a, G, S> {
    pub(super) fn new(game: &'a G, root: &G::State, mut scorer: S, meter: Meter) -> Self {
        scorer.reset(game, root);
        let walk = Walk::new(game, root);
        Self { walk, scorer, meter, candidates: Vec::new(), glances: Vec::new() }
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
        self.meter.tick()?;
        self.walk.enter(mv);
        self.scorer.enter(self.walk.rules, &self.walk.state, mv);
        Ok(())
    }

    #[inline]
    pub(super) fn leave(&mut self, mv: G::Move) {
        self.scorer.leave(self.walk.rules, &self.walk.state, mv);
        self.walk.leave(mv);
    }

    /// The verdict without a search on the current state, which is `ply` moves from the root.
    #[inline(always)]
    pub(super) fn judge(&mut self, ply: usize) -> Verdict {
        let status = self.status();
        let score = match status {
            Status::Turn(_) => self.scorer.score(self.walk.rules, &self.walk.state),
            Status::Won(player) => Score::WIN.for_player(player),
            Status::Draw => Score::ZERO,
        };
        Verdict { value: value_of(score, ply), is_final: status.is_over() }
    }

    /// The verdict without a search on the state after `mv`.
    #[inline(always)]
    pub(super) fn glance_at(&mut self, mv: G::Move, ply: usize) -> Result<Verdict, Stop> {
        self.enter(mv)?;
        let verdict = self.judge(ply + 1);
        self.leave(mv);
        Ok(verdict)
    }

    /// Lists the candidates with `favourite` in front, and gives the first.
    #[inline]
    pub(super) fn find_candidates(&mut self, favourite: Option<G::Move>) -> Option<G::Move> {
        self.candidates.clear();
        self.scorer.candidates(self.walk.rules, &self.walk.state, &mut self.candidates);
        if self.candidates.is_empty() {
            self.walk.rules.moves(&self.walk.state, &mut self.candidates);
        }
        self.prefer(favourite);
        self.candidates.first().copied()
    }

    /// Moves `favourite` to the front if it is a candidate, and keeps the order of the others.
    #[inline]
    pub(super) fn prefer(&mut self, favourite: Option<G::Move>) {
        let Some(mut carried) = favourite.filter(|mv| self.candidates.contains(mv)) else { return };
        for mv in &mut self.candidates {
            carried = mem::replace(mv, carried);
            if Some(carried) == favourite {
                break;
            }
        }
    }

    /// Puts first the candidates that `player` likes best at a glance. Ties keep their order.
    pub(super) fn sort_candidates(&mut self, player: Player) -> Result<(), Stop> {
        self.glances.clear();
        for at in 0..self.candidates.len() {
            let mv = self.candidates[at];
            let value = for_player(self.glance_at(mv, 0)?.value, player);
            self.glances.push((value, mv));
        }
        self.glances.sort_by_key(|&(value, _)| -value);
        self.candidates.clear();
        self.candidates.extend(self.glances.iter().map(|&(_, mv)| mv));
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = [bytes_with_room(&self.candidates, 0), bytes_with_room(&self.glances, 0)];
        total([self.walk.bytes(), total(lists)])
    }
}
