//! Relevance zones in defence: a win by double threats that refutes one turn also refutes those that
//! keep out of its way.
//!
//! Unlike the solver's zones, these ignore the counter-threats that a turn may prepare. So they only
//! prune, and prove nothing.

use smallvec::SmallVec;

use crate::connect6::model::{Board, PointSet, Turn};

/// The zones of the wins that have refuted turns of one position.
#[derive(Debug, Default)]
pub(super) struct Refutations(SmallVec<[PointSet; 4]>);

impl Refutations {
    pub(super) fn add(&mut self, zone: PointSet) {
        self.0.push(zone);
    }

    /// Whether `turn`, which blocks every threat on `board`, misses some zone and makes no threat.
    pub(super) fn cover(&self, board: &mut Board, turn: Turn) -> bool {
        let (mover, stones) = (board.mover(), turn.points());
        self.0.iter().any(|zone| !stones.iter().any(|&stone| zone.contains(stone)))
            && board.lines_mut().with_block(stones, mover, |now| now.threatening(mover).is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::connect6::prover::{self, DisproofCache, Finding, Prices, Reach, ThreatSearch};
    use crate::core::meter::Meter;
    use crate::core::random::Random;

    #[test]
    fn turns_that_a_refutation_covers_nearly_always_lose() {
        let (mut random, meter) = (Random::new(3), &mut Meter::start(&Limits::new()));
        let (mut covered, mut lost) = (0, 0);
        for game in include_str!("../../../benches/connect6_positions/won.txt").lines() {
            let mut board: Board = game.parse().unwrap();
            let mut search = ThreatSearch::new(Prices::CHAINS, DisproofCache::new(1 << 10));
            let (mover, pass) = ((board.mover(), 2), (Reach::merged(9), 200));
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
