//! A threat search that is limited to a number of turns, for composing "win in N" problems.

use super::attacks::Prices;
use super::disproof_cache::DisproofCache;
use super::proof::Proof;
use super::search::{DepthBound, Finding, ThreatSearch};
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{Board, POINTS, Point, ThreatSet, Turn};
use crate::core::meter::Meter;
use crate::{Player, Stop};

/// The size of the transposition table in bytes, unless the memory limit is lower. A round figure.
const TABLE_BYTES: usize = 4 << 20;

/// A threat search for wins within a number of turns. Only the winner's own turns are counted,
/// including the turn that makes six.
pub(super) struct WinInN<'a> {
    search: ThreatSearch,
    attacker: Player,
    meter: &'a mut Meter,
}

impl<'a> WinInN<'a> {
    pub(super) fn new(attacker: Player, meter: &'a mut Meter) -> Self {
        let disproofs = DisproofCache::new(TABLE_BYTES.min(meter.bytes_left()));
        Self { search: ThreatSearch::new(Prices::EVEN, disproofs), attacker, meter }
    }

    /// The shortest win by double threats, if one takes fewer than `turns` turns.
    pub(super) fn shorter(&mut self, board: &Board, turns: usize) -> Result<Option<Proof>, Stop> {
        let mut lines = board.lines().clone();
        for turns in 2..turns {
            if self.wins(&mut lines, board.stones_due(), turns)? {
                return Ok(Some(self.search.proof()));
            }
        }
        Ok(None)
    }

    /// Appends to `found` each first turn that wins within `turns` turns. A stone that makes six by
    /// itself is listed once, alone, instead of with every possible second stone.
    pub(super) fn first_turns(
        &mut self,
        board: &Board,
        turns: usize,
        found: &mut Vec<Turn>,
    ) -> Result<(), Stop> {
        let mut lines = board.lines().clone();
        let attacker = self.attacker;
        let (sixes, others): (Vec<Point>, Vec<Point>) = board
            .empty_points()
            .partition(|&point| lines.with(&[point], attacker, |lines| lines.has_six(attacker)));
        found.extend(sixes.into_iter().map(Turn::single));
        for (index, &first) in others.iter().enumerate() {
            let seconds = if board.stones_due() == 1 { &[first] } else { &others[index + 1..] };
            for turn in seconds.iter().map(|&second| Turn::pair(first, second)) {
                self.meter.tick()?;
                if lines.with(turn.points(), attacker, |lines| self.has_won(lines, turns - 1))? {
                    found.push(turn);
                }
            }
        }
        Ok(())
    }

    /// Whether the attacker, who has just played, wins within `turns` more turns against every
    /// defence.
    fn has_won(&mut self, lines: &mut Lines, turns: usize) -> Result<bool, Stop> {
        if lines.has_six(self.attacker) {
            return Ok(true);
        }
        let threats = ThreatSet::new(lines, self.attacker);
        let defender = self.attacker.opponent();
        if turns == 0 || !threats.need_two() || !lines.threatening(defender).is_empty() {
            return Ok(false);
        }
        for block in threats.pair_blocks() {
            if turns == 1
                || !lines.with(block.points(), defender, |lines| self.wins(lines, 2, turns))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the attacker, who has `due` stones to place, wins within `turns` turns. `turns` must
    /// be at least 2.
    fn wins(&mut self, lines: &mut Lines, due: usize, turns: usize) -> Result<bool, Stop> {
        let bound = DepthBound::exact((turns - 2).min(POINTS) as u16);
        let verdict =
            self.search.run(lines, (self.attacker, due), (bound, u64::MAX), self.meter)?;
        Ok(verdict == Finding::Win)
    }
}
