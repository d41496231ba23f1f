//! Chooses which defences to search next, until the wins found against them cover all the
//! defender's turns. This is a greedy set cover.

use super::defences::Defences;
use super::node::{Block, Reply};
use super::params::MIN_SHARED;
use super::zone::Zone;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{BLACK, Point, Turn, WHITE};
use crate::connect6::prover::ordering_score;

/// The progress of proving one turn of the attacker (an AND node). It holds the wins found so far
/// against the defender's replies, the union of their relevance zones, and the replies that still
/// need a win.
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

    /// Orders the first defences to search. The defence that the engine `expected` goes first,
    /// since it is the likeliest to refute the attacker's turn. If `may_pass`, a pass (null move)
    /// by the defender goes next, since a win against it also beats every defence outside that
    /// win's relevance zone.
    pub(super) fn try_first(&mut self, expected: Option<Turn>, may_pass: bool) {
        self.may_pass = may_pass;
        self.urgent.extend(may_pass.then_some(Block::PASS));
        self.urgent.extend(expected.map(Block::whole));
    }

    /// Chooses the next defence to search, and marks it as taken. It is the top of the stack
    /// `urgent`, if there is one. Otherwise it is the single stone that occurs in the most
    /// unanswered turns of the defender, or failing that a pair of stones.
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

    /// Chooses a two-stone defence to search. The first stone is the one that occurs in the most
    /// unanswered turns of the defender. The second is the heuristically strongest stone that
    /// completes such a turn, since a win against it tends to hold against weaker ones too.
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

    /// Whether it pays to test a known win against `block`, a null move or a single stone of the
    /// defender. It does if success could answer at least [`MIN_SHARED`] of the defender's
    /// unanswered turns.
    pub(super) fn is_worth_trying(&self, block: Block) -> bool {
        (self.may_pass || block != Block::PASS)
            && self.defences.count_containing(block.stones()) >= MIN_SHARED
    }

    /// Records `reply`: a defence with a verified win against it, whose relevance zone is `zone`.
    /// Every turn of the defender that this win beats is marked as answered. If it beats no
    /// unanswered turn, `reply` is dropped.
    pub(super) fn add(&mut self, reply: Reply, zone: &Zone) {
        let before = self.defences.count_containing(&[]);
        self.defences.remove_covered(reply.block.stones(), zone);
        if self.defences.count_containing(&[]) < before {
            self.zone.absorb(zone, reply.block.free_stones());
            self.replies.push(reply);
        }
    }
}
