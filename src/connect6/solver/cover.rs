//! Chooses which defences to search next, until replies cover them all: a greedy set cover.

use super::defences::Defences;
use super::node::{Block, Reply};
use super::params::MIN_SHARED;
use super::zone::Zone;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{BLACK, Point, Turn, WHITE};
use crate::connect6::prover::promise;

/// The replies to one turn of the attacker, so far.
#[derive(Debug)]
pub(super) struct Cover {
    pub(super) zone: Zone,
    pub(super) replies: Vec<Reply>,
    pub(super) defences: Defences,
    may_pass: bool,
    /// Blocks to try before any other, the last first.
    urgent: Vec<Block>,
    /// Blocks that were handed out. Another thread may still be searching one.
    claimed: Vec<Block>,
}

impl Cover {
    /// The `expected` defence goes first, since one that holds ends the work. The pass, if no threat
    /// forbids it, goes next, since its answer covers every defence but the near ones.
    pub(super) fn new(
        defences: Defences,
        zone: Zone,
        expected: Option<Turn>,
        may_pass: bool,
    ) -> Self {
        let pass = may_pass.then_some(Block::PASS);
        let urgent = pass.into_iter().chain(expected.map(Block::whole)).collect();
        Self { zone, replies: Vec::new(), defences, may_pass, urgent, claimed: Vec::new() }
    }

    /// The next block to search: the stone that the most defences share, or else a whole defence.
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

    /// The strongest pair of the fullest row, since its answer tends to serve for weaker ones.
    fn pair(&self, lines: &Lines) -> Option<Block> {
        let worth =
            |point: Point| promise(lines, point, BLACK, None) + promise(lines, point, WHITE, None);
        let rows = self.defences.rows().iter();
        let &(first, partners) = rows.max_by_key(|(_, partners)| partners.len())?;
        let block = |second: Point| Block::whole(Turn::pair(first, second));
        let open = partners.iter().filter(|&second| !self.claimed.contains(&block(second)));
        open.max_by_key(|&second| worth(second)).map(block)
    }

    /// Whether an answer that was found for a larger block should be tried on `block` too.
    pub(super) fn is_worth_trying(&self, block: Block) -> bool {
        (self.may_pass || block != Block::PASS)
            && self.defences.holding(block.stones()) >= MIN_SHARED
    }

    /// Keeps `reply`, whose answer has `zone`, if it covers a defence that is still open.
    pub(super) fn add(&mut self, reply: Reply, zone: &Zone) {
        let before = self.defences.holding(&[]);
        self.defences.strike(reply.block.stones(), zone);
        if self.defences.holding(&[]) < before {
            self.zone.absorb(zone, reply.block.free_stones());
            self.replies.push(reply);
        }
    }
}
