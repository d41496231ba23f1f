//! Iterative deepening at the root, for the best turn or the best few (multi-PV).

use std::mem;

use super::analysis::{Analysis, Choice};
use super::move_picker::{Candidate, MovePicker, Width};
use super::nnue::BIT;
use super::opening;
use super::params::{ROOT_LOSING_TRIES, TURN};
use super::search::Search;
use super::value::{self, INFINITE};
use crate::connect6::model::{POINTS, Symmetry, ThreatSet, Turn};
use crate::connect6::prover;
use crate::{Score, Stop};

/// The root's move picker prunes no candidate stone, so that a defence can still be found when all
/// the likely turns lose.
const WIDTH: Width =
    Width { first_stones: POINTS, second_stones: POINTS, spread: 100 * BIT, second_cost: BIT / 2 };
/// A rough number of nodes that one thread searches in a millisecond. It turns a time limit into a
/// node limit for the prover.
const NODES_PER_MILLI: u128 = 500;

#[derive(Clone, Copy, Debug)]
struct RootTurn {
    turn: Turn,
    cost: i32,
    /// The result of the turn's last search: exact for the best turns, unless a limit left only a
    /// lower bound, and an upper bound for the others. `None` before its first search.
    value: Option<i32>,
    /// Whether the turn has ever been among the best. Such a turn is never reduced or pruned again.
    has_led: bool,
}

pub(super) struct Root<'a> {
    search: Search<'a>,
    picker: MovePicker,
    is_forced: bool,
    /// Whether to skip White's first turns that the opening book lists as lost.
    avoids_lost_openings: bool,
    /// The symmetries of the position. Of turns that are images of each other, one is searched.
    symmetries: Vec<Symmetry>,
    /// The turns generated so far: the best ones in order of value, then the rest, likeliest first.
    turns: Vec<RootTurn>,
    /// Whether the move picker is exhausted, so that `turns` is complete.
    has_all_turns: bool,
    /// The answer, if it needs no alpha-beta search: a turn that makes six, a win from the opening
    /// book or the prover, or a losing turn if the opponent's threats cannot all be blocked.
    decided: Option<Choice>,
    depth: usize,
}

impl<'a> Root<'a> {
    /// Prepares the root of `search`, whose game must not be over.
    pub(super) fn new(mut search: Search<'a>) -> Self {
        let board = &search.board;
        let danger = ThreatSet::new(board.lines(), board.mover().opponent());
        let is_forced = danger.need_two();
        let six = ThreatSet::new(board.lines(), board.mover()).completion(board.stones_due());
        let picker = MovePicker::new(board, &mut search.nnue, danger.clone(), WIDTH);
        // A user's scorer need not be symmetric, so it rules out symmetry pruning.
        let symmetries = match search.options.scorer {
            None => board.symmetries(),
            Some(_) => vec![Symmetry::Identity],
        };
        let mut root = Self {
            avoids_lost_openings: opening::can_avoid_loss(board, search.options),
            decided: opening::book_choice(board, search.options),
            search,
            picker,
            is_forced,
            symmetries,
            turns: Vec::new(),
            has_all_turns: false,
            depth: 0,
        };
        if let Some(turn) = six {
            root.decided = Some(Choice::new(Score::win_in(turn.points().len()), vec![turn]));
        } else if !root.add_turn(INFINITE) {
            root.decided = Some(root.partial_block(&danger));
        }
        root
    }

    /// A losing turn that blocks some of the threats in `danger`, for when no turn blocks them all.
    fn partial_block(&self, danger: &ThreatSet) -> Choice {
        let due = self.search.board.stones_due();
        let first = danger.points()[0];
        let second = danger.left_by(first).points().first().copied().filter(|_| due == 2);
        Choice::new(Score::loss_in(due + 2), vec![Turn::pair(first, second.unwrap_or(first))])
    }

    /// Adds the move picker's next turn to `turns`. Returns false if no turn is left whose negative
    /// log-probability is at most `most`.
    fn add_turn(&mut self, most: i32) -> bool {
        let next = loop {
            let Search { board, nnue, .. } = &mut self.search;
            let next = self.picker.next(board, nnue, most);
            if !next.is_some_and(|next| self.is_left_out(next.turn)) {
                break next;
            }
        };
        let unsearched =
            |Candidate { turn, cost }| RootTurn { turn, cost, value: None, has_led: false };
        self.turns.extend(next.map(unsearched));
        self.has_all_turns |= next.is_none() && most == INFINITE;
        next.is_some()
    }

    /// The images of `turn` under each symmetry of the position, the identity first.
    fn images(&self, turn: Turn) -> impl Iterator<Item = Turn> {
        let size = self.search.board.size();
        self.symmetries.iter().filter_map(move |symmetry| symmetry.turn(turn, size))
    }

    fn has_image_of(&self, turn: Turn) -> bool {
        self.images(turn).skip(1).any(|image| self.turns.iter().any(|root| root.turn == image))
    }

    fn is_left_out(&self, turn: Turn) -> bool {
        let Search { board, options, .. } = &self.search;
        self.has_image_of(turn)
            || self.avoids_lost_openings && opening::book_score(board, turn, options).is_some()
    }

    /// Iterative deepening, until the result is proved, a limit is met or `report` returns an error.
    pub(super) fn deepen(
        &mut self,
        mut report: impl FnMut(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let wanted = self.wanted();
        if self.turns.is_empty() || self.decided.is_some() && wanted == 1 {
            return Ok(());
        }
        while self.depth < self.search.options.depth() {
            self.search_turns(self.depth as i32 * TURN)?;
            self.depth += 1;
            let ending = report(self);
            // A proved loss is final only once every turn has been tried.
            let is_final =
                |value: i32| value::is_proved(value) && (value > 0 || self.has_all_turns);
            let is_known = |turn: &RootTurn| turn.value.is_some_and(is_final);
            if self.turns.iter().take(wanted).all(is_known) {
                break;
            }
            ending?;
        }
        Ok(())
    }

    /// Looks for a short win by double threats, with up to a quarter of what the limits allow.
    pub(super) fn find_win(&mut self) -> Result<(), Stop> {
        let Search { board, meter, options, .. } = &mut self.search;
        if self.decided.is_some() || !options.searches_threats() || !options.root_prover {
            return Ok(());
        }
        let by_time = meter
            .time_left()
            .and_then(|time| u64::try_from(time.as_millis() * NODES_PER_MILLI).ok());
        let nodes = meter.nodes_left().into_iter().chain(by_time).min().unwrap_or(u64::MAX);
        let mut win = None;
        let ending = prover::find_short_win(board, nodes / 4, meter, &mut win);
        self.decided = win.map(|win| {
            Choice::new(Score::win_in(board.stones_due() + 4 * win.turn_count()), win.line())
        });
        ending
    }

    /// Runs one iteration, which searches the likeliest turns to `depth` and the others less deep.
    fn search_turns(&mut self, depth: i32) -> Result<(), Stop> {
        // The negative log-probability of the likeliest turn that does not lose. Late move
        // reductions grow with a turn's excess over it.
        let mut base = None;
        let mut index = 0;
        let mut deferred = Vec::new();
        while let Some(most) = self.max_cost(index, depth, base) {
            let RootTurn { turn, cost, has_led, .. } = self.turns[index];
            if cost <= most || has_led {
                if index >= self.wanted() && self.search.is_busy(turn) {
                    deferred.push(turn);
                } else {
                    self.search_turn(index, depth, &mut base)?;
                }
            }
            index += 1;
            // A turn that was deferred while another thread searched it is taken up as soon as that
            // thread is done, since time may run out before the iteration ends.
            while let Some(free) = deferred.iter().position(|&turn| !self.search.is_busy(turn)) {
                self.search_turn(self.index_of(deferred.remove(free)), depth, &mut base)?;
            }
        }
        deferred
            .into_iter()
            .try_for_each(|turn| self.search_turn(self.index_of(turn), depth, &mut base))
    }

    fn index_of(&self, turn: Turn) -> usize {
        self.turns.iter().take_while(|root| root.turn != turn).count()
    }

    /// Late move pruning: returns the highest negative log-probability at which the turn at `index`
    /// is still searched, or `None` to end the iteration. Generates that turn if need be. `base` is
    /// the negative log-probability of the likeliest turn so far that does not lose.
    fn max_cost(&mut self, index: usize, depth: i32, base: Option<i32>) -> Option<i32> {
        let is_losing = self.is_losing();
        let params = self.search.params;
        if is_losing && index >= self.wanted() + ROOT_LOSING_TRIES + 8 * depth as usize {
            return None;
        }
        let may_prune = index >= self.wanted() && !is_losing && !self.is_forced;
        let most = base
            .filter(|_| may_prune)
            .map_or(INFINITE, |base| base + params.extra_allowed(depth + params.root_width));
        (index < self.turns.len() || self.add_turn(most)).then_some(most)
    }

    /// Searches the root turn at `index`, and moves it up the list if it is among the best. Updates
    /// `base`, the negative log-probability of the likeliest turn so far that does not lose.
    fn search_turn(
        &mut self,
        index: usize,
        depth: i32,
        base: &mut Option<i32>,
    ) -> Result<(), Stop> {
        let RootTurn { turn, cost, value: before, has_led } = self.turns[index];
        let reduction = base
            .filter(|_| !has_led)
            .map_or(0, |base| self.search.params.reduction((cost - base).max(0)));
        let to_beat = self.turns[..index].get(self.wanted() - 1).and_then(|last| last.value);
        let alpha = to_beat.unwrap_or(-INFINITE);
        let beta = to_beat.map_or(INFINITE, |alpha| alpha + 1);
        let mut result =
            self.search.try_turn(turn, (depth, reduction), (alpha, beta), to_beat.is_none());
        let mut ending = Ok(());
        if let Some(bound) = result.ok().filter(|&bound| bound >= beta) {
            result = self.search.try_turn(turn, (depth, 0), (alpha, INFINITE), true);
            // The turn is already known to be better, so it leads even if a limit interrupts the
            // search for its exact value. A lower bound that is a loss would read as a proof of one.
            if result.is_err() && !value::is_lost(bound) {
                ending = mem::replace(&mut result, Ok(bound)).map(drop);
            }
        }
        // If a limit interrupts this turn's search while the best turn so far loses, play this turn
        // instead if an earlier iteration scored it higher, since it may still defend. A turn that
        // was never searched most likely loses at once, so it replaces only a proved loss.
        let best = self.turns[0].value;
        let may_hold = before > best || before.is_none() && best.is_some_and(value::is_proved);
        if result.is_err() && self.is_losing() && may_hold {
            self.turns[..=index].rotate_right(1);
            self.turns[0].value = before.filter(|&before| value::is_lost(before));
        }
        let value = result?;
        self.turns[index].value = Some(value);
        if !value::is_lost(value) {
            *base = Some(base.map_or(cost, |base| base.min(cost)));
        }
        if value > alpha {
            self.turns[index].has_led |= !value::is_lost(value);
            let leaders = &self.turns[..index.min(self.wanted())];
            let rank = leaders.partition_point(|leader| leader.value >= Some(value));
            self.turns[rank..=index].rotate_right(1);
        }
        ending
    }

    const fn wanted(&self) -> usize {
        self.search.options.choices
    }

    fn is_losing(&self) -> bool {
        self.turns[0].value.is_some_and(value::is_lost)
    }

    fn score(&self, value: i32) -> Score {
        let search = &self.search;
        value::to_score(value, search.board.stone_count(), search.options.scorer.is_none())
    }

    /// The analysis from the turns that have been searched so far.
    pub(super) fn analysis(&mut self, stopped: Option<Stop>) -> Analysis {
        let mut choices: Vec<Choice> = self.decided.iter().cloned().collect();
        let estimate = self.search.evaluate().value;
        let decided: Vec<Turn> =
            choices.iter().flat_map(|choice| self.images(choice.turn())).collect();
        // A loss is reported as proved only if every legal defence is proved to lose.
        let is_proved = |root: &RootTurn| root.value.is_some_and(value::is_proved);
        let is_all_proved =
            self.is_forced && self.has_all_turns && self.turns.iter().all(is_proved);
        for root in self.turns.iter().filter(|root| !decided.contains(&root.turn)) {
            if choices.len() == self.search.options.choices
                || root.value.is_none() && !choices.is_empty()
            {
                break;
            }
            let value =
                root.value.map(|value| if is_all_proved { value } else { value::unproved(value) });
            let score = self.score(value.unwrap_or(estimate));
            choices.push(Choice::new(score, self.line_from(root.turn)));
        }
        Analysis { choices, depth: self.depth, nodes: self.search.meter.total_nodes(), stopped }
    }

    /// The principal variation after `first`, as far as the transposition table still holds it.
    fn line_from(&self, first: Turn) -> Vec<Turn> {
        let mut board = self.search.board.clone();
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(turn) = next.filter(|&turn| board.play(turn).is_ok()) {
            line.push(turn);
            next =
                self.search.tables.transpositions.probe(board.key()).and_then(|entry| entry.turn);
        }
        line
    }
}
