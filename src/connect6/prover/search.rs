//! The depth-first AND/OR search for a win by double threats.
//!
//! An open four can be blocked in three ways, so a proof tree triples with each turn. A search that
//! need not be complete can instead use the *conservative defence* of threat-space search: the
//! defender gets the stones of all blocks at once. Extra stones never hurt a side, so a win against
//! the merged blocks is a win against each block.
//!
//! Each level of the recursion fills four points or more, so the board bounds its depth.

use smallvec::SmallVec;

use super::attacks::{Attack, AttackGenerator, Prices, ordering_score};
use super::disproof_cache::DisproofCache;
use super::proof::Proof;
use crate::connect6::model::lines::{Lines, splitmix64, zobrist};
use crate::connect6::model::{Point, PointSet, ThreatSet, Turn};
use crate::core::meter::Meter;
use crate::{Player, Stop};

/// The result of a threat search with a depth budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Win,
    /// No win was found within the depth budget and the node limit, but a deeper search might find
    /// one.
    Unknown,
    /// No win was found, and a larger depth budget would find none either. This rules out a win by
    /// double threats only if each of the defender's ways to block was searched separately. It does
    /// not if the defender was given the stones of all those ways at once.
    NoWin,
}

/// The depth bound of a threat search, and how it treats the defender's blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DepthBound {
    /// The depth budget: the greatest total cost of the attacker's turns in a variation, not
    /// counting its last turn. A turn costs 1, or more if it looks unpromising.
    pub(crate) budget: u16,
    /// The number of turns for which each of the defender's ways to block is searched separately.
    /// After that the defender gets the stones of all those ways at once, which is faster but may
    /// miss wins.
    pub(crate) exact_turns: u16,
}

impl DepthBound {
    /// A bound under which each of the defender's ways to block is searched separately, at every
    /// depth.
    pub(crate) const fn exact(budget: u16) -> Self {
        Self { budget, exact_turns: u16::MAX }
    }

    /// A bound under which the defender answers each attack with the stones of all its ways to
    /// block at once. That is faster than searching each way separately, but may miss wins.
    pub(crate) const fn merged(budget: u16) -> Self {
        Self { budget, exact_turns: 0 }
    }

    /// The bound that remains after an attack of this `cost`, or `None` if the cost exceeds the
    /// budget.
    fn after(self, cost: u16) -> Option<Self> {
        Some(Self { budget: self.budget.checked_sub(cost)?, ..self })
    }

    /// A salt for transposition-table keys, which gives each value of `exact_turns` its own
    /// entries. A search may fail when the defender gets the stones of all its ways to block at
    /// once, and still succeed when each way is searched separately.
    fn key(self) -> u64 {
        if self.exact_turns >= self.budget {
            0
        } else {
            splitmix64(1 << 32 | u64::from(self.exact_turns))
        }
    }
}

/// One node of a proof tree that is stored as a flat list in preorder.
#[derive(Clone, Copy, Debug)]
struct ProofStep {
    /// The defender's turn that precedes `attack`. It has no meaning at the root.
    block: Turn,
    attack: Turn,
    /// The number of children: one for each of the defender's blocks.
    replies: usize,
}

/// The state of the threat search. It is reused between searches, to keep its transposition table
/// and buffers.
#[derive(Clone, Debug)]
pub(crate) struct ThreatSearch {
    prices: Prices,
    disproofs: DisproofCache,
    /// The move stack: the candidate attacks of every level of the recursion, concatenated.
    attacks: Vec<Attack>,
    /// The proof tree found so far, in preorder.
    steps: Vec<ProofStep>,
    zone: PointSet,
    attacker: Player,
    /// The number of nodes that the current search may still visit.
    nodes_left: u64,
}

impl ThreatSearch {
    pub(crate) fn new(prices: Prices, disproofs: DisproofCache) -> Self {
        Self {
            prices,
            disproofs,
            attacks: vec![],
            steps: vec![],
            zone: PointSet::default(),
            attacker: Player::First,
            nodes_left: 0,
        }
    }

    /// Seeks a win by double threats for `attacker`, who has `stones` stones to place and no six
    /// yet. The search is bounded by `bound` and visits at most `nodes_left` nodes. `lines` is
    /// restored before it returns.
    pub(crate) fn run(
        &mut self,
        lines: &mut Lines,
        (attacker, stones): (Player, usize),
        (bound, nodes_left): (DepthBound, u64),
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        self.attacker = attacker;
        self.nodes_left = nodes_left;
        self.zone = PointSet::default();
        self.attacks.clear();
        self.steps.clear();
        if let Some(attack) = ThreatSet::new(lines, attacker).completion(stones) {
            self.steps.push(ProofStep { block: attack, attack, replies: 0 });
            return Ok(Finding::Win);
        }
        if stones == 1 {
            let threats = ThreatSet::new(lines, attacker.opponent());
            let blocks =
                lines.empty_points().filter(|&at| threats.are_blocked_by(Turn::single(at)));
            self.attacks.extend(blocks.map(Attack::single));
            return self.try_attacks(lines, 0, bound, meter);
        }
        self.block_and_attack(lines, &[], None, bound, meter)
    }

    /// The first turn of the win that the latest search found.
    pub(crate) fn first_turn(&self) -> Turn {
        self.steps[0].attack
    }

    /// The number of the attacker's turns against the longest defence, in the win that the latest
    /// search found.
    pub(crate) fn turns(&self) -> usize {
        fn walk<'a>(steps: &mut impl Iterator<Item = &'a ProofStep>) -> usize {
            let replies = steps.next().map_or(0, |step| step.replies);
            1 + (0..replies).map(|_| walk(steps)).max().unwrap_or(0)
        }
        walk(&mut self.steps.iter())
    }

    /// The relevance zone of the win that the latest search found: a superset of the points where
    /// its attacks are played or can be blocked. It is empty if the attacker could make six at
    /// once.
    pub(crate) const fn zone(&self) -> PointSet {
        self.zone
    }

    /// The proof tree of the win that the latest search found. It has a branch for each of the
    /// defender's ways to block only if the search was [exact](DepthBound::exact).
    pub(crate) fn proof(&self) -> Proof {
        fn walk(steps: &mut &[ProofStep]) -> (Turn, Proof) {
            let step = steps[0];
            *steps = &steps[1..];
            let replies = (0..step.replies).map(|_| walk(steps)).collect();
            (step.block, Proof::found(step.attack, replies))
        }
        walk(&mut &self.steps[..]).1
    }

    /// Places the defender's `stones`, which block every threat of the attacker's `last` turn, and
    /// searches the OR node after them. The transposition table is probed first, since after a
    /// cutoff the stones need not be placed.
    #[inline(always)]
    fn block_and_attack(
        &mut self,
        lines: &mut Lines,
        stones: &[Point],
        last: Option<Turn>,
        bound: DepthBound,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        let defender = self.attacker.opponent();
        let key = lines.key() ^ bound.key() ^ (self.attacker.index() as u64) << 63;
        let key = stones.iter().fold(key, |key, &stone| key ^ zobrist(stone, defender));
        // Transposition-table cutoff: the position has already failed with at least this budget.
        match self.disproofs.budget_tried(key) {
            Some(DisproofCache::ANY_BUDGET) => return Ok(Finding::NoWin),
            Some(tried) if tried >= bound.budget => return Ok(Finding::Unknown),
            _ => {}
        }
        let verdict = lines.with_block(stones, defender, |lines| {
            // If the defender was given the stones of several ways to block at once, those stones
            // may make six in a row.
            if stones.len() > 2 && lines.has_six(defender) {
                return Ok(Finding::NoWin);
            }
            self.attack(lines, last, bound, meter)
        })?;
        match verdict {
            Finding::NoWin => self.disproofs.store(key, DisproofCache::ANY_BUDGET),
            Finding::Unknown if self.nodes_left > 0 => self.disproofs.store(key, bound.budget),
            Finding::Unknown | Finding::Win => {}
        }
        Ok(verdict)
    }

    /// Searches an OR node: the attacker has two stones to place and no threat on the board. `last`
    /// is the attacker's previous turn.
    fn attack(
        &mut self,
        lines: &mut Lines,
        last: Option<Turn>,
        bound: DepthBound,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        if self.nodes_left == 0 {
            return Ok(Finding::Unknown);
        }
        self.nodes_left -= 1;
        meter.tick()?;

        let defender_threats = ThreatSet::new(lines, self.attacker.opponent());
        let first = self.attacks.len();
        let mut generator = AttackGenerator {
            lines,
            attacker: self.attacker,
            defender_threats: &defender_threats,
            last: last.filter(|_| defender_threats.is_empty()),
            prices: self.prices,
            budget: bound.budget,
            out: &mut self.attacks,
            is_partial: false,
        };
        generator.generate();
        let is_partial = generator.is_partial;
        let verdict = match self.try_attacks(lines, first, bound, meter)? {
            Finding::NoWin if is_partial => Finding::Unknown,
            verdict => verdict,
        };
        self.attacks.truncate(first);
        Ok(verdict)
    }

    /// Tries the attacks on the move stack from index `first` on, until one wins.
    fn try_attacks(
        &mut self,
        lines: &mut Lines,
        first: usize,
        bound: DepthBound,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        let attacker = self.attacker;
        let mut verdict = Finding::NoWin;
        for index in first..self.attacks.len() {
            let Attack { turn, cost, may_win, .. } = self.attacks[index];
            // Node-limit cutoff. An attack that may win outright is still tried, since testing that
            // takes no further node. Such attacks are sorted first.
            if self.nodes_left == 0 && !may_win {
                return Ok(Finding::Unknown);
            }
            let steps = self.steps.len();
            let left = bound.after(cost);
            let defend = |lines: &mut Lines| {
                let finding = self.defend(lines, turn, left, meter)?;
                if finding == Finding::Win {
                    self.widen_zone(lines, turn);
                }
                Ok(finding)
            };
            match lines.with_block(turn.points(), attacker, defend)? {
                Finding::Win => return Ok(Finding::Win),
                Finding::Unknown => verdict = Finding::Unknown,
                Finding::NoWin => {}
            }
            self.steps.truncate(steps);
        }
        Ok(verdict)
    }

    /// Adds `attack`, which has won and whose stones are still on `lines`, to the win's relevance
    /// zone, with the points that block its threats.
    #[cold]
    fn widen_zone(&mut self, lines: &Lines, attack: Turn) {
        self.zone.extend(ThreatSet::new(lines, self.attacker).gaps().chain(attack.ends()));
    }

    /// Searches an AND node: the attacker has just played `attack`, and must win against every way
    /// to block it. `bound` is `None` if the depth budget is spent, and then only an unblockable
    /// attack wins.
    fn defend(
        &mut self,
        lines: &mut Lines,
        attack: Turn,
        bound: Option<DepthBound>,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        let attacker = self.attacker;
        let defender = self.attacker.opponent();
        let threats = ThreatSet::new(lines, attacker);
        // Forcing-move pruning: an attack that a single stone blocks is no double threat.
        if !threats.need_two() {
            return Ok(Finding::NoWin);
        }
        let mut blocks = threats.pair_blocks();
        self.steps.push(ProofStep { block: attack, attack, replies: blocks.len() });
        let Some(mut bound) = bound.filter(|_| !blocks.is_empty()) else {
            return Ok(if blocks.is_empty() { Finding::Win } else { Finding::Unknown });
        };
        if bound.exact_turns == 0 && blocks.len() > 1 {
            return self.defend_at_once(lines, attack, &blocks, bound, meter);
        }
        bound.exact_turns = bound.exact_turns.saturating_sub(1);
        // Move ordering: one successful block refutes the attack, so the block with the best
        // heuristic score is tried first.
        let worth = |point: Point| {
            ordering_score(lines, point, attacker, None)
                + ordering_score(lines, point, defender, None)
        };
        let worths = blocks.iter().map(|block| block.ends().map(worth).iter().sum::<i16>());
        if let Some((best, _)) = worths.enumerate().max_by_key(|&(_, worth)| worth) {
            blocks.swap(0, best);
        }
        for block in blocks {
            let answer = self.steps.len();
            match self.block_and_attack(lines, block.points(), Some(attack), bound, meter)? {
                Finding::Win => self.steps[answer].block = block,
                failure => return Ok(failure),
            }
        }
        Ok(Finding::Win)
    }

    /// Gives the defender the stones of all its alternative `blocks` at once (the conservative
    /// defence of threat-space search), and searches on from there. In the proof tree, the first of
    /// `blocks` stands for all of them.
    fn defend_at_once(
        &mut self,
        lines: &mut Lines,
        attack: Turn,
        blocks: &[Turn],
        bound: DepthBound,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        let mut stones = SmallVec::<[Point; 8]>::new();
        for point in blocks.iter().flat_map(|block| block.ends()) {
            if !stones.contains(&point) {
                stones.push(point);
            }
        }
        let answer = self.steps.len();
        let verdict = self.block_and_attack(lines, &stones, Some(attack), bound, meter)?;
        if verdict == Finding::Win {
            self.steps[answer - 1].replies = 1;
            self.steps[answer].block = blocks[0];
        }
        Ok(verdict)
    }
}
