//! The search tree: selection, expansion and backpropagation.
//!
//! Nodes lie in one list, with the children of each side by side. A visit is counted on the way
//! down and its reward on the way up, so that in between it looks like a loss to other threads.

use std::cmp::Reverse;
use std::iter;
use std::ops::Range;

use super::analysis::MctsAnalysis;
use super::params::FIRST_PLAY_REDUCTION;
use crate::core::meter::Meter;
use crate::{Player, Score, Stop};

const ROOT: usize = 0;

/// How selection weighs a move's mean reward against the wish to learn more about it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Policy {
    /// mean + c · √(ln N / n), after each move has been tried once, in the order of the priors.
    Uct,
    /// mean + c · prior · √N / (1 + n).
    Puct,
}

/// A move out of a leaf.
pub(super) struct Child<M> {
    pub(super) mv: M,
    pub(super) prior: f32,
    /// The result for the first player, if the move ends the game.
    pub(super) result: Option<Score>,
}

/// What a playout found out about its leaf.
pub(super) struct Report<M> {
    /// For the first player, from 0 to 1.
    pub(super) reward: f32,
    /// Whose moves the children are.
    pub(super) mover: Player,
    /// None unless the leaf is to be expanded.
    pub(super) children: Vec<Child<M>>,
    /// Whether the scorer left a legal move out of the children.
    pub(super) omits_moves: bool,
}

struct Node<M> {
    /// The move that leads here, and who plays it. Rewards and proofs are that player's.
    mv: Option<M>,
    mover: Player,
    prior: f32,
    visits: u64,
    rewards: f64,
    /// A proved result, with its distance counted from before the move.
    proof: Option<Score>,
    children: Range<u32>,
    /// Whether some legal move has no child, so that only a winning child proves this node.
    omits_moves: bool,
}

impl<M> Node<M> {
    const fn leaf(mv: Option<M>, mover: Player, prior: f32, proof: Option<Score>) -> Self {
        Self {
            mv,
            mover,
            prior,
            visits: 0,
            rewards: 0.0,
            proof,
            children: 0..0,
            omits_moves: false,
        }
    }

    fn children(&self) -> Range<usize> {
        self.children.start as usize..self.children.end as usize
    }

    fn mean(&self) -> f64 {
        match self.proof {
            Some(proof) => reward_of(proof).into(),
            None if self.visits == 0 => 0.5,
            None => self.rewards / self.visits as f64,
        }
    }
}

/// The two terms of a node's priority. They are kept apart from the nodes, so that selection reads
/// few cache lines and takes no square root for each child.
#[derive(Clone, Copy)]
struct Priority {
    value: f32,
    uncertainty: f32,
}

pub(super) struct Tree<M> {
    nodes: Vec<Node<M>>,
    priorities: Vec<Priority>,
    policy: Policy,
    exploration: f32,
    started: u64,
    finished: u64,
}

impl<M: Copy> Tree<M> {
    pub(super) fn new(policy: Policy, exploration: f32) -> Self {
        let root = Node::leaf(None, Player::First, 1.0, None);
        let priorities = vec![Priority { value: 0.0, uncertainty: 0.0 }];
        Self { nodes: vec![root], priorities, policy, exploration, started: 0, finished: 0 }
    }

    /// Whether so many playouts have begun, or more would change nothing.
    pub(super) fn is_done(&self, playouts: Option<u64>) -> bool {
        playouts.is_some_and(|playouts| self.started >= playouts)
            || self.nodes[ROOT].proof.is_some()
    }

    /// Gives the root its children.
    pub(super) fn plant(&mut self, report: &Report<M>, meter: &mut Meter) -> Result<(), Stop> {
        self.expand(ROOT, report, meter)?;
        self.prove(ROOT);
        Ok(())
    }

    /// Lists in `path` the nodes from below the root down to a leaf, each with its move, and counts
    /// a visit to them.
    pub(super) fn select(&mut self, path: &mut Vec<(usize, M)>) -> Leaf {
        self.started += 1;
        self.nodes[ROOT].visits += 1;
        let mut at = ROOT;
        while self.nodes[at].proof.is_none() && !self.nodes[at].children.is_empty() {
            at = self.most_urgent_child(at);
            path.extend(self.nodes[at].mv.map(|mv| (at, mv)));
            self.nodes[at].visits += 1;
            self.update_priority(at);
        }
        let leaf = &self.nodes[at];
        leaf.proof.map_or(Leaf::Open { visits: leaf.visits }, |proof| Leaf::Proved {
            reward: reward_of(proof.for_player(leaf.mover)),
        })
    }

    #[inline]
    fn most_urgent_child(&self, parent: usize) -> usize {
        let children = self.nodes[parent].children();
        let visits = self.nodes[parent].visits as f32;
        let weight = self.exploration
            * match self.policy {
                Policy::Uct => visits.ln().sqrt(),
                Policy::Puct => visits.sqrt(),
            };
        // Floats that are not negative compare as their bits do, so the maximum needs no branch.
        let ranks =
            self.priorities[children.clone()].iter().zip(0..).map(|(child, at): (_, u32)| {
                u64::from((child.value + weight * child.uncertainty).to_bits()) << 32
                    | u64::from(!at)
            });
        children.start + !(ranks.fold(0, u64::max) as u32) as usize
    }

    /// Values start from 1, so that a proved loss at 0 is below all others.
    #[inline]
    fn update_priority(&mut self, at: usize) {
        let node = &self.nodes[at];
        let uncertainty = match self.policy {
            Policy::Uct => 1.0 / (node.visits.max(1) as f32).sqrt(),
            Policy::Puct => node.prior / (1 + node.visits) as f32,
        };
        self.priorities[at] = match node.proof {
            Some(proof) if proof.is_loss() => Priority { value: 0.0, uncertainty: 0.0 },
            Some(_) => Priority { value: 1.0 + node.mean() as f32, uncertainty: 0.0 },
            None => Priority { value: 1.0 + node.mean() as f32, uncertainty },
        };
    }

    /// Takes in the report on the leaf of `path`: its children, its reward and what it proves.
    pub(super) fn back_up(
        &mut self,
        path: &[(usize, M)],
        report: &Report<M>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let leaf = path.last().map_or(ROOT, |&(leaf, _)| leaf);
        // Another thread may have expanded the leaf meanwhile.
        let mut may_be_proved = !report.children.is_empty() && self.nodes[leaf].children.is_empty();
        if may_be_proved {
            self.expand(leaf, report, meter)?;
        }
        let mut reward = report.reward;
        for at in path.iter().rev().map(|&(at, _)| at).chain([ROOT]) {
            may_be_proved = may_be_proved && self.prove(at);
            let node = &mut self.nodes[at];
            if let Some(proof) = node.proof {
                reward = reward_of(proof.for_player(node.mover));
            }
            node.rewards += f64::from(reward_for(node.mover, reward));
            self.update_priority(at);
        }
        self.finished += 1;
        Ok(())
    }

    /// Takes back the visits of a playout that a limit has cut short.
    pub(super) fn abandon(&mut self, path: &[(usize, M)]) {
        path.iter().for_each(|&(at, _)| self.nodes[at].visits -= 1);
    }

    fn expand(&mut self, leaf: usize, report: &Report<M>, meter: &mut Meter) -> Result<(), Stop> {
        let first = self.nodes.len();
        let count = report.children.len();
        let mover = report.mover;
        let end = u32::try_from(first + count).map_err(|_| Stop::Memory)?;
        meter.reserve(&mut self.nodes, count)?;
        meter.reserve(&mut self.priorities, count)?;
        let first_play = 1.0 + reward_for(mover, report.reward) - FIRST_PLAY_REDUCTION;
        for &Child { mv, prior, result } in &report.children {
            let proof = result.map(|result| result.for_player(mover).delayed(1));
            self.nodes.push(Node::leaf(Some(mv), mover, prior, proof));
            self.priorities.push(match self.policy {
                Policy::Uct => Priority { value: 2.0 + prior, uncertainty: 1.0 },
                Policy::Puct => Priority { value: first_play, uncertainty: prior },
            });
            if proof.is_some() {
                self.update_priority(self.nodes.len() - 1);
            }
        }
        self.nodes[leaf].children = first as u32..end;
        self.nodes[leaf].omits_moves = report.omits_moves;
        Ok(())
    }

    /// Gives a node its proof if one child wins or all legal moves are proved. Says whether it did.
    fn prove(&mut self, at: usize) -> bool {
        let children = &self.nodes[self.nodes[at].children()];
        let Some(best) = children.iter().filter_map(|child| child.proof).max() else {
            return false;
        };
        let is_open = |child: &Node<M>| child.proof.is_none();
        if !best.is_win() && (self.nodes[at].omits_moves || children.iter().any(is_open)) {
            return false;
        }
        let for_first = best.for_player(children[0].mover);
        self.nodes[at].proof = Some(for_first.for_player(self.nodes[at].mover).delayed(1));
        true
    }

    /// The standing of the root's moves, or `None` if the root has none.
    pub(super) fn analysis(&self, nodes: u64) -> Option<MctsAnalysis<M>> {
        let root = &self.nodes[ROOT];
        let mut moves: Vec<_> = self.nodes[root.children()].iter().collect();
        moves.sort_by_key(|child| Reverse(merit(child)));
        let best = *moves.first()?;
        let line = iter::successors(Some(best), |node| {
            let best = self.nodes[node.children()].iter().min_by_key(|child| Reverse(merit(child)));
            best.filter(|best| best.visits > 0 || best.proof.is_some())
        });
        Some(MctsAnalysis {
            line: line.filter_map(|node| node.mv).collect(),
            visits: moves.iter().filter_map(|child| Some((child.mv?, child.visits))).collect(),
            value: best.mean(),
            proved: root.proof.and(best.proof),
            playouts: self.finished,
            nodes,
        })
    }
}

/// Where a selection ended.
pub(super) enum Leaf {
    /// The reward is the first player's.
    Proved { reward: f32 },
    /// The visits include this one.
    Open { visits: u64 },
}

/// Orders moves for play: proved wins, then by visits and prior, and last proved losses.
fn merit<M>(node: &Node<M>) -> impl Ord + use<M> {
    (node.proof.unwrap_or(Score::ZERO), node.visits, node.prior.to_bits())
}

/// The reward of a finished game with this result.
pub(super) fn reward_of(result: Score) -> f32 {
    0.5 + 0.5 * f32::from(result.cmp(&Score::ZERO) as i8)
}

/// Turns the first player's reward into `player`'s.
fn reward_for(player: Player, reward: f32) -> f32 {
    if player == Player::First { reward } else { 1.0 - reward }
}
