//! Checks a strategy by playing out every reply, and derives its relevance zone. It never searches,
//! and trusts no hash.
//!
//! Each level of the recursion places a stone, so the board bounds its depth.

use super::defences::Defences;
use super::error::StrategyError;
use super::node::{Node, Reply};
use super::zone::Zone;
use crate::Player;
use crate::connect6::model::lines::{LINES, Lines, crossings};
use crate::connect6::model::{Point, ThreatSet, Turn};
use crate::core::meter::Meter;

pub(super) struct Checker<'a> {
    pub(super) attacker: Player,
    pub(super) meter: &'a mut Meter,
}

impl Checker<'_> {
    /// Checks that `node` wins with `due` stones to place, adds its zone to `zone`, and returns the
    /// attacker's turns against the longest defence. `lines` ends as it began.
    pub(super) fn check(
        &mut self,
        lines: &mut Lines,
        (node, due): (&Node, usize),
        zone: &mut Zone,
    ) -> Result<usize, StrategyError> {
        self.walk(lines, (node, due), None, zone)
    }

    /// If `zone` already has the rooms of the position before a whole `block`, only the lines through
    /// that can have less.
    fn walk(
        &mut self,
        lines: &mut Lines,
        (node, due): (&Node, usize),
        block: Option<Turn>,
        zone: &mut Zone,
    ) -> Result<usize, StrategyError> {
        self.meter.tick()?;
        let (turn, stones) = (node.turn, node.turn.points());
        if stones.len() > due || !are_empty(lines, stones) {
            return Err(StrategyError::Illegal(turn));
        }
        zone.points.extend(turn.ends());
        lines.with(stones, self.attacker, |lines| {
            if lines.has_six(self.attacker) {
                return Ok(1);
            }
            if stones.len() < due {
                return Err(StrategyError::Illegal(turn));
            }
            let mut defences = self.defences_after(lines, turn, block, zone)?;
            // A defender who does not block loses to one more turn.
            let mut longest = 1;
            for reply in &node.replies {
                if !defences.is_empty() && are_empty(lines, reply.block.stones()) {
                    longest = longest.max(self.answer(lines, reply, &mut defences, zone)?);
                }
            }
            let unanswered = |defence| Err(StrategyError::Unanswered { turn, defence });
            defences.first().map_or(Ok(1 + longest), unanswered)
        })
    }

    /// The defender's turns that must be answered after the attacker's `turn`, which made no six. Adds
    /// to `zone` what keeps the others losing.
    #[inline]
    pub(super) fn defences_after(
        &mut self,
        lines: &Lines,
        turn: Turn,
        block: Option<Turn>,
        zone: &mut Zone,
    ) -> Result<Defences, StrategyError> {
        let defender = self.attacker.opponent();
        if !lines.threatening(defender).is_empty() {
            return Err(StrategyError::DefenderWins(turn));
        }
        if lines.empty_points().nth(1).is_none() {
            return Err(StrategyError::BoardFull(turn));
        }
        let mut bound_rooms = |line: usize| zone.bound_rooms(lines, line, defender);
        match block.map(Turn::ends) {
            Some(stones) => stones.map(crossings).as_flattened().iter().for_each(|crossing| {
                bound_rooms(crossing.line());
            }),
            None => (0..LINES).for_each(bound_rooms),
        }
        let threats = ThreatSet::new(lines, self.attacker);
        zone.points.extend(threats.gaps());
        let defences = Defences::against(&threats, lines);
        // Many rows take as long as several nodes.
        self.meter.spend(defences.rows().len() as u64 / 16)?;
        Ok(defences)
    }

    /// Checks `reply`, strikes out the `defences` that it covers, and returns its turns.
    pub(super) fn answer(
        &mut self,
        lines: &mut Lines,
        Reply { block, then }: &Reply,
        defences: &mut Defences,
        zone: &mut Zone,
    ) -> Result<usize, StrategyError> {
        lines.with(block.stones(), self.attacker.opponent(), |lines| {
            if block.free_stones() == 0 {
                defences.strike(block.stones(), zone);
                return self.walk(lines, (then, 2), block.0, zone);
            }
            let mut later = Zone::new();
            let turns = self.check(lines, (then, 2), &mut later)?;
            defences.strike(block.stones(), &later);
            zone.absorb(&later, block.free_stones());
            Ok(turns)
        })
    }
}

#[inline]
pub(super) fn are_empty(lines: &Lines, points: &[Point]) -> bool {
    points.iter().all(|&point| lines.is_empty(point))
}
