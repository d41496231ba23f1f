//! Searches that try every turn there is: the oracles for the prover and the engine.

use std::collections::HashMap;

/// For the side to move and for the other, the points that each run still open to it lacks.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    pub own: Vec<u128>,
    pub other: Vec<u128>,
    pub empty: u128,
}

/// Every set of `stones` of `points`, or all of them if there are no more.
fn turns(points: u128, stones: usize) -> Vec<u128> {
    let singles: Vec<u128> = (0..128).map(|at| 1 << at).filter(|bit| points & bit != 0).collect();
    match stones {
        _ if singles.len() <= stones => vec![points],
        1 => singles,
        _ => (0..singles.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| singles[a] | singles[b])
            .collect(),
    }
}

impl Position {
    fn after(&self, turn: u128) -> Self {
        Self {
            own: self.other.iter().copied().filter(|gap| gap & turn == 0).collect(),
            other: self.own.iter().map(|gap| gap & !turn).collect(),
            empty: self.empty & !turn,
        }
    }

    fn can_make_six(&self, due: usize) -> bool {
        self.own.iter().any(|gap| gap.count_ones() as usize <= due)
    }

    fn threats(&self) -> Vec<u128> {
        self.other.iter().copied().filter(|gap| gap.count_ones() <= 2).collect()
    }

    /// The turns on `points` that leave the other side no threat.
    fn blocks(&self, points: u128, stones: usize) -> Vec<u128> {
        let threats = self.threats();
        let mut turns = turns(points, stones);
        turns.retain(|turn| threats.iter().all(|gap| gap & turn != 0));
        turns
    }

    /// The points of runs that either side can still complete. A stone elsewhere is wasted.
    pub fn live(&self) -> u128 {
        self.own.iter().chain(&self.other).fold(0, |points, gap| points | gap)
    }

    pub fn wins_by_double_threats(&self, due: usize, known: &mut HashMap<Self, bool>) -> bool {
        if let Some(&wins) = known.get(self) {
            return wins;
        }
        let near: Vec<_> = self.own.iter().filter(|gap| gap.count_ones() <= 4).collect();
        let threatens = |turn: &u128| near.iter().any(|&gap| (gap & !turn).count_ones() <= 2);
        let wins = self.can_make_six(due)
            || self.blocks(self.empty, due).into_iter().filter(threatens).any(|turn| {
                let next = self.after(turn);
                let gaps = next.threats().into_iter().fold(0, |points, gap| points | gap);
                next.blocks(gaps, 1).is_empty()
                    && next
                        .blocks(gaps, 2)
                        .into_iter()
                        .all(|block| next.after(block).wins_by_double_threats(2, known))
            });
        known.insert(self.clone(), wins);
        wins
    }

    /// The result of perfect play for the side to move: 1, 0 or -1.
    pub fn perfect_play(&self, due: usize, known: &mut HashMap<Self, i8>) -> i8 {
        if self.live() == 0 || self.can_make_six(due) {
            return i8::from(self.live() != 0);
        }
        if let Some(&result) = known.get(self) {
            return result;
        }
        let mut best = -1;
        for turn in self.blocks(self.live(), due) {
            if best < 1 {
                best = best.max(-Self { empty: 0, ..self.after(turn) }.perfect_play(2, known));
            }
        }
        known.insert(self.clone(), best);
        best
    }
}
