//! Proofs of a win by double threats, and their checker.

use std::fmt;

use crate::Status;
use crate::connect6::model::{Board, POINTS, PlayError, Point, Run, Turn};

/// The most turns that one side can have in a game: each round fills four of the 361 points, and
/// the first turn may have a single stone.
const MAX_TURNS: usize = POINTS.div_ceil(4) + 1;

/// A win by double threats: a turn to play, and for every way to block it, the proof from there.
///
/// Each turn either makes six, or leaves threats that take two stones or more to block while the
/// defender has none of its own. `Display` shows the whole tree.
///
/// ```
/// use gridplay::connect6::{self, Board};
///
/// let mut board: Board = "j10 m12 l7 i9 i11 i10 h8 j9 k9 l9 g9".parse()?;
/// let proof = connect6::prove(&board).into_result()?;
/// board.play(proof.turn())?;
/// let (block, rest) = &proof.replies()[0];
/// board.play(*block)?;
/// assert_eq!(rest.check(&board), Ok(()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Node", into = "stored::Node"))]
pub struct Proof {
    turn: Turn,
    replies: Vec<(Turn, Proof)>,
}

impl Proof {
    /// Builds an unverified proof from the attacker's `turn` and, for each block by the defender,
    /// the proof that follows. [`check`](Self::check) verifies it.
    ///
    /// # Errors
    ///
    /// If the tree is deeper than any game is long.
    pub fn new(turn: Turn, replies: Vec<(Turn, Self)>) -> Result<Self, ProofError> {
        let proof = Self::found(turn, replies);
        if proof.turn_count() <= MAX_TURNS { Ok(proof) } else { Err(ProofError::TooDeep) }
    }

    /// Builds a proof without checking its depth, for trees that the search itself found.
    pub(super) const fn found(turn: Turn, replies: Vec<(Turn, Self)>) -> Self {
        Self { turn, replies }
    }

    /// The turn to play.
    pub const fn turn(&self) -> Turn {
        self.turn
    }

    /// Each way for the defender to block this turn's threats, with the proof that follows it.
    /// Empty if the turn makes six or cannot be blocked.
    pub fn replies(&self) -> &[(Turn, Self)] {
        &self.replies
    }

    /// The principal variation: the turns of both sides along the longest defence.
    pub fn line(&self) -> Vec<Turn> {
        let mut line = vec![self.turn];
        let longest = self.replies.iter().max_by_key(|(_, proof)| proof.turn_count());
        if let Some((block, proof)) = longest {
            line.push(*block);
            line.extend(proof.line());
        }
        line
    }

    /// The number of the attacker's turns in [`line`](Self::line).
    pub fn turn_count(&self) -> usize {
        1 + self.replies.iter().map(|(_, proof)| proof.turn_count()).max().unwrap_or(0)
    }

    /// The N of "win in N" on `board`: the number of the winner's own turns against the longest
    /// defence, including the turn that makes six.
    pub fn win_in(&self, board: &Board) -> usize {
        let mut end = board.clone();
        let is_played_out = self.line().into_iter().all(|turn| end.play(turn).is_ok());
        self.turn_count() + usize::from(!(is_played_out && end.status().is_over()))
    }

    /// Checks that this wins for the side to move on `board`. The checker shares no search code
    /// with the prover: it plays every turn, and tries every pair of stones as a block.
    ///
    /// # Errors
    ///
    /// The first flaw, with the turns that lead to it.
    pub fn check(&self, board: &Board) -> Result<(), ProofError> {
        self.check_from(board.clone(), &[])
    }

    fn check_from(&self, mut board: Board, before: &[Turn]) -> Result<(), ProofError> {
        let attacker = board.mover();
        let line = [before, &[self.turn]].concat();
        if let Err(cause) = board.play(self.turn) {
            return Err(ProofError::Illegal { line, cause });
        }
        if board.status() == Status::Won(attacker) {
            return Ok(());
        }
        if !board.threats(attacker.opponent()).runs().is_empty() {
            return Err(ProofError::DefenderWins { line });
        }
        let threats = board.threats(attacker);
        let blocks =
            |turn: &Turn| threats.runs().iter().all(|run| run.gaps().any(|p| turn.contains(p)));
        let points: Vec<Point> = threats.runs().iter().flat_map(Run::gaps).collect();
        if points.is_empty() || points.iter().any(|&point| blocks(&Turn::single(point))) {
            return Err(ProofError::NoDoubleThreat { line });
        }
        let mut pairs: Vec<Turn> = points
            .iter()
            .flat_map(|&a| points.iter().map(move |&b| Turn::pair(a, b)))
            .filter(blocks)
            .collect();
        pairs.sort_by_key(|pair| pair.code());
        pairs.dedup();
        for block in pairs {
            let line = [&line[..], &[block]].concat();
            let Some((_, answer)) = self.replies.iter().find(|(reply, _)| *reply == block) else {
                return Err(ProofError::Unanswered { line });
            };
            let mut board = board.clone();
            board.play(block).map_err(|cause| ProofError::Illegal { line: line.clone(), cause })?;
            answer.check_from(board, &line)?;
        }
        Ok(())
    }

    fn write_indented(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        write!(f, "{}", self.turn)?;
        self.replies.iter().try_for_each(|(block, proof)| {
            write!(f, "\n{:indent$}if {block} then ", "")?;
            proof.write_indented(f, indent + 2)
        })
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_indented(f, 2)
    }
}

#[cfg(feature = "serde")]
mod stored {
    use std::cell::Cell;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize};

    use crate::connect6::model::Turn;
    use crate::connect6::prover::proof::{MAX_TURNS, Proof, ProofError};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Proof")]
    pub(super) struct Node {
        #[serde(rename = "move")]
        turn: Turn,
        replies: Vec<Reply>,
    }

    #[derive(Serialize, Deserialize)]
    struct Reply {
        block: Turn,
        #[serde(deserialize_with = "nested")]
        then: Proof,
    }

    thread_local! {
        /// The nesting depth of the proof being deserialized. It is thread-local because derived
        /// `Deserialize` code cannot pass state down.
        static DEPTH: Cell<usize> = const { Cell::new(0) };
    }

    /// Restores [`DEPTH`] when dropped, even if a deserializer panics.
    struct DepthGuard(usize);

    impl Drop for DepthGuard {
        fn drop(&mut self) {
            DEPTH.set(self.0);
        }
    }

    /// Deserializes a sub-proof, but fails before recursing too deep. Not every serde format limits
    /// its own recursion, so a deep input could otherwise overflow the stack.
    fn nested<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Proof, D::Error> {
        let _guard = DepthGuard(DEPTH.replace(DEPTH.get() + 1));
        if DEPTH.get() >= MAX_TURNS {
            return Err(D::Error::custom(ProofError::TooDeep));
        }
        Proof::deserialize(deserializer)
    }

    impl From<Proof> for Node {
        fn from(proof: Proof) -> Self {
            let replies = proof.replies.into_iter().map(|(block, then)| Reply { block, then });
            Self { turn: proof.turn, replies: replies.collect() }
        }
    }

    impl TryFrom<Node> for Proof {
        type Error = ProofError;

        fn try_from(stored: Node) -> Result<Self, ProofError> {
            let replies = stored.replies.into_iter().map(|reply| (reply.block, reply.then));
            Self::new(stored.turn, replies.collect())
        }
    }
}

/// Why a [`Proof`] does not hold. Each `line` runs from the proof's start to the turn at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// A turn cannot be played.
    #[error("the last turn of {line:?} cannot be played: {cause}")]
    Illegal {
        /// The turns of both sides from the proof's start, ending with the illegal one.
        line: Vec<Turn>,
        /// Why the last turn is illegal.
        cause: PlayError,
    },
    /// A turn of the attacker neither makes six nor makes threats that take two stones to block.
    #[error("the last turn of {line:?} is not a double threat")]
    NoDoubleThreat {
        /// The turns of both sides from the proof's start, ending with the one at fault.
        line: Vec<Turn>,
    },
    /// The defender can make six instead of blocking.
    #[error("after {line:?} the defender wins first")]
    DefenderWins {
        /// The turns of both sides from the proof's start, up to where the defender can win.
        line: Vec<Turn>,
    },
    /// The proof has no continuation for one of the defender's ways to block.
    #[error("the block that ends {line:?} has no answer")]
    Unanswered {
        /// The turns of both sides from the proof's start, ending with the unanswered block.
        line: Vec<Turn>,
    },
    /// The tree is deeper than any game is long.
    #[error("a proof has at most {MAX_TURNS} turns of the attacker in a line")]
    TooDeep,
}
