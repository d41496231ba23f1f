//! Chooses which defences to search next, until the wins found against them cover all the
//! defender's turns. This is a greedy set cover.

use super::defences::Defences;
use super::node::{Block, Reply};
use super::params::MIN_SHARED;
use super::zone::Zone;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{BLACK, Point, Turn, WHITE};
use crate::connect6::prover::ordering_score;

/// The progress of an AND node: the wins found so far against the defences to one turn of the
/// attacker, their combined relevance zone, and the defences that are still open.
#[derive(Debug)]
pub(super) struct Cover {
    pub(super) zone: Zone,
    pub(super) replies: Vec<Reply>,
    pub(super) defences: Defences,
    /// Whether the attacker has no threat, so that the defender can pass without losing at once.
    may_pass: bool,
    /// A stack of the defences to search before any other.
    urgent: Vec<Block>,
    /// The defences that [`claim`](Self::claim) has returned. Another thread may still be searching
    /// one, so none is chosen again.
    claimed: Vec<Block>,
}

impl Cover {
    pub(super) fn new(defences: Defences, zone: Zone) -> Self {
        Self { zone, replies: vec![], defences, may_pass: false, urgent: vec![], claimed: vec![] }
    }

    /// Orders the first defences to search. The engine's `expected` defence goes first, since one
    /// defence that holds refutes the attacker's turn. The pass (null move) goes next if
    /// `may_pass`, since a win against it covers every defence outside that win's relevance zone.
    pub(super) fn try_first(&mut self, expected: Option<Turn>, may_pass: bool) {
        self.may_pass = may_pass;
        self.urgent.extend(may_pass.then_some(Block::PASS));
        self.urgent.extend(expected.map(Block::whole));
    }

    /// Chooses the next defence to search, and marks it as taken. The stack `urgent` comes first,
    /// then the single stone that occurs in the most unanswered turns of the defender, and then a
    /// pair of stones.
    pub(super) fn claim(&mut self, lines: &Lines) -> Option<Block> {
        let block =
            self.urgent.pop().or_else(|| self.shared_stone()).or_else(|| self.pair(lines))?;
        self.claimed.push(block);
        Some(block)
    }

    fn shared_stone(&self) -> Option<Block> {
        let rows = self.defences.rows().iter();
        rows.map(|(stone, partners)| (partners.len(), Block::single(*stone)))
            .filter(|(pairs, block)| *pairs >= MIN_SHARED && !self.claimed.contains(block))
            .max_by_key(|&(pairs, _)| pairs)
            .map(|(_, block)| block)
    }

    /// Chooses a pair of stones for the defender: the stone that is in the most open defences, with
    /// its heuristically strongest partner. A win against that pair tends to hold against weaker
    /// pairs.
    fn pair(&self, lines: &Lines) -> Option<Block> {
        let worth = |point: Point| {
            ordering_score(lines, point, BLACK, None) + ordering_score(lines, point, WHITE, None)
        };
        let rows = self.defences.rows().iter();
        let &(first, partners) = rows.max_by_key(|(_, partners)| partners.len())?;
        let block = |second: Point| Block::whole(Turn::pair(first, second));
        let open = partners.iter().filter(|&second| !self.claimed.contains(&block(second)));
        open.max_by_key(|&second| worth(second)).map(block)
    }

    /// Whether to check if a win that was found against more stones of the defender also holds
    /// against `block`, a null move or a single stone. That pays only if it could settle at least
    /// [`MIN_SHARED`] unanswered turns.
    pub(super) fn is_worth_trying(&self, block: Block) -> bool {
        (self.may_pass || block != Block::PASS)
            && self.defences.count_containing(block.stones()) >= MIN_SHARED
    }

    /// Records `reply`, a verified win with the relevance zone `zone`, and removes the defender's
    /// turns that it beats from the unanswered ones. A reply that beats none of them is dropped.
    pub(super) fn add(&mut self, reply: Reply, zone: &Zone) {
        let before = self.defences.count_containing(&[]);
        self.defences.remove_covered(reply.block.stones(), zone);
        if self.defences.count_containing(&[]) < before {
            self.zone.absorb(zone, reply.block.free_stones());
            self.replies.push(reply);
        }
    }
}
