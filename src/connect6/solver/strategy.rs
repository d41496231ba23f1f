//! A forced win that can be checked, stored and played.

use std::fmt;
use std::sync::Arc;

use super::checker::Checker;
use super::defences::Defences;
use super::error::StrategyError;
use super::listing::list;
use super::node::{Node, Reply};
use super::zone::Zone;
use crate::Limits;
use crate::connect6::Proof;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{Board, PlayError, Point, ThreatSet, Turn};
use crate::core::meter::Meter;

/// The winner's turns that a check plays out, if the caller states no effort. A bound is needed since
/// nodes are shared, so that a short strategy can have more lines than anyone could check.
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

    /// How many different nodes it has: each is a turn of the winner with its replies.
    pub fn node_count(&self) -> usize {
        list(&self.root).len()
    }

    /// Checks that this wins for the side to move on `board`, by playing out every reply. Returns the
    /// N of "win in N": the winner's turns against the longest defence, with the one that makes six.
    /// Another strategy may win sooner.
    ///
    /// # Errors
    ///
    /// The first flaw; or [`StrategyError::Stopped`] after 100 million nodes.
    pub fn check(&self, board: &Board) -> Result<usize, StrategyError> {
        self.check_within(board, &Limits::new())
    }

    /// As [`check`](Self::check), within `limits`, which keep its bound on nodes unless they state
    /// another effort. A node is a turn of the winner.
    ///
    /// # Errors
    ///
    /// The first flaw, or the limit that was met.
    pub fn check_within(&self, board: &Board, limits: &Limits) -> Result<usize, StrategyError> {
        self.derive(board, limits, &mut Zone::new())
    }

    /// The *relevance zone*: the empty points on which one more stone of the defender might spoil
    /// the strategy. It wins against a stone anywhere else.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check).
    pub fn zone(&self, board: &Board) -> Result<Vec<Point>, StrategyError> {
        let mut zone = Zone::new();
        self.derive(board, &Limits::new(), &mut zone)?;
        let barred = zone.barred();
        Ok(board.empty_points().filter(|&point| barred.contains(point)).collect())
    }

    fn derive(
        &self,
        board: &Board,
        limits: &Limits,
        zone: &mut Zone,
    ) -> Result<usize, StrategyError> {
        let attacker = board.status().to_move().ok_or(PlayError::GameOver)?;
        let mut checker = Checker { attacker, meter: &mut meter(limits) };
        checker.check(&mut board.lines().clone(), (&self.root, board.stones_due()), zone)
    }

    /// The turn to play once the defender has answered the strategy's turns from `start` with
    /// `defences`.
    ///
    /// # Errors
    ///
    /// If a defence cannot be played, the game is over, or a flaw of the strategy lies on the way.
    pub fn next_turn(&self, start: &Board, defences: &[Turn]) -> Result<Turn, StrategyError> {
        let attacker = start.status().to_move().ok_or(PlayError::GameOver)?;
        let mut checker = Checker { attacker, meter: &mut meter(&Limits::new()) };
        let mut board = start.clone();
        // Zones hold for the position as the strategy knows it, which lacks the free stones.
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
            let Reply { block, then } = reply_to(defence, &node, &mut known, &mut checker)?.clone();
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

/// The first reply that covers `defence`. Later ones may not be part of the node's zone.
fn reply_to<'a>(
    defence: Turn,
    node: &'a Node,
    lines: &mut Lines,
    checker: &mut Checker<'_>,
) -> Result<&'a Reply, StrategyError> {
    let mut left = Defences::only(defence);
    for reply in &node.replies {
        if reply.block.stones().iter().all(|&stone| defence.contains(stone)) {
            checker.answer(lines, reply, &mut left, &mut Zone::new())?;
            if left.is_empty() {
                return Ok(reply);
            }
        }
    }
    Err(StrategyError::Unanswered { turn: node.turn, defence })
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
