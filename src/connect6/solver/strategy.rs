//! A forced win that can be checked, stored and played.

use std::fmt;
use std::sync::Arc;

use super::checker::{Checker, Verified};
use super::error::StrategyError;
use super::listing::list;
use super::node::{Node, Reply};
use crate::Limits;
use crate::connect6::Proof;
use crate::connect6::model::{Board, PlayError, Point, ThreatSet, Turn};
use crate::core::meter::Meter;

/// The most turns of the winner that checking a strategy may play out, when the caller sets no
/// bound on nodes or time. A round figure. A limit is needed because a strategy is a DAG, so a
/// small one can have exponentially many variations.
const DEFAULT_NODES: u64 = 100_000_000;

/// A win against every defence: a turn to play, and an answer to whatever the defender does next.
///
/// It comes from [`solve`](super::solve), from a [`Proof`], or through `serde`. It does not hold
/// the position, so each method takes the board on which it starts.
///
/// ```
/// use gridplay::connect6::{self, Board, Engine};
///
/// let start: Board = "j10 i12 k12 g9 j9".parse()?;
/// let strategy = connect6::solve(&start).win().expect("White wins");
/// strategy.check(&start)?;
///
/// let (mut board, mut defences) = (start.clone(), Vec::new());
/// board.play(strategy.turn())?;
/// while !board.status().is_over() {
///     defences.push(Engine::new().depth(2).best(&board)?.turn());
///     board.play(defences[defences.len() - 1])?;
///     board.play(strategy.next_turn(&start, &defences)?)?;
/// }
/// assert_eq!(board.status(), gridplay::Status::Won(connect6::WHITE));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Strategy {
    pub(super) root: Arc<Node>,
}

impl Strategy {
    /// The turn to play first.
    pub fn turn(&self) -> Turn {
        self.root.turn
    }

    /// The number of distinct nodes in the strategy. A node is a turn of the winner with its
    /// replies.
    pub fn node_count(&self) -> usize {
        list(&self.root).len()
    }

    /// Checks that this strategy wins for the side to move on `board`, by playing out every reply.
    /// Returns the N of "win in N": the number of the winner's turns against the longest defence,
    /// including the turn that makes six. Another strategy may win sooner.
    ///
    /// # Errors
    ///
    /// The first flaw; or [`StrategyError::Stopped`] after 100 million nodes.
    pub fn check(&self, board: &Board) -> Result<usize, StrategyError> {
        self.check_within(board, &Limits::new())
    }

    /// As [`check`](Self::check), within `limits`. The default of 100 million nodes applies unless
    /// `limits` bound nodes or time. A node is a turn of the winner.
    ///
    /// # Errors
    ///
    /// The first flaw, or the limit that was met.
    pub fn check_within(&self, board: &Board, limits: &Limits) -> Result<usize, StrategyError> {
        Ok(self.verify(board, limits)?.turns)
    }

    /// The *relevance zone*: the empty points on which one extra stone of the defender might spoil
    /// the strategy. The strategy still wins with an extra stone on any other point.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check).
    pub fn zone(&self, board: &Board) -> Result<Vec<Point>, StrategyError> {
        let spoilers = self.verify(board, &Limits::new())?.zone.spoilers();
        Ok(board.empty_points().filter(|&point| spoilers.contains(point)).collect())
    }

    fn verify(&self, board: &Board, limits: &Limits) -> Result<Verified, StrategyError> {
        let attacker = board.status().to_move().ok_or(PlayError::GameOver)?;
        let mut checker = Checker { attacker, meter: &mut meter(limits) };
        checker.check(&mut board.lines().clone(), &self.root, board.stones_due())
    }

    /// The strategy's next turn in a game that began on `start`, where the winner has followed the
    /// strategy and the defender's turns were `defences`.
    ///
    /// # Errors
    ///
    /// If a defence cannot be played, the game is over, or a flaw of the strategy lies on the way.
    pub fn next_turn(&self, start: &Board, defences: &[Turn]) -> Result<Turn, StrategyError> {
        let attacker = start.status().to_move().ok_or(PlayError::GameOver)?;
        let mut checker = Checker { attacker, meter: &mut meter(&Limits::new()) };
        let mut board = start.clone();
        // A branch of the strategy may specify only one of the defender's two stones, or neither.
        // `known` is the position with only the specified stones, which is the one that the
        // strategy was checked on. `board` has all the stones.
        let mut known = start.lines().clone();
        let mut node = Arc::clone(&self.root);
        for &defence in defences {
            board.play(node.turn)?;
            board.play(defence)?;
            if board.status().is_over() {
                return Err(PlayError::GameOver.into());
            }
            if let Some(six) = ThreatSet::new(board.lines(), attacker).completion(2) {
                node = Node::new(six, Vec::new());
                continue;
            }
            node.turn.points().iter().for_each(|&stone| known.put(stone, attacker));
            let Reply { block, then } = checker.reply(&mut known, &node, defence)?;
            block.stones().iter().for_each(|&stone| known.put(stone, attacker.opponent()));
            node = then;
        }
        board.play(node.turn).map_err(|_| StrategyError::Illegal(node.turn))?;
        Ok(node.turn)
    }
}

fn meter(limits: &Limits) -> Meter {
    Meter::start(&limits.or_nodes(DEFAULT_NODES))
}

impl From<&Proof> for Strategy {
    fn from(proof: &Proof) -> Self {
        Self { root: Node::from_proof(proof) }
    }
}

impl PartialEq for Strategy {
    fn eq(&self, other: &Self) -> bool {
        list(&self.root) == list(&other.root)
    }
}

impl Eq for Strategy {}

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Strategy").field(&list(&self.root)).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stated_effort_lifts_the_default_nodes() {
        let nodes = |limits: Limits| meter(&limits).nodes_left();
        assert_eq!(nodes(Limits::new().memory(1 << 20)), Some(100_000_000));
        assert_eq!(nodes(Limits::unlimited()), None);
    }
}
