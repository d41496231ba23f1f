//! An index of the winning strategies found in this run, which the solver can adapt to similar
//! openings.
//!
//! Two openings in which White's stone nearer to the centre is the same are usually won in the same
//! way, and adapting a strategy costs little more than checking it.

use std::collections::{HashMap, HashSet};

use gridplay::connect6::{Board, Point, Strategy, Symmetry};

use crate::opening::{Opening, distance};

/// A known strategy can be adapted to a new opening that differs from its own in one White stone.
/// Candidates are ranked by the log2 of their node count, plus this factor times the distance, in
/// king's moves, by which that stone has moved. The lowest comes first.
const DOUBLINGS_PER_STEP: usize = 2;

#[derive(Debug)]
struct Precedent {
    other_stone: Point,
    strategy: Strategy,
    /// The base-2 logarithm of the number of nodes in the strategy.
    size: usize,
}

/// Black's winning strategies. Each beats one first turn of White, and is indexed by both stones of
/// that turn.
#[derive(Debug, Default)]
pub struct Precedents(HashMap<Point, Vec<Precedent>>);

impl Precedents {
    pub fn add(&mut self, board: &Board, strategy: &Strategy) {
        let size = strategy.node_count().ilog2() as usize;
        let [first, second] = [board.stones()[1], board.stones()[2]];
        for (stone, other_stone) in [(first, second), (second, first)] {
            let precedent = Precedent { other_stone, strategy: strategy.clone(), size };
            self.0.entry(stone).or_default().push(precedent);
        }
    }

    /// Up to `count` strategies to adapt to `opening`, the most promising first, and no two with
    /// the same first turn. Each comes with `opening` rotated or reflected into the strategy's
    /// orientation.
    pub fn similar(&self, opening: &Opening, count: usize) -> Vec<(Board, &Strategy)> {
        let mut ranked = Vec::new();
        for symmetry in Symmetry::ALL {
            let image = |stone| symmetry.point(stone, 19).expect("a point of the board");
            let [near, far] = opening.near_and_far().map(image);
            for Precedent { other_stone, strategy, size } in self.0.get(&near).into_iter().flatten()
            {
                let cost = DOUBLINGS_PER_STEP * distance(far, *other_stone) + size;
                ranked.push((cost, (symmetry, strategy)));
            }
        }
        ranked.sort_by_key(|&(cost, _)| cost);
        let mut first_turns = HashSet::new();
        let candidates = ranked.into_iter().map(|(_, candidate)| candidate);
        candidates
            .filter(|(_, strategy)| first_turns.insert(strategy.turn()))
            .take(count)
            .map(|(symmetry, strategy)| (opening.board().transformed(symmetry), strategy))
            .collect()
    }
}
