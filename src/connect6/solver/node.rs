//! The nodes of a strategy, which form a graph without cycles.

use std::sync::Arc;

use crate::Player;
use crate::connect6::Proof;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{POINTS, Point, PointSet, ThreatSet, Turn};

/// No game gives the attacker more turns than this, even if the defender's stones are never placed.
pub(super) const MAX_HEIGHT: usize = POINTS.div_ceil(2);

/// A turn of the attacker, and the answers to what the defender may do next.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) turn: Turn,
    pub(super) replies: Vec<Reply>,
    /// The nodes on the longest path from here.
    pub(super) height: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Reply {
    pub(super) block: Block,
    pub(super) then: Arc<Node>,
}

/// Both, one or none of the defender's two stones. The others are *free*: they may lie anywhere that
/// the zone of the answer allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Block(pub(super) Option<Turn>);

impl Block {
    pub(super) const PASS: Self = Self(None);

    pub(super) const fn single(stone: Point) -> Self {
        Self(Some(Turn::single(stone)))
    }

    pub(super) const fn whole(turn: Turn) -> Self {
        Self(Some(turn))
    }

    #[inline]
    pub(super) fn stones(&self) -> &[Point] {
        self.0.as_ref().map_or(&[], Turn::points)
    }

    pub(super) fn free_stones(&self) -> usize {
        2 - self.stones().len()
    }
}

impl Node {
    pub(super) fn new(turn: Turn, replies: Vec<Reply>) -> Arc<Self> {
        let height = 1 + replies.iter().map(|reply| reply.then.height).max().unwrap_or(0);
        Arc::new(Self { turn, replies, height })
    }

    /// With as much again for the reference counts and the allocator.
    pub(super) fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.replies.capacity() * size_of::<Reply>()
    }

    /// For a tree in which only neighbouring replies share a node.
    pub(super) fn bytes_with_descendants(&self) -> usize {
        let sharing = self.replies.chunk_by(|a, b| Arc::ptr_eq(&a.then, &b.then));
        self.bytes() + sharing.map(|same| same[0].then.bytes_with_descendants()).sum::<usize>()
    }

    /// The node of what the threat search found on `lines`. Where that went on against all blocks at
    /// once, its `proof` names only one, and all share the node that follows.
    pub(super) fn from_threat_search(
        proof: &Proof,
        lines: &mut Lines,
        attacker: Player,
    ) -> Arc<Self> {
        let follow = |lines: &mut Lines, stones: &[Point], proof: &Proof| {
            let node = |lines: &mut Lines| Self::from_threat_search(proof, lines, attacker);
            lines.with(stones, attacker.opponent(), node)
        };
        let reply = |block: Turn, then: Arc<Self>| Reply { block: Block::whole(block), then };
        let replies = lines.with(proof.turn().points(), attacker, |lines| match proof.replies() {
            [(_, next)] => {
                let blocks = ThreatSet::new(lines, attacker).pair_blocks();
                let stones: PointSet = blocks.iter().flat_map(|block| block.ends()).collect();
                let then = follow(lines, &stones.iter().collect::<Vec<_>>(), next);
                blocks.into_iter().map(|block| reply(block, Arc::clone(&then))).collect()
            }
            each => each
                .iter()
                .map(|(block, next)| reply(*block, follow(lines, block.points(), next)))
                .collect(),
        });
        Self::new(proof.turn(), replies)
    }

    pub(super) fn from_proof(proof: &Proof) -> Arc<Self> {
        let reply = |(block, proof): &(Turn, Proof)| Reply {
            block: Block::whole(*block),
            then: Self::from_proof(proof),
        };
        Self::new(proof.turn(), proof.replies().iter().map(reply).collect())
    }
}
