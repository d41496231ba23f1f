//! Iterative deepening over the turns of the position in hand.

use super::analysis::{Analysis, Choice};
use super::picker::{BIT, Picker, Width};
use super::search::{OVERDRAFT, Search, TURN};
use super::value::{self, INFINITE};
use crate::connect6::point::{POINTS, Turn};
use crate::connect6::prover::Verdict;
use crate::connect6::threats::Gaps;
use crate::{Score, Stop};

/// No search goes deeper than this many turns.
pub(super) const MAX_DEPTH: usize = 100;
/// Every stone near the others is open to the root, for when the likely turns all lose.
const WIDTH: Width = Width { stones: POINTS, spread: 100 * BIT };
/// The threat search at the root deepens to this budget, and visits this many positions each time.
const THREAT_EFFORT: (u16, u64) = (12, 400);

#[derive(Clone, Copy, Debug)]
struct RootTurn {
    turn: Turn,
    cost: i32,
    /// Exact for the leading turns, and at most this for the others. `None` before its first search.
    value: Option<i32>,
    /// A turn that has once been among the best is never reduced again.
    has_led: bool,
}

pub(super) struct Root<'a> {
    search: Search<'a>,
    picker: Picker,
    is_forced: bool,
    /// The best so far in order, then the rest by cost.
    turns: Vec<RootTurn>,
    /// A turn that needs no search: it wins, or everything loses.
    decided: Option<Choice>,
    depth: usize,
}

impl<'a> Root<'a> {
    /// The game must be on.
    pub(super) fn new(mut search: Search<'a>) -> Self {
        let board = &search.board;
        let danger = Gaps::new(board.lines(), board.mover().opponent());
        let is_forced = danger.need_two();
        let six = Gaps::new(board.lines(), board.mover()).completion(board.stones_due());
        let picker = Picker::new(board, &mut search.evaluator, danger.clone(), WIDTH);
        let mut root =
            Self { search, picker, is_forced, turns: Vec::new(), decided: None, depth: 0 };
        if let Some(turn) = six {
            root.decided = Some(Choice::new(Score::win_in(turn.points().len()), vec![turn]));
        } else if !root.add_turn(INFINITE) {
            root.decided = Some(root.last_stand(&danger));
        }
        root
    }

    /// Blocks what it can where it cannot block everything.
    fn last_stand(&self, danger: &Gaps) -> Choice {
        let due = self.search.board.stones_due();
        let first = danger.points()[0];
        let second = danger.left_by(first).points().first().copied().filter(|_| due == 2);
        Choice::new(Score::loss_in(due + 2), vec![Turn::pair(first, second.unwrap_or(first))])
    }

    fn add_turn(&mut self, most: i32) -> bool {
        let Search { board, evaluator, .. } = &mut self.search;
        let next = self.picker.next(board, evaluator, most);
        self.turns.extend(next.map(|next| RootTurn {
            turn: next.turn,
            cost: next.cost,
            value: None,
            has_led: false,
        }));
        next.is_some()
    }

    /// Searches ever deeper until the result is known or a limit is met, reporting each depth.
    pub(super) fn deepen(&mut self, mut report: impl FnMut(&mut Self)) -> Result<(), Stop> {
        let wanted = self.search.options.choices;
        if self.decided.is_none() {
            self.seek_win()?;
        }
        if self.turns.is_empty() || self.decided.is_some() && wanted == 1 {
            return Ok(());
        }
        while self.depth < self.search.options.depth() {
            self.search_turns(self.depth as i32 * TURN)?;
            self.depth += 1;
            report(self);
            let is_known = |turn: &RootTurn| turn.value.is_some_and(value::is_proved);
            if self.turns.iter().take(wanted).all(is_known) {
                break;
            }
        }
        Ok(())
    }

    /// Deepens the threat search a turn at a time, so that a short win is preferred.
    fn seek_win(&mut self) -> Result<(), Stop> {
        let (most, allowance) = THREAT_EFFORT;
        for budget in 0..=most {
            match self.search.seek_win_with((budget, allowance))? {
                Verdict::Unknown => continue,
                Verdict::NoWin => break,
                Verdict::Win => {}
            }
            let line = self.search.threat_search.proof().line();
            self.decided = Some(Choice::new(self.score(self.search.value_of_win()), line));
            break;
        }
        Ok(())
    }

    /// One iteration, in which the likeliest turns have `depth` left after them.
    fn search_turns(&mut self, depth: i32) -> Result<(), Stop> {
        let wanted = self.search.options.choices;
        let mut base: Option<i32> = None;
        for index in 0.. {
            let to_beat = if index < wanted { None } else { self.turns[wanted - 1].value };
            let is_losing = self.turns[0].value.is_some_and(value::is_lost);
            let may_prune = to_beat.is_some() && !is_losing && !self.is_forced;
            let most =
                base.filter(|_| may_prune).map_or(INFINITE, |base| base + depth + OVERDRAFT + BIT);
            let is_exhausted = is_losing && index >= wanted + 100 + 8 * depth as usize;
            if is_exhausted || index == self.turns.len() && !self.add_turn(most) {
                break;
            }
            let RootTurn { turn, cost, has_led, value: before } = self.turns[index];
            if cost > most && !has_led {
                continue;
            }
            let reduction = base.filter(|_| !has_led).map_or(0, |base| (cost - base).max(0));
            let alpha = to_beat.unwrap_or(-INFINITE);
            let result = self.search.try_turn(
                turn,
                (depth, reduction),
                (alpha, INFINITE),
                to_beat.is_none(),
            );
            // Out of time, a turn that may hold is better than one that is known not to.
            if result.is_err() && index > 0 && is_losing && !before.is_some_and(value::is_lost) {
                self.turns[..=index].rotate_right(1);
                self.turns[0].value = None;
            }
            let value = result?;
            self.turns[index].value = Some(value);
            if !value::is_lost(value) {
                base = Some(base.map_or(cost, |base| base.min(cost)));
            }
            if value > alpha {
                self.turns[index].has_led |= !value::is_lost(value);
                let rank = self.turns[..index.min(wanted)]
                    .partition_point(|other| other.value >= Some(value));
                self.turns[rank..=index].rotate_right(1);
            }
        }
        Ok(())
    }

    pub(super) fn nodes(&self) -> u64 {
        self.search.meter.nodes()
    }

    fn score(&self, value: i32) -> Score {
        let search = &self.search;
        value::to_score(value, search.board.stone_count(), search.options.scorer.is_none())
    }

    /// The result so far, with the `nodes` of all threads.
    pub(super) fn analysis(&mut self, nodes: u64, stopped: Option<Stop>) -> Analysis {
        let mut choices: Vec<Choice> = self.decided.iter().cloned().collect();
        let estimate = self.search.estimate();
        let decided = self.decided.as_ref().map(Choice::turn);
        for root in self.turns.iter().filter(|root| Some(root.turn) != decided) {
            if choices.len() == self.search.options.choices
                || root.value.is_none() && !choices.is_empty()
            {
                break;
            }
            // Other turns went untried, so the position is not proved lost.
            let value =
                root.value.map(|value| if self.is_forced { value } else { value::unproved(value) });
            choices.push(Choice::new(
                self.score(value.unwrap_or(estimate)),
                self.line_from(root.turn),
            ));
        }
        Analysis::new(choices, self.depth, nodes, stopped)
    }

    /// The expected line, as far as the table holds it.
    fn line_from(&self, first: Turn) -> Vec<Turn> {
        let mut board = self.search.board.clone();
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(turn) = next.filter(|&turn| board.play(turn).is_ok()) {
            line.push(turn);
            next = self.search.table.get(board.key()).and_then(|entry| entry.turn);
        }
        line
    }
}
