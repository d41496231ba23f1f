//! The strategies of this run, which the solver adapts to similar openings.
//!
//! Two openings that share their nearer stone are mostly won in the same way, and adapting a strategy
//! costs little more than checking it.

use std::collections::HashMap;

use gridplay::connect6::{Board, Point, Strategy, Symmetry};

use crate::opening::{Opening, distance};

/// A step between the other stones counts as much as this many doublings of a strategy's size.
const DOUBLINGS_PER_STEP: usize = 2;

#[derive(Debug)]
struct Precedent {
    other_stone: Point,
    strategy: Strategy,
    /// The base-2 logarithm of the strategy's nodes.
    size: usize,
}

/// Each strategy under both of the stones of White that it beats.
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

    /// The strategies to adapt, the likeliest first and one for each first turn. Each comes with the
    /// image of `opening` that it fits.
    pub fn similar(&self, opening: &Opening, count: usize) -> Vec<(Board, &Strategy)> {
        let mut ranked = Vec::new();
        for symmetry in Symmetry::ALL {
            let image = |stone| symmetry.point(stone, 19).expect("a point of the board");
            let [near, far] = opening.near_and_far().map(image);
            for Precedent { other_stone, strategy, size } in self.0.get(&near).into_iter().flatten()
            {
                let cost = DOUBLINGS_PER_STEP * distance(far, *other_stone) + size;
                ranked.push((cost, symmetry, strategy));
            }
        }
        ranked.sort_by_key(|&(cost, ..)| cost);
        let mut similar: Vec<(Board, &Strategy)> = Vec::new();
        for (_, symmetry, strategy) in ranked {
            if similar.len() < count
                && similar.iter().all(|(_, other)| other.turn() != strategy.turn())
            {
                similar.push((opening.board().transformed(symmetry), strategy));
            }
        }
        similar
    }
}
