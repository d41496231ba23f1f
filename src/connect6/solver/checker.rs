//! Verifies a strategy by playing out every reply, and derives its relevance zone. The checker does
//! no search and uses no hashing, so a fault in the search or a hash collision cannot pass for a
//! win.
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

/// The result of a step of the checker. An error is a flaw in the strategy, or a search limit that
/// was reached.
pub(super) type Check<T> = Result<T, StrategyError>;

/// What the checker derives about a strategy node that wins.
pub(super) struct Verified {
    /// The number of the attacker's turns against the longest defence.
    pub(super) turns: usize,
    pub(super) zone: Zone,
}

pub(super) struct Checker<'a> {
    pub(super) attacker: Player,
    pub(super) meter: &'a mut Meter,
}

impl Checker<'_> {
    /// Checks that `node` wins in the position `lines`, where the attacker has `due` stones to
    /// place. `lines` is restored before the call returns.
    pub(super) fn check(&mut self, lines: &mut Lines, node: &Node, due: usize) -> Check<Verified> {
        let mut zone = Zone::new();
        let turns = self.walk(lines, node, due, None, &mut zone)?;
        Ok(Verified { turns, zone })
    }

    /// The recursion behind [`check`](Self::check): adds the relevance zone of `node` to `zone`,
    /// and returns the number of the attacker's turns against the longest defence. `block` is the
    /// defender's previous two stones, if `zone` already accounts for the position before them.
    fn walk(
        &mut self,
        lines: &mut Lines,
        node: &Node,
        due: usize,
        block: Option<Turn>,
        zone: &mut Zone,
    ) -> Check<usize> {
        self.meter.tick()?;
        let turn = node.turn;
        let stones = turn.points();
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
            // Every defence that fails to block the threats loses to one more turn of the attacker.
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

    /// The defender's turns that block all threats after the attacker's `turn`, which is already on
    /// `lines` and made no six. Any other turn loses at once, provided that extra stones of the
    /// defender neither block those threats nor make one of its own. That condition is added to the
    /// relevance `zone`.
    ///
    /// `block` is the defender's previous two stones, if `zone` already accounts for the position
    /// before them. Only the lines through those stones then need updating.
    #[inline]
    pub(super) fn defences_after(
        &mut self,
        lines: &Lines,
        turn: Turn,
        block: Option<Turn>,
        zone: &mut Zone,
    ) -> Check<Defences> {
        let defender = self.attacker.opponent();
        if !lines.threatening(defender).is_empty() {
            return Err(StrategyError::DefenderWins(turn));
        }
        if lines.empty_points().nth(1).is_none() {
            return Err(StrategyError::BoardFull(turn));
        }
        let mut forbid_threats = |line: usize| zone.forbid_threats(lines, line, defender);
        match block.map(Turn::ends) {
            Some(stones) => stones.map(crossings).as_flattened().iter().for_each(|crossing| {
                forbid_threats(crossing.line());
            }),
            None => (0..LINES).for_each(forbid_threats),
        }
        let threats = ThreatSet::new(lines, self.attacker);
        zone.points.extend(threats.gaps());
        let defences = Defences::against(&threats, lines);
        // Listing the defences takes time too, so 16 adjacency lists count as one node towards the
        // node limit.
        self.meter.spend(defences.rows().len() as u64 / 16)?;
        Ok(defences)
    }

    /// Checks that `reply` wins, removes the `defences` that it covers, and adds its relevance zone
    /// to `zone`. Returns the number of the attacker's turns in its longest line.
    fn answer(
        &mut self,
        lines: &mut Lines,
        Reply { block, then }: &Reply,
        defences: &mut Defences,
        zone: &mut Zone,
    ) -> Check<usize> {
        lines.with(block.stones(), self.attacker.opponent(), |lines| {
            if block.free_stones() == 0 {
                defences.remove_covered(block.stones(), zone);
                return self.walk(lines, then, 2, block.0, zone);
            }
            let later = self.check(lines, then, 2)?;
            defences.remove_covered(block.stones(), &later.zone);
            zone.absorb(&later.zone, block.free_stones());
            Ok(later.turns)
        })
    }

    /// The first reply of `node` that wins against the defender's turn `defence`. The node's own
    /// turn must already be on `lines`. Only the first such reply is safe to play, since a later
    /// one may be missing from the relevance zone that earlier turns of the strategy rely on.
    pub(super) fn reply(&mut self, lines: &mut Lines, node: &Node, defence: Turn) -> Check<Reply> {
        let mut open = Defences::only(defence);
        for reply in &node.replies {
            if reply.block.stones().iter().all(|&stone| defence.contains(stone)) {
                self.answer(lines, reply, &mut open, &mut Zone::new())?;
                if open.is_empty() {
                    return Ok(reply.clone());
                }
            }
        }
        Err(StrategyError::Unanswered { turn: node.turn, defence })
    }
}

#[inline]
pub(super) fn are_empty(lines: &Lines, points: &[Point]) -> bool {
    points.iter().all(|&point| lines.is_empty(point))
}
