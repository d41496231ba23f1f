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
    /// and returns the number of the attacker's turns against the longest defence.
    ///
    /// `block` is the defender's latest turn, if `zone` is up to date for the position before that
    /// turn. Only the lines through its stones are then scanned again; with `None`, all are.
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

    /// Returns the defender's turns that block all the threats of the attacker's `turn`. That turn
    /// must already be on `lines`, and must not have made six.
    ///
    /// Any other defence loses at once. Extra stones of the defender could change that, by blocking
    /// a threat or by making one. The places where they could are added to the relevance `zone`.
    ///
    /// `block` is the defender's latest turn, if `zone` is up to date for the position before that
    /// turn. Only the lines through its stones are then scanned again; with `None`, all are.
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
        // Listing the defences takes time too. They are grouped by first stone, and every 16 groups
        // count as one node towards the node limit.
        self.meter.spend(defences.rows().len() as u64 / 16)?;
        Ok(defences)
    }

    /// Checks that the strategy wins after the defender's stones `block`, by playing on with
    /// `then`. Removes from `defences` the turns that this win beats, and adds its relevance zone
    /// to `zone`. Returns the number of the attacker's turns against the longest defence.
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

    /// The first branch of `node` that wins against the defender's turn `defence`. The node's own
    /// turn must already be on `lines`.
    ///
    /// Only the first such branch is safe to play. The strategy's earlier turns rely on the
    /// relevance zone of `node`, and the checker may have left later branches out of that zone.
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
