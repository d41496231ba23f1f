//! The nodes of a strategy, which form a directed acyclic graph.

use std::sync::Arc;

use crate::Player;
use crate::connect6::Proof;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{POINTS, Point, PointSet, ThreatSet, Turn};

/// The most turns of the attacker in any line of a strategy: enough to fill the board even if the
/// defender always passes.
pub(super) const MAX_HEIGHT: usize = POINTS.div_ceil(2);

/// A turn of the attacker, and the answers to what the defender may do next.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) turn: Turn,
    pub(super) replies: Vec<Reply>,
    /// The number of nodes on the longest path from this node, including itself.
    pub(super) height: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Reply {
    pub(super) block: Block,
    pub(super) then: Arc<Node>,
}

/// The part of a defender's turn that one branch of a strategy specifies: both stones, one, or none
/// (a null move). The unspecified stones are *free*: the branch wins wherever the defender puts
/// them, as long as they are outside the branch's relevance zone.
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

    /// An estimate of this node's heap bytes, without its descendants. The struct's size is doubled
    /// to allow for the reference counts and the allocator's overhead.
    pub(super) fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.replies.capacity() * size_of::<Reply>()
    }

    /// An estimate of the heap bytes of this node and its descendants. A child that consecutive
    /// replies share is counted once. A node that is shared in any other way is counted each time.
    pub(super) fn bytes_with_descendants(&self) -> usize {
        let sharing = self.replies.chunk_by(|a, b| Arc::ptr_eq(&a.then, &b.then));
        self.bytes() + sharing.map(|same| same[0].then.bytes_with_descendants()).sum::<usize>()
    }

    /// Converts the threat search's `proof` for the position `lines` into a strategy node. Where
    /// the search gave the defender the stones of all its ways to block at once, the proof has a
    /// single branch. That branch becomes one branch for each way to block, and they all lead to
    /// the same node.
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
