//! Relevance-zone pruning: if the opponent answers one turn with a win by double threats, the same
//! win answers every other turn that places no stone in the win's zone.
//!
//! Unlike the solver's zones, these ignore the counter-threats that a turn may prepare. So they only
//! prune, and prove nothing.

use smallvec::SmallVec;

use crate::connect6::model::{Board, PointSet, Turn};

/// The relevance zones of the opponent's wins that have refuted turns of one position.
#[derive(Debug, Default)]
pub(super) struct Refutations(SmallVec<[PointSet; 4]>);

impl Refutations {
    pub(super) fn add(&mut self, zone: PointSet) {
        self.0.push(zone);
    }

    /// Whether `turn` can be pruned: both its stones lie outside the relevance zone of some known
    /// refutation, and it makes no threat. `turn` must block all the opponent's threats on `board`.
    pub(super) fn cover(&self, board: &mut Board, turn: Turn) -> bool {
        let mover = board.mover();
        let stones = turn.points();
        self.0.iter().any(|zone| !stones.iter().any(|&stone| zone.contains(stone)))
            && board.lines_mut().with_block(stones, mover, |now| now.threatening(mover).is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::connect6::prover::{self, DepthBound, DisproofCache, Finding, Prices, ThreatSearch};
    use crate::core::meter::Meter;
    use crate::core::random::Random;

    #[test]
    fn turns_that_a_refutation_covers_nearly_always_lose() {
        let mut random = Random::new(3);
        let meter = &mut Meter::start(&Limits::new());
        let (mut covered, mut lost) = (0, 0);
        for game in include_str!("../../../benches/connect6_positions/won.txt").lines() {
            let mut board: Board = game.parse().unwrap();
            let mut search = ThreatSearch::new(Prices::CHAINS, DisproofCache::new(1 << 10));
            let mover = (board.mover(), 2);
            let pass = (DepthBound::merged(9), 200);
            let finding = search.run(board.lines_mut(), mover, pass, meter);
            board.undo_turn();
            if finding != Ok(Finding::Win) || !board.threats(mover.0).runs().is_empty() {
                continue;
            }
            let mut refutations = Refutations::default();
            refutations.add(search.zone());
            let empty: Vec<_> = board.empty_points().collect();
            assert!(!refutations.cover(&mut board, search.first_turn()));
            for _ in 0..10 {
                let [first, second] = [(); 2].map(|()| empty[random.below(empty.len())]);
                let turn = Turn::pair(first, second);
                if first != second && refutations.cover(&mut board, turn) {
                    board.play(turn).unwrap();
                    covered += 1;
                    lost += usize::from(prover::prove(&board).is_solved());
                    board.undo_turn();
                }
            }
        }
        assert!(covered >= 100 && lost >= covered * 95 / 100, "{lost} of {covered}");
    }
}
