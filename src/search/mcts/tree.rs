//! The search tree: selection, expansion and backpropagation.
//!
//! Nodes are stored in one vector, with each node's children contiguous. A visit is counted on the
//! way down and its reward on the way up, so in between it acts as a virtual loss for other
//! threads.

use std::cmp::Reverse;
use std::iter;
use std::ops::Range;

use super::analysis::MctsAnalysis;
use super::params::{FIRST_PLAY_REDUCTION, MARGIN_WEIGHT};
use crate::core::meter::Meter;
use crate::{Player, Score, Stop};

const ROOT: usize = 0;

/// The selection formula, which trades a move's mean reward against exploration. Below, `c` is the
/// exploration constant, `N` the parent's visits and `n` the child's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Policy {
    /// Selects by mean reward + c · √(ln N / n), for exploration constant c, parent visits N and
    /// child visits n. Each move is first tried once, in the order of the priors.
    Uct,
    /// Selects by mean reward + c · prior · √N / (1 + n), for exploration constant c, parent visits
    /// N and child visits n.
    Puct,
}

/// A child to add to the tree when a leaf is expanded.
pub(super) struct Child<M> {
    pub(super) mv: M,
    pub(super) prior: f32,
    /// The result for the first player, if the move ends the game.
    pub(super) result: Option<Score>,
}

/// The result of evaluating a leaf, which a worker passes to the tree for backpropagation.
pub(super) struct LeafReport<M> {
    /// The leaf's score or the playout's result, for the first player.
    pub(super) score: Score,
    /// The player to move at the leaf.
    pub(super) mover: Player,
    /// The leaf's children. The list is empty unless the leaf is to be expanded.
    pub(super) children: Vec<Child<M>>,
    /// Whether some legal move is missing from `children`, because the scorer did not offer it as a
    /// candidate.
    pub(super) omits_moves: bool,
}

struct Node<M> {
    /// The move that leads to this node. The node's rewards and proved result are from the point of
    /// view of `mover`, who plays that move.
    mv: Option<M>,
    mover: Player,
    prior: f32,
    visits: u64,
    rewards: f64,
    /// The game's result after this node's move, if it is proved. Its distance in moves includes
    /// that move.
    proof: Option<Score>,
    children: Range<u32>,
    /// Whether some legal move has no child node. This node's result can then be proved only by a
    /// child with the best possible result, a win with no margin of victory.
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

    fn mean(&self, scale: RewardScale) -> f64 {
        match self.proof {
            Some(proof) => scale.reward(proof).into(),
            None if self.visits == 0 => 0.5,
            None => self.rewards / self.visits as f64,
        }
    }
}

/// Turns scores into rewards from 0 to 1.
#[derive(Clone, Copy)]
struct RewardScale {
    /// The scale of the logistic function that turns an evaluation into a reward: the evaluation is
    /// divided by this first.
    points: f32,
    /// The widest winning margin seen so far, and at least 1. Margins are normalised by this, since
    /// a game declares no maximum.
    widest_margin: u64,
}

impl RewardScale {
    fn widen_to(&mut self, score: Score) {
        self.widest_margin = self.widest_margin.max(score.margin().map_or(0, i64::unsigned_abs));
    }

    fn reward(self, score: Score) -> f32 {
        if let Some(points) = score.points() {
            return 1.0 / (1.0 + (-points as f32 / self.points).exp());
        }
        let share = |margin: i64| margin.abs() as f32 / self.widest_margin as f32;
        let lead = 0.5 * (1.0 - MARGIN_WEIGHT * (1.0 - score.margin().map_or(1.0, share)));
        if score.is_win() { 0.5 + lead } else { 0.5 - lead }
    }
}

/// The exploitation and exploration terms of a node's selection score. They are cached in a vector
/// of their own, so that selection reads few cache lines and takes no square root per child.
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
    scale: RewardScale,
    /// The playouts that have begun on all threads. `finished` counts those that were backed up.
    started: u64,
    finished: u64,
}

impl<M: Copy> Tree<M> {
    pub(super) fn new(policy: Policy, exploration: f32, score_scale: f32) -> Self {
        let scale = RewardScale { points: score_scale, widest_margin: 1 };
        let root = Node::leaf(None, Player::First, 1.0, None);
        let priorities = vec![Priority { value: 0.0, uncertainty: 0.0 }];
        Self { nodes: vec![root], priorities, policy, exploration, scale, started: 0, finished: 0 }
    }

    /// Whether the search is over: `playouts` playouts have begun, or the root's result is proved.
    pub(super) fn is_done(&self, playouts: Option<u64>) -> bool {
        playouts.is_some_and(|playouts| self.started >= playouts)
            || self.nodes[ROOT].proof.is_some()
    }

    /// Expands the root with the children in `report`.
    pub(super) fn expand_root(
        &mut self,
        report: &LeafReport<M>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.scale.widen_to(report.score);
        self.expand(ROOT, report, meter)?;
        self.prove(ROOT);
        Ok(())
    }

    /// The selection phase: descends from the root to a leaf or a node whose result is proved, and
    /// counts a visit to each node on the way. Each of those nodes except the root is appended to
    /// `path`, with the move that leads to it.
    pub(super) fn select(&mut self, path: &mut Vec<(usize, M)>) -> Leaf {
        self.started += 1;
        self.nodes[ROOT].visits += 1;
        let mut at = ROOT;
        while self.nodes[at].proof.is_none() && !self.nodes[at].children.is_empty() {
            at = self.select_child(at);
            path.extend(self.nodes[at].mv.map(|mv| (at, mv)));
            self.nodes[at].visits += 1;
            self.update_priority(at);
        }
        let leaf = &self.nodes[at];
        leaf.proof.map_or(Leaf::Open { visits: leaf.visits }, |proof| Leaf::Proved {
            score: proof.for_player(leaf.mover),
        })
    }

    #[inline]
    fn select_child(&self, parent: usize) -> usize {
        let children = self.nodes[parent].children();
        let visits = self.nodes[parent].visits as f32;
        let weight = self.exploration
            * match self.policy {
                Policy::Uct => visits.ln().sqrt(),
                Policy::Puct => visits.sqrt(),
            };
        // Non-negative floats order as their bit patterns do, so the argmax is a branchless integer
        // maximum, with the index in the low bits.
        let ranks =
            self.priorities[children.clone()].iter().zip(0..).map(|(child, at): (_, u32)| {
                u64::from((child.value + weight * child.uncertainty).to_bits()) << 32
                    | u64::from(!at)
            });
        children.start + !(ranks.fold(0, u64::max) as u32) as usize
    }

    /// Recomputes the cached exploitation and exploration terms of node `at`. The exploitation term
    /// is the mean reward plus 1. That leaves 0 for the worst result, a proved loss with no margin
    /// of victory, which must rank below every other move.
    #[inline]
    fn update_priority(&mut self, at: usize) {
        let node = &self.nodes[at];
        let uncertainty = match self.policy {
            Policy::Uct => 1.0 / (node.visits.max(1) as f32).sqrt(),
            Policy::Puct => node.prior / (1 + node.visits) as f32,
        };
        let value = 1.0 + node.mean(self.scale) as f32;
        self.priorities[at] = match node.proof {
            Some(proof) if (-proof).is_outright_win() => Priority { value: 0.0, uncertainty: 0.0 },
            Some(_) => Priority { value, uncertainty: 0.0 },
            None => Priority { value, uncertainty },
        };
    }

    /// Expansion and backpropagation: adds the children in `report` to the leaf of `path`, then
    /// passes the reward and any proved result up to the root.
    pub(super) fn back_up(
        &mut self,
        path: &[(usize, M)],
        report: &LeafReport<M>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let leaf = path.last().map_or(ROOT, |&(leaf, _)| leaf);
        self.scale.widen_to(report.score);
        // Another thread may have expanded the leaf meanwhile.
        let mut may_be_proved = !report.children.is_empty() && self.nodes[leaf].children.is_empty();
        if may_be_proved {
            self.expand(leaf, report, meter)?;
        }
        let mut reward = self.scale.reward(report.score);
        for at in path.iter().rev().map(|&(at, _)| at).chain([ROOT]) {
            may_be_proved = may_be_proved && self.prove(at);
            let node = &mut self.nodes[at];
            if let Some(proof) = node.proof {
                reward = self.scale.reward(proof.for_player(node.mover));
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

    fn expand(
        &mut self,
        leaf: usize,
        report: &LeafReport<M>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let first = self.nodes.len();
        let count = report.children.len();
        let mover = report.mover;
        let end = u32::try_from(first + count).map_err(|_| Stop::Memory)?;
        meter.reserve(&mut self.nodes, count)?;
        meter.reserve(&mut self.priorities, count)?;
        let first_play =
            1.0 + self.scale.reward(report.score.for_player(mover)) - FIRST_PLAY_REDUCTION;
        for &Child { mv, prior, result } in &report.children {
            let proof = result.map(|result| result.for_player(mover).delayed(1));
            self.nodes.push(Node::leaf(Some(mv), mover, prior, proof));
            self.priorities.push(match self.policy {
                Policy::Uct => Priority { value: 2.0 + prior, uncertainty: 1.0 },
                Policy::Puct => Priority { value: first_play, uncertainty: prior },
            });
            if let Some(proof) = proof {
                self.scale.widen_to(proof);
                self.update_priority(self.nodes.len() - 1);
            }
        }
        self.nodes[leaf].children = first as u32..end;
        self.nodes[leaf].omits_moves = report.omits_moves;
        Ok(())
    }

    /// The MCTS-Solver rule: marks node `at` as proved if the results of all legal moves are
    /// proved, or if one child has the best possible result, a proved win with no margin of
    /// victory. Returns whether it did.
    fn prove(&mut self, at: usize) -> bool {
        let children = &self.nodes[self.nodes[at].children()];
        let Some(best) = children.iter().filter_map(|child| child.proof).max() else {
            return false;
        };
        let is_open = |child: &Node<M>| child.proof.is_none();
        if !best.is_outright_win() && (self.nodes[at].omits_moves || children.iter().any(is_open)) {
            return false;
        }
        let for_first = best.for_player(children[0].mover);
        self.nodes[at].proof = Some(for_first.for_player(self.nodes[at].mover).delayed(1));
        true
    }

    /// The analysis of the search so far, or `None` if the root has no children.
    pub(super) fn analysis(&self, nodes: u64) -> Option<MctsAnalysis<M>> {
        let root = &self.nodes[ROOT];
        let moves = self.ranked_children(root);
        let best = *moves.first()?;
        let line = iter::successors(Some(best), |node| {
            let best = self.ranked_children(node).first().copied();
            best.filter(|best| best.visits > 0 || best.proof.is_some())
        });
        Some(MctsAnalysis {
            line: line.filter_map(|node| node.mv).collect(),
            visits: moves.iter().filter_map(|child| Some((child.mv?, child.visits))).collect(),
            value: best.mean(self.scale),
            proved: root.proof.and(best.proof),
            playouts: self.finished,
            nodes,
        })
    }

    /// Sorts the children of `parent` for the final choice of move, best first. Unproved moves rank
    /// by visits and then by prior. A proved move ranks above them all if its reward exceeds the
    /// mean reward of the most visited unproved move.
    fn ranked_children(&self, parent: &Node<M>) -> Vec<&Node<M>> {
        let mut children: Vec<_> = self.nodes[parent.children()].iter().collect();
        children.sort_by_key(|child| Reverse((child.visits, child.prior.to_bits())));
        let favourite = children.iter().copied().find(|child| child.proof.is_none());
        children.sort_by_key(|&child| {
            let judged_as = favourite.filter(|_| child.proof.is_none()).unwrap_or(child);
            Reverse((judged_as.mean(self.scale).to_bits(), child.proof.unwrap_or(Score::ZERO)))
        });
        children
    }
}

/// The kind of node at which the selection phase ended.
pub(super) enum Leaf {
    /// A node whose result is proved, with that result for the first player.
    Proved { score: Score },
    /// An unproved leaf, with its number of visits including the current one.
    Open { visits: u64 },
}

/// Turns the first player's reward into `player`'s.
fn reward_for(player: Player, reward: f32) -> f32 {
    if player == Player::First { reward } else { 1.0 - reward }
}
